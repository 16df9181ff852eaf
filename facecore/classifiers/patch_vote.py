"""A vote among patches of the face, so that a hidden part cannot outweigh the rest."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import softmax

from facecore.arrays import unit
from facecore.classifiers.base import Classifier, Outputs
from facecore.errors import InputError
from facecore.exhibits import Case, Exhibit, Pictures
from facecore.parts import param
from facecore.resources import check_limits


class PatchVote(Classifier, kind="patch-vote", label="Patch vote"):
    """Each patch finds its best match and votes. A hidden patch votes for no one in particular."""

    likeness_label = "the mean cosine of the patches"

    size: int = param(2, "Patch size", "In cells a side. Patches overlap.", 1, 4)
    reach: int = param(1, "Reach", "How many cells from its place a patch may match.", 0, 3)
    temperature: float = param(
        0.07, "Vote softness", "Low gives a patch's whole vote to its best match.", 0.01, 1.0, 0.01
    )

    def _enrol(self, X: np.ndarray) -> None:
        self.grid_ = self.layout_[:2] if len(self.layout_) == 3 else (1, 1)
        if len(self.layout_) != 3:
            self.notes_.append(
                "These features form no grid, so the whole face is one patch. For a real vote, use "
                "LBP, Gabor or DCT features without a projection."
            )
        self.centre_ = self._cells(X).mean(axis=(0, 1, 2))  # what all cells share tells nothing
        self.train_ = self._patches(X)

    def _cells(self, X: np.ndarray) -> np.ndarray:
        return X.reshape(len(X), *self.grid_, -1)

    def _patches(self, X: np.ndarray) -> np.ndarray:
        """(rows, columns, n, depth) overlapping squares of cells, of unit length."""
        cells = self._cells(X) - self.centre_
        window = min(self.size, cells.shape[1]), min(self.size, cells.shape[2])
        squares = sliding_window_view(cells, window, axis=(1, 2)).transpose(1, 2, 0, 4, 5, 3)
        check_limits(2 * squares.nbytes)
        return unit(np.ascontiguousarray(squares).reshape(*squares.shape[:3], -1))

    def _matches(self, X: np.ndarray) -> Iterator[np.ndarray]:
        """For each patch, (n, training images): its best cosine near its own place."""
        patches, reach = self._patches(X), self.reach
        rows, columns, count, depth = self.train_.shape
        for r, c in np.ndindex(rows, columns):
            check_limits()
            near = self.train_[max(r - reach, 0) : r + reach + 1, max(c - reach, 0) : c + reach + 1]
            cosines = near.reshape(len(near), -1, depth) @ patches[r, c].T
            yield cosines.reshape(-1, count, len(X)).max(axis=0).T

    def _vote(self, match: np.ndarray) -> np.ndarray:
        """(n, people) one patch's vote, which sums to 1."""
        return softmax(np.maximum.reduceat(match, self.starts_, axis=1) / self.temperature, axis=1)

    def _compare(self, X: np.ndarray) -> np.ndarray:
        return np.mean(list(self._matches(X)), axis=0)

    def _outputs(self, X: np.ndarray) -> Outputs:
        alike = np.zeros((len(X), len(self.person_)), np.float32)
        votes = np.zeros((len(X), len(self.classes_)), np.float32)
        for match in self._matches(X):
            alike += match
            votes += self._vote(match)
        patches = len(self.train_) * self.train_.shape[1]
        return Outputs(votes / patches, *self._best_of_each(alike / patches))

    def _batch_size(self) -> int:
        return 100

    def fit(self, X: np.ndarray, y: Any) -> Self:
        if np.ndim(X) != 4:
            raise InputError(
                "Patch vote needs each face's grid of cells, which a scikit-learn Pipeline "
                "flattens. Use the whole estimator that `build()` gives."
            )
        return super().fit(X, y)

    def show_score(self, score: float, referred: bool = False) -> str:
        return f"{score:.1%} of the vote"

    def _explain_ranking(self, face: np.ndarray, case: Case) -> Iterator[Exhibit]:
        votes = np.array([self._vote(match)[0] for match in self._matches(face)])
        total = votes.mean(axis=0)
        leaders = np.argsort(-total)[:5]
        maps = votes[:, leaders].T.reshape(-1, *self.train_.shape[:2])
        height, width = case.image.shape
        rows, columns = (np.arange(n) * m // n for n, m in zip((height, width), maps.shape[1:]))
        lit = case.image * (0.15 + 0.85 * np.sqrt(maps[:, rows[:, None], columns] / maps.max()))
        yield Exhibit(
            "Which patches voted for whom",
            "For each of the leading people, the face is lit where its patches voted for them. A "
            "hidden patch matches everyone equally badly, so its vote is spread thin.",
            r"v_{pc} = \frac{e^{s_{pc} / T}}{\sum_{c'} e^{s_{pc'} / T}} \qquad"
            r"\hat y = \arg\max_c \sum_p v_{pc}",
            Pictures(
                [case.image, *lit.astype(np.uint8)],
                [
                    "This face",
                    *(f"{self.classes_[p]}\n{total[p]:.1%} of the vote" for p in leaders),
                ],
            ),
        )
