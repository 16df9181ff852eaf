"""What the caller of `load_faces` has asked for."""

from collections.abc import Callable
from typing import NamedTuple

Shape = tuple[int, int]
Progress = Callable[[int, int], object]


class Options(NamedTuple):
    images_per_person: int | None
    variable: str | None
    label_variable: str | None
    shape: Shape | None
    crop: bool | None
    max_bytes: int
    max_pixels: int
    progress: Progress
