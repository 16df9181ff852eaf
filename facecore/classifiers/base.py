"""What classifiers share: (n, d) features in, scores for every person out."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from facecore.arrays import batches, flat, squares
from facecore.exhibits import Bars, Case, Exhibit, Pictures
from facecore.resources import one_thread
from facecore.spectrum import Decompose, decompose
from facecore.stage import Stage


@dataclass(frozen=True)
class Outputs:
    """All that a fit says of n faces. Columns follow `classes_`; higher is always more alike.

    scores: (n, people) ranks the people. The top one is the prediction; the first of equals wins.
    likeness: (n, people) means something for a stranger too, so it is what a threshold acts on.
    nearest: (n, people) the index of each person's most alike training image.
    members: what the members of a combined classifier said, with a row for each face.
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

    def among(self, train: np.ndarray) -> "Outputs":
        """With `nearest` taken from these training indices. A copy stands for its original."""
        return replace(self, nearest=train.astype(np.int32)[self.nearest % len(train)])


class Decisions(ClassifierMixin):
    """scikit-learn's `predict` and `decision_function`, for anything that has `outputs`."""

    def predict(self, X: np.ndarray) -> np.ndarray:
        best = self.outputs(X).scores.argmax(axis=1)
        return self.classes_[best]

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """(n, people) scores. With two people, (n,): above 0 is the second of `classes_`."""
        scores = self.outputs(X).scores
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores


class Classifier(Decisions, Stage):
    """Subclasses write `_rank`, and may write `_learn`; for another likeness, `_enrol`, `_compare`.

    The training faces come sorted by person. `person_` has each one's index into `classes_`, and
    `starts_` where each person's faces begin.
    """

    section = "classifier"
    never_called: ClassVar[dict[str, str]] = {
        "fit": "_learn",
        "predict": "_rank",
        "decision_function": "_rank",
    }
    member_labels: ClassVar[tuple[str, ...]] = ()  # a fusion's first and second member
    is_committee: ClassVar[bool] = False  # whether its outputs have its members' "votes"

    def _enrol(self, X: np.ndarray) -> None:
        """Keep what `_compare` needs of the training faces."""
        self.centre_ = X.mean(axis=0)  # keeps float32 distances exact enough
        self.train_ = X - self.centre_
        self.squares_ = squares(self.train_)

    def _compare(self, X: np.ndarray) -> np.ndarray:
        """(n, training images) likeness. By default, minus the Euclidean distance."""
        X = X - self.centre_
        squared = squares(X)[:, None] + self.squares_ - 2 * (X @ self.train_.T)
        return -np.sqrt(np.maximum(squared, 0))

    def _learn(self, X: np.ndarray) -> None:
        """Keep what `_rank` needs, in attributes whose names end in `_`."""

    def _rank(self, X: np.ndarray, alike: np.ndarray) -> np.ndarray:
        """(n, people) scores, given the features and what `_compare` made of them."""
        raise self.fault("must have a method `_rank(self, X, alike)`")

    def decide(self, outputs: Outputs) -> Outputs:
        """Apply any thresholds. A pure function, which needs no fit."""
        return outputs

    @one_thread
    def train(self, X: np.ndarray, y: Any, decompose: Decompose) -> np.ndarray:
        self.layout_ = X.shape[1:]
        self.classes_, person = np.unique(y, return_inverse=True)
        self.order_ = np.argsort(person, kind="stable")
        self.person_ = person[self.order_]
        self.starts_ = np.searchsorted(self.person_, np.arange(len(self.classes_)))
        rows = flat(X[self.order_]).astype(np.float32, copy=False)
        self._enrol(rows)
        self._learn(rows)
        return X

    @one_thread
    def apply(self, X: np.ndarray) -> Outputs:
        rows = (flat(batch).astype(np.float32) for batch in batches(X, self._batch_size()))
        return self.decide(Outputs.join([self._outputs(batch) for batch in rows]))

    def _outputs(self, X: np.ndarray) -> Outputs:
        alike = self.checked(self._compare(X), len(X), len(self.person_))
        scores = np.asarray(self._rank(X, alike))
        if scores.ndim == 1 and len(self.classes_) == 2:  # as from a `decision_function`
            scores = np.column_stack([-scores, scores])
        scores = self.checked(scores, len(X), len(self.classes_))
        return Outputs(scores.astype(np.float32), *self._best_of_each(alike))

    def _best_of_each(self, alike: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each person's highest value, and the training image that has it."""
        best = np.maximum.reduceat(alike, self.starts_, axis=1)
        images = np.where(
            alike == best[:, self.person_], self.order_.astype(np.int32), len(self.order_)
        )
        return best.astype(np.float32), np.minimum.reduceat(images, self.starts_, axis=1)

    def _batch_size(self) -> int:
        return 256

    def fit(self, X: np.ndarray, y: Any) -> Self:
        self.start_fit()
        self.train(np.asarray(X), y, decompose)
        return self

    def outputs(self, X: np.ndarray) -> Outputs:
        check_is_fitted(self)
        return self.apply(np.asarray(X))

    @property
    def likeness_label(self) -> str:
        return "minus the distance"

    def show_score(self, score: float, referred: bool = False) -> str:
        """A ranking score in words; empty where the likeness alone decides."""
        return f"score {score:.4g}"

    def explain(self, case: Case) -> Iterator[Exhibit]:
        face = flat(case.face[None]).astype(np.float32)
        alike = self._compare(face)[0]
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
        yield from self._explain_ranking(face, case)

    def _explain_ranking(self, face: np.ndarray, case: Case) -> Iterator[Exhibit]:
        """Pictures of how one face, a (1, d) row, gets its name."""
        yield Exhibit(
            "The scores",
            "The classifier gives every person a score, and the highest is its answer.",
            r"\hat y = \arg\max_c s_c(x)",
            self._bars(self.apply(face).scores[0], "Score"),
        )

    def _bars(self, values: np.ndarray, label: str) -> Bars:
        """The ten people with the highest values."""
        top = np.argsort(-values, kind="stable")[:10]
        return Bars(self.classes_[top], values[top], label)
