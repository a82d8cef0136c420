"""`fit_ratings`: a grammar's weights from judgments, and the report of them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

lazy import pandas as pd

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.bootstrap import LEVEL
from phonodsl.evaluation.items import positions
from phonodsl.evaluation.logistic import Interval
from phonodsl.evaluation.rating_settings import RatingSettings
from phonodsl.evaluation.rating_weights import Judged, with_rating_weights
from phonodsl.evaluation.weight_comparison import RatingWeights, rating_weights
from phonodsl.files import Source
from phonodsl.models.grammar import Grammar
from phonodsl.models.loading import load_grammar
from phonodsl.phonology.table import Table, to_frame
from phonodsl.render.blocks import Page, block_of, rounded
from phonodsl.render.formats import render_page
from phonodsl.reporter import warn
from phonodsl.tables.corpora import WordSource
from phonodsl.tables.ratings import as_ratings

_OWN = ("constraint", "items", "weight", "se", "low", "high", "p")
_BESIDE = (
    "constraint",
    "lexicon",
    "scaled",
    "difference",
    "difference_low",
    "difference_high",
    "verdict",
)


@dataclass(frozen=True, eq=False, repr=False)
class RatingFit:
    """`grammar` has the weights from the judgments. Printed, this is the report of them."""

    grammar: Grammar
    weights: RatingWeights
    judged: Judged
    source: str

    @property
    def intercept(self) -> Interval:
        """The log odds of a yes, or of the top of the scale, for a word that breaks nothing."""
        return self.weights.intercept

    @property
    def scale(self) -> Interval | None:
        """The one factor by which the lexicon's weights best predict the judgments."""
        return self.weights.scale

    def table(self) -> Table:
        """A row for each constraint, as plain columns."""
        return self.weights.table

    def to_frame(self) -> pd.DataFrame:
        return to_frame(self.table())

    def page(self) -> Page:
        table, responses = self.table(), self.judged.responses
        title = (
            f"Weights from {responses.weights.sum():,.0f} responses to "
            f"{len(self.judged.words):,} items of {self.source}"
        )
        own: Table = {name: table[name] for name in _OWN}
        own["p"] = ["<0.001" if p < 0.001 else rounded(p, 3) for p in table["p"]]
        blocks = [replace(block_of(title, own), align="lrrrrrr")]
        if self.scale:
            beside: Table = {name.removeprefix("difference_"): table[name] for name in _BESIDE}
            blocks.append(block_of("Beside the lexicon's weights", beside))
        return Page(blocks, note="\n".join(self._notes()))

    def render(self, format: str) -> str:
        """The report as `latex`, `markdown` or `html`."""
        return render_page(self.page(), format)

    def __repr__(self) -> str:
        return self.render("table").rstrip("\n")

    def _repr_html_(self) -> str:
        return self.render("html")

    def _notes(self) -> Iterator[str]:
        (lowest, highest), people = self.judged.scale, self.judged.responses.people
        yield (
            f"Weights are in log odds, on a scale from {lowest:g} to {highest:g}. The intercept "
            f"is {_spelled(self.intercept)}."
        )
        who = f" and by participant ({people:,})" if people > 1 else " only"
        yield f"Errors and {LEVEL}% intervals are clustered by item{who}."
        if self.scale:
            yield (
                f"Scaled is the lexicon's weight × {_spelled(self.scale)}, the one factor that "
                "fits best. Difference is the weight from judgments less that."
            )
            if self.scale.low <= 0:
                yield (
                    "That factor may be 0 or less: the lexicon's weights may not predict these "
                    "judgments at all, and then over- and underlearning mean little."
                )
        for note, rows in positions(list(self.table()["note"])).items():
            if note:
                each = "For each of " if len(rows) > 1 else ""
                names = ", ".join(self.table()["constraint"][row] for row in rows)
                yield f"{each}{names}: {note}."


def fit_ratings(
    grammar: Grammar | Source, ratings: Any, corpus: WordSource | None = None, **settings: Any
) -> RatingFit:
    """Fit a grammar's weights to ratings or to yes/no responses. See docs/judgments.md.

    They are set beside the weights that `corpus` gives or, with none, those that the grammar has.
    `settings` are the fields of `RatingSettings` and, for the corpus, those of `Grammar.fit`.

    >>> import phonodsl
    >>> grammar = phonodsl.parse("inventory p t a \\n *p p")
    >>> words = ["p a", "t a", "p p a", "a p p"]
    >>> ratings = pd.DataFrame({"form": words, "rating": [0.4, 0.6, 0.1, 0.3], "n": 500})
    >>> fit_ratings(grammar, ratings).to_frame().weight.round(2).tolist()  # ln(0.8 / 0.2)
    [1.39]
    """
    given = load_grammar(grammar)
    declared = RatingSettings.declared()
    lexical = {n: value for n, value in settings.items() if n not in declared and value is not None}
    own = {name: value for name, value in settings.items() if name in declared}
    if corpus is None:
        own |= lexical  # To be refused by name.
    chosen = RatingSettings.resolve(own)
    if all(each.hard for each in given.constraints):
        raise PhonodslError("The grammar has no constraints to weight.")
    ratings = as_ratings(ratings)
    judged = Judged.of(given, ratings, chosen)
    lexicon = None
    if corpus is not None:
        lexicon = given.fit(corpus, unknown=chosen.unknown, **lexical).weight_vector
    elif not (given.needs_weights or chosen.keep_weights or "ratings" in given.provenance):
        lexicon = given.weight_vector
    weights = rating_weights(given.constraints, judged, lexicon, chosen)
    table = weights.table
    idle = [n for n, w in zip(table["constraint"], table["weight"], strict=True) if math.isnan(w)]
    if idle:
        warn(
            f"No rated item breaks {len(idle):,} of the constraints, so the fitted grammar has "
            f"only the prior's weight for them, which is 0 by default: {', '.join(idle[:5])}"
            f"{'…' if len(idle) > 5 else '.'}"
        )
    fitted = with_rating_weights(given, judged, ratings, chosen)
    return RatingFit(fitted, weights, judged, PurePath(ratings.items.source).name)


def _spelled(estimate: Interval) -> str:
    if math.isnan(estimate.se):
        return f"{estimate.value:z.2f}"
    return f"{estimate.value:z.2f} [{estimate.low:z.2f}, {estimate.high:z.2f}]"
