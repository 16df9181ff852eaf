"""Scaled conjugate gradient (Møller, 1993): minimising without a line search."""

from collections.abc import Callable

import numpy as np

from facecore.resources import check_limits

Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]

PROBE = 1e-2  # Møller's σ; his 1e-4 drowns in float32 rounding


def minimise(
    objective: Objective, weights: np.ndarray, goal: float, epochs: int
) -> tuple[np.ndarray, list[float]]:
    """Descend until the error is under `goal`. Returns the weights, and the error at each epoch."""
    error, gradient = objective(weights)
    errors, direction, damping, curvature = [error], -gradient, 1e-6, None
    while error >= goal and len(errors) <= epochs:
        check_limits()
        length, slope = float(direction @ direction), -float(direction @ gradient)
        if slope**2 < 1e-60 or damping > 1e20:
            break  # a minimum, as far as float32 can tell
        if curvature is None:
            step = PROBE / length**0.5
            curvature = (
                float(direction @ (objective(weights + step * direction)[1] - gradient)) / step
            )
        if curvature + damping * length <= 0:
            damping = -2 * curvature / length
        damped = curvature + damping * length
        trial = weights + slope / damped * direction
        new_error, new_gradient = objective(trial)
        agreement = 2 * damped * (error - new_error) / slope**2  # 1 on an exact parabola
        if agreement >= 0:
            restart = len(errors) % len(weights) == 0
            beta = 0 if restart else float(new_gradient @ (new_gradient - gradient)) / slope
            direction = beta * direction - new_gradient
            weights, error, gradient, curvature = trial, new_error, new_gradient, None
        if agreement >= 0.75:
            damping = max(damping / 4, 1e-15)
        elif agreement < 0.25:
            damping += damped * (1 - agreement) / length
        errors.append(error)
    return weights, errors
