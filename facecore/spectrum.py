"""The eigen-decomposition behind PCA and LDA."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh


class Spectrum(NamedTuple):
    """The scatter of (n, d) data along its r principal axes, largest first.

    values: (r,) eigenvalues of the scatter matrix. coordinates: (n, r) the data on those axes.
    """

    values: np.ndarray
    coordinates: np.ndarray

    def directions(self, data: np.ndarray, mixing: np.ndarray) -> np.ndarray:
        """(k, d) combinations of the first m principal axes, given as an (m, k) matrix."""
        m = len(mixing)
        weights = (self.coordinates[:, :m] / self.values[:m]) @ mixing.astype(np.float32)
        return weights.T @ data


Decompose = Callable[[np.ndarray], Spectrum]
"""`decompose`, or a version that remembers, so that many settings share one decomposition."""


def decompose(data: np.ndarray) -> Spectrum:
    """Solve whichever is smaller: the n x n Gram eigenproblem, or the d x d one."""
    if len(data) <= data.shape[1]:
        values, vectors = eigenpairs(data @ data.T)
        return Spectrum(values, vectors * np.sqrt(values))
    values, vectors = eigenpairs(data.T @ data)
    return Spectrum(values, data @ vectors)


def eigenpairs(product: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A symmetric matrix's eigenvalues that float32 tells from 0, largest first, with vectors."""
    values, vectors = eigh(product, driver="evd", overwrite_a=True, check_finite=False)
    rank = np.count_nonzero(values > max(1e-6 * values[-1], 1e-12))
    if rank == 0:  # identical images: one axis, on which all of them are 0
        return np.ones(1, np.float32), np.zeros((len(product), 1), np.float32)
    return values[::-1][:rank], vectors[:, ::-1][:, :rank]


def reaching(values: np.ndarray, energy: float) -> int:
    """The fewest leading eigenvalues whose sum reaches that share of the total."""
    sums = np.cumsum(values, dtype=np.float64)
    return min(int(np.searchsorted(sums, energy * sums[-1])) + 1, len(values))
