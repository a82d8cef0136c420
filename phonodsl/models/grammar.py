"""A grammar, as users hold it: it scores words, fits itself to a corpus, and saves as text."""

import math
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from phonodsl.engine.compiler import compile_grammar
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.language_model import LanguageModel
from phonodsl.engine.matcher import Matcher
from phonodsl.errors import LimitError, PhonodslError, warn
from phonodsl.language.editing import text_for
from phonodsl.models.model import Model, Scoring
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import HARD, Constraint, Specification
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.tables.corpora import WordSource, as_corpus
from phonodsl.tables.files import write_file

if TYPE_CHECKING:
    import pandas as pd

TEMPERATURE = 5.0
"""The T of `wellformedness` = e^(−h/T). docs/maxent.md says how it was chosen."""


class Grammar(Model):
    """An immutable grammar. Make one with `phonodsl.load`, `parse` or `learn`.

    >>> import phonodsl
    >>> grammar = phonodsl.parse("inventory C V \\n *#V weight 3 \\n *C# weight 2")
    >>> grammar.score(["C V", "C V C", "V"]).maxent.round(2).tolist()
    [1.0, 0.14, 0.05]
    """

    def __init__(self, spec: Specification):
        self._spec = spec

    def __repr__(self) -> str:
        segments, constraints = len(self.inventory.segments), len(self.constraints)
        return f"<Grammar: {self.kind}, {segments} segments, {constraints} constraints>"

    def __str__(self) -> str:
        return self._spec.text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grammar) and self._spec == other._spec

    def __hash__(self) -> int:
        return hash((self.inventory, self.constraints))

    @property
    def spec(self) -> Specification:
        """Everything that the grammar declares, as plain data."""
        return self._spec

    @property
    def inventory(self) -> Inventory:
        return self._spec.inventory

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        return self._spec.constraints

    @property
    def weights(self) -> dict[str, float | None]:
        """Each constraint's weight: infinite if it is hard, None if it has none yet."""
        return {constraint.name: constraint.weight for constraint in self.constraints}

    @cached_property
    def kind(self) -> str:
        """The default reading: `maxent` once it has weights, and `categorical` until then."""
        weighted = any(each.weight not in (None, HARD) for each in self.constraints)
        return "maxent" if weighted or self._spec.lengths else "categorical"

    @property
    def needs_weights(self) -> bool:
        """Whether some constraint has no weight yet."""
        return any(constraint.weight is None for constraint in self.constraints)

    @property
    def provenance(self) -> dict[str, Any]:
        return dict(self._spec.fitted)

    @property
    def longest(self) -> int | None:
        return max(self._spec.lengths, default=None)

    @property
    def parameters(self) -> int | None:
        """The fitted weights, and the free shares of the lengths seen."""
        if not self._spec.lengths:
            return None
        return sum(not each.hard for each in self.constraints) + len(self._spec.lengths) - 1

    def fit(
        self,
        corpus: WordSource,
        *,
        sigma2: float = 1.0,
        normalizer: str = "length",
        frequency: str = "counts",
        unknown: str = "error",
    ) -> "Grammar":
        """A new grammar with the weights that make the corpus likeliest. See docs/maxent.md."""
        from phonodsl.models.fitting import fitted

        corpus = as_corpus(corpus)
        words = encode(corpus, self.inventory, unknown).for_training(frequency)
        return Grammar(
            fitted(
                self._spec, corpus, words, frequency=frequency, sigma2=sigma2, normalizer=normalizer
            )
        )

    def save(self, path: str | PathLike[str]) -> None:
        write_file(path, text_for(self._spec, Path(path)))

    def violations(self, words: WordSource, *, unknown: str = "error") -> "pd.DataFrame":
        """Violation counts, with a row for each word and a column for each constraint."""
        import pandas as pd

        encoded = encode(as_corpus(words), self.inventory, unknown)
        forms = pd.Index(encoded.forms, name="form")
        return pd.DataFrame(self.matcher.counts(encoded), forms, list(self.weights))

    def predict(self, words: Words) -> Table:
        return self.predict_with(words, Scoring())

    def predict_with(self, words: Words, scoring: Scoring) -> Table:
        reading = scoring.reading or self.kind
        if reading == "maxent":
            table = self._maxent(words, scoring)
        elif reading == "categorical":
            table = self._categorical(words, scoring)
        else:
            raise PhonodslError(f"Unknown reading {reading!r}: choose maxent or categorical.")
        if scoring.violations:
            for constraint, counts in zip(
                self.constraints, self.matcher.counts(words).T, strict=True
            ):
                taken = constraint.name in table or constraint.name == "form"
                table[constraint.name + " (constraint)" * taken] = counts
        return table

    def _categorical(self, words: Words, scoring: Scoring) -> Table:
        if scoring.threshold is not None or scoring.temperature is not None:
            raise PhonodslError(
                "--threshold and --temperature apply to penalties, and this grammar is being read "
                "categorically. Give it weights with `phonodsl fit`."
            )
        accepted = self.matcher.penalties(words, np.ones(len(self.constraints))) == 0
        return {"wellformedness": accepted.astype(float), "accepted": accepted}

    def _maxent(self, words: Words, scoring: Scoring) -> Table:
        temperature = TEMPERATURE if scoring.temperature is None else scoring.temperature
        if not 0 < temperature < math.inf:
            raise PhonodslError(f"The temperature must be above 0 and finite: {temperature}")
        if scoring.threshold is not None and not 0 <= scoring.threshold <= 1:
            raise PhonodslError(f"The threshold is a maxent value, 0 to 1: {scoring.threshold}")
        penalties = self.matcher.penalties(words, self.weight_vector)
        maxent = np.exp(-penalties)
        table: Table = {
            "wellformedness": np.exp(-penalties / temperature),
            "penalty": penalties,
            "maxent": maxent,
        }
        if model := self._probabilities:
            table["adjusted_penalty"] = model.adjusted_penalties(penalties, words.lengths)
            table["logprob"] = model.log_probabilities(penalties, words.lengths)
        # A large finite penalty underflows to a maxent value of 0, yet is above a threshold of 0.
        table["accepted"] = maxent > scoring.threshold if scoring.threshold else penalties < HARD
        return table

    def draw(self, n: int, seed: int, lengths: range | None = None) -> Words:
        if not self._spec.lengths:
            raise PhonodslError("The grammar gives no probabilities until `phonodsl fit` fits it.")
        drawn = self._language_model.draw(n, np.random.default_rng(seed), lengths)
        return Words.from_codes(*drawn, self.inventory.segments)

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.inventory, self.constraints)

    @cached_property
    def weight_vector(self) -> Floats:
        """The weights in order, for the MaxEnt reading, which needs them all."""
        missing = [each.name for each in self.constraints if each.weight is None]
        if missing:
            more = f" and {len(missing) - 5} more" if len(missing) > 5 else ""
            raise PhonodslError(
                f"There is no weight yet for {', '.join(missing[:5])}{more}. Run `phonodsl fit` "
                "to weight every constraint, or score with `--as categorical`."
            )
        return np.array([each.weight for each in self.constraints], dtype=float)

    @cached_property
    def _language_model(self) -> LanguageModel:
        automaton = compile_grammar(self.inventory, self.constraints)
        return LanguageModel(Distribution(automaton, self.weight_vector), self._spec.lengths)

    @cached_property
    def _probabilities(self) -> LanguageModel | None:
        """The language model, if there is one to be had. Scoring goes on without it."""
        try:
            return self._language_model if self._spec.lengths else None
        except LimitError as error:
            warn(f"logprob and adjusted_penalty are left out. {error}")
            return None
