"""Local binary pattern histograms (Ahonen, Hadid and Pietikäinen, 2006)."""

from collections.abc import Iterator

import numpy as np

from facecore.arrays import unit
from facecore.errors import InputError
from facecore.exhibits import Bars, Case, Exhibit, Pictures
from facecore.extractors.base import Extractor
from facecore.parts import param

BINS = 59


def uniform_bins() -> np.ndarray:
    """For each code, its bin: its own if its ring of bits flips at most twice, else the last."""
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
    uniform = (bits != np.roll(bits, 1, axis=1)).sum(axis=1) <= 2
    return np.where(uniform, np.cumsum(uniform) - 1, BINS - 1)


def codes(images: np.ndarray, radius: int) -> np.ndarray:
    """A bit for each of 8 pixels around a circle: is it at least as bright as the centre?"""
    _, height, width = images.shape
    padded = np.pad(images, ((0, 0), (radius, radius), (radius, radius)), mode="edge")
    result = np.zeros(images.shape, np.uint8)
    for bit in range(8):
        top = radius + round(radius * np.sin(bit * np.pi / 4))
        left = radius + round(radius * np.cos(bit * np.pi / 4))
        brighter = padded[:, top : top + height, left : left + width] >= images
        result |= brighter * np.uint8(1 << bit)
    return result


class LBP(Extractor, kind="lbp", label="Local binary patterns"):
    """Counts tiny patterns of lighter and darker neighbours, in each cell of a grid."""

    radius: int = param(3, "Radius", "How far the eight neighbours are, in pixels.", 1, 8)
    rows: int = param(4, "Grid rows", "More cells keep more of where things are.", 1, 16)
    columns: int = param(3, "Grid columns", "Fewer cells forgive more shift and pose.", 1, 16)

    def _extract(self, images: np.ndarray) -> np.ndarray:
        n, height, width = images.shape
        if self.rows > height or self.columns > width:
            raise InputError("The grid has more cells than the images have pixels. Use fewer.")
        row, column = (
            np.arange(height) * self.rows // height,
            np.arange(width) * self.columns // width,
        )
        cells = self.rows * self.columns
        cell = np.arange(n)[:, None, None] * cells + row[:, None] * self.columns + column
        slots = cell * BINS + uniform_bins().take(codes(images, self.radius))
        counts = np.bincount(slots.ravel(), minlength=n * cells * BINS)
        # Square roots make the dot product a good measure between histograms.
        return unit(np.sqrt(counts, dtype=np.float32).reshape(n, self.rows, self.columns, BINS))

    def explain(self, case: Case) -> Iterator[Exhibit]:
        coded = codes(case.face[None], self.radius)[0]
        yield Exhibit(
            "The LBP codes",
            "Each pixel becomes eight bits, which say whether each of its neighbours is at least "
            "as bright. Only the order of grey levels counts, so a change of brightness changes "
            "nothing.",
            r"\mathrm{LBP} = \sum_{p=0}^{7} [\, I_p \ge I_c \,]\; 2^p",
            Pictures([case.face, coded], ["The face", "Codes"]),
        )
        middle = self._extract(case.face[None])[0, self.rows // 2, self.columns // 2]
        yield Exhibit(
            "One cell's histogram",
            f"Codes are counted in each of {self.rows} × {self.columns} cells; this is the middle "
            "one. The 58 patterns that are one arc (edges, corners, spots) have a bin each; the "
            "rest share the last.",
            r"f_b = \sqrt{n_b / n}",
            Bars([str(i + 1) for i in range(BINS)], middle, "Square root of the share"),
        )
