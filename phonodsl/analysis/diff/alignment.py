"""One of two grammars under comparison, compiled, and lined up with the other's segments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phonodsl.analysis.diff.acceptors import Word
from phonodsl.engine.automaton import Automaton, product_of
from phonodsl.engine.compiler import compile_constraint
from phonodsl.engine.matcher import Matcher
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Specification
from phonodsl.phonology.words import Words

_GROUP_ARCS = 100_000


@dataclass(frozen=True, eq=False)
class AlignedGrammar:
    """`shared` has this grammar's codes for the segments that both have, in one order for both."""

    name: str
    spec: Specification
    shared: Ints

    @cached_property
    def parts(self) -> list[Automaton]:
        """Each constraint's automaton."""
        return [compile_constraint(self.spec.inventory, each) for each in self.spec.constraints]

    @cached_property
    def groups(self) -> list[tuple[list[int], Automaton]]:
        """The grammar as a few small automata, each with the numbers of its constraints.

        States multiply across tiers, so tiers stay apart, and a search joins only what it needs.
        """
        by_tier: dict[object, list[int]] = {}
        for number, constraint in enumerate(self.spec.constraints):
            by_tier.setdefault(constraint.tier, []).append(number)
        return [group for numbers in by_tier.values() for group in self._grouped(numbers)]

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.spec.inventory, self.spec.constraints)

    @cached_property
    def weights(self) -> Floats:
        """NaN where there is none yet."""
        return np.array([each.weight for each in self.spec.constraints], dtype=float)

    @cached_property
    def own_segments(self) -> tuple[str, ...]:
        """Those that the other grammar lacks."""
        shared = set(self.shared.tolist())
        segments = self.spec.inventory.segments
        return tuple(segment for code, segment in enumerate(segments) if code not in shared)

    def on_shared(self, automaton: Automaton) -> Automaton:
        """One of this side's automata, reading the shared segments in their common order."""
        return replace(
            automaton,
            successor=automaton.successor[:, self.shared],
            triggers=automaton.triggers[:, [*self.shared, -1]],
        )

    def words(self, words: Sequence[Word]) -> Words:
        """Words in this side's own codes."""
        codes = np.array([code for word in words for code in word], dtype=np.intp)
        lengths = np.array(list(map(len, words)), dtype=np.intp)
        return Words.from_codes(codes, lengths, self.spec.inventory.segments)

    def shared_words(self, words: Sequence[Word]) -> Words:
        """Words that are given as positions in `shared`."""
        return self.words([self.shared[list(word)].tolist() for word in words])

    def violated(self, words: Words) -> list[str]:
        """For each word, the names of the constraints that it violates, as a cell."""
        constraints = self.spec.constraints
        rows = self.matcher.counts(words)
        return ["; ".join(constraints[number].name for number in row.nonzero()[0]) for row in rows]

    def _grouped(self, numbers: list[int]) -> Iterator[tuple[list[int], Automaton]]:
        parts = [self.parts[number] for number in numbers]
        try:
            yield numbers, product_of(parts, len(self.spec.inventory.segments), _GROUP_ARCS)
        except LimitError:
            yield from self._grouped(numbers[: len(numbers) // 2])
            yield from self._grouped(numbers[len(numbers) // 2 :])


def line_up(
    a: Specification, b: Specification, names: tuple[str, str]
) -> tuple[AlignedGrammar, AlignedGrammar]:
    pairs = _same_segments(a.inventory, b.inventory)
    if not pairs:
        raise PhonodslError(
            f"{names[0]} and {names[1]} have no segment in common. If they spell the same sounds "
            "differently, add a line such as `alias ʃ = SH` to one of them for each."
        )
    ours, theirs = np.array(sorted(pairs.items())).T
    return AlignedGrammar(names[0], a, ours), AlignedGrammar(names[1], b, theirs)


def _same_segments(a: Inventory, b: Inventory) -> dict[int, int]:
    """Codes paired one to one: by name, and failing that by an alias in either grammar."""
    pairs: dict[int, int] = {}
    for spelling in sorted(a.codes, key=lambda name: (name in a.aliases) + (name in b.aliases)):
        if spelling in b.codes and b.codes[spelling] not in pairs.values():
            pairs.setdefault(a.codes[spelling], b.codes[spelling])
    return pairs
