"""A subspace for each person: the one that rebuilds a face best gives its name."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from facecore.arrays import squares
from facecore.classifiers.base import Classifier, Outputs
from facecore.exhibits import Bars, Case, Exhibit, Pictures
from facecore.parts import param
from facecore.projections.rebuilding import like_face, rebuild
from facecore.spectrum import decompose


class Subspace(NamedTuple):
    """One person's m images x_i, with mean μ. Their k axes are weighted sums of the x_i - μ.

    weights: (m, k). spread: (m,) each |x_i - μ|².
    """

    weights: np.ndarray
    spread: np.ndarray

    def distances(self, to_images: np.ndarray) -> np.ndarray:
        """Faces' (n,) distances from the subspace, given their (n, m) |x - x_i|²."""
        to_mean = to_images.mean(axis=1) - self.spread.mean()  # |x - μ|²
        products = (to_mean[:, None] + self.spread - to_images) / 2  # (x - μ)·(x_i - μ)
        return np.sqrt(np.maximum(to_mean - squares(products @ self.weights), 0))  # Pythagoras


class Subspaces(Classifier, kind="subspaces", label="Nearest subspace"):
    """Each person has a mean and a PCA of their own. The smallest reconstruction error wins."""

    likeness_label = "minus the distance to the person's subspace"

    components: int | None = param(
        None,
        "Components for each person",
        "A person has at most their training images minus 1. With 0 this is the nearest mean.",
        low=0,
        high=100,
        cap="each",
    )

    def _learn(self, X: np.ndarray) -> None:
        people = np.split(self.train_, self.starts_[1:])
        self.subspaces_ = [self._subspace(own - own.mean(axis=0)) for own in people]

    def _subspace(self, centred: np.ndarray) -> Subspace:
        values, coordinates, _ = decompose(centred)
        rounding = 1e-6 * self.squares_.mean()  # Copies of one image differ by no more.
        count = len(values[values > rounding][: self.components])
        if count > (half := centred.shape[1] // 2):
            count = half
            self.notes_.append(
                f"A subspace that fills the space rebuilds anyone, so each has at most {half} "
                "components here: half of the features."
            )
        return Subspace(coordinates[:, :count] / values[:count], squares(centred))

    def _rank(self, X: np.ndarray, alike: np.ndarray) -> np.ndarray:
        each = zip(self.subspaces_, np.split(alike**2, self.starts_[1:], axis=1))
        return -np.column_stack([subspace.distances(to_images) for subspace, to_images in each])

    def _outputs(self, X: np.ndarray) -> Outputs:
        """The distance means something for a stranger too, so thresholds act on it."""
        outputs = super()._outputs(X)
        return replace(outputs, likeness=outputs.scores)

    def show_score(self, score: float, referred: bool = False) -> str:
        return f"distance to the subspace {-score:.4g}"

    def explain(self, case: Case) -> Iterator[Exhibit]:
        distances = -self.apply(case.face[None]).scores[0]
        best = np.argsort(distances, kind="stable")[:7]
        body: Bars | Pictures = Bars(self.classes_[best], distances[best], "Distance")
        if case.face.ndim == 2 and case.face.dtype == np.uint8:
            images = [self._rebuilt(case.face, person) for person in best]
            captions = [f"{self.classes_[person]}\n{distances[person]:.4g}" for person in best]
            body = Pictures([case.face, *images], ["This face", *captions])
        yield Exhibit(
            "Rebuilt by each person",
            "Each person's mean and components rebuild the face as well as they can. What is left "
            "over is its distance from their subspace, and the smallest distance wins.",
            r"\hat y = \arg\min_c \big\lVert (I - U_c U_c^\top)(x - \mu_c) \big\rVert",
            body,
        )

    def _rebuilt(self, face: np.ndarray, person: int) -> np.ndarray:
        own = self.train_[self.person_ == person]
        axes = self.subspaces_[person].weights.T @ (own - own.mean(axis=0))
        return like_face(rebuild(face, self.centre_ + own.mean(axis=0), axes), face)
