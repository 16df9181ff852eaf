"""Kernel PCA (Schölkopf, Smola and Müller, 1998)."""

from typing import Any

import numpy as np

from facecore.projections.kernel import KernelProjection
from facecore.projections.pca import Principal
from facecore.spectrum import eigenpairs


class KernelPCA(KernelProjection, Principal, kind="kernel-pca", label="Kernel PCA"):
    """PCA in the space that a kernel defines, where the axes can follow curves among the faces."""

    def _weights(self, gram: np.ndarray, y: Any) -> np.ndarray:
        values, vectors, rest = eigenpairs(gram.astype(np.float32), *self._needs())
        kept = self._select(values, rest)
        return vectors[:, kept] / np.sqrt(values[kept])
