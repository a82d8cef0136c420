"""A tableau: which constraints some words violate, where, and at what cost."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
lazy import pandas as pd

from phonodsl.engine.matcher import Matcher
from phonodsl.engine.threshold import Threshold
from phonodsl.language.diagnostics import display_width
from phonodsl.phonology.arrays import Bools, Floats, Ints
from phonodsl.phonology.specification import HARD, Constraint
from phonodsl.phonology.structure import syllabified
from phonodsl.phonology.table import Table, to_frame
from phonodsl.phonology.words import EMPTY_WORD, Words
lazy from phonodsl.analysis.tableau_page import tableau_page
lazy from phonodsl.render.formats import render_page

Place = tuple[int, ...]
"""The positions in `# word #` that one violation covers. On a tier they need not be adjacent."""


@dataclass(frozen=True, eq=False, repr=False)
class Tableau:
    """Words against all of a grammar's constraints.

    `counts` is words × constraints, and `places[word][constraint]` has a `Place` for each of those
    violations. In the categorical reading `weights` and `penalties` are None. A hard constraint's
    weight is infinite. `syllables` has the forms with their dots, if the grammar has syllables.
    The `folded` constraints are a learned grammar's detail, of which a reader sees only the sum.
    """

    forms: tuple[str, ...]
    names: tuple[str, ...]
    sources: tuple[str, ...]
    weights: tuple[float, ...] | None
    counts: Ints
    places: tuple[tuple[tuple[Place, ...], ...], ...]
    penalties: Floats | None
    accepted: Bools
    syllables: tuple[str, ...] = ()
    folded: frozenset[int] = frozenset()

    @classmethod
    def of(
        cls,
        words: Words,
        constraints: Sequence[Constraint],
        matcher: Matcher,
        weights: Floats | None,
        threshold: Threshold,
        folded: frozenset[int] = frozenset(),
    ) -> Self:
        spans = zip(words.starts, words.starts + words.lengths, strict=True)
        inventory, counts = matcher.inventory, matcher.counts(words)
        if weights is None:
            bans = [not each.is_reward for each in constraints]
            penalties, accepted = None, np.count_nonzero(counts * bans, axis=1) == 0
        else:
            penalties = matcher.penalties(words, weights)
            accepted = threshold.accepts(penalties, words.lengths)
        return cls(
            tuple(words.forms),
            tuple(constraint.name for constraint in constraints),
            tuple(constraint.source for constraint in constraints),
            None if weights is None else tuple(weights.tolist()),
            counts,
            tuple(tuple(map(tuple, matcher.places(words.codes[a:b]))) for a, b in spans),
            penalties,
            accepted,
            tuple(syllabified(inventory, words)) if inventory.syllables else (),
            folded,
        )

    @property
    def shown(self) -> tuple[str, ...]:
        """The forms as a reader sees them."""
        return self.syllables or self.forms

    @property
    def violated(self) -> list[int]:
        """The constraints that a reader is shown: those that some word violates, unless folded."""
        return [at for at in self.counts.any(axis=0).nonzero()[0].tolist() if at not in self.folded]

    @property
    def detail(self) -> Floats | Ints:
        """What the folded constraints cost each word: their penalty, or else their violations."""
        folded = sorted(self.folded)
        counts = self.counts[:, folded]
        if self.weights is None:
            return np.asarray(counts.sum(axis=1))
        return np.asarray(
            (counts * np.where(counts, np.array(self.weights)[folded], 0)).sum(axis=1)
        )

    def symbols(self, word: int) -> list[str]:
        """`# word #` as a list, which is what a `Place` points into."""
        form = self.shown[word]
        return ["#", *([] if form == EMPTY_WORD else form.split(" ")), "#"]

    def table(self, *, brief: bool = False) -> Table:
        """A row for each word: its counts, its verdict, and its violations marked with ⟨ ⟩.

        A `brief` table leaves out the marks, and the constraints that no word violates, and has
        one column for all that are folded.
        """
        verdict: Table = {"detail": self.detail} if brief and self.folded else {}
        if self.penalties is not None:
            verdict |= {"penalty": self.penalties, "maxent": np.exp(-self.penalties)}
        verdict["accepted"] = self.accepted
        if not brief:
            verdict["places"] = ["; ".join(self._bracketed(n)) for n in range(len(self.forms))]
        parsed: Table = {"syllables": self.syllables} if self.syllables else {}
        shown = self.violated if brief else list(range(len(self.names)))
        names = [self.names[at] for at in shown]
        counts = count_columns(names, self.counts[:, shown], verdict | parsed)
        return {"form": self.forms, **parsed, **counts, **verdict}

    def to_frame(self) -> pd.DataFrame:
        return to_frame(self.table())

    def render(self, format: str) -> str:
        """The tableau as `latex`, `markdown` or `html`.

        >>> import phonodsl
        >>> tableau = phonodsl.parse("inventory p a \\n *p p").explain(["a p p", "p a"])
        >>> print(tableau.render("markdown"))
        |       | `*p p` | accepted |
        | ----- | :----: | -------- |
        | a p p | \\*     | no       |
        | p a   |        | yes      |
        ...
        """
        return render_page(tableau_page(self), format)

    def _repr_html_(self) -> str:
        return self.render("html")

    def __str__(self) -> str:
        return "\n\n".join("\n".join(self._lines(word)) for word in range(len(self.forms)))

    __repr__ = __str__

    def _violations(self, word: int) -> Iterator[tuple[int, Place]]:
        for constraint, places in enumerate(self.places[word]):
            for place in places:
                yield constraint, place

    def _bracketed(self, word: int) -> Iterator[str]:
        for constraint, place in self._violations(word):
            marked = (
                f"⟨{symbol}⟩" if position in place else symbol
                for position, symbol in enumerate(self.symbols(word))
            )
            yield f"{self.names[constraint]}: {' '.join(marked).replace('⟩ ⟨', ' ')}"

    def _lines(self, word: int) -> Iterator[str]:
        symbols = self.symbols(word)
        widths = list(map(display_width, symbols))
        yield f"{' '.join(symbols)}  {self._verdict(word)}"
        rows = []
        for constraint, place in self._violations(word):
            if constraint not in self.folded:
                name, source = self.names[constraint], self.sources[constraint]
                label = name if name.startswith(source) else f"{name}: {source}"
                cost = _cost(self.weights[constraint]) if self.weights else ""
                rows.append((_underline(widths, set(place)), cost, label))
        if count := int(self.counts[word, sorted(self.folded)].sum()):
            cost = _cost(float(self.detail[word])) if self.weights else ""
            label = f"the detail: {count} violation{'' if count == 1 else 's'}"
            rows.append((_underline(widths, set()), cost, label))
        cost_width = max((len(cost) for _, cost, _ in rows), default=0)
        for underline, cost, label in rows:
            yield f"{underline}  {cost:<{cost_width}}{label}"

    def _verdict(self, word: int) -> str:
        if self.penalties is None or self.penalties[word] == HARD:
            return "accepted" if self.accepted[word] else "rejected"
        penalty = float(self.penalties[word])
        return f"penalty {round(penalty, 3):g}, maxent {math.exp(-penalty):.3g}"


def _cost(weight: float) -> str:
    return "hard  " if weight == HARD else f"{round(weight, 3):+g}  "


def count_columns(names: Sequence[str], counts: Ints, beside: Table) -> Table:
    """A column for each constraint, under a name that neither `form` nor `beside` has taken."""
    return {
        name + (" (constraint)" if name in beside or name == "form" else ""): column
        for name, column in zip(names, counts.T, strict=True)
    }


def _underline(widths: list[int], place: set[int]) -> str:
    return "".join(
        ("^" if position in place else " ") * width
        + ("^" if {position, position + 1} <= place else " ")
        for position, width in enumerate(widths)
    )[:-1]
