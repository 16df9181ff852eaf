"""A set of labelled faces of one size."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from facecore.data.limits import refusing
from facecore.data.pixels import grey_range, to_grey
from facecore.data.read.files import natural
from facecore.errors import InputError


class Skipped(NamedTuple):
    """A file that was left out of a set."""

    file: str
    reason: str


class Choice(NamedTuple):
    """How one of `load_faces`' options was settled, and what else it could have been."""

    chosen: Any
    options: tuple[Any, ...]


@dataclass(frozen=True, eq=False, repr=False)
class FaceSet:
    """Faces in natural order: by person, then by file name.

    images: (n, h, w) uint8. labels: (n,) the people's names. files: (n,) where each face came from.
    is_test: (n,) bool, for a set that came as train and test folders.
    cropped: whether the faces were found in larger photos and cut out.
    attributes: a row for each face, and a column of text for each thing that its files say of it.
    reading: how the files were read, by the name of the `load_faces` option that changes it.
    """

    name: str
    images: np.ndarray
    labels: np.ndarray
    files: np.ndarray
    skipped: tuple[Skipped, ...] = ()
    is_test: np.ndarray | None = None
    cropped: bool = False
    attributes: pd.DataFrame = field(default_factory=pd.DataFrame)
    reading: Mapping[str, Choice] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.attributes.columns.empty:
            object.__setattr__(self, "attributes", pd.DataFrame(index=range(len(self))))

    @classmethod
    def from_arrays(
        cls,
        images: ArrayLike,
        labels: ArrayLike,
        name: str = "Arrays",
        attributes: pd.DataFrame | Mapping[str, ArrayLike] | None = None,
    ) -> "FaceSet":
        """A set in the order given, from arrays such as scikit-learn's face loaders return.

        images: (n, h, w) grey or (n, h, w, 3) RGB, on any usual scale, such as 0 to 1.
        labels: (n,) names or numbers. attributes: columns with a value for each face.
        """
        grey = _grey_images(images)
        names = _column(labels, len(grey), "labels")
        if "" in names:
            raise InputError(f"Image {names.tolist().index('') + 1} has no label.")
        columns = {} if attributes is None else dict(attributes)
        known = {str(key): _column(v, len(grey), f"values of {key}") for key, v in columns.items()}
        files = np.array([f"image {i + 1}" for i in range(len(grey))])
        return cls(name, grey, names, files, attributes=pd.DataFrame(known))

    def __len__(self) -> int:
        return len(self.images)

    def __repr__(self) -> str:
        height, width = self.images.shape[1:]
        facts = [f"{len(self):,} faces of {len(self.people):,} people, {width} x {height} pixels"]
        if self.is_test is not None:
            facts.append(f"{self.is_test.sum():,} for testing")
        if not self.attributes.columns.empty:
            facts.append(f"attributes: {', '.join(self.attributes)}")
        if self.skipped:
            facts.append(f"{len(self.skipped):,} left out")
        return f"<FaceSet {self.name!r}: {'; '.join(facts)}>"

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
        return self.places(np.arange(len(self))) + 1

    def places(self, indices: np.ndarray) -> np.ndarray:
        """For each of some faces, how many of its person's come before it among them."""
        person = self.person[indices]
        order = np.argsort(person, kind="stable")
        places = np.empty_like(order)
        places[order] = np.arange(len(order)) - np.searchsorted(person[order], person[order])
        return places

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
    def key(self) -> str:
        """The digest with the attributes, which saved experiments ignore but a split may read."""
        facts = ascii((self.digest, self.attributes.to_dict("list"))).encode()
        return hashlib.sha256(facts).hexdigest()[:16]

    @cached_property
    def _hashes(self) -> list[bytes]:
        return [hashlib.sha256(image.tobytes()).digest() for image in self.images]

    def values_of(self, attribute: str) -> list[str]:
        """An attribute's values, each once: numbers by size, and text with 2 before 10."""
        if attribute not in self.attributes:
            has = ", ".join(self.attributes) or "none"
            raise InputError(f"This set has no attribute “{attribute[:40]}”. It has: {has}.")
        values = sorted(set(self.attributes[attribute]) - {""}, key=natural)
        with suppress(ValueError):
            return sorted(values, key=float)
        return values

    def caption(self, index: int) -> str:
        """A face's name for people to read, such as "s3, image 7"."""
        return f"{self.labels[index]}, image {self.number[index]}"


def as_text(value: object) -> str:
    """A label or an attribute as text: 3.0 is "3", and a missing value is empty."""
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if pd.isna(value):
        return ""
    if isinstance(value, float) and value.is_integer():
        return f"{value:.0f}"
    return str(value).strip()


def _column(values: ArrayLike, count: int, what: str) -> np.ndarray:
    cells = np.asarray(values, object)
    if cells.shape not in ((count,), (count, 1)):
        raise InputError(f"There are {count:,} images, but the {what} have shape {cells.shape}.")
    return np.array([as_text(cell) for cell in cells.ravel()])


def _grey_images(images: ArrayLike) -> np.ndarray:
    with refusing("All images must have the same size."):
        pixels = np.asarray(images)
    is_stack = pixels.ndim >= 3 and pixels.shape[3:] in ((), (3,))
    if not is_stack or not pixels.size or pixels.dtype.kind not in "buif":
        raise InputError(
            f"Images must be numbers of shape (n, h, w) or (n, h, w, 3), not {pixels.shape}. "
            "Reshape flattened ones; of scikit-learn's sets, pass `images` and not `data`."
        )
    levels = grey_range(pixels)
    return np.stack([np.asarray(to_grey(image, levels)) for image in pixels])
