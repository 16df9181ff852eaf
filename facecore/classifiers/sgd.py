"""Stochastic gradient descent: many steps an epoch, each from a few of the training images."""

from collections.abc import Callable, Sequence

import numpy as np

from facecore.arrays import batches

Objective = Callable[[np.ndarray, np.ndarray], tuple[float, np.ndarray]]
"""The mean error and its gradient, given the weights and the indices of some images."""

BATCH, RATE = 50, 5.0
STEEPEST = 0.3  # a longer gradient is cut to this length, so that one rate serves any features
PATIENCE = 20  # epochs


def descend(
    objective: Objective, weights: np.ndarray, images: int, goal: float, epochs: int, seed: int
) -> tuple[np.ndarray, list[float]]:
    """Descend until the error is under `goal`, or stalls.

    Returns the weights, and the error at the start and over each epoch.
    """
    rng = np.random.default_rng(seed)
    errors = [objective(weights, rng.permutation(images)[:BATCH])[0]]
    while errors[-1] >= goal and len(errors) <= epochs and not stalled(errors):
        total = 0.0
        for batch in batches(rng.permutation(images), BATCH):
            error, gradient = objective(weights, batch)
            steepness = float(np.linalg.norm(gradient))
            weights = weights - RATE / max(1, steepness / STEEPEST) * gradient
            total += error * len(batch)
        errors.append(total / images)
    return weights, errors


def stalled(errors: Sequence[float]) -> bool:
    """Whether the last epochs gained less than 1% on the best before them."""
    return len(errors) > PATIENCE and min(errors[-PATIENCE:]) > 0.99 * min(errors[:-PATIENCE])
