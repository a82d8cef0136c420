"""The violations of constraints on syllables and morphemes, for one tier and one domain.

A symbol on the line is a segment in a role, and each stretch is laid out as a word of its own.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phonodsl.engine.programs import Edges, Place, Program, Programs, run, shortest_matches
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.patterns import Domain, Edge, Role, Single, sets_by_role
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.structure import END, Structure


class _Line(NamedTuple):
    """`slots` has each place's slot. A `#` has the one just outside its stretch."""

    symbols: Ints
    words: Ints
    slots: Ints
    edges: Edges


class StructureMatcher:
    """`seen` has the tier's segments in each role."""

    def __init__(
        self,
        inventory: Inventory,
        seen: tuple[SegmentSet, ...],
        domain: Domain | None,
        constraints: dict[int, Constraint],
    ):
        def symbols_of(single: Single) -> Iterator[int]:
            for role, members in enumerate(sets_by_role(single)):
                yield from (inventory.codes[segment] * len(Role) + role for segment in members)

        self._domain = domain
        self._visible = np.array([[each in own for own in seen] for each in inventory.segments])
        self._programs = Programs(constraints, self._visible.size, symbols_of)

    def _lay_out(self, structure: Structure) -> _Line:
        begins, ends = structure.stretches(self._domain)
        codes, roles = structure.codes, structure.roles
        kept = np.flatnonzero(self._visible[codes, roles] & (codes != END))
        stretch = begins.searchsorted(kept, "right") - 1
        inside = kept < np.append(ends, 0)[stretch]
        kept, stretch = kept[inside], stretch[inside]
        symbols = codes[kept] * len(Role) + roles[kept]
        line, owners = self._programs.lay_out(symbols, stretch, len(begins))

        slots = ends[owners]
        slots[line < self._programs.boundary] = kept
        openings = np.roll(line == self._programs.gap, 1)
        slots[openings] = begins - 1
        edges = {}
        for kind, marked in structure.edges.items():
            # A tier sees any edge between two of its segments.
            passed = np.diff(np.append(0, marked.cumsum())[slots + 1], prepend=0) > 0
            edges[kind] = int.from_bytes(
                np.packbits(passed & ~openings, bitorder="little"), "little"
            )
        return _Line(line, structure.words[begins][owners], slots, edges)

    def find(self, structure: Structure) -> tuple[Ints, Ints]:
        """The word and the constraint of each violation."""
        line = self._lay_out(structure)
        return self._programs.find(line.symbols, line.words, line.edges)

    def places(self, structure: Structure, shown: Ints) -> Iterator[tuple[int, list[Place]]]:
        """Each constraint's violations in one word, given the position shown for each slot."""
        programs, line = self._programs, self._lay_out(structure)
        sets, _ = programs.read(line.symbols)
        gaps = np.flatnonzero(line.symbols == programs.gap).tolist()
        stretches = [range(before + 1, gap) for before, gap in zip([-1, *gaps], gaps, strict=False)]
        positions = shown[line.slots].tolist()
        for stretch in stretches:  # Its ends are the `#`, dot or boundary next to it.
            begin, end = line.slots[stretch[0]] + 1, line.slots[stretch[-1]]
            positions[stretch[0]] = int(shown[begin]) - 1
            if end > begin:
                positions[stretch[-1]] = int(shown[end - 1]) + 1

        def place(program: Program, start: int, end: int) -> Place:
            """The match's symbols, and the edges that it could not do without."""
            covered, edges = set(positions[start:end]), dict(line.edges)
            for kind in Edge:
                for at in range(start, end + 1):
                    fewer = edges | {kind: edges[kind] & ~(1 << at)}
                    if run(program, 1 << start, sets, fewer) >> end & 1:
                        edges = fewer
                    else:
                        covered.add(_edge_position(structure, shown, kind, line.slots[at - 1] + 1))
            return tuple(sorted(covered))

        for number, program, required in zip(
            programs.numbers.tolist(), programs.programs, programs.required, strict=True
        ):
            matches = shortest_matches(program, len(positions), sets, line.edges)
            if required:
                unmet = [own for own in stretches if all(at not in own for at, _ in matches)]
                yield number, [tuple(positions[own.start : own.stop]) for own in unmet]
            else:
                yield number, [place(program, *match) for match in matches]


def _edge_position(structure: Structure, shown: Ints, kind: Edge, earliest: int) -> int:
    """Where the first edge from this slot on is shown: as a boundary, a dot or a `#`."""
    slot = earliest + int(structure.edges[kind][earliest:].argmax())
    if kind is Edge.MORPHEME:
        return int(shown[slot]) - 1
    return int(shown[slot - 1]) + 1 if slot else 0
