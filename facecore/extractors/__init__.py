"""Extractors: (n, h, w) images to features."""

# ruff: noqa: F401, I001 (importing a method registers it, and users are offered them in this order)
from facecore.extractors.base import Extractor
from facecore.extractors.pixels import Pixels
from facecore.extractors.wavelet import Wavelet
from facecore.extractors.dct import BlockDCT
from facecore.extractors.gabor import Gabor
from facecore.extractors.jets import Jets
from facecore.extractors.lbp import LBP
from facecore.extractors.nmf import NMF
from facecore.extractors.two_d_pca import TwoDPCA
from facecore.extractors.gabor_nmf import GaborNMF
