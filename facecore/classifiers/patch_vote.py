"""A vote among patches of the face, so that a hidden part cannot outweigh the rest.

`_vote` is the method. `matches` finds each patch's best cosine for it, from the dot products of
single cells, since overlapping patches share those.
"""

from collections.abc import Iterator
from math import prod
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import softmax

from facecore.arrays import TINY, batches, squares
from facecore.classifiers.base import Classifier, Outputs
from facecore.errors import InputError
from facecore.exhibits import Case, Exhibit, Pictures
from facecore.parts import param
from facecore.resources import check_limits

GROUP = 250  # training images that are matched at a time, which keeps the work in the cache


class Patches(NamedTuple):
    """Overlapping squares of cells in n faces. Each cell is kept once."""

    cells: np.ndarray  # (cell rows, cell columns, n, depth)
    lengths: np.ndarray  # (patch rows, patch columns, n)


def near(place: int, places: int, reach: int) -> tuple[slice, slice]:
    """Along one axis: the places within reach, and which of the 2 * reach + 1 shifts lead there."""
    first, last = max(place - reach, 0), min(place + reach + 1, places)
    return slice(first, last), slice(first - place + reach, last - place + reach)


def multiply_row(train: Patches, test: Patches, r: int, reach: int, dots: np.ndarray) -> None:
    """Fill (columns, shifts, shifts, training images, n) with the dot products of row r's cells."""
    rows, down = near(r, len(test.cells), reach)
    for c, cell in enumerate(test.cells[r]):
        check_limits()
        columns, across = near(c, len(dots), reach)
        np.matmul(train.cells[rows, columns], cell.T, out=dots[c, down, across])


def matches(train: Patches, test: Patches, reach: int) -> Iterator[np.ndarray]:
    """For each patch, (training images, n): its best cosine near its own place.

    Two patches' dot product is the sum of their cells'. `strip` has those under a row of patches:
    (a patch's cell rows, cell columns, shifts down, shifts across, training images, n).
    """
    rows, columns, n = test.lengths.shape
    height, width = np.subtract(test.cells.shape[:2], (rows, columns)) + 1
    shifts = 2 * reach + 1
    cell_columns, images = train.cells.shape[1:3]
    strip = np.empty((height, cell_columns, shifts, shifts, images, n), np.float32)
    for r in range(height - 1):
        multiply_row(train, test, r, reach, strip[r])
    for r in range(rows):
        newest = r + height - 1  # takes the place of the row that is done with
        multiply_row(train, test, newest, reach, strip[newest % height])
        near_rows, down = near(r, rows, reach)
        for c in range(columns):
            near_columns, across = near(c, columns, reach)
            # A plain `sum` would spend one more pass on starting from zeros.
            dots = np.add.reduce(strip[:, c : c + width, down, across], (0, 1), initial=None)
            dots *= 1 / train.lengths[near_rows, near_columns, :, None]
            yield dots.max(axis=(0, 1)) / test.lengths[r, c]


def groups(person: np.ndarray) -> Iterator[np.ndarray]:
    """Tables of training images, (people, images each), of people who have equally many."""
    counts = np.bincount(person)
    for each in np.unique(counts):
        table = np.flatnonzero(counts[person] == each).reshape(-1, each)
        yield from batches(table, max(1, GROUP // each))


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
        self.window_ = tuple(min(self.size, cells) for cells in self.grid_)
        cells = X.reshape(len(X) * prod(self.grid_), -1)
        self.centre_ = cells.mean(axis=0)  # what all cells share tells nothing
        self.groups_ = [(table, self._patches(X[table.ravel()])) for table in groups(self.person_)]
        self.places_ = self.groups_[0][1].lengths.shape[:2]

    def _patches(self, X: np.ndarray) -> Patches:
        cells = X.reshape(len(X), *self.grid_, -1).transpose(1, 2, 0, 3)
        cells = np.subtract(cells, self.centre_, order="C")
        windows = sliding_window_view(squares(cells), self.window_, axis=(0, 1))
        return Patches(cells, np.maximum(np.sqrt(windows.sum(axis=(3, 4))), TINY))

    def _vote(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The patches' votes, (patches, people, n), and their mean cosine, (n, training images)."""
        check_limits(len(X) * self._bytes_a_face())
        test = self._patches(X)
        best = np.empty((prod(self.places_), len(self.classes_), len(X)), np.float32)
        alike = np.zeros((len(self.person_), len(X)), np.float32)
        for table, train in self.groups_:
            for patch, match in enumerate(matches(train, test, self.reach)):
                cosines = match.reshape(*table.shape, len(X))
                alike[table] += cosines
                best[patch, self.person_[table[:, 0]]] = cosines.max(axis=1)
        for patch, cosines in enumerate(best):
            best[patch] = softmax(cosines / self.temperature, axis=0)
        return best, alike.T / len(best)

    def _compare(self, X: np.ndarray) -> np.ndarray:
        return self._vote(X)[1]

    def _outputs(self, X: np.ndarray) -> Outputs:
        votes, alike = self._vote(X)
        return Outputs(votes.mean(axis=0).T, *self._best_of_each(alike))

    def _bytes_a_face(self) -> int:
        """For its strip of dot products, and its votes."""
        images = max(table.size for table, _ in self.groups_)
        strip = self.window_[0] * self.grid_[1] * (2 * self.reach + 1) ** 2 * images
        return 4 * (strip + prod(self.places_) * len(self.classes_))

    def _batch_size(self) -> int:
        return int(np.clip(40e6 / self._bytes_a_face(), 1, 256))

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
        votes = self._vote(face)[0][:, :, 0]
        total = votes.mean(axis=0)
        leaders = np.argsort(-total)[:5]
        maps = votes[:, leaders].T.reshape(-1, *self.places_)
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
