"""Where a model goes wrong, and which of its constraints matter."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.increments import increments
from phonodsl.evaluation.items import Items, positions
from phonodsl.evaluation.likelihood import mean_logprob
from phonodsl.evaluation.measures import Resampled, Variable, auc, finite, pearson, spearman
from phonodsl.evaluation.participants import participant_fits
from phonodsl.evaluation.results import Result, table_of
from phonodsl.evaluation.study import Entry, Study
from phonodsl.models.grammar import Grammar
from phonodsl.models.model import Model
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.reporter import option, progress
lazy from phonodsl.engine.fitting import fit_weights

WORST = 10

_LOSSES = ("pearson", "spearman", "auc", "train_logprob", "heldout_logprob")


def differences(results: Sequence[Result]) -> Table:
    """For each pair of models, the first's statistic less the second's, on the same resamples."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.group, []).append(result)
    rows = []
    for group, members in groups.items():
        for first, second in combinations(members, 2):
            for name, estimate in first.estimates.items():
                if name != "pearson_tuned" and name in second.estimates:
                    gap = estimate - second.estimates[name]
                    if not math.isnan(gap.value):
                        pair = (first.model, second.model)
                        rows.append((*pair, group, name, gap.value, *gap.interval()))
    return table_of(("model", "versus", "group", "statistic", "difference", "low", "high"), rows)


def item_scores(study: Study) -> Table:
    items = _items(study)
    table: Table = {"form": items.forms, "group": items.groups, "rating": items.ratings}
    for name, prediction in study.predictions.items():
        table[name + (" (model)" if name in table else "")] = prediction.scores
    return table


def confusion(study: Study) -> Table:
    """How many items of each group each model accepts and rejects."""
    items = _items(study)
    labels = [{1: "good", 0: "bad"}.get(label, "") for label in items.labels.tolist()]
    cells = [
        (group, label, rows[within])
        for group, rows in positions(items.groups).items()
        for label, within in positions([labels[row] for row in rows]).items()
    ]
    rows = (
        (name, group, label, int(each.accepted[at].sum()), int((~each.accepted[at]).sum()))
        for name, each in study.predictions.items()
        if each.accepted is not None
        for group, label, at in cells
    )
    return table_of(("model", "group", "label", "accepted", "rejected"), rows)


def participants(study: Study) -> Table:
    items = _items(study)
    if not (items.rated and items.responses.people):
        raise PhonodslError(
            "This table needs ratings with a column 'participant' or 'subject'. Name another "
            f"with {option('participant')}."
        )
    return participant_fits(items, {name: each.scores for name, each in study.predictions.items()})


def model_increments(study: Study) -> Table:
    scores = {name: each.scores for name, each in study.predictions.items()}
    return increments(_items(study), scores, study.options.draws, study.options.seed)


def worst(study: Study) -> Table:
    """Each model's items that lie furthest from its line of best fit, with what they violate."""
    items = _items(study)
    target = items.ratings if items.rated else items.labels
    rows = []
    for entry in study.entries:
        prediction = study.predictions[entry.name]
        expected = fitted_ratings(prediction.scores, target)
        order = np.argsort(-np.abs(target - expected), kind="stable")[:WORST]
        order = order[np.abs(target - expected)[order] > 1e-9]
        blamed = _violations(entry.model, prediction.words.take(order))
        for at, constraints in zip(order.tolist(), blamed, strict=True):
            figures = (target[at], expected[at], prediction.scores[at])
            rows.append((entry.name, items.forms[at], items.groups[at], *figures, constraints))
    return table_of(("model", "form", "group", "rating", "predicted", "score", "violations"), rows)


def fitted_ratings(scores: Floats, ratings: Floats) -> Floats:
    """Scores on the ratings' scale, by least squares. Infinity counts as the furthest score."""
    known = ~np.isnan(ratings)
    if not known.any():
        return ratings
    x = Variable(finite(scores)).scaled
    x = x - x[known].mean()
    slope = (x * ratings)[known].sum() / (x[known] ** 2).sum() if np.ptp(x[known]) else 0
    return ratings[known].mean() + slope * x


