"""No projection."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from facecore.exhibits import Case, Curves, Exhibit
from facecore.projections.base import Projection
from facecore.spectrum import Decompose


class NoProjection(Projection, kind="none", label="None"):
    """The classifier gets the features as they are."""

    does_nothing = True
    learns = False

    def train(self, X: np.ndarray, y: np.ndarray, decompose: Decompose) -> np.ndarray:
        return X

    def apply(self, X: np.ndarray) -> np.ndarray:
        return X

    def fit(self, X: np.ndarray, y: Any = None) -> Self:
        self.start_fit()
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        return X

    def explain(self, case: Case) -> Iterator[Exhibit]:
        first = case.face.ravel()[:300]
        yield Exhibit(
            "The features, unchanged",
            f"This method has no projection, so all {case.face.size:,} of the face's features go "
            f"on to the classifier. These are the first {len(first)}.",
            "y = x",
            Curves(np.arange(1, len(first) + 1), {"This face": first}, "Feature", "Value"),
        )
