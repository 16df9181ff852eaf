"""LDA in the full span of the training faces, kept stable by regularising instead of by PCA."""

from typing import Any

import numpy as np
from scipy.linalg import cho_factor, cho_solve, eigh

from facecore.errors import InputError
from facecore.parts import param
from facecore.projections.base import LinearProjection
from facecore.projections.scatter import person_means
from facecore.resources import check_limits
from facecore.spectrum import Decompose


def discriminant_weights(
    gram: np.ndarray, y: Any, ridge: float, borrowed: float
) -> tuple[np.ndarray, np.ndarray]:
    """The axes as (n, k) weights of the training faces, and those faces' (n, k) coordinates.

    gram: (n, n) the centred training faces' inner products, which are all that LDA needs.
    """
    people, person = np.unique(y, return_inverse=True)
    if len(people) < 2:
        raise InputError("LDA needs at least two people. Add more, or choose PCA.")
    penalty = max(ridge * float(gram.diagonal().mean()), 1e-6)

    # Ridge regression onto the labels spans the same space as Fisher's axes, for one Cholesky.
    targets = np.equal.outer(person, np.arange(len(people) - 1)).astype(np.float32)
    targets -= targets.mean(axis=0)
    ridged = gram + penalty * np.eye(len(gram), dtype=np.float32)
    weights = cho_solve(cho_factor(ridged, overwrite_a=True), targets)
    points, weights = (gram @ weights).astype(np.float64), weights.astype(np.float64)

    # What is left has only people - 1 dimensions: whiten there, best axis first.
    means = person_means(points, person)[person]
    within, between = (points - means).T @ (points - means), means.T @ means
    scatter = within + borrowed * between + penalty * weights.T @ points
    spread, axes = eigh(scatter, driver="evd")
    kept = spread > max(1e-6 * spread[-1], 1e-12)  # people with identical photos lose an axis
    if not kept.any():
        return np.zeros_like(gram[:, :1]), np.zeros_like(gram[:, :1])
    axes = axes[:, kept] / np.sqrt(spread[kept])
    axes = axes @ eigh(axes.T @ between @ axes, driver="evd")[1][:, ::-1]
    return (weights @ axes).astype(np.float32), (points @ axes).astype(np.float32)


class RegularisedLDA(LinearProjection, kind="lda", label="Regularised LDA"):
    """Parts people as FLD does, but discards nothing first. Works from one image a person."""

    ridge: float = param(
        0.02,
        "Regularisation",
        "Added to the scatter's diagonal, as a share of a face's mean squared length. More trusts "
        "the training images less.",
        low=1e-3,
        high=1e2,
        log=True,
    )
    between: float = param(
        0.02,
        "Borrowed variation",
        "This share of the scatter between people stands in for the variation that a few photos of "
        "one person fail to show.",
        low=0.0,
        high=1.0,
        step=0.01,
    )

    def _learn(
        self, centred: np.ndarray, y: Any, decompose: Decompose
    ) -> tuple[np.ndarray, np.ndarray]:
        check_limits(16 * len(centred) ** 2)
        weights, coordinates = discriminant_weights(
            centred @ centred.T, y, self.ridge, self.between
        )
        return weights.T @ centred, coordinates
