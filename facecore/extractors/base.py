"""What extractors share: (n, h, w) images in, features out."""

from collections.abc import Iterator
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import TransformerMixin

from facecore.arrays import flat, in_batches
from facecore.exhibits import Case, Exhibit, Pictures, as_curve
from facecore.resources import one_thread
from facecore.spectrum import Decompose
from facecore.stage import Stage


class Extractor(TransformerMixin, Stage):
    """Subclasses write `_extract`. One that learns from the training faces also writes `_learn`."""

    section = "extractor"
    timed_as = "extract"
    never_called: ClassVar[dict[str, str]] = {"transform": "_extract"}

    def _learn(self, images: np.ndarray, y: Any) -> Any:
        """Keep what is learned in attributes whose names end in `_`."""

    def _extract(self, images: np.ndarray) -> np.ndarray:
        """A batch's features: (n, d), (n, h, w) pictures or an (n, rows, columns, depth) grid."""
        raise self.fault("must have a method `_extract(self, images)`")

    def _batch_size(self, pixels: int) -> int:
        return max(1, 100_000 // pixels)  # scratch arrays stay in the processor's cache

    @property
    def learns(self) -> bool:
        return type(self)._learn is not Extractor._learn or type(self).fit is not Extractor.fit

    def train(self, X: np.ndarray, y: np.ndarray, decompose: Decompose) -> np.ndarray:
        self.fit(X, y)
        return self.apply(X)

    @one_thread
    def apply(self, X: np.ndarray) -> np.ndarray:
        def extract(batch: np.ndarray) -> np.ndarray:
            return self.checked(self._extract(batch), len(batch)).astype(np.float32, copy=False)

        return in_batches(extract, X, self._batch_size(X[0].size))

    @one_thread
    def fit(self, images: np.ndarray, y: Any = None) -> Self:
        self.start_fit()
        self._learn(np.asarray(images), y)
        return self

    def transform(self, images: np.ndarray) -> np.ndarray:
        return flat(self.apply(np.asarray(images)))

    def explain(self, case: Case) -> Iterator[Exhibit]:
        features = self.apply(case.face[None])[0]
        body = Pictures([case.face, features], ["The face", "Features"])
        text = f"The extractor turns the face into {features.size:,} numbers."
        yield Exhibit("The features", text, "", body if features.ndim == 2 else as_curve(features))
