"""The violations of the constraints on one tier that speak only of segments."""

from collections.abc import Iterator

import numpy as np

from phonodsl.engine.programs import Place, Programs, shortest_matches
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.specification import Constraint


class TierMatcher:
    def __init__(self, inventory: Inventory, tier: SegmentSet, constraints: dict[int, Constraint]):
        codes = inventory.codes
        self._visible = np.array([segment in tier for segment in inventory.segments])
        self._programs = Programs(
            constraints, len(inventory.segments), lambda one: map(codes.__getitem__, one.members)
        )

    def _lay_out(self, codes: Ints, lengths: Ints) -> tuple[Ints, Ints]:
        kept = self._visible[codes]
        words = np.arange(len(lengths)).repeat(lengths)
        return self._programs.lay_out(codes[kept], words[kept], len(lengths))

    def find(self, codes: Ints, lengths: Ints) -> tuple[Ints, Ints]:
        """The word and the constraint of each violation."""
        return self._programs.find(*self._lay_out(codes, lengths), {})

    def places(self, word: Ints, shown: Ints) -> Iterator[tuple[int, list[Place]]]:
        """Each constraint's violations, given the position of each segment and of the last `#`."""
        programs = self._programs
        sets, _ = programs.read(self._lay_out(word, np.array([len(word)]))[0])
        seen = (0, *shown[np.append(self._visible[word], True)].tolist())
        for number, program, required in zip(
            programs.numbers.tolist(), programs.programs, programs.required, strict=True
        ):
            matches = shortest_matches(program, len(seen), sets, {})
            if required:
                yield number, [] if matches else [seen]
            else:
                yield number, [seen[start:end] for start, end in matches]
