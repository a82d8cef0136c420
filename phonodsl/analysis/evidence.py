"""What a word list says of a constraint, in the numbers and words that a reader would quote."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from phonodsl.analysis.auditing import breaking
from phonodsl.analysis.glosses.nouns import joined
from phonodsl.engine.compiler import compile_constraint
from phonodsl.errors import LimitError
from phonodsl.language.spelling import quote
from phonodsl.language.syntax import unquoted
from phonodsl.phonology.arrays import Floats, totals
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import HARD, Constraint
from phonodsl.phonology.words import Words

_EXCEPTIONS, _TELLING_LENGTH = 3, 4
_NOTICEABLE = 0.05
_SPELLING_COLUMNS = ("spelling", "orthography", "word", "column1")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_SENTENCE = re.compile(
    r"(No|[0-9,]+) words? breaks? this(?:, where ([0-9,.]+) would by chance)?"
    r"(?: and ([0-9,.]+) under the other constraints)?(?:\.|: (.*))"
)


@dataclass(frozen=True)
class Evidence:
    """How many words break a constraint, how many would by chance, and the commonest of them.

    By chance, words have the same lengths, and segments are drawn at the list's frequencies.
    `spellings` are those of the exceptions, if the list has any. `otherwise` is how many the
    other constraints would allow, and is given where chance alone makes the gap look small.

    >>> evidence = Evidence(2, 6901.5, ("s p a", "b r a"), ("spa", "bra"))
    >>> print(evidence)
    2 words break this, where 6,900 would by chance: "s p a" (spa) and "b r a" (bra).
    >>> Evidence.read(str(evidence)).chance
    6900.0
    """

    observed: float
    chance: float | None
    exceptions: tuple[str, ...]
    spellings: tuple[str, ...] = ()
    otherwise: float | None = None

    def __str__(self) -> str:
        count = max(round(self.observed), len(self.exceptions))
        text = {0: "No word breaks", 1: "1 word breaks"}.get(count, f"{count:,} words break")
        text += " this"
        if self.chance is not None and self.chance >= _NOTICEABLE:
            text += f", where {roughly(self.chance)} would by chance"
            if self.otherwise is not None:
                text += f" and {roughly(self.otherwise)} under the other constraints"
        if not self.exceptions:
            return f"{text}."
        quoted = [
            f"{quote(form)} ({spelling})" if spelling else quote(form)
            for form, spelling in zip_longest(
                self.exceptions, self.spellings[: len(self.exceptions)]
            )
        ]
        listed = joined(quoted, "and") + "." if count == len(quoted) else ", ".join(quoted) + "…"
        return f"{text}: {listed}"

    @classmethod
    def read(cls, text: str) -> Evidence | None:
        """The evidence in such a sentence, unless someone has reworded it."""
        if not (found := _SENTENCE.fullmatch(text)):
            return None
        observed, chance, otherwise, listed = found.groups()
        words = re.findall(rf"({_QUOTED})(?: \(([^()]*)\))?", listed or "")
        spellings = tuple(spelling for _, spelling in words)
        return cls(
            0.0 if observed == "No" else float(observed.replace(",", "")),
            float(chance.replace(",", "")) if chance else None,
            tuple(unquoted(form) for form, _ in words),
            spellings if any(spellings) else (),
            float(otherwise.replace(",", "")) if otherwise else None,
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
    inventory: Inventory,
    constraints: Sequence[Constraint],
    words: Words,
    corpus: Corpus | None = None,
) -> list[Evidence]:
    """`words` are the distinct forms of `corpus`, which has their commonness and spelling."""
    common = words.counts if corpus is None else commonness(words, corpus)
    columns = {name.casefold(): cells for name, cells in corpus.columns.items()} if corpus else {}
    spelled = next((columns[name] for name in _SPELLING_COLUMNS if name in columns), None)
    # Among words that are equally common, a short one shows the pattern best. Lots settle the rest,
    # or every exception would begin with the first letter of the alphabet.
    awkwardness = np.abs(words.lengths - _TELLING_LENGTH) + np.random.default_rng(0).random(
        len(words)
    )
    seen = totals(words.codes, words.counts.repeat(words.lengths), len(inventory.segments))
    shares, lengths = seen / (seen.sum() or 1), words.length_counts()
    found = []
    for constraint, (rows, _) in zip(
        constraints, breaking(inventory, constraints, words), strict=True
    ):
        shown = words.take(rows[np.lexsort((awkwardness[rows], -common[rows]))[:_EXCEPTIONS]])
        spellings = [] if spelled is None else [spelled[row] for row in shown.rows.tolist()]
        spellings = [" ".join(re.findall(r'[^\s()"\x00-\x1f]+', each)) for each in spellings]
        chance = _breaking_by_chance(inventory, constraint, shares, lengths)
        observed = float(words.counts[rows].sum())
        found.append(Evidence(observed, chance, tuple(shown.forms), tuple(spellings)))
    return found


def commonness(words: Words, corpus: Corpus) -> Floats:
    """The corpus's own count of each word, which training may have set aside."""
    if len(corpus) == len(words):
        return corpus.counts[words.rows]
    counts: Counter[str] = Counter()
    for form, count in zip(corpus.forms, corpus.counts.tolist(), strict=True):
        counts[form] += count
    return np.array([counts[corpus.forms[row]] for row in words.rows.tolist()], dtype=float)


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
