"""What a word list says of a constraint, in the numbers and words that a reader would quote."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phonodsl.analysis.auditing import breaking
from phonodsl.analysis.glosses.nouns import joined
from phonodsl.engine.compiler import compile_constraint
from phonodsl.errors import LimitError
from phonodsl.language.spelling import quote
from phonodsl.language.syntax import unquoted
from phonodsl.phonology.arrays import Floats, totals
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import HARD, Constraint
from phonodsl.phonology.words import Words

_EXCEPTIONS = 3
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_SENTENCE = re.compile(
    r"(No|[0-9,]+) words? breaks? this(?:, where ([0-9,.]+) would by chance)?(?:\.|: (.*))"
)


@dataclass(frozen=True)
class Evidence:
    """How many words break a constraint, how many would by chance, and the commonest of them.

    By chance, words have the same lengths, and segments are drawn at the list's frequencies.

    >>> evidence = Evidence(2, 6901.5, ("s p a", "b r a"))
    >>> print(evidence)
    2 words break this, where 6,900 would by chance: "s p a" and "b r a".
    >>> Evidence.read(str(evidence))
    Evidence(observed=2.0, chance=6900.0, exceptions=('s p a', 'b r a'))
    """

    observed: float
    chance: float | None
    exceptions: tuple[str, ...]

    def __str__(self) -> str:
        count = max(round(self.observed), len(self.exceptions))
        text = {0: "No word breaks", 1: "1 word breaks"}.get(count, f"{count:,} words break")
        text += " this"
        if self.chance is not None:
            text += f", where {roughly(self.chance)} would by chance"
        if not self.exceptions:
            return f"{text}."
        quoted = [quote(form) for form in self.exceptions]
        listed = joined(quoted, "and") + "." if count == len(quoted) else ", ".join(quoted) + "…"
        return f"{text}: {listed}"

    @classmethod
    def read(cls, text: str) -> Evidence | None:
        """The evidence in such a sentence, unless someone has reworded it."""
        if not (found := _SENTENCE.fullmatch(text)):
            return None
        observed, chance, listed = (each and each.replace("No", "0") for each in found.groups())
        return cls(
            float(observed.replace(",", "")),
            float(chance.replace(",", "")) if chance else None,
            tuple(map(unquoted, re.findall(_QUOTED, found[3] if listed else ""))),
        )


def roughly(count: float) -> str:
    """An expected count, to two figures.

    >>> roughly(6901.5), roughly(12.4), roughly(0.26)
    ('6,900', '12', '0.3')
    """
    if count < 9.5:
        return f"{round(count, 1 if count < 0.95 else 0):g}"
    return f"{float(f'{count:.2g}'):,.0f}"


def evidence_for(
    inventory: Inventory, constraints: Sequence[Constraint], words: Words
) -> list[Evidence]:
    """`words` are distinct forms with their counts."""
    seen = totals(words.codes, words.counts.repeat(words.lengths), len(inventory.segments))
    shares, lengths = seen / (seen.sum() or 1), words.length_counts()
    found = []
    for constraint, (rows, _) in zip(
        constraints, breaking(inventory, constraints, words), strict=True
    ):
        # Among words that are equally common, a short one shows the pattern best.
        shown = rows[np.lexsort((words.lengths[rows], -words.counts[rows]))[:_EXCEPTIONS]]
        chance = _breaking_by_chance(inventory, constraint, shares, lengths)
        observed = float(words.counts[rows].sum())
        found.append(Evidence(observed, chance, tuple(words.take(shown).forms)))
    return found


def _breaking_by_chance(
    inventory: Inventory, constraint: Constraint, shares: Floats, lengths: Floats
) -> float | None:
    try:
        automaton = compile_constraint(inventory, constraint)
    except LimitError:
        return None
    allowed = np.isfinite(automaton.penalties(np.array([HARD])))
    steps = allowed[:, :-1] * shares
    # For each state, the chance that so many more segments finish a word with no violation.
    obeying = allowed[:, -1].astype(float)
    broken = 0.0
    for count in lengths.tolist():
        broken += count * max(1 - obeying[0], 0)
        obeying = (steps * obeying[automaton.successor]).sum(axis=1)
    return float(broken)
