"""What a method can show of itself, as plain data. Drawing it is the dashboard's job."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

T = TypeVar("T")


class Pictures(NamedTuple):
    """Captioned (h, w) arrays. uint8 is drawn as it is; other types are stretched."""

    images: Sequence[np.ndarray] | np.ndarray
    captions: Sequence[str]
    large: bool = False


class Curves(NamedTuple):
    x: np.ndarray
    lines: Mapping[str, np.ndarray]
    x_label: str
    y_label: str
    log_y: bool = False


class Bars(NamedTuple):
    names: Sequence[str] | np.ndarray
    values: np.ndarray
    y_label: str


class Cloud(NamedTuple):
    """Training faces as (n, up to 3) points with their people's names, and the chosen face."""

    points: np.ndarray
    names: np.ndarray
    chosen: np.ndarray


class Dial(NamedTuple):
    """Pictures that depend on a number from 1 to `high`, or on several if `start` is a list."""

    label: str
    high: int
    start: int | list[int]
    draw: Callable[[Any], Pictures]


class Figures(NamedTuple):
    """Numbers to quote, each as (label, value, help)."""

    rows: Sequence[tuple[str, object, str]]


class Probe(NamedTuple):
    """What becomes of a viewer's own pictures: (h, w) uint8, of the set's size, by their captions.

    `draw` keeps nothing of them, because viewers share exhibits.
    """

    draw: Callable[[Mapping[str, np.ndarray]], tuple[Pictures, Bars]]


class Exhibit(NamedTuple):
    """One thing to look at, with a few sentences and a formula in LaTeX."""

    title: str
    text: str
    formula: str
    body: Pictures | Curves | Bars | Cloud | Dial | Figures | Probe


@dataclass(frozen=True)
class Case:
    """One face on its way through a fitted stage.

    face, train: what the stage gets of the chosen face, and of the training faces.
    image, images: the same after preprocessing. names: the training faces' people.
    test: gives what it gets of the test faces that were not trained on. There may be none.
    prepare: from any (n, h, w) images to what the stage gets of them.
    remember: (key, work) gives what that work gave, for any face of this fit.
    """

    face: np.ndarray
    train: np.ndarray
    image: np.ndarray
    images: np.ndarray
    names: np.ndarray
    test: Callable[[], np.ndarray]
    prepare: Callable[[np.ndarray], np.ndarray]
    remember: Callable[[Hashable, Callable[[], Any]], Any]

    def once(self, work: Callable[["Case"], T]) -> T:
        """Work that does not depend on the chosen face is not repeated for the next one."""
        return self.remember(work.__qualname__, lambda: work(self))


def as_curve(features: np.ndarray) -> Curves:
    """A face's first few hundred features, in their order."""
    first = features.ravel()[:300]
    return Curves(np.arange(1, len(first) + 1), {"This face": first}, "Feature", "Value")


def tile(maps: np.ndarray) -> np.ndarray:
    """Lay (..., rows, columns, h, w) maps out as (..., rows * h, columns * w) sheets."""
    *lead, rows, columns, height, width = maps.shape
    return maps.swapaxes(-3, -2).reshape(*lead, rows * height, columns * width)
