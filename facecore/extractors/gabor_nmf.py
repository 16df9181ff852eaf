"""Gabor + NMF + 2DPCA (Zhao, Halidan and Yilihamu, 2019)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from facecore.arrays import in_batches
from facecore.exhibits import Case, Exhibit, Pictures, tile
from facecore.extractors.gabor import Bank, pooled
from facecore.extractors.nmf import NMF
from facecore.extractors.two_d_pca import TwoDPCA
from facecore.parts import Cost, Job, like, param

WITH_NMF = ("factorise", (True,))


class GaborNMF(Bank, kind="gabor-nmf", label="Gabor + NMF + 2DPCA"):
    """Gabor responses, rebuilt from their NMF parts, then compressed by 2DPCA."""

    learns = True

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
        return self.factorise and self._nmf().is_random

    def _nmf(self) -> NMF:
        return NMF(self.rank, self.iterations, self.start, self.sparsity, self.random_state)

    def _two_d_pca(self) -> TwoDPCA:
        return TwoDPCA(self.keep, self.energy, self.axes)

    def fit(self, images: np.ndarray, y: object = None) -> Self:
        self.fit_transform(images)
        return self

    def fit_transform(self, images: np.ndarray, y: object = None) -> np.ndarray:
        sheets = self._sheets(images)
        self.nmfs_ = [self._nmf().fit(sheet) for sheet in sheets if self.factorise]
        self.notes_ = [note for nmf in self.nmfs_ for note in nmf.notes_]
        sheets = self._rebuilt(sheets)
        self.pcas_ = [self._two_d_pca().fit(sheet) for sheet in sheets]
        return self._compressed(sheets)

    def transform(self, images: np.ndarray) -> np.ndarray:
        return in_batches(lambda some: self._compressed(self._rebuilt(self._sheets(some))), images)

    def _sheets(self, images: np.ndarray) -> list[np.ndarray]:
        """|real| and |imaginary| responses, each face's maps tiled into one matrix."""

        def both(batch: np.ndarray) -> np.ndarray:
            complex_maps = self._responses(batch)
            maps = np.stack(
                [pooled(np.abs(p), self.cell) for p in (complex_maps.real, complex_maps.imag)]
            )
            maps = maps.reshape(2, self.scales, self.orientations, *maps.shape[2:])
            return tile(np.moveaxis(maps, 4, 0))

        return list(in_batches(both, images, self._batch_size(images[0].size)).swapaxes(0, 1))

    def _rebuilt(self, sheets: list[np.ndarray]) -> list[np.ndarray]:
        # Amplitude and phase, turned back to Cartesian form, are the pair itself.
        real, imaginary = [nmf.rebuild(s) for nmf, s in zip(self.nmfs_, sheets)] or sheets
        return (
            [real, imaginary] if self.form == "cartesian" else [np.sqrt(np.hypot(real, imaginary))]
        )

    def _compressed(self, sheets: list[np.ndarray]) -> np.ndarray:
        return np.hstack([pca.transform(sheet) for pca, sheet in zip(self.pcas_, sheets)])

    def layout(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        return (sum(pca.layout(shape)[0] for pca in self.pcas_),)

    def cost(self, job: Job) -> Cost:
        rows, columns = self._cells(job.shape)
        sheet = job._replace(shape=(rows * self.scales, columns * self.orientations))
        nmf = self._nmf().cost(sheet) if self.factorise else Cost(0, 0)
        pca = self._two_d_pca().cost(sheet)
        return Cost(
            self._filtering(job) + 2 * (nmf.operations + pca.operations),
            4 * job.train * sheet.features + max(nmf.numbers, pca.numbers),
            (2 * pca.shape[0],),
        )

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
