"""KNN+SVM (Yang and others, 2013): k-NN draws up a shortlist, and an SVM decides within it."""

from collections.abc import Iterator

import numpy as np

from facecore.classifiers.base import Classifier, Fusion, Outputs
from facecore.classifiers.knn import count_votes, tie_break
from facecore.classifiers.svm import SVM
from facecore.exhibits import Bars, Case, Exhibit
from facecore.parts import param


class KNNSVM(Fusion, SVM, kind="knn-svm", label="KNN+SVM"):
    """The nearest faces give a shortlist of people. If it has several, an SVM decides."""

    member_labels = ("k-NN", "the SVM")

    k: int = param(
        5, "Shortlist neighbours (k)", "The people among this many nearest faces go on.", 1, 50
    )

    def _members(self, X: np.ndarray, alike: np.ndarray) -> dict[str, np.ndarray]:
        shortlist = count_votes(alike, self.person_, self.k) > 0
        first = tie_break(np.maximum.reduceat(alike, self.starts_, axis=1))
        second = first.copy()
        asked = np.flatnonzero(shortlist.sum(axis=1) > 1)
        for face, kernel in zip(asked, self._kernel(X[asked])):
            people = np.flatnonzero(shortlist[face])
            second[face, people] = 1 + self._wins(kernel[None], people)[0]
        return {"first": first, "second": second, "shortlist": shortlist}

    def referred(self, outputs: Outputs) -> np.ndarray:
        return outputs.members["shortlist"].sum(axis=1) > 1

    def _batch_size(self) -> int:
        return 256

    def explain(self, case: Case) -> Iterator[Exhibit]:
        yield from Classifier.explain(self, case)
        outputs = self.outputs(case.face[None])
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
