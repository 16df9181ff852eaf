"""Gabor + NMF + 2DPCA (Zhao, Halidan and Yilihamu, 2019)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from facecore.arrays import in_batches
from facecore.exhibits import Case, Exhibit, Pictures, tile
from facecore.extractors.gabor import Bank, pooled
from facecore.extractors.nmf import NMF
from facecore.extractors.two_d_pca import TwoDPCA
from facecore.parts import like, param
from facecore.spectrum import Decompose

WITH_NMF = ("factorise", (True,))


class GaborNMF(Bank, kind="gabor-nmf", label="Gabor + NMF + 2DPCA"):
    """Gabor responses, rebuilt from their NMF parts, then compressed by 2DPCA."""

    scales: int = like(Bank, "scales", 5)
    orientations: int = like(Bank, "orientations", 8)
    stride: int = like(Bank, "stride", 2)
    cell: int = like(Bank, "cell", 2)
    factorise: bool = param(
        True, "Rebuild by NMF", "Off leaves the NMF step out: the paper's “Gabor alone”."
    )
    rank: int = like(NMF, "rank", when=WITH_NMF)
    iterations: int = like(NMF, "iterations", when=WITH_NMF)
    start: str = like(NMF, "start", when=WITH_NMF)
    sparsity: float = like(NMF, "sparsity", when=WITH_NMF)
    accelerate: bool = like(NMF, "accelerate", when=WITH_NMF)
    form: str = param(
        "cartesian",
        "What is compressed",
        "Amplitude and phase as a Cartesian pair, or the square root of the amplitude alone.",
        choices={"cartesian": "Cartesian pair", "amplitude": "Amplitude alone"},
    )
    keep: str = like(TwoDPCA, "keep")
    energy: float = like(TwoDPCA, "energy")
    axes: int = like(TwoDPCA, "axes")
    random_state: int = 0

    @property
    def is_random(self) -> bool:
        return self.factorise and self.member(NMF).is_random

    def _learn(self, images: np.ndarray, y: Any) -> np.ndarray:
        sheets = self._sheets(images)
        self.nmfs_ = [self.member(NMF).fit(sheet) for sheet in sheets] if self.factorise else []
        self.notes_ += [note for nmf in self.nmfs_ for note in nmf.notes_]
        sheets = self._rebuilt(sheets)
        self.pcas_ = [self.member(TwoDPCA).fit(sheet) for sheet in sheets]
        return self._compressed(sheets)

    def train(self, X: np.ndarray, y: np.ndarray, decompose: Decompose) -> np.ndarray:
        return self._learn(X, y)  # which has filtered the faces already

    def _extract(self, images: np.ndarray) -> np.ndarray:
        return self._compressed(self._rebuilt(self._sheets(images)))

    def _batch_size(self, pixels: int) -> int:
        return 256

    def _sheets(self, images: np.ndarray) -> list[np.ndarray]:
        """|real| and |imaginary| responses, each face's maps tiled into one matrix."""

        def both(batch: np.ndarray) -> np.ndarray:
            maps = self._responses(batch)
            parts = np.abs(np.stack([maps.real, maps.imag], axis=1))
            grid = parts.reshape(len(batch), 2, self.scales, self.orientations, *maps.shape[2:])
            return tile(pooled(grid, self.cell))

        size = max(1, super()._batch_size(images[0].size) // 2)  # for the two parts
        return list(in_batches(both, images, size).swapaxes(0, 1))

    def _rebuilt(self, sheets: list[np.ndarray]) -> list[np.ndarray]:
        if self.nmfs_:
            sheets = [nmf.rebuild(sheet) for nmf, sheet in zip(self.nmfs_, sheets)]
        if self.form == "cartesian":
            return sheets  # Amplitude and phase, turned back to Cartesian form, are this pair.
        real, imaginary = sheets
        return [np.sqrt(np.hypot(real, imaginary))]

    def _compressed(self, sheets: list[np.ndarray]) -> np.ndarray:
        return np.hstack([pca.transform(sheet) for pca, sheet in zip(self.pcas_, sheets)])

    def explain(self, case: Case) -> Iterator[Exhibit]:
        yield from super().explain(case)
        real, imaginary = (sheet[0] for sheet in self._sheets(case.face[None]))
        yield Exhibit(
            "Two matrices for each face",
            "NMF needs numbers that are not negative, so each part's absolute value is averaged "
            "over cells. The maps are tiled, scales by orientations. 2DPCA compresses each "
            "matrix at the end.",
            r"R = \overline{|\mathrm{Re}(I * \psi)|} \qquad J = \overline{|\mathrm{Im}(I * \psi)|}",
            Pictures([real, imaginary], ["Real", "Imaginary"], large=True),
        )
        if self.nmfs_:
            yield from self.nmfs_[0].explain(replace(case, face=real))
