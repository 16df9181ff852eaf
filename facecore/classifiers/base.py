"""What classifiers share: (n, d) features in, scores for every person out."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin

from facecore.exhibits import Bars, Case, Exhibit, Pictures
from facecore.parts import Cost, Job, Part

Grid = tuple[int, int] | None


@dataclass(frozen=True)
class Outputs:
    """All that a fit says of n faces. Columns follow `classes_`; higher is always more alike.

    scores: (n, people) ranks the people. The top one is the prediction; the first of equals wins.
    likeness: (n, people) means something for a stranger too, so it is what a threshold acts on.
    nearest: (n, people) the index of each person's most alike training image.
    members: a fusion's own arrays, with a row for each face.
    """

    scores: np.ndarray
    likeness: np.ndarray
    nearest: np.ndarray
    members: dict[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def join(cls, parts: list["Outputs"]) -> "Outputs":
        arrays = zip(*((part.scores, part.likeness, part.nearest) for part in parts))
        scores, likeness, nearest = map(np.concatenate, arrays)
        members = {key: np.concatenate([p.members[key] for p in parts]) for key in parts[0].members}
        return cls(scores, likeness, nearest, members)


class Classifier(ClassifierMixin, Part):
    """Subclasses write `_rank`, and may write `_learn` and `_compare`.

    Training faces are kept sorted by person: `train_` (less `centre_`), with `person_` for each.
    """

    likeness_label: ClassVar[str] = "minus the distance"

    def fit(self, X: np.ndarray, y: Any, grid: Grid = None) -> Self:
        """`grid` gives the rows and columns of cells, where the features form a grid."""
        self.notes_: list[str] = []
        self.grid_ = grid
        self.classes_, person = np.unique(y, return_inverse=True)
        self.order_ = np.argsort(person, kind="stable")
        self.person_ = person[self.order_]
        self.starts_ = np.searchsorted(self.person_, np.arange(len(self.classes_)))
        self._learn(np.asarray(X)[self.order_].astype(np.float32, copy=False))
        return self

    def outputs(self, X: np.ndarray) -> Outputs:
        size = self._batch_size()
        batches = (np.asarray(X[i : i + size], np.float32) for i in range(0, len(X), size))
        return self.decide(Outputs.join([self._outputs(batch) for batch in batches]))

    def decide(self, outputs: Outputs) -> Outputs:
        """Apply the live parameters. A pure function, which needs no fit."""
        return outputs

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self.outputs(X).scores

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.decision_function(X).argmax(axis=1)]

    def _learn(self, X: np.ndarray) -> None:
        self.centre_ = X.mean(axis=0)  # keeps float32 distances exact enough
        self.train_ = X - self.centre_
        self.squares_ = np.einsum("ij,ij->i", self.train_, self.train_)

    def _compare(self, X: np.ndarray) -> np.ndarray:
        """(n, training images) likeness. By default, minus the Euclidean distance."""
        X = X - self.centre_
        squares = np.einsum("ij,ij->i", X, X)[:, None] + self.squares_ - 2 * (X @ self.train_.T)
        return -np.sqrt(np.maximum(squares, 0))

    def _rank(self, X: np.ndarray, alike: np.ndarray) -> np.ndarray:
        """(n, people) scores, given the features and what `_compare` made of them."""
        raise NotImplementedError

    def _members(self, X: np.ndarray, alike: np.ndarray) -> dict[str, np.ndarray]:
        return {}

    def _outputs(self, X: np.ndarray) -> Outputs:
        alike = self._compare(X)
        likeness, nearest = self._best_of_each(alike)
        members = self._members(X, alike)
        scores = members["first"] if members else self._rank(X, alike)
        return Outputs(scores.astype(np.float32), likeness.astype(np.float32), nearest, members)

    def _best_of_each(self, alike: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each person's highest value, and the training image that has it."""
        best = np.maximum.reduceat(alike, self.starts_, axis=1)
        images = np.where(
            alike == best[:, self.person_], self.order_.astype(np.int32), len(self.order_)
        )
        return best, np.minimum.reduceat(images, self.starts_, axis=1)

    def _batch_size(self) -> int:
        return 256

    def cost(self, job: Job) -> Cost:
        operations = job.train * job.test * (job.features + 300)
        return Cost(operations, (2 * job.train + 512) * job.features + 2000 * job.train)

    def explain(self, case: Case) -> Iterator[Exhibit]:
        alike = self._compare(case.face[None].astype(np.float32))[0]
        best = np.argsort(-alike, kind="stable")[: max(7, getattr(self, "k", 0))]
        found = self.order_[best]
        yield Exhibit(
            "The nearest training faces",
            "The face is compared with every training face. Likeness here is "
            f"{self.likeness_label}, so higher is more alike.",
            r"\text{likeness}(x, \text{person}) = \max_{i \,\in\, \text{person}} s(x, x_i)",
            Pictures(
                [case.image, *case.images[found]],
                ["This face", *(f"{n}\n{v:.4g}" for n, v in zip(case.names[found], alike[best]))],
            ),
        )

    def _bars(self, values: np.ndarray, label: str) -> Bars:
        """The ten people with the highest values."""
        top = np.argsort(-values, kind="stable")[:10]
        return Bars(self.classes_[top], values[top], label)


class Fusion(Classifier):
    """A first classifier that refers its doubtful faces to a second.

    Subclasses write `_members`, which gives "first" and "second" scores, and `referred`.
    """

    member_labels: ClassVar[tuple[str, str]]

    def referred(self, outputs: Outputs) -> np.ndarray:
        """(n,) whether the second classifier decides."""
        raise NotImplementedError

    def decide(self, outputs: Outputs) -> Outputs:
        first, second = outputs.members["first"], outputs.members["second"]
        return replace(outputs, scores=np.where(self.referred(outputs)[:, None], second, first))
