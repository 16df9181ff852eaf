"""Open-set matching: who a face is most like, and whether that is alike enough for a name."""

import numpy as np

from facecore.classifiers.base import Outputs
from facecore.evaluation.cache import Cache
from facecore.evaluation.estimate import Estimate
from facecore.experiment import Recipe
from facecore.identification.background import orl_crops


class Matcher:
    """A method fitted to enrolled crops, with ORL as a background group."""

    def __init__(
        self, recipe: Recipe, crops: np.ndarray, names: np.ndarray, cache: Cache, shared: Cache
    ) -> None:
        self.people, person = np.unique(names, return_inverse=True)
        orl, count = orl_crops().reshape(40, 10, 112, 92), len(self.people)
        images = np.concatenate([crops, *orl[36:, :5]])
        labels = np.concatenate([person, count + np.repeat(np.arange(3), [7, 7, 6])])
        self._model = recipe.build().fit(images, labels)
        self._strangers = self.outputs(orl[36:, 5:].reshape(-1, 112, 92)).likeness.max(axis=1)

    def outputs(self, crops: np.ndarray) -> Outputs:
        found, count = self._model.outputs(crops), len(self.people)
        return Outputs(found.scores[:, :count], found.likeness[:, :count], found.nearest[:, :count])

    def threshold(self, rate: float) -> float:
        return float(np.quantile(self._strangers, 1 - rate))


def needs(recipe: Recipe, photos: int, people: int) -> Estimate:
    """Rough seconds and peak bytes of making a `Matcher`."""
    return Estimate(1 + photos / 500, 1 + photos / 500, 1e8 + 1e5 * photos)
