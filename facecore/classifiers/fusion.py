"""Two classifiers joined: the first refers its doubtful faces to the second."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from facecore.classifiers.base import Classifier, Outputs

C = TypeVar("C", bound=Classifier)


class Fusion(Classifier):
    """Subclasses write `_enrol`, which fits the two members, `_members` and `_referred`."""

    def _members(self, X: np.ndarray, alike: np.ndarray) -> dict[str, np.ndarray]:
        """The "first" and the "second" member's (n, people) scores, and what `_referred` needs."""
        raise NotImplementedError

    def _referred(self, members: dict[str, np.ndarray]) -> np.ndarray:
        """(n,) whether the second member decides."""
        raise NotImplementedError

    def _fitted(self, member: C, X: np.ndarray) -> C:
        member.fit(X, self.classes_[self.person_])
        self.notes_ += member.notes_
        return member

    def _outputs(self, X: np.ndarray) -> Outputs:
        alike = self._compare(X)
        members = self._members(X, alike)
        return Outputs(members["first"], *self._best_of_each(alike), members)

    def decide(self, outputs: Outputs) -> Outputs:
        members = outputs.members | {"referred": self._referred(outputs.members)}
        scores = np.where(members["referred"][:, None], members["second"], members["first"])
        return replace(outputs, scores=scores, members=members)
