"""k nearest neighbours."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from facecore.arrays import in_batches, unit
from facecore.classifiers.base import Classifier
from facecore.exhibits import Case, Exhibit
from facecore.parts import param


def count_votes(alike: np.ndarray, person: np.ndarray, k: int) -> np.ndarray:
    """(n, people) how many of each face's k most alike training images show each person."""
    votes = np.zeros((len(alike), person.max() + 1), np.float32)
    rows, left = np.arange(len(alike)), alike.copy()
    for _ in range(min(k, len(person))):
        nearest = left.argmax(axis=1)
        votes[rows, person[nearest]] += 1
        left[rows, nearest] = -np.inf
    return votes


def tie_break(values: np.ndarray) -> np.ndarray:
    """Fractions between 0 and 1 in the order of each row's values, to add to whole votes."""
    rows, columns = values.shape
    order = (-values).argsort(axis=1, kind="stable")
    fractions = np.empty((rows, columns), np.float32)
    fractions[np.arange(rows)[:, None], order] = 1 - np.arange(1, columns + 1) / (columns + 1)
    return fractions


class KNN(Classifier, kind="knn", label="k nearest neighbours"):
    """The k most alike training faces vote, and the person with most votes wins."""

    k: int = param(1, "Neighbours (k)", "How many vote. A tie goes to the nearest of them.", 1, 50)
    metric: str = param(
        "euclidean",
        "Distance",
        "Euclidean is the straight line; Manhattan sums the differences; cosine is the angle.",
        choices={
            "euclidean": "Euclidean",
            "manhattan": "Manhattan",
            "minkowski": "Minkowski",
            "cosine": "Cosine",
        },
    )
    p: float = param(
        3.0,
        "Minkowski power (p)",
        "1 is Manhattan, 2 is Euclidean; higher powers stress the largest differences.",
        low=1.0,
        high=8.0,
        step=0.5,
        when=("metric", ("minkowski",)),
    )

    def _enrol(self, X: np.ndarray) -> None:
        if self.k > len(X):
            self.notes_.append(f"There are only {len(X)} training images, so all of them vote.")
        if self.metric == "cosine":
            self.train_ = unit(X)
        else:
            super()._enrol(X)

    def _compare(self, X: np.ndarray) -> np.ndarray:
        if self.metric == "cosine":
            return unit(X) @ self.train_.T
        if self.metric == "euclidean":
            return super()._compare(X)
        p = 1 if self.metric == "manhattan" else self.p
        distances = partial(cdist, XB=self.train_.astype(float), metric="minkowski", p=p)
        # This is no matrix product, and slow: small batches let a time limit stop it.
        return -in_batches(distances, X - self.centre_, 1 + 10**7 // self.train_.size)

    def _rank(self, X: np.ndarray, alike: np.ndarray) -> np.ndarray:
        best = np.maximum.reduceat(alike, self.starts_, axis=1)
        return count_votes(alike, self.person_, self.k) + tie_break(best)

    @property
    def likeness_label(self) -> str:
        return "the cosine" if self.metric == "cosine" else "minus the distance"

    def show_score(self, score: float, referred: bool = False) -> str:
        return f"{int(score)} of {self.k} votes" if self.k > 1 else ""

    def _explain_ranking(self, face: np.ndarray, case: Case) -> Iterator[Exhibit]:
        if self.k > 1:
            alike = self._compare(face)
            yield Exhibit(
                "The vote",
                f"Each of the {self.k} nearest faces casts one vote. A tie goes to the nearest.",
                r"\hat y = \arg\max_c \, \#\{\, i \in N_k(x) : y_i = c \,\}",
                self._bars(count_votes(alike, self.person_, self.k)[0], "Votes"),
            )
