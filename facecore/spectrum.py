"""The eigen-decomposition behind PCA and LDA."""

from collections.abc import Callable
from contextlib import suppress
from operator import call
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import ArpackError, eigsh

LARGE, FEW = 1500, (32, 64, 128, 256, 512, 1024)
"""Finding all eigenvalues takes n³ steps, so a matrix with more rows is first asked for a few."""


class Spectrum(NamedTuple):
    """The scatter of (n, d) data along its first r principal axes, largest first.

    values: (r,) eigenvalues of the scatter matrix. coordinates: (n, r) the data on those axes.
    rest: the sum of the eigenvalues that were not asked for.
    """

    values: np.ndarray
    coordinates: np.ndarray
    rest: float

    def directions(self, data: np.ndarray, mixing: np.ndarray) -> np.ndarray:
        """(k, d) combinations of the first m principal axes, given as an (m, k) matrix."""
        m = len(mixing)
        weights = (self.coordinates[:, :m] / self.values[:m]) @ mixing.astype(np.float32)
        return weights.T @ data


Decompose = Callable[..., Spectrum]
"""`decompose`, or a version that remembers, so that many settings share one decomposition."""


def decompose(
    data: np.ndarray, count: int = 0, energy: float = 1, run: Callable[..., Any] = call
) -> Spectrum:
    """At least `count` principal axes, which hold at least `energy` of the scatter.

    `run(function, matrix, ...)` does the slow steps, and may remember them.
    """
    if _tries(min(data.shape), count, energy):
        values, vectors, rest = eigenpairs(run(smaller_product, data), count, energy, run)
    else:  # Nothing else will need the product, so it is not remembered.
        values, vectors, rest = run(_all_eigenpairs, data)
    coordinates = vectors * np.sqrt(values) if len(data) <= data.shape[1] else data @ vectors
    return Spectrum(values.copy(), coordinates, rest)


def smaller_product(data: np.ndarray) -> np.ndarray:
    """The n x n Gram matrix or the d x d scatter matrix. They have the same eigenvalues."""
    return data @ data.T if len(data) <= data.shape[1] else data.T @ data


def _all_eigenpairs(data: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    return eigenpairs(smaller_product(data))


def eigenpairs(
    product: np.ndarray, count: int = 0, energy: float = 1, run: Callable[..., Any] = call
) -> tuple[np.ndarray, np.ndarray, float]:
    """A symmetric matrix's leading eigenvalues, their vectors, and the sum of the other values."""
    total, needed = float(np.trace(product, dtype=np.float64)), 0.0
    with suppress(ArpackError):  # Lanczos's method fails on zeros, and on many equal values.
        for few in _tries(len(product), count, energy):
            if few >= needed:
                values, vectors = run(solve, product, few)
                found = float(values.sum(dtype=np.float64))
                if found >= energy * total:
                    return values, vectors, total - found
                needed = _likely_count(values, energy * total - found)
    values, vectors = run(solve, product)
    return values, vectors, 0


def _tries(size: int, count: int, energy: float) -> list[int]:
    """The numbers of eigenvalues that are worth asking for before all of them."""
    if size <= LARGE or energy > 0.95:  # The last of the energy lies in a long tail.
        return []
    return [few for few in FEW if count <= few <= size / 7]


def _likely_count(values: np.ndarray, missing: float) -> float:
    """How many eigenvalues make up the missing sum, if the i-th goes on falling as 1 / i."""
    growth = missing / (len(values) * float(values[-1]))
    return 1.25 * len(values) * np.exp(min(growth, 10))  # with a margin, since they fall faster


def solve(product: np.ndarray, few: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """All eigenpairs, or a few by Lanczos's method: largest first, while float32 tells from 0."""
    if few:
        values, vectors = eigsh(product, few, maxiter=20, rng=0)
    else:
        values, vectors = eigh(product, driver="evd", check_finite=False)
    rank = np.count_nonzero(values > max(1e-6 * values[-1], 1e-12))
    if rank == 0:  # identical images: one axis, on which all of them are 0
        return np.ones(1, np.float32), np.zeros((len(product), 1), np.float32)
    return values[::-1][:rank], vectors[:, ::-1][:, :rank]


def reaching(values: np.ndarray, energy: float, rest: float = 0) -> int:
    """The fewest leading eigenvalues whose sum reaches that share of the total."""
    sums = np.cumsum(values, dtype=np.float64)
    return min(int(np.searchsorted(sums, energy * (sums[-1] + rest))) + 1, len(values))
