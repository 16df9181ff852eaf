"""Projections: (n, d) features to fewer, better axes."""

from facecore.projections.base import NoProjection, Projection
from facecore.projections.fld import FLD
from facecore.projections.pca import PCA
from facecore.projections.regularised_lda import RegularisedLDA

PROJECTIONS: tuple[type[Projection], ...] = (NoProjection, PCA, FLD, RegularisedLDA)
