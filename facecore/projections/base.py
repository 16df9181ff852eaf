"""What projections share: (n, d) features in, (n, k) coordinates out."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import TransformerMixin

from facecore.arrays import flat, in_batches
from facecore.exhibits import Case, Cloud, Exhibit
from facecore.projections.rebuilding import rebuilding, rebuilding_errors
from facecore.projections.scatter import ranks
from facecore.resources import one_thread
from facecore.spectrum import Decompose, decompose
from facecore.stage import Stage


class Projection(TransformerMixin, Stage):
    """Subclasses write `fit` and `transform`, as for scikit-learn, over (n, d) float32 rows."""

    section = "projection"

    def train(self, X: np.ndarray, y: np.ndarray, decompose: Decompose) -> np.ndarray:
        self.fit(flat(X).astype(np.float32), y)
        return self.apply(X)

    def apply(self, X: np.ndarray) -> np.ndarray:
        def project(rows: np.ndarray) -> np.ndarray:
            return self.checked(self.transform(rows.astype(np.float32)), len(rows))

        return in_batches(project, flat(X))

    def explain(self, case: Case) -> Iterator[Exhibit]:
        points, chosen = flat(self.apply(case.train)), flat(self.apply(case.face[None]))[0]
        yield Exhibit(
            "The people, in the first axes",
            "Each dot is a training face after the projection. Recognition is easy when each "
            "person's dots lie close together, and far from the others'. The classifier sees all "
            f"{len(chosen)} axes, so people who overlap here may still be apart.",
            self.formula,
            Cloud(points[:, :3], case.names, chosen[:3]),
        )

    @property
    def formula(self) -> str:
        return ""


class OnePassProjection(Projection):
    """One that finds the training faces' coordinates as it learns, so it projects them only once.

    Subclasses write `train` and `apply`, and scikit-learn's methods follow from those.
    """

    never_called: ClassVar[dict[str, str]] = {
        "fit": "train",
        "fit_transform": "train",
        "transform": "apply",
    }

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: np.ndarray, y: Any = None) -> np.ndarray:
        self.start_fit()
        return self.train(X, y, decompose)

    def transform(self, X: np.ndarray) -> np.ndarray:
        return self.apply(X)


class LinearProjection(OnePassProjection):
    """A linear map, y = components_ (x - mean_). Subclasses write `_learn`."""

    formula = r"y = W^\top (x - \mu)"
    further = "Ranks, reconstruction error and distance from face space"

    def _learn(
        self, centred: np.ndarray, y: Any, decompose: Decompose
    ) -> tuple[np.ndarray, np.ndarray]:
        """The (k, d) axes, and the training faces' (n, k) coordinates on them."""
        raise self.fault("must have a method `_learn(self, centred, y, decompose)`")

    @one_thread
    def train(self, X: np.ndarray, y: Any, decompose: Decompose) -> np.ndarray:
        X = flat(X)
        self.mean_ = np.mean(X, axis=0, dtype=np.float32)
        centred = np.subtract(X, self.mean_, dtype=np.float32)
        self.components_, coordinates = self._learn(centred, y, decompose)
        return self.checked(coordinates, len(X), len(self.components_))

    @one_thread
    def apply(self, X: np.ndarray) -> np.ndarray:
        def project(rows: np.ndarray) -> np.ndarray:
            return np.subtract(rows, self.mean_, dtype=np.float32) @ self.components_.T

        return self.checked(in_batches(project, flat(X), 64), len(X))

    def explain(self, case: Case) -> Iterator[Exhibit]:
        if case.face.ndim == 2:
            yield rebuilding(self._basis(case)[0], case)
        yield from super().explain(case)

    def explain_further(self, case: Case) -> Iterator[Exhibit]:
        yield case.once(ranks)
        yield from rebuilding_errors(*self._basis(case), case)

    def _basis(self, case: Case) -> tuple[np.ndarray, range]:
        """Orthonormal (k, d) axes from which to rebuild a face, and those that the method keeps."""
        axes = case.once(lambda _: np.linalg.qr(self.components_.T)[0].T)
        return axes, range(len(axes))
