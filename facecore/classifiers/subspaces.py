"""A subspace for each person: the one that rebuilds a face best gives its name."""

from collections.abc import Iterator

import numpy as np

from facecore.arrays import squares, to_grey_levels
from facecore.classifiers.base import Classifier
from facecore.exhibits import Bars, Case, Exhibit, Pictures
from facecore.parts import param
from facecore.spectrum import decompose


class Subspaces(Classifier, kind="subspaces", label="Nearest subspace"):
    """Each person has a mean and a PCA of their own. The smallest reconstruction error wins."""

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
        self.means_ = np.array([own.mean(axis=0) for own in people])
        axes = [self._axes(own - mean) for own, mean in zip(people, self.means_)]
        self.axes_ = np.concatenate(axes)
        self.owner_ = np.repeat(np.arange(len(people)), [len(own) for own in axes])
        self.origins_ = np.einsum("ij,ij->i", self.axes_, self.means_[self.owner_])

    def _axes(self, centred: np.ndarray) -> np.ndarray:
        """(k, d) one person's orthonormal principal axes."""
        spectrum = decompose(centred)
        count = len(spectrum.values[: self.components]) if centred.any() else 0
        if count > (half := centred.shape[1] // 2):
            count = half
            self.notes_.append(
                f"A subspace that fills the space rebuilds anyone, so each has at most {half} "
                "components here: half of the features."
            )
        return spectrum.directions(centred, np.eye(count))

    def _weights(self, X: np.ndarray) -> np.ndarray:
        """(n, axes) centred faces on everyone's axes, each measured from its owner's mean."""
        return X @ self.axes_.T - self.origins_

    def _rank(self, X: np.ndarray, alike: np.ndarray) -> np.ndarray:
        """By Pythagoras: the squared distance to the mean, less the part inside the subspace."""
        X = X - self.centre_
        inside = self._weights(X) ** 2 @ np.equal.outer(self.owner_, np.arange(len(self.means_)))
        to_means = squares(X)[:, None] + squares(self.means_) - 2 * (X @ self.means_.T)
        return -np.sqrt(np.maximum(to_means - inside, 0))

    def show_score(self, score: float, referred: bool = False) -> str:
        return f"distance to the subspace {-score:.4g}"

    def _explain_ranking(self, face: np.ndarray, case: Case) -> Iterator[Exhibit]:
        scores, weights = self.apply(face).scores[0], self._weights(face - self.centre_)[0]
        best = np.argsort(-scores, kind="stable")[:7]
        body: Bars | Pictures = Bars(self.classes_[best], -scores[best], "Distance")
        if case.face.ndim == 2 and case.face.dtype == np.uint8:
            own = np.equal.outer(best, self.owner_)
            rebuilt = self.centre_ + self.means_[best] + (own * weights) @ self.axes_
            captions = [f"{self.classes_[person]}\n{-scores[person]:.4g}" for person in best]
            images = to_grey_levels(rebuilt).reshape(-1, *case.face.shape)
            body = Pictures([case.face, *images], ["This face", *captions])
        yield Exhibit(
            "Rebuilt by each person",
            "Each person's mean and components rebuild the face as well as they can. What is left "
            "over is its distance from their subspace, and the smallest distance wins.",
            r"\hat y = \arg\min_c \big\lVert (I - U_c U_c^\top)(x - \mu_c) \big\rVert",
            body,
        )
