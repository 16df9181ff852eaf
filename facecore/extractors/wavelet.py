"""Block wavelet features (Yang and others, 2013)."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import pywt

from facecore.arrays import or_one, resize
from facecore.errors import InputError
from facecore.exhibits import Case, Exhibit, Pictures
from facecore.extractors.base import Extractor
from facecore.parts import param

FAMILIES = {
    "haar": "Haar",
    "db2": "Daubechies 2",
    "db4": "Daubechies 4",
    "bior1.3": "Biorthogonal 1.3",
    "bior2.2": "Biorthogonal 2.2",
    "rbio1.3": "Reverse biorthogonal 1.3",
    "rbio2.2": "Reverse biorthogonal 2.2",
    "coif1": "Coiflet 1",
    "coif2": "Coiflet 2",
    "sym4": "Symlet 4",
}


@lru_cache(256)
def reduction(length: int, family: str, levels: int, size: int | None, block: int) -> np.ndarray:
    """The matrix that takes a row or column to its low band, resizes it and averages its blocks.

    All three steps are linear, so applying them to the identity gives their matrix.
    """
    matrix = np.eye(length)
    for _ in range(levels):
        matrix = pywt.dwt(matrix, family, mode="symmetric", axis=0)[0]
    if size:
        matrix = resize(matrix, length, size)
    blocks = len(matrix) // block
    if not blocks:
        raise InputError(
            f"A block of {block} is longer than the band, which has {len(matrix)} values a side. "
            "Use shorter blocks or a larger band."
        )
    return matrix[: blocks * block].reshape(blocks, block, length).mean(axis=1).astype(np.float32)


class Wavelet(Extractor, kind="wavelet", label="Block wavelet"):
    """The smooth band of a wavelet decomposition, resized and averaged in blocks."""

    family: str = param("coif1", "Wavelet", "The filter that splits the bands.", choices=FAMILIES)
    levels: int = param(2, "Levels", "Each level halves the band's width and height.", 1, 5)
    resized: bool = param(True, "Resize the band", "Brings the band to a square of a fixed size.")
    size: int = param(
        32, "Band size", "Its side after resizing.", 8, 128, 4, when=("resized", (True,))
    )
    block: int = param(2, "Block length", "Each block becomes its mean; 1 means no blocks.", 1, 16)
    stretch: bool = param(False, "Stretch the contrast", "Scales each face's features to 0-255.")

    def _reduce(self, images: np.ndarray, block: int) -> np.ndarray:
        size = self.size if self.resized else None
        rows, columns = (
            reduction(n, self.family, self.levels, size, block) for n in images.shape[1:]
        )
        return rows @ images.astype(np.float32) @ columns.T

    def _extract(self, images: np.ndarray) -> np.ndarray:
        blocks = self._reduce(images, self.block)
        if self.stretch:
            blocks -= blocks.min(axis=(1, 2), keepdims=True)
            blocks *= 255 / np.maximum(or_one(blocks.max(axis=(1, 2), keepdims=True)), 1)
        return blocks

    def explain(self, case: Case) -> Iterator[Exhibit]:
        low, images, captions = case.face.astype(np.float32), [], []
        for level in range(1, self.levels + 1):
            low, details = pywt.dwt2(low, self.family, mode="symmetric")
            images += [low, *details]
            captions += [
                f"Level {level}\n{band}"
                for band in ("smooth", "horizontal", "vertical", "diagonal")
            ]
        yield Exhibit(
            "The wavelet bands",
            "Each level splits the image into a smooth band of half the size and three bands of "
            "edges. Only the last smooth band is kept: expression and noise live mostly in the "
            "rest.",
            r"A_{j+1} = \big(A_j * h\,h^\top\big)\!\downarrow_2",
            Pictures(images, captions),
        )
        band, blocks = self._reduce(case.face[None], 1)[0], self._extract(case.face[None])[0]
        yield Exhibit(
            "The blocks",
            f"Each {self.block} × {self.block} block of the band becomes its mean, which leaves "
            f"{blocks.size:,} features and forgives small shifts.",
            r"f_{rc} = \frac{1}{b^2} \sum_{(i,j) \,\in\, \text{block } rc} A_{ij}",
            Pictures([band, blocks], ["The band", "Block means"]),
        )
