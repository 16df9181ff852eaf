"""The five papers' tables and claims, as experiments to run again."""

from facecore.published import bp_knn, dct, gabor_nmf, pca_fld, wavelet

PAPERS = (bp_knn.PAPER, pca_fld.PAPER, wavelet.PAPER, dct.PAPER, gabor_nmf.PAPER)
