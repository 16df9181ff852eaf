"""Extractors: (n, h, w) images to (n, d) features."""

from facecore.extractors.base import Extractor
from facecore.extractors.dct import BlockDCT
from facecore.extractors.gabor import Gabor
from facecore.extractors.gabor_nmf import GaborNMF
from facecore.extractors.lbp import LBP
from facecore.extractors.nmf import NMF
from facecore.extractors.pixels import Pixels
from facecore.extractors.two_d_pca import TwoDPCA
from facecore.extractors.wavelet import Wavelet

EXTRACTORS: tuple[type[Extractor], ...] = (
    Pixels,
    Wavelet,
    BlockDCT,
    Gabor,
    LBP,
    NMF,
    TwoDPCA,
    GaborNMF,
)
