"""No projection."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from facecore.exhibits import Case, Exhibit, as_curve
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
        yield Exhibit(
            "The features, unchanged",
            f"This method has no projection, so all {case.face.size:,} of the face's features go "
            "on to the classifier. The curve shows how they begin.",
            "y = x",
            as_curve(case.face),
        )
