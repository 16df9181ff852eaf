"""Projections: (n, d) features to fewer, better axes."""

# ruff: noqa: F401, I001 (importing a method registers it, and users are offered them in this order)
from facecore.projections.base import LinearProjection, Projection
from facecore.projections.none import NoProjection
from facecore.projections.pca import PCA
from facecore.projections.fld import FLD
from facecore.projections.regularised_lda import RegularisedLDA
from facecore.projections.kernel_pca import KernelPCA
from facecore.projections.kernel_lda import KernelLDA