def constraint_losses(study: Study) -> Table:
    """How far each figure falls without each constraint, the others refitted where they can be."""
    grammars = [(each, each.model.grammar) for each in study.entries if each.model.grammar]
    if not grammars:
        raise PhonodslError("None of these models is a grammar, so there are no constraints.")
    rows: list[tuple[Any, ...]] = []
    with progress("Leaving out", sum(len(each.constraints) for _, each in grammars)) as advance:
        for entry, grammar in grammars:
            refits = entry.train is not None and grammar.longest is not None
            refits &= not grammar.kept_weights
            train = study.training_words(entry) if refits else None
            whole = _figures(study, entry, grammar, train)
            for at, constraint in enumerate(grammar.constraints):
                advance(len(rows), constraint.name)
                reduced = _without(grammar, at, train, refits or study.heldout is not None)
                without = _figures(study, entry, reduced, train)
                weight = math.nan if constraint.weight is None else constraint.weight
                losses = (
                    whole.get(name, math.nan) - without.get(name, math.nan) for name in _LOSSES
                )
                rows.append((entry.name, constraint.name, weight, refits, *losses))
    names = ("model", "constraint", "weight", "refitted", *(f"{name}_loss" for name in _LOSSES))
    return table_of(names, rows)


def _without(grammar: Grammar, at: int, train: Words | None, normalised: bool) -> Grammar:
    """The grammar less one constraint. Only its meaning changes, not its text."""
    others = grammar.constraints[:at] + grammar.constraints[at + 1 :]
    terms = grammar.spec.baseline
    if train is not None and (others or terms):
        fitted = grammar.provenance
        start = np.nan_to_num(np.delete(grammar.weight_vector, at), posinf=0)
        settings = float(fitted.get("sigma2", 1)), fitted.get("normalizer", "length")
        baseline = "segments" if terms else "uniform"
        fit = fit_weights(grammar.inventory, others, train, *settings, start, baseline=baseline)
        if fit.terms is not None:
            terms = dict(zip(grammar.inventory.segments, fit.terms.tolist(), strict=True))
        weights = fit.weights.tolist()
        others = tuple(replace(each, weight=w) for each, w in zip(others, weights, strict=True))
    lengths = grammar.spec.lengths if normalised and not grammar.spec.estimated else {}
    return Grammar(replace(grammar.spec, constraints=others, lengths=lengths, baseline=terms))


def _figures(study: Study, entry: Entry, grammar: Grammar, train: Words | None) -> dict[str, float]:
    figures: dict[str, float] = {}
    if items := study.items:
        scores = study.predict(grammar, study.predictions[entry.name].words).scores
        if items.rated:
            x, y = (_as_they_are(values) for values in (scores, items.ratings))
            figures |= {"pearson": pearson(x, y).item(), "spearman": spearman(x, y).item()}
            # A grammar that then tells no items apart has lost all its correlation.
            if (scores == scores[0]).all() and np.ptp(items.ratings):
                figures |= {"pearson": 0.0, "spearman": 0.0}
        if items.labelled:
            known = ~np.isnan(items.labels)
            figures["auc"] = auc(_as_they_are(scores[known]), items.labels[known] == 1).item()
    if train is not None:
        figures["train_logprob"] = mean_logprob(grammar, train)
    if study.heldout is not None:
        figures["heldout_logprob"] = mean_logprob(grammar, study.heldout_words[entry.name])
    return figures


def _as_they_are(values: Floats) -> Resampled:
    return Resampled(Variable(values), np.ones((len(values), 1)))


def _violations(model: Model, words: Words) -> Iterator[str]:
    """For each word, the constraints that it breaks, costliest first, each with its cost."""
    if not (grammar := model.grammar):
        yield from [""] * len(words)
        return
    weighted = model.has_penalties
    for counts in grammar.matcher.counts(words).tolist():
        broken = [
            (count * (each.weight or 0), each.name + (f" ×{count}" if count > 1 else ""))
            for each, count in zip(grammar.constraints, counts, strict=True)
            if count
        ]
        broken.sort(key=lambda each: -each[0])
        yield (
            "; ".join(name + (f" ({cost:.2f})" if weighted else "") for cost, name in broken)
            or "none"
        )


def _items(study: Study) -> Items:
    if study.items is None:
        raise PhonodslError(
            f"This table is about rated or labelled items, so it needs {option('ratings')}."
        )
    return study.items
