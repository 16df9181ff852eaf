"""What the pixels say of rival groupings of a set: the images of one person look alike."""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

import cv2
import numpy as np

from facecore.arrays import unit
from facecore.data.read.table import Column

Look = Callable[[list[int]], dict[int, np.ndarray]]
"""Gives the faces of some rows."""
SMALL_SET, PAIRS = 64, 12
LEAST_SPREAD = 0.08
"""Strangers' likeness is taken to vary at least so much, so that noise is never evidence."""
ONE_PERSON = 0.3
"""Two groups are one person if they keep this share of the likeness found within each."""


class Gain(NamedTuple):
    """How much more alike some pairs of images are than strangers, and the standard error."""

    size: float = 0
    error: float = 1


def likeness(faces: Sequence[np.ndarray]) -> np.ndarray:
    """(n, n) cosines between faces, by their level edges: brows, eyes and mouth."""
    edges = np.array([_level_edges(face) for face in faces])
    edges = unit(edges - edges.mean(axis=0))
    return edges @ edges.T


def _level_edges(face: np.ndarray) -> np.ndarray:
    """Light alters these least. Adding the mirror image evens out a lamp at one side."""
    small = np.log(cv2.resize(face, (32, 40), interpolation=cv2.INTER_AREA) + np.float32(4))
    detail = cv2.GaussianBlur(small, (0, 0), 0.6) - cv2.GaussianBlur(small, (0, 0), 1.5)
    slopes = np.sign(cv2.Sobel(detail, -1, 0, 1).round(3))
    return (slopes + slopes[:, ::-1])[:, :16].ravel()


class Evidence:
    """Compares columns, on a sample of `rows` that holds pairs on which each two disagree."""

    def __init__(self, columns: list[Column], rows: list[int], look: Look) -> None:
        found = look(_sample(columns, rows))
        self.rows = list(found)
        self.first, self.second = np.triu_indices(len(found), 1)
        alike = likeness(list(found.values())) if found else np.empty((0, 0))
        self.alike = alike[self.first, self.second]

    def of(self, column: Column) -> Gain:
        return self._gain(self._same(column), ~self._same(column))

    def contests(self, column: Column, rival: Column) -> bool:
        """Whether `column` explains nearly as much as `rival` or more, by more than chance."""
        gain = self._over(column, rival)
        return gain.size > max(0.7 * self._over(rival, column).size, 2 * gain.error)

    def favours(self, column: Column, rivals: list[Column]) -> bool:
        """Whether its groups look alike, and it explains three times what any rival does."""
        own = self.of(column)
        duels = [(self._over(column, rival), self._over(rival, column)) for rival in rivals]
        wins = all(ours.size > 3 * max(theirs.size, ours.error) for ours, theirs in duels)
        return wins and own.size > max(0.15, 4 * own.error)

    def refutes(self, column: Column) -> bool:
        """Whether these are faces, yet no more alike within its groups than across them."""
        own = self.of(column)
        are_faces = len(self.alike) > 0 and self.alike.std() > LEAST_SPREAD
        return bool(are_faces) and own.size < 0.04 and own.size + 2 * own.error < 0.12

    def _over(self, column: Column, rival: Column) -> Gain:
        """The likeness that `column` explains and `rival` does not."""
        ours, theirs = self._same(column), self._same(rival)
        strangers = ~ours & ~theirs
        if (ours & ~theirs).any() and (theirs & ~ours).any():
            return self._gain(ours & ~theirs, strangers)
        if (ours & ~theirs).any():
            # It joins the rival's groups. Two who look alike count once, however many their images.
            groups = rival.groups[self.rows]
            joined = zip(groups[self.first[ours & ~theirs]], groups[self.second[ours & ~theirs]])
            return self._gain(ours & ~theirs, strangers, len(set(map(frozenset, joined))))
        # It divides the rival's groups, so it explains the drop in likeness between their parts.
        within, between = self._gain(ours, strangers), self._gain(theirs & ~ours, strangers)
        return Gain(2 * ONE_PERSON * within.size - between.size, 2 * ONE_PERSON * within.error)

    def _same(self, column: Column) -> np.ndarray:
        groups = column.groups[self.rows]
        return (groups[self.first] == groups[self.second]) & (groups[self.first] >= 0)

    def _gain(self, pairs: np.ndarray, strangers: np.ndarray, independent: int = 0) -> Gain:
        if not pairs.any() or not strangers.any():
            return Gain()
        count = independent or min(pairs.sum(), len(self.rows))
        spread = max(self.alike[strangers].std(), LEAST_SPREAD)
        return Gain(self.alike[pairs].mean() - self.alike[strangers].mean(), spread / count**0.5)


def _sample(columns: list[Column], rows: list[int]) -> list[int]:
    if len(rows) <= SMALL_SET:
        return rows
    shuffled = np.random.default_rng(0).permutation(rows)
    groups = [column.groups[shuffled] for column in columns] + [shuffled]
    places = [place for ours, theirs in permutations(groups, 2) for place in _pairs(ours, theirs)]
    return np.unique(shuffled[places]).tolist()


def _pairs(ours: np.ndarray, theirs: np.ndarray) -> list[int]:
    """The places of a few pairs that only `ours` puts together, from many of its groups."""
    _, starts, group = np.unique(ours, return_index=True, return_inverse=True)
    first = starts[group]
    mates = np.flatnonzero(theirs != theirs[first])
    one_each = mates[np.sort(np.unique(group[mates], return_index=True)[1])]
    chosen = np.concatenate([one_each, mates])[:PAIRS]
    return [*chosen, *first[chosen]]
