"""KNN+SVM (Yang and others, 2013): k-NN draws up a shortlist, and an SVM decides within it."""

from collections.abc import Iterator

import numpy as np

from facecore.classifiers.fusion import Fusion
from facecore.classifiers.knn import KNN, count_votes, tie_break
from facecore.classifiers.svm import SVM
from facecore.exhibits import Bars, Case, Exhibit
from facecore.parts import like, param


class KNNSVM(Fusion, kind="knn-svm", label="KNN+SVM"):
    """The nearest faces give a shortlist of people. If it has several, an SVM decides."""

    member_labels = ("k-NN", "the SVM")

    kernel: str = like(SVM, "kernel")
    c: float = like(SVM, "c")
    gamma: float = like(SVM, "gamma")
    degree: int = like(SVM, "degree")
    offset: float = like(SVM, "offset")
    scaling: str = like(SVM, "scaling")
    k: int = param(
        5, "Shortlist neighbours (k)", "The people among this many nearest faces go on.", 1, 50
    )

    def _enrol(self, X: np.ndarray) -> None:
        self.svm_ = self._fitted(self.member(SVM), X)
        self.knn_ = self._fitted(KNN(k=self.k), X / self.svm_.scale_)  # at the SVM's scale

    def _compare(self, X: np.ndarray) -> np.ndarray:
        return self.knn_._compare(X / self.svm_.scale_)

    def _members(self, X: np.ndarray, alike: np.ndarray) -> dict[str, np.ndarray]:
        shortlist = count_votes(alike, self.person_, self.k) > 0
        first = tie_break(np.maximum.reduceat(alike, self.starts_, axis=1))
        second = first.copy()
        asked = np.flatnonzero(shortlist.sum(axis=1) > 1)
        for face, kernel in zip(asked, self.svm_._kernel(X[asked])):
            people = np.flatnonzero(shortlist[face])
            second[face, people] = 1 + self.svm_._wins(kernel[None], people)[0]
        return {"first": first, "second": second, "shortlist": shortlist}

    def _referred(self, members: dict[str, np.ndarray]) -> np.ndarray:
        return members["shortlist"].sum(axis=1) > 1

    def show_score(self, score: float, referred: bool = False) -> str:
        if not referred:
            return ""
        return self.member(SVM).show_score(score - 1) if score >= 1 else "not on the shortlist"

    def _explain_ranking(self, face: np.ndarray, case: Case) -> Iterator[Exhibit]:
        outputs = self.apply(face)
        people = np.flatnonzero(outputs.members["shortlist"][0])
        wins = np.maximum(np.floor(outputs.scores[0, people]) - 1, 0)
        yield Exhibit(
            "The shortlist",
            f"The {self.k} nearest faces show {len(people)} people, so only their machines are "
            "asked."
            if len(people) > 1
            else f"The {self.k} nearest faces all show one person, so the SVM is not asked.",
            r"S = \{\, y_i : i \in N_k(x) \,\} \qquad"
            r"\hat y = \arg\max_{a \in S} \#\{\, b \in S : f_{ab}(x) > 0 \,\}",
            Bars(self.classes_[people], wins, "Duels won"),
        )
