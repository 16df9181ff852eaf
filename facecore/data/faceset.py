"""A set of labelled faces of one size."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd


class Skipped(NamedTuple):
    """A file that was left out of a set."""

    file: str
    reason: str


@dataclass(frozen=True, eq=False)
class FaceSet:
    """Faces in natural order: by person, then by file name.

    images: (n, h, w) uint8. labels: (n,) the people's names. files: (n,) where each face came from.
    is_test: (n,) bool, for a set that came as train and test folders.
    cropped: whether the faces were found in larger photos and cut out.
    """

    name: str
    images: np.ndarray
    labels: np.ndarray
    files: np.ndarray
    skipped: tuple[Skipped, ...] = ()
    is_test: np.ndarray | None = None
    cropped: bool = False

    def __len__(self) -> int:
        return len(self.images)

    @cached_property
    def people(self) -> np.ndarray:
        """(people,) each name once, in the set's order."""
        return pd.unique(self.labels)

    @cached_property
    def person(self) -> np.ndarray:
        """(n,) each face's index into `people`."""
        return pd.factorize(self.labels)[0]

    @cached_property
    def number(self) -> np.ndarray:
        """(n,) each face's place among its person's images, from 1."""
        return pd.Series(self.person).groupby(self.person).cumcount().to_numpy() + 1

    @cached_property
    def original(self) -> np.ndarray:
        """(n,) the first image with the same pixels, a training one if any; mostly itself."""
        order = (
            range(len(self)) if self.is_test is None else np.argsort(self.is_test, kind="stable")
        )
        first = {self._hashes[i]: i for i in reversed(order)}
        return np.array([first[key] for key in self._hashes])

    @property
    def distinct(self) -> np.ndarray:
        """(n,) False for each further copy of an image."""
        return self.original == np.arange(len(self))

    @cached_property
    def digest(self) -> str:
        """A fingerprint of the pixels, the names and any ready-made split."""
        is_test = None if self.is_test is None else self.is_test.tolist()
        facts = ascii((self.images.shape, self.labels.tolist(), is_test)).encode()
        return hashlib.sha256(b"".join(self._hashes) + facts).hexdigest()[:16]

    @cached_property
    def _hashes(self) -> list[bytes]:
        return [hashlib.sha256(image.tobytes()).digest() for image in self.images]

    def caption(self, index: int) -> str:
        """A face's name for people to read, such as "s3, image 7"."""
        return f"{self.labels[index]}, image {self.number[index]}"
