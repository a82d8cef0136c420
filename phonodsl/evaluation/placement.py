"""Placing labels beside points, so that none covers another label or a point."""

from collections.abc import Mapping

import numpy as np

from phonodsl.phonology.arrays import Bools, Floats

_CLEARANCE = 2.8
_GAPS = (3.6, 8, 14, 22, 32)
# Right and left first, since text reads best there; then above and below, then the diagonals.
_ANGLES = np.radians([0, 180, 90, 270, 30, 150, 330, 210, 60, 120, 300, 240])
_LEADER_STEPS = np.linspace(0.15, 0.95, 9)


def place_labels(
    points: Floats, sizes: Mapping[int, tuple[float, float]], bounds: tuple[float, float]
) -> dict[int, tuple[Floats, Floats | None]]:
    """For each point in `sizes` with room, its label's centre and the end of any leader line.

    Labels go first in the nearest places, then ever further out, each time in the order given.

    >>> placed = place_labels(np.full((2, 2), 50.0), {0: (20, 6), 1: (20, 6)}, (100, 100))
    >>> [centre.round().tolist() for centre, leader in placed.values()]
    [[64.0, 50.0], [36.0, 50.0]]
    """
    directions = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    # Obstacles are boxes, as centres and half-sizes; a leader is a row of small ones.
    centres = np.unique(points.round(), axis=0)
    halves = np.full_like(centres, _CLEARANCE)
    first_label = len(centres)
    placed: dict[int, tuple[Floats, Floats | None]] = {}
    waiting = list(sizes)
    # The first few, which matter most, may go far out before the others take the room.
    rounds: list[tuple[int, tuple[float, ...]]] = [(at, _GAPS) for at in waiting[:10]]
    rounds += [(at, (gap,)) for gap in _GAPS for at in waiting[10:]]
    for at, gaps in rounds:
        half = np.array(sizes[at]) / 2
        for gap in gaps:
            if at in placed:
                break
            ends = points[at] + gap * directions
            spots = ends + np.clip(2 * directions, -1, 1) * half
            free = ((spots >= half) & (spots <= np.subtract(bounds, half))).all(axis=1)
            free &= ~_overlap(spots, half, centres, halves).any(axis=1)
            far = gap > _GAPS[0]
            for choice in np.flatnonzero(free).tolist():
                leader = points[at] + _LEADER_STEPS[:, None] * gap * directions[choice]
                taken = centres[first_label:], halves[first_label:]
                if far and _overlap(leader, np.zeros(2), *taken).any():
                    continue
                placed[at] = spots[choice], ends[choice] if far else None
                leader = leader if far else leader[:0]
                centres = np.vstack([centres, spots[choice], leader])
                halves = np.vstack([halves, np.add(half, (1.5, 0)), np.full_like(leader, 0.7)])
                break
    return placed


def _overlap(spots: Floats, half: Floats, centres: Floats, halves: Floats) -> Bools:
    return (np.abs(spots[:, None] - centres) < half + halves).all(axis=2)
