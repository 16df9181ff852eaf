"""The nearest class mean, as in Turk and Pentland's original eigenfaces."""

import numpy as np
from scipy.spatial.distance import cdist

from facecore.classifiers.base import Classifier
from facecore.parts import param


class NearestMean(Classifier, kind="mean", label="Nearest mean"):
    """Each person is reduced to one typical face, and the nearest of those wins."""

    median: bool = param(False, "Use the median", "One odd photo then moves a person less.")

    def _learn(self, X: np.ndarray) -> None:
        typical = np.median if self.median else np.mean
        self.means_ = np.array([typical(own, axis=0) for own in np.split(X, self.starts_[1:])])

    def _rank(self, X: np.ndarray, alike: np.ndarray) -> np.ndarray:
        return -cdist(X, self.means_)

    def show_score(self, score: float, referred: bool = False) -> str:
        return f"distance to the mean {-score:.4g}"
