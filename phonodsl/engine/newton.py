"""Quick steps towards an optimum, for a caller that knows the loss's curvature there roughly."""

from collections.abc import Callable

import numpy as np

from phonodsl.phonology.arrays import Floats

_STEPS = 200
_HALVINGS = 12

type Loss = Callable[[Floats], tuple[float, Floats]]


def slope_left(point: Floats, gradient: Floats, lower: Floats, upper: Floats) -> float:
    """The largest entry of the gradient, less what only presses a weight against its bound."""
    return float(np.abs(gradient.clip(point - upper, point - lower)).max())


def descend(
    loss: Loss, point: Floats, curvature: Floats, lower: Floats, upper: Floats, tolerance: float
) -> tuple[Floats, bool]:
    """The lowest point found, and whether its slope is within the tolerance.

    Each step is Newton's, within the bounds, and corrects the curvature by BFGS.
    """
    value, gradient = loss(point)
    for _ in range(_STEPS):
        if slope_left(point, gradient, lower, upper) <= tolerance:
            return point, True
        step = _newton_step(curvature, gradient, lower - point, upper - point)
        for _ in range(_HALVINGS):
            ahead = (point + step).clip(lower, upper)
            value_ahead, gradient_ahead = loss(ahead)
            # The loss is convex, so a slope that still falls proves a gain too small to show in it.
            if value_ahead < value or gradient_ahead @ step < 0:
                break
            step /= 2
        else:
            break
        change, foreseen = gradient_ahead - gradient, curvature @ step
        if change @ step > 1e-8 * (foreseen @ step) > 0:
            curvature = curvature + np.outer(change, change / (change @ step))
            curvature -= np.outer(foreseen, foreseen / (foreseen @ step))
        point, value, gradient = ahead, value_ahead, gradient_ahead
    return point, False


def _newton_step(curvature: Floats, gradient: Floats, least: Floats, most: Floats) -> Floats:
    """Weights that would pass a bound stop there, and the step is found again for the rest."""
    step = np.zeros(len(gradient))
    moving = ~((least >= 0) & (gradient > 0) | (most <= 0) & (gradient < 0))
    while True:
        pull = gradient[moving] + curvature[np.ix_(moving, ~moving)] @ step[~moving]
        step[moving] = -np.linalg.solve(curvature[np.ix_(moving, moving)], pull)
        beyond = (step < least) | (step > most)
        step = step.clip(least, most)
        moving &= ~beyond
        if not beyond.any():
            break
    if step @ gradient < 0:
        return step
    return (-gradient / curvature.diagonal()).clip(least, most)
