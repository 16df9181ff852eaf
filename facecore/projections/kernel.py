"""The kernel trick: a linear method that needs only inner products, given other ones."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from facecore.arrays import TINY, flat, in_batches, squares
from facecore.exhibits import Case, Exhibit, Pictures
from facecore.parts import param
from facecore.projections.base import OnePassProjection
from facecore.resources import check_limits, one_thread
from facecore.spectrum import Decompose


class KernelProjection(OnePassProjection):
    """A face's coordinates are weighted sums of its centred kernel with the n training faces.

    Subclasses write `_weights`.
    """

    formula = r"y_j = \sum_i \alpha_{ij}\, \tilde k(x, x_i)"

    kernel: str = param(
        "rbf",
        "Kernel",
        "What takes the place of the inner product of two faces.",
        choices={"rbf": "Radial basis (RBF)", "polynomial": "Polynomial"},
    )
    width: float = param(
        4.0,
        "Kernel width",
        "1/γ, in median squared distances between training faces. A very wide kernel is linear.",
        low=0.05,
        high=100.0,
        when=("kernel", ("rbf",)),
        log=True,
    )
    degree: int = param(
        2, "Degree (p)", "Degree 1 is the linear method.", 1, 6, when=("kernel", ("polynomial",))
    )

    def _weights(self, gram: np.ndarray, y: Any) -> np.ndarray:
        """(n, k) α, from the training faces' centred (n, n) kernel matrix."""
        raise NotImplementedError

    @one_thread
    def train(self, X: np.ndarray, y: Any, decompose: Decompose) -> np.ndarray:
        check_limits(40 * len(X) ** 2)
        self.mean_ = np.mean(flat(X), axis=0, dtype=np.float32)
        self.train_ = np.subtract(flat(X), self.mean_, dtype=np.float32)
        products = self.train_ @ self.train_.T
        self.squares_ = products.diagonal().copy()
        self.scale_ = max(self._scale(products), float(TINY))
        gram = self._kernel(products, self.squares_)
        self.column_means_ = gram.mean(axis=0)
        gram = self._centred(gram)
        self.weights_ = self._weights(gram, y)
        return (gram @ self.weights_).astype(np.float32)

    def _scale(self, products: np.ndarray) -> float:
        """1/γ. It follows the data, so that a setting means the same for any features."""
        if self.kernel == "polynomial":
            return float(self.squares_.mean())
        distances = self._squared_distances(products, self.squares_)
        apart = distances[distances > 1e-5 * self.squares_.mean()]  # not a face and its copy
        return self.width * float(np.median(apart)) if len(apart) else 1.0

    def _squared_distances(self, products: np.ndarray, own: np.ndarray) -> np.ndarray:
        return np.maximum(own[:, None] + self.squares_ - 2 * products, 0)

    def _kernel(self, products: np.ndarray, own: np.ndarray) -> np.ndarray:
        """From faces' inner products with the training faces, and with themselves."""
        products = products.astype(np.float64)  # centring leaves little of a wide kernel
        if self.kernel == "polynomial":
            return (products / self.scale_ + 1) ** self.degree
        return np.exp(-self._squared_distances(products, own) / self.scale_)

    def _centred(self, kernel: np.ndarray) -> np.ndarray:
        """As if the training faces' mean were subtracted in the kernel's space."""
        kernel = kernel - self.column_means_
        return kernel - kernel.mean(axis=1, keepdims=True)

    def _kernel_with_training(self, X: np.ndarray) -> np.ndarray:
        X = np.subtract(flat(X), self.mean_, dtype=np.float32)
        return self._kernel(X @ self.train_.T, squares(X))

    @one_thread
    def apply(self, X: np.ndarray) -> np.ndarray:
        def project(rows: np.ndarray) -> np.ndarray:
            return self._centred(self._kernel_with_training(rows)) @ self.weights_

        return in_batches(project, X).astype(np.float32)

    def explain(self, case: Case) -> Iterator[Exhibit]:
        shown = np.argsort(case.names, kind="stable")[:50]
        matrix = self._kernel_with_training(case.train[shown])[:, shown]
        formulas = {
            "rbf": r"k(x, z) = \exp\bigl(-\gamma\, \lVert x - z \rVert^2\bigr)",
            "polynomial": r"k(x, z) = \big(\gamma\, (x - \mu)^\top (z - \mu) + 1\big)^p",
        }
        yield Exhibit(
            "The kernel matrix",
            f"The kernel between {len(shown)} training faces, sorted by person; brighter is more "
            "alike. Each bright square on the diagonal is one person. The method sees nothing else "
            f"of the faces, so it cannot rebuild one. Here γ is {1 / self.scale_:.3g}.",
            formulas[self.kernel],
            Pictures(
                [np.kron(matrix - matrix.min(), np.ones((10, 10)))], ["Face by face"], large=True
            ),
        )
        yield from super().explain(case)
