"""Raw pixels."""

from collections.abc import Iterator

import numpy as np

from facecore.exhibits import Case, Curves, Exhibit
from facecore.extractors.base import Extractor


class Pixels(Extractor, kind="pixels", label="Raw pixels"):
    """The grey levels themselves, row after row."""

    def apply(self, X: np.ndarray) -> np.ndarray:
        return X  # no copy, and a quarter of float32's memory

    def explain(self, case: Case) -> Iterator[Exhibit]:
        height, width = case.face.shape
        yield Exhibit(
            "A face as a list of numbers",
            f"The {height} rows of {width} grey levels are laid end to end, which makes the face "
            f"one point in a space of {case.face.size:,} dimensions. This is its middle row.",
            r"x = (I_{1,1},\ I_{1,2},\ \dots,\ I_{h,w})",
            Curves(
                np.arange(1, width + 1), {"Row": case.face[height // 2]}, "Column", "Grey level"
            ),
        )
