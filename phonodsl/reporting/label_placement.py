"""Placing labels beside points, so that none covers another or seems to name the wrong point."""

from collections.abc import Mapping

import numpy as np

from phonodsl.phonology.arrays import Bools, Floats

_CLEARANCE = 2.8
_GAPS = (3.6, 8, 14, 22, 32)
_FAVOURED = 10
# Right and left first, since text reads best there; then above and below, then the diagonals.
_ANGLES = np.radians([0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_ALOOF = np.array([[[5.1, _CLEARANCE]]] * 2 + [[[5.1, 4.5]]] * 10)
"""For each direction, how far a label with no leader stays from other points, across and up."""
_LEADER_STEPS = np.linspace(0.15, 0.95, 9)[:, None]


def place_labels(
    points: Floats, sizes: Mapping[int, tuple[float, float]], bounds: tuple[float, float]
) -> dict[int, tuple[Floats, Floats | None]]:
    """For each point in `sizes` with room, its label's centre and the end of any leader line.

    The first few labels take the nearest free place, however far. The rest then try the nearest
    places, in order, before any of them goes further out.

    >>> placed = place_labels(np.full((2, 2), 50.0), {0: (20, 6), 1: (20, 6)}, (100, 100))
    >>> [centre.round().tolist() for centre, leader in placed.values()]
    [[64.0, 50.0], [36.0, 50.0]]
    """
    order = list(sizes)
    attempts = [(at, gap) for at in order[:_FAVOURED] for gap in _GAPS]
    attempts += [(at, gap) for gap in _GAPS for at in order[_FAVOURED:]]
    dots = np.unique(points.round(1), axis=0)
    # What has been placed, as boxes: centres and half-sizes. A leader is a row of small boxes.
    centres, halves = np.empty((0, 2)), np.empty((0, 2))
    placed: dict[int, tuple[Floats, Floats | None]] = {}
    for at, gap in attempts:
        if at in placed:
            continue
        half, far = np.array(sizes[at]) / 2, gap > _GAPS[0]
        others = dots[np.hypot(*(dots - points[at]).T) > 1]
        ends = points[at] + gap * _DIRECTIONS
        spots = ends + np.clip(2 * _DIRECTIONS, -1, 1) * half
        free = ((spots >= half) & (spots <= np.subtract(bounds, half))).all(axis=1)
        free &= ~_touch(spots, centres, half + halves)
        # With no leader, a label must be plainly nearer to its own point than to any other.
        free &= ~_touch(spots, others, half + (_CLEARANCE if far else _ALOOF))
        steps = _LEADER_STEPS if far else _LEADER_STEPS[:0]
        for choice in np.flatnonzero(free).tolist():
            leader = points[at] + steps * gap * _DIRECTIONS[choice]
            if (
                _touch(leader, centres, halves).any()
                or _touch(leader[2:], others, np.ones(2)).any()
            ):
                continue
            placed[at] = spots[choice], ends[choice] if far else None
            centres = np.vstack([centres, spots[choice], leader])
            halves = np.vstack([halves, np.add(half, (3, 0)), np.full_like(leader, 0.7)])
            break
    return placed


def _touch(spots: Floats, obstacles: Floats, reach: Floats) -> Bools:
    """Whether each spot is within reach of some obstacle, both across and up."""
    near = np.abs(spots[:, None] - obstacles) < reach
    return np.count_nonzero(near[..., 0] & near[..., 1], axis=1) > 0
