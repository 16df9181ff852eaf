"""Block DCT coefficients and statistics (Liu, Cai and Chen, 2012)."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.fft import dct

from facecore.arrays import squares, to_grey_levels
from facecore.errors import InputError
from facecore.exhibits import Case, Exhibit, Pictures, tile
from facecore.extractors.base import Extractor
from facecore.parts import param


@cache
def basis(side: int) -> np.ndarray:
    """The orthonormal 2-D DCT of a flattened block, as a matrix with a row for each coefficient."""
    one = dct(np.eye(side), norm="ortho", axis=0)
    return np.kron(one, one)


@cache
def zigzag(side: int) -> np.ndarray:
    """Flat indices of a block's coefficients, from low frequency to high, in JPEG's order."""
    row, column = np.divmod(np.arange(side**2), side)
    return np.lexsort((np.where((row + column) % 2, row, column), row + column))


def entropy(levels: np.ndarray) -> np.ndarray:
    """(n, blocks) entropies, in bits, of the histograms of (n, pixels, blocks) grey levels.

    With N pixels, and c the count of each pixel's own level, -Σ p log p = log N - mean(log c).
    """
    pixels = np.ascontiguousarray(levels.swapaxes(0, 1))
    counts = np.zeros(pixels.shape, np.uint8)
    for pixel in pixels:
        counts += (pixels == pixel).view(np.uint8)
    return np.log2(len(pixels)) - sum(np.log2(counts, dtype=np.float32)) / len(pixels)


def variance(values: np.ndarray) -> np.ndarray:
    """Along the middle axis: the mean square less the squared mean, in half the time of `var`."""
    mean_square = squares(values.swapaxes(1, 2)) / values.shape[1]
    return mean_square - values.mean(axis=1) ** 2


class BlockDCT(Extractor, kind="dct", label="Block DCT"):
    """The lowest frequencies of each block and, if wanted, three statistics of it."""

    block: int = param(8, "Block length", "The side of each block, in pixels.", 4, 16, 2)
    coefficients: int = param(3, "Coefficients", "How many a block, in zig-zag order.", 1, 16)
    statistics: bool = param(
        True,
        "Add statistics",
        "The mean and entropy of each block's low-pass image, and the variance of its other "
        "coefficients.",
    )
    low: int = param(
        4,
        "Low-pass size",
        "The side of the top-left square of coefficients that makes the low-pass image.",
        low=2,
        high=8,
        when=("statistics", (True,)),
    )

    def _spectra(self, images: np.ndarray) -> tuple[np.ndarray, tuple[int, int]]:
        """(n, block², blocks) coefficients, and the rows and columns of blocks in an image."""
        side = self.block
        rows, columns = images.shape[1] // side, images.shape[2] // side
        if rows == 0 or columns == 0:
            raise InputError(f"The images are smaller than one block of {side}. Enlarge them.")
        blocks = images[:, : rows * side, : columns * side].reshape(-1, rows, side, columns, side)
        pixels = blocks.transpose(0, 2, 4, 1, 3).reshape(len(images), side**2, -1)
        return basis(side) @ pixels, (rows, columns)

    def _low_pass(self, spectra: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each block's small image in whole grey levels, and the coefficients left out of it."""
        if self.low >= self.block:
            raise InputError("The low-pass size must be less than the block length.")
        row, column = np.divmod(np.arange(self.block**2), self.block)
        kept = (row < self.low) & (column < self.low)
        small = basis(self.low).T @ spectra.compress(kept, axis=1) * (self.low / self.block)
        return to_grey_levels(small), spectra.compress(~kept, axis=1)

    def _extract(self, images: np.ndarray) -> np.ndarray:
        spectra, grid = self._spectra(images)
        features = [spectra[:, place] for place in zigzag(self.block)[: self.coefficients]]
        if self.statistics:
            small, rest = self._low_pass(spectra)
            features += [small.mean(axis=1), entropy(small), variance(rest)]
        return np.stack(features, axis=2).reshape(len(images), *grid, -1)

    def explain(self, case: Case) -> Iterator[Exhibit]:
        order = zigzag(self.block)[:16]
        captions = [f"No. {i + 1} (kept)" for i in range(self.coefficients)]
        captions += [f"No. {i + 1}" for i in range(self.coefficients, len(order))]
        yield Exhibit(
            "The zig-zag",
            "The DCT writes each block as a weighted sum of these patterns, here in zig-zag order "
            f"from smooth to fine. The weights of the first {self.coefficients} are kept.",
            r"F_{uv} = c_u c_v \sum_{x,y} I_{xy}"
            r"\cos\frac{(2x+1)u\pi}{2N} \cos\frac{(2y+1)v\pi}{2N}",
            Pictures(
                basis(self.block)[order].reshape(-1, self.block, self.block).round(9),
                captions,
            ),
        )
        if self.statistics:
            spectra, grid = self._spectra(case.face[None])
            small = self._low_pass(spectra)[0][0].T.reshape(*grid, self.low, self.low)
            yield Exhibit(
                "The low-pass image",
                f"The inverse DCT of each block's top-left {self.low} × {self.low} coefficients "
                "is a small, smooth copy of it. Its mean and entropy are two of the three "
                "statistics.",
                r"H = -\sum_g p_g \log_2 p_g",
                Pictures([case.face, tile(small)], ["The face", "Low-pass"]),
            )
        names = [f"Coefficient {i + 1}" for i in range(self.coefficients)]
        if self.statistics:
            names += ["Mean", "Entropy", "Variance"]
        yield Exhibit(
            "The feature maps",
            "Each map has one value for each block. Together they are the face's features.",
            "",
            Pictures(np.moveaxis(self._extract(case.face[None])[0], -1, 0), names),
        )
