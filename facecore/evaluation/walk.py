"""One face's way through a fitted pipeline, as exhibits for each stage."""

from collections.abc import Mapping
from copy import copy
from typing import Any

import numpy as np

from facecore.data.faceset import FaceSet
from facecore.exhibits import Case, Exhibit
from facecore.experiment import Experiment
from facecore.splits import Fold


class Walk:
    """An experiment fitted on one fold, keeping what each stage was trained on."""

    def __init__(self, experiment: Experiment, faces: FaceSet, fold: Fold) -> None:
        self.model = model = experiment.build()
        images, labels = faces.images[fold.train], faces.labels[fold.train]
        model.fit(images, labels)
        prepared = model.preprocessing.transform(images)
        self.images = np.concatenate([prepared[:, :, :: -1 if m else 1] for m in model.views])
        self.names = np.tile(labels, len(model.views))
        self.features = model.extractor_.transform(self.images)

    def exhibits(self, stage: str, face: np.ndarray, live: Mapping[str, Any] = {}) -> list[Exhibit]:
        """What one of `experiment.STAGES` shows for an (h, w) face, at the `live` thresholds."""
        model = self.model
        image = model.preprocessing.transform(face[None])
        features = model.extractor_.transform(image)
        layout = model.extractor_.layout(image.shape[1:])
        shape = (layout[0], layout[1]) if len(layout) == 2 else None
        part, entering = {
            "preprocessing": (model.preprocessing, face[None]),
            "extractor": (model.extractor_, image),
            "projection": (model.projection_, features),
            "classifier": (
                copy(model.classifier_).set_params(**live),
                model.projection_.transform(features),
            ),
        }[stage]
        return list(
            part.explain(Case(entering[0], self.features, image[0], self.images, self.names, shape))
        )
