"""What extractors share: (n, h, w) images in, (n, d) features out."""

from collections.abc import Iterator
from math import prod
from typing import ClassVar, Self

import numpy as np
from sklearn.base import TransformerMixin

from facecore.arrays import in_batches
from facecore.exhibits import Case, Exhibit
from facecore.parts import Cost, Job, Part


class Extractor(TransformerMixin, Part):
    """Subclasses write `_extract`. One that learns also writes `fit` and `cost`.

    Features of an extractor that does not learn are computed once, and shared between splits.
    """

    learns: ClassVar[bool] = False
    operations_per_pixel: ClassVar[float] = 300

    def fit(self, images: np.ndarray, y: object = None) -> Self:
        return self

    def transform(self, images: np.ndarray) -> np.ndarray:
        def flat(batch: np.ndarray) -> np.ndarray:
            return self._extract(batch).reshape(len(batch), -1).astype(np.float32, copy=False)

        images = np.asarray(images)
        return in_batches(flat, images, self._batch_size(images[0].size))

    def _extract(self, images: np.ndarray) -> np.ndarray:
        """(n, ...) features of a batch. The shape (n, rows, columns, channels) declares a grid."""
        raise NotImplementedError

    def _batch_size(self, pixels: int) -> int:
        return max(1, 100_000 // pixels)  # scratch arrays stay in the processor's cache

    def layout(self, shape: tuple[int, ...]) -> tuple[int, ...]:
        """One face's features: (h, w) is a picture, and (rows, columns, channels) a grid."""
        return self._extract(np.zeros((1, *shape), np.uint8)).shape[1:]

    def cost(self, job: Job) -> Cost:
        layout = self.layout(job.shape)
        operations = job.faces * job.features * self.operations_per_pixel
        return Cost(operations, 2 * job.faces * prod(layout), layout)

    def explain(self, case: Case) -> Iterator[Exhibit]:
        return iter(())
