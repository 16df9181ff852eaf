"""From an image to a name: the one chain of stages, and a scikit-learn classifier over it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from facecore.arrays import as_images, batches, read_only
from facecore.classifiers.base import Classifier, Decisions, Outputs
from facecore.errors import InputError
from facecore.extractors.base import Extractor
from facecore.preprocessing import Preprocessing
from facecore.projections.base import Projection
from facecore.resources import check_limits, working_memory
from facecore.spectrum import Decompose, decompose
from facecore.stage import Stage


class Faces(NamedTuple):
    """Faces between two stages. The training faces or the test faces may be left out.

    Both start as (n, h, w) images. After the classifier, `test` is its `Outputs`.
    """

    train: Any = None
    labels: Any = None
    test: Any = None


def run_stage(stage: Stage, faces: Faces, decompose: Decompose = decompose) -> Faces:
    """A stage learns from the training faces alone, and is then applied to the test faces."""
    train, labels, test = faces
    with stage.working():
        if train is not None:
            stage.start_fit()
            if stage.learns:
                check_limits(working_memory(len(train), train[0]))
            train = stage.train(read_only(train), labels, decompose)
        if test is not None:
            test = stage.apply(read_only(test))
            stage.check_company(read_only(faces.test), test)
    return Faces(train, labels, test)


def chain(
    stages: Sequence[Stage], faces: Faces, run: Callable[[Stage, Faces], Faces] = run_stage
) -> Outputs:
    """Preprocessing, extractor, projection and classifier, in turn.

    `run` may wrap `run_stage`: the runner caches and times it, and the Inside page keeps what
    entered each stage.
    """
    for stage in stages:
        faces = run(stage, faces)
        if faces.train is not None:
            faces = Faces(*stage.augment(faces.train, faces.labels), faces.test)
    return faces.test


class Recogniser(Decisions, BaseEstimator):
    """The four stages as one classifier of (n, h, w) grey images."""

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

    @property
    def stages(self) -> tuple[Stage, ...]:
        return self.preprocessing, self.extractor, self.projection, self.classifier

    def fit(self, images: np.ndarray, y: Any) -> Self:
        images, y = as_images(images), np.asarray(y)
        if y.shape != (len(images),):
            raise InputError(f"There are {len(images)} faces, but {y.size} labels.")
        if not all(isinstance(stage, Stage) for stage in self.stages):
            raise InputError(
                'Each stage must be one of Face Lab\'s, such as PRESETS["dct-svm"].build()'
                ".classifier. To use another estimator, wrap it as a plugin."
            )
        stages = [clone(stage) for stage in self.stages]
        chain(stages, Faces(images, y))
        self.preprocessing_, self.extractor_, self.projection_, self.classifier_ = stages
        self.shape_, self.classes_ = images.shape, self.classifier_.classes_
        return self

    def outputs(self, images: np.ndarray) -> Outputs:
        """Scores and likenesses for each face and person. `nearest` indexes the training images."""
        check_is_fitted(self)
        images, (count, height, width) = as_images(images), self.shape_
        prepared = self.preprocessing_.shape
        if prepared(images.shape[1:]) != prepared((height, width)):
            raise InputError(
                f"These faces are {images.shape[2]} × {images.shape[1]} pixels, but the training "
                f"faces were {width} × {height}."
            )
        stages = self.preprocessing_, self.extractor_, self.projection_, self.classifier_
        found = [chain(stages, Faces(test=batch)) for batch in batches(images)]
        return Outputs.join(found).among(np.arange(count))
