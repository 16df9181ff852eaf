"""Two-directional 2DPCA (Zhang and Zhou, 2005): PCA on the rows and on the columns of images."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from facecore.arrays import flat, to_grey_levels
from facecore.exhibits import Case, Dial, Exhibit, Pictures
from facecore.extractors.base import Extractor
from facecore.parts import param
from facecore.spectrum import reaching


def line_axes(centred: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues and eigenvectors (columns), largest first, of the scatter of all images' rows."""
    rows = centred.reshape(-1, centred.shape[2])
    values, vectors = np.linalg.eigh(rows.T @ rows)
    return np.maximum(values[::-1], 0), vectors[:, ::-1]


class TwoDPCA(Extractor, kind="2dpca", label="Two-directional 2DPCA"):
    """Compresses the image as a matrix: PCA along its rows, and along its columns."""

    keep: str = param(
        "energy",
        "Choose 2DPCA axes",
        "By the share of the variance that they explain, or by their number.",
        choices={"energy": "By energy", "count": "By count"},
    )
    energy: float = param(
        0.95,
        "2DPCA energy kept",
        "The share of the variance kept in each direction.",
        low=0.05,
        high=1.0,
        step=0.01,
        when=("keep", ("energy",)),
        percent=True,
    )
    axes: int = param(
        10,
        "2DPCA axes each way",
        "The features are a square of this side, or of the image's if that is less.",
        low=1,
        high=64,
        when=("keep", ("count",)),
    )

    def _learn(self, images: np.ndarray, y: Any) -> None:
        self.mean_ = np.mean(images, axis=0, dtype=np.float32)
        centred = images - self.mean_
        self.left_, self.right_ = self._kept(centred.swapaxes(1, 2)), self._kept(centred)

    def _kept(self, centred: np.ndarray) -> np.ndarray:
        values, vectors = line_axes(centred)
        count = self.axes if self.keep == "count" else reaching(values, self.energy)
        return np.ascontiguousarray(vectors[:, :count])

    def _extract(self, images: np.ndarray) -> np.ndarray:
        return flat(self._compressed(images))

    def _compressed(self, images: np.ndarray) -> np.ndarray:
        return self.left_.T @ (images - self.mean_) @ self.right_

    def explain(self, case: Case) -> Iterator[Exhibit]:
        features = self._compressed(case.face[None])[0]

        def rebuilt(k: int) -> Pictures:
            image = self.mean_ + self.left_[:, :k] @ features[:k, :k] @ self.right_[:, :k].T
            images = [case.face, features[:k, :k], to_grey_levels(image)]
            return Pictures(images, ["The face", "Features", "Rebuilt"])

        yield Exhibit(
            "Rows and columns, compressed",
            "One small set of axes describes the columns of all images, and another their rows. "
            f"Together they shrink the face to {features.shape[1]} × {features.shape[0]} numbers.",
            r"F = U^\top (I - \bar I)\, V \qquad \hat I = \bar I + U F V^\top",
            Dial("Axes each way", max(features.shape), max(features.shape), rebuilt),
        )
