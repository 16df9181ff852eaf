"""What projections share: (n, d) features in, (n, k) coordinates out."""

from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from facecore.arrays import in_batches
from facecore.exhibits import Case, Cloud, Exhibit
from facecore.parts import Cost, Job, Part
from facecore.projections.spectrum import Spectrum, decompose

Decompose = Callable[[np.ndarray], Spectrum]


class Projection(TransformerMixin, Part):
    """A linear map, y = components_ (x - mean_). `notes_` says where a setting had to give way."""

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(
        self, X: np.ndarray, y: Any = None, decompose: Decompose = decompose
    ) -> np.ndarray:
        """`decompose` can be a remembering one, so that many settings share one decomposition."""
        self.notes_: list[str] = []
        self.mean_ = np.mean(X, axis=0, dtype=np.float32)
        centred = np.subtract(X, self.mean_, dtype=np.float32)
        self.components_, coordinates = self._learn(centred, y, decompose)
        return coordinates

    def _learn(
        self, centred: np.ndarray, y: Any, decompose: Decompose
    ) -> tuple[np.ndarray, np.ndarray]:
        """The (k, d) axes, and the training faces' (n, k) coordinates on them."""
        raise NotImplementedError

    def transform(self, X: np.ndarray) -> np.ndarray:
        def project(rows: np.ndarray) -> np.ndarray:
            return np.subtract(rows, self.mean_, dtype=np.float32) @ self.components_.T

        return in_batches(project, X, 64)

    def cost(self, job: Job) -> Cost:
        rank = min(job.train, job.features)
        operations = rank * job.features * (job.train + job.test / 2) + 5 * rank**3
        return Cost(operations, (job.train + rank) * job.features + 4 * rank**2, (rank,))

    def explain(self, case: Case) -> Iterator[Exhibit]:
        yield Exhibit(
            "The people, in the first axes",
            "Each dot is a training face after the projection. Recognition is easy when each "
            "person's dots lie close together, and far from the others'. The classifier sees all "
            f"{len(self.components_)} axes, so people who overlap here may still be apart.",
            r"y = W^\top (x - \mu)",
            Cloud(
                self.transform(case.train)[:, :3],
                case.names,
                self.transform(case.face[None])[0, :3],
            ),
        )


class NoProjection(Projection, kind="none", label="None"):
    """The classifier gets the features as they are."""

    def fit_transform(
        self, X: np.ndarray, y: Any = None, decompose: Decompose = decompose
    ) -> np.ndarray:
        return X

    def transform(self, X: np.ndarray) -> np.ndarray:
        return X

    def cost(self, job: Job) -> Cost:
        return Cost(0, 0, job.shape)

    def explain(self, case: Case) -> Iterator[Exhibit]:
        return iter(())
