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
    loss: Loss, point: Floats, inverse: Floats, lower: Floats, upper: Floats, tolerance: float
) -> tuple[Floats, bool]:
    """The lowest point found, and whether its slope is within the tolerance.

    Each step is Newton's, within the bounds, and corrects the curvature's `inverse` by BFGS.
    """
    value, gradient = loss(point)
    if slope_left(point, gradient, lower, upper) <= tolerance:
        return point, True
    for _ in range(_STEPS):
        step = _newton_step(inverse, gradient, lower - point, upper - point)
        for _ in range(_HALVINGS):
            ahead = (point + step).clip(lower, upper)
            value_ahead, gradient_ahead = loss(ahead)
            # The loss is convex, so a slope that still falls proves a gain too small to show in it.
            if value_ahead < value or gradient_ahead @ step < 0:
                break
            step /= 2
        else:
            break
        if slope_left(ahead, gradient_ahead, lower, upper) <= tolerance:
            return ahead, True
        inverse = _corrected(inverse, step, gradient_ahead - gradient)
        point, value, gradient = ahead, value_ahead, gradient_ahead
    return point, False


def _corrected(inverse: Floats, step: Floats, change: Floats) -> Floats:
    """The nearest matrix that takes this change in the gradient to the step that caused it."""
    bend = change @ step
    if bend <= 1e-12 * (step @ step):
        return inverse
    foreseen = inverse @ change
    other = (step * (1 + change @ foreseen / bend) / 2 - foreseen) / bend
    corrected = np.column_stack([step, other]) @ np.vstack([other, step])
    corrected += inverse
    return corrected


def _newton_step(inverse: Floats, gradient: Floats, least: Floats, most: Floats) -> Floats:
    """Weights that would pass a bound stop there, and the step is found again for the rest.

    Only a system the size of the stopped weights is solved, for their Lagrange multipliers.
    """
    stopped = (least >= 0) & (gradient > 0) | (most <= 0) & (gradient < 0)
    step, unbounded = np.zeros(len(gradient)), -(inverse @ np.where(stopped, 0, gradient))
    while True:
        rows = inverse[stopped]
        multipliers = np.linalg.solve(rows[:, stopped], (step - unbounded)[stopped])
        step = np.where(stopped, step, unbounded + multipliers @ rows)
        beyond = (step < least) | (step > most)
        step = step.clip(least, most)
        stopped |= beyond
        if not beyond.any():
            break
    return step if step @ gradient < 0 else (-gradient).clip(least, most)
