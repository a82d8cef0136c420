"""The sign that rated items and training words are transcribed in two systems."""

import numpy as np

from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.words import Words
from phonodsl.reporter import warn

# Stimuli that are built to be odd use a rare segment up to about 13 times as often as the lexicon.
_TIMES = 15
_LEAST_ITEMS = 3
_LEAST_SHARE_OF_ITEMS = 0.03
_MOST_LISTED = 8


def warn_of_mismatch(rated: Words, training: Words, inventory: Inventory, source: str) -> None:
    """Name the segments that are many times commoner in the rated items than in training."""
    size = len(inventory.segments)
    in_rated = np.bincount(rated.codes, minlength=size)
    in_training = np.bincount(training.codes, training.counts.repeat(training.lengths), size)
    if not in_rated.any() or not in_training.any():
        return
    # Half a token stands in for none, so that a small corpus can't prove a segment rare.
    least = training.counts[training.counts > 0].min() / 2
    times = (in_rated / in_rated.sum()) / (np.maximum(in_training, least) / in_training.sum())
    often = in_rated >= max(_LEAST_ITEMS, _LEAST_SHARE_OF_ITEMS * len(rated))
    suspects = sorted(np.flatnonzero(often & (times >= _TIMES)).tolist(), key=lambda s: -times[s])
    if not suspects:
        return
    listed = ", ".join(
        f"{inventory.segments[code]} "
        + (f"({times[code]:,.0f} times)" if in_training[code] else "(never in training)")
        for code in suspects[:_MOST_LISTED]
    )
    warn(
        f"{source}: these segments are many times commoner in the rated items than in training: "
        f"{listed}. Unless the study meant that, the two files may transcribe a sound differently, "
        "and every model will suffer. To read one spelling as another, give the grammar a line "
        "such as `alias c = k`."
    )
