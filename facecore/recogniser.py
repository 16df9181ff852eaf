"""The stages joined into one scikit-learn classifier over images."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from facecore.arrays import as_images, in_batches
from facecore.classifiers.base import Classifier, Grid, Outputs
from facecore.errors import InputError
from facecore.extractors.base import Extractor
from facecore.preprocessing import Preprocessing
from facecore.projections.base import NoProjection, Projection


class Recogniser(ClassifierMixin, BaseEstimator):
    """Preprocessing, extractor, projection and classifier, over (n, h, w) grey images.

    `describe` is the leading part that learns nothing. A caller that keeps its output can refit
    with `fit_described` and never look at an image twice.
    """

    def __init__(
        self,
        preprocessing: Preprocessing,
        extractor: Extractor,
        projection: Projection,
        classifier: Classifier,
    ) -> None:
        self.preprocessing = preprocessing
        self.extractor = extractor
        self.projection = projection
        self.classifier = classifier

    def fit(self, images: np.ndarray, y: Any) -> Self:
        images, y = as_images(images), np.asarray(y)
        if y.shape != (len(images),):
            raise InputError(f"There are {len(images)} faces, but {y.size} labels.")
        views = [self.describe(images, mirrored) for mirrored in self.views]
        return self.fit_described(views, y, images.shape[1:])

    def fit_described(self, views: list[np.ndarray], y: np.ndarray, shape: tuple[int, ...]) -> Self:
        """Fit on what `describe` gave for each of `self.views`, from images of that shape."""
        X, y = np.concatenate(views), np.tile(y, len(views))
        self.shape_, self.count_ = shape, len(views[0])
        self.extractor_, self.projection_ = clone(self.extractor), clone(self.projection)
        if self.extractor.learns:
            X = self.extractor_.fit_transform(X)
        X = self.projection_.fit_transform(X, y)
        self.classifier_ = clone(self.classifier).fit(X, y, self.grid(shape))
        self.classes_ = self.classifier_.classes_
        return self

    @property
    def views(self) -> tuple[bool, ...]:
        """For each time that a training face is used, whether it is mirrored."""
        return (False, True) if self.preprocessing.mirror else (False,)

    def describe(self, images: np.ndarray, mirrored: bool = False) -> np.ndarray:
        def describe_batch(batch: np.ndarray) -> np.ndarray:
            batch = self.preprocessing.transform(batch)
            batch = np.ascontiguousarray(batch[:, :, ::-1]) if mirrored else batch
            return batch if self.extractor.learns else self.extractor.transform(batch)

        return in_batches(describe_batch, images)

    def grid(self, shape: tuple[int, ...]) -> Grid:
        """The rows and columns of the cells that reach the classifier, if any do."""
        if self.extractor.learns or not isinstance(self.projection, NoProjection):
            return None
        layout = self.extractor.layout(self.preprocessing.shape(shape))
        return (layout[0], layout[1]) if len(layout) == 3 else None

    def outputs(self, images: np.ndarray) -> Outputs:
        """Scores and likenesses for each face and person. `nearest` indexes the training images."""
        check_is_fitted(self)
        images = as_images(images)
        if self.preprocessing.shape(images.shape[1:]) != self.preprocessing.shape(self.shape_):
            raise InputError(
                f"These faces are {images.shape[2]} × {images.shape[1]} pixels, but the training "
                f"faces were {self.shape_[1]} × {self.shape_[0]}."
            )
        batches = (self.describe(images[i : i + 256]) for i in range(0, len(images), 256))
        return Outputs.join([self.outputs_described(batch) for batch in batches])

    def outputs_described(self, X: np.ndarray) -> Outputs:
        X = self.extractor_.transform(X) if self.extractor.learns else X
        outputs = self.classifier_.outputs(self.projection_.transform(X))
        outputs.nearest[:] %= self.count_  # a mirror image stands for its original
        return outputs

    def decision_function(self, images: np.ndarray) -> np.ndarray:
        """(n, people) scores, in the order of `classes_`."""
        return self.outputs(images).scores

    def predict(self, images: np.ndarray) -> np.ndarray:
        best = self.decision_function(images).argmax(axis=1)
        return self.classes_[best]
