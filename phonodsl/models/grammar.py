"""A grammar, as users hold it: it scores words, fits itself to a corpus, and saves as text."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
lazy import pandas as pd

from phonodsl.engine.language_model import LanguageModel
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.settings import FitSettings
from phonodsl.engine.threshold import Threshold
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.files import write_file
from phonodsl.language.reader import parse_constraint
from phonodsl.models.model import Model, Scoring
from phonodsl.models.readings import (
    categorical_columns,
    check_reading,
    maxent_columns,
)
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import (
    HARD,
    Constraint,
    Diagnostic,
    Specification,
    WeightPrior,
)
from phonodsl.phonology.table import Table, to_frame
from phonodsl.phonology.words import Words
from phonodsl.reporter import command, option, warn
from phonodsl.tables.corpora import WordSource, as_corpus
lazy from phonodsl.analysis import auditing
lazy from phonodsl.analysis.checking import check
lazy from phonodsl.analysis.classes import classes
lazy from phonodsl.analysis.tableau import Tableau, count_columns
lazy from phonodsl.engine.fitting import free_terms
lazy from phonodsl.engine.sampler import ANY_PENALTY, Sampler
lazy from phonodsl.exchange.exporting import export
lazy from phonodsl.language.parts import detail_of
lazy from phonodsl.language.portability import text_for
lazy from phonodsl.models.fitting import fitted, fitting
lazy from phonodsl.models.normalising import Normalised
lazy from phonodsl.models.weight_statistics import (
    check_testable,
    settings_for,
    statistics_as_fitted,
    statistics_of,
)
lazy from phonodsl.phonology.frequency import counted
lazy from phonodsl.render.html import grammar_html


class Grammar(Model):
    """An immutable grammar. Make one with `phonodsl.load`, `parse` or `learn`.

    >>> import phonodsl
    >>> grammar = phonodsl.parse("inventory C V \\n *#V weight 3 \\n *C# weight 2")
    >>> grammar.score(["C V", "C V C", "V"]).maxent.round(2).tolist()
    [1.0, 0.14, 0.05]
    """

    def __init__(self, spec: Specification):
        if not isinstance(spec, Specification):
            raise PhonodslError("Open a grammar with phonodsl.load, or read text with parse.")
        self._spec = spec

    def __repr__(self) -> str:
        segments, constraints = len(self.inventory.segments), len(self.constraints)
        return f"<Grammar: {self.kind}, {segments} segments, {constraints} constraints>"

    def __str__(self) -> str:
        return self._spec.text

    def _repr_html_(self) -> str:
        return grammar_html(self._spec)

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

    @property
    def baseline(self) -> dict[str, float]:
        """Each segment's term, which is higher the rarer it is. Empty if the baseline is uniform.

        >>> import phonodsl
        >>> phonodsl.parse("inventory p a").fit(["p a", "a a", "a"]).baseline
        {'p': 1.3..., 'a': 0.0}
        """
        return dict(self._spec.baseline)

    @property
    def kind(self) -> str:
        """The default reading: `maxent` once it has weights, and `categorical` until then."""
        weighted = any(each.weight not in (None, HARD) for each in self.constraints)
        return "maxent" if weighted or self._spec.lengths or self._spec.baseline else "categorical"

    @property
    def has_probabilities(self) -> bool:
        return self._probabilities is not None

    @property
    def has_penalties(self) -> bool:
        return self.kind == "maxent"

    gives_verdicts = can_sample = True

    @property
    def grammar(self) -> Grammar:
        return self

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
        """The fitted weights, the baseline's free terms, and the free shares of the lengths."""
        if not self._spec.lengths:
            return None
        weights = sum(not each.hard for each in self.constraints) - self.kept_weights
        terms = free_terms(self.inventory, self.constraints) if self._spec.baseline else 0
        return weights + terms + len(self._spec.lengths) - 1

    @property
    def saw_empty_form(self) -> bool:
        return 0 in self._spec.lengths

    @property
    def threshold(self) -> Threshold:
        """The most penalty that an accepted word may have."""
        return Threshold.stored_in(self._spec.fitted)

    @property
    def kept_weights(self) -> int:
        """How many weights the fit took as given."""
        kept = self._spec.fitted.get("kept", 0)
        return int(kept) if kept in range(len(self.constraints) + 1) else 0

    def fit(self, corpus: WordSource, **settings: Any) -> Grammar:
        """A new grammar with the weights that make the corpus likeliest. See docs/maxent.md.

        `settings` are the fields of `FitSettings`.
        """
        return Grammar(fitted(self._spec, as_corpus(corpus), FitSettings.resolve(settings)))

    def weight_statistics(self, corpus: WordSource, **settings: Any) -> pd.DataFrame:
        """Each weight as `fit` finds it, with its standard error, interval and test.

        A fitted grammar's own settings apply, unless others are given. See docs/weights.md.

        >>> import phonodsl
        >>> row = phonodsl.load("english-onsets").weight_statistics("cmu-onsets").iloc[0]
        >>> print(row.constraint, round(row.low, 1), row.high, row.p < 0.001)
        NoEngma 5.5 inf True
        """
        check_testable(self._spec)
        result = fitting(self._spec, as_corpus(corpus), settings_for(self._spec, settings))
        return to_frame(statistics_of(result))

    def save(self, path: str | PathLike[str]) -> None:
        write_file(path, text_for(self._spec, Path(path)))

    def export(self, to: str, *, corpus: WordSource | None = None, **options: Any) -> str:
        """The grammar in another format, such as `latex` or `ucla`.

        With the `corpus` that it was fitted to, a document has the weights' statistics too.
        """
        if corpus is not None:
            if to not in ("latex", "markdown", "html"):
                raise PhonodslError(f"{option('corpus')} goes with latex, markdown and html.")
            detail, unknown = options.get("detail", False), options.get("unknown", "error")
            options["statistics"] = statistics_as_fitted(
                self._spec, as_corpus(corpus), detail, unknown
            )
        return export(self._spec, to, **options)

    def check(self) -> list[Diagnostic]:
        """Warnings, and the examples that fail (errors) or are skipped (notes)."""
        return check(self._spec)

    def explain(
        self,
        words: WordSource,
        *,
        reading: str | None = None,
        unknown: str = "error",
        detail: bool = False,
    ) -> Tableau:
        """The tableau for these words, with the place of each violation.

        A learned grammar's detail is shown as one sum, unless `detail` is asked for.

        >>> import phonodsl
        >>> phonodsl.parse("inventory p a \\n *p p weight 2").explain("a p p")
        # a p p #  penalty 2, maxent 0.135
            ^^^    +2  *p p
        """
        weights = self.weight_vector if self._is_maxent(reading) else None
        encoded = encode(as_corpus(words, counts=False), self.inventory, unknown)
        self.warn_of_whole_words(encoded, "The list")
        folded = frozenset() if detail else detail_of(self._spec)
        return Tableau.of(encoded, self.constraints, self.matcher, weights, self.threshold, folded)

    def audit(self, corpus: WordSource, **options: Any) -> pd.DataFrame:
        """Observed and expected violations of each constraint. `audit_table` has the options."""
        return to_frame(self.audit_table(corpus, **options))

    def audit_table(
        self,
        corpus: WordSource,
        *,
        pattern: str | Sequence[str] = (),
        exceptions: bool = False,
        baseline: str | None = None,
        frequency: str | None = None,
        unknown: str = "error",
    ) -> Table:
        """`audit` as plain columns, for `pattern` if given, instead of the grammar's constraints.

        With `exceptions`, it lists the violating words.
        """
        texts = [pattern] if isinstance(pattern, str) else pattern
        candidates = [parse_constraint(self._spec, text) for text in texts]
        if not candidates and not self.constraints:
            raise PhonodslError(
                f"The grammar has no constraints. Try one with {option('pattern', '*[][]')}."
            )
        FitSettings.checked({"baseline": baseline})
        words, _ = counted(as_corpus(corpus), self.inventory, frequency, unknown)
        if exceptions:
            return auditing.exceptions(self.inventory, candidates or self.constraints, words)
        return auditing.audit(self._spec, words, candidates, baseline)

    def classes(self, *sets: str, tier: str | None = None) -> pd.DataFrame:
        """The natural classes, or the members and shortest description of each of `sets`.

        >>> import phonodsl
        >>> phonodsl.load("english-onsets").classes("{M, N, NG}").description[0]
        '[+nasal]'
        """
        return to_frame(classes(self._spec, sets, tier))

    def violations(self, words: WordSource, *, unknown: str = "error") -> pd.DataFrame:
        """Violation counts, with a row for each word and a column for each constraint."""
        encoded = encode(as_corpus(words, counts=False), self.inventory, unknown)
        forms = pd.Index(encoded.forms, name="form")
        return pd.DataFrame(self.matcher.counts(encoded), forms, list(self.weights))

    def predict(self, words: Words) -> Table:
        return self.predict_with(words, Scoring())

    def predict_with(self, words: Words, scoring: Scoring) -> Table:
        if self._is_maxent(scoring.reading):
            penalties = self.matcher.penalties(words, self.weight_vector)
            terms = self._terms if self._spec.baseline else None
            table = maxent_columns(
                penalties,
                terms,
                words,
                self.inventory,
                self._probabilities,
                self.threshold,
                scoring,
            )
            intercept = self._spec.fitted.get("intercept")
            if isinstance(intercept, float) and scoring.temperature is None:
                # Weights from ratings predict them through a logistic link.
                table["wellformedness"] = np.exp(-np.logaddexp(0, penalties - intercept))
        else:
            violations = self.matcher.penalties(words, self._bans.astype(float))
            table = categorical_columns(violations, scoring)
        if scoring.violations:
            table |= count_columns(list(self.weights), self.matcher.counts(words), table)
        return table

    def _is_maxent(self, reading: str | None) -> bool:
        check_reading(reading)
        return (reading or self.kind) == "maxent"

    def read_categorically(self) -> Grammar:
        """With its weights and fit set aside. Only its meaning changes, not its text."""
        bare = tuple(
            replace(each, weight=None, prior=WeightPrior(allows_negative=each.is_reward))
            for each in self.constraints
        )
        return Grammar(
            replace(self._spec, constraints=bare, lengths={}, fitted={}, baseline={}, estimated={})
        )

    def draw(self, n: int, seed: int, lengths: range | None = None) -> Words:
        drawn = self._normalised.draw(n, np.random.default_rng(seed), lengths)
        return Words.from_codes(*drawn, self.inventory.segments)

    def sampler(
        self,
        lengths: range | None,
        penalty: tuple[float, float] = ANY_PENALTY,
        template: Constraint | None = None,
    ) -> Sampler:
        return self._normalised.sampler(lengths, penalty, template)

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
                f"There is no weight yet for {', '.join(missing[:5])}{more}. Run {command('fit')} "
                f"to weight every constraint, or use {option('reading', 'categorical')}."
            )
        return np.array([each.weight for each in self.constraints], dtype=float)

    @cached_property
    def _terms(self) -> Floats:
        return np.array([self._spec.baseline.get(each, 0.0) for each in self.inventory.segments])

    @cached_property
    def _bans(self) -> Bools:
        return np.array([not each.is_reward for each in self.constraints], dtype=bool)

    @cached_property
    def _normalised(self) -> Normalised:
        weights = self.weight_vector if self.kind == "maxent" else np.where(self._bans, HARD, 0.0)
        return Normalised(self._spec, weights, self._terms)

    @cached_property
    def _probabilities(self) -> LanguageModel | None:
        """The language model, if there is one to be had. Scoring goes on without it."""
        try:
            return self._normalised.language_model if self._spec.lengths else None
        except LimitError as error:
            warn(f"logprob and adjusted_penalty are left out. {error}")
            return None
