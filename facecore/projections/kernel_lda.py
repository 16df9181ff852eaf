"""Kernel LDA, after the kernel Fisherfaces of Yang (2002)."""

from typing import Any

import numpy as np

from facecore.parts import like
from facecore.projections.kernel import KernelProjection
from facecore.projections.regularised_lda import RegularisedLDA, discriminant_weights


class KernelLDA(KernelProjection, kind="kernel-lda", label="Kernel LDA"):
    """Regularised LDA in the space that a kernel defines, so people can be parted by curves.

    That is LDA on all of kernel PCA's components, which need not be computed: LDA uses only their
    inner products, and those are the kernel matrix.
    """

    ridge: float = like(RegularisedLDA, "ridge")
    between: float = like(RegularisedLDA, "between")

    def _weights(self, gram: np.ndarray, y: Any) -> np.ndarray:
        return discriminant_weights(gram, y, self.ridge, self.between)[0]
