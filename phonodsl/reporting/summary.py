"""A comparison laid out for a reader: a few narrow tables, and notes on how to read them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from phonodsl.engine.threshold import Threshold
from phonodsl.evaluation.bootstrap import LEVEL
from phonodsl.evaluation.items import ALL
from phonodsl.evaluation.results import CORRELATIONS, SEPARATIONS, Result
from phonodsl.evaluation.study import Study
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.table import Table
from phonodsl.render.blocks import Page, block_of
from phonodsl.reporter import option

WIDTH = 100

TITLES = {
    **{"pearson": "Pearson r", "spearman": "Spearman ρ", "kendall": "Kendall τ"},
    **{"pearson_tuned": "tuned r", "temperature": "T", "pearson_cv": "CV r"},
    **{"auc": "AUC", "cohens_d": "Cohen's d", "accuracy": "accuracy", "mean": "mean score"},
    **{"gradience": "gradience", "length_r": "length r"},
    **{"heldout_logprob": "held-out", "cv_logprob": "cross-validated", "train_logprob": "training"},
    **{"parameters": "parameters", "aic": "AIC", "bic": "BIC"},
}
_FORMATS = {"temperature": ".3g", "parameters": ",.0f", "aic": ",.1f", "bic": ",.1f"}
_FORMATS |= {"gradience": ".2f", "length_r": ".2f", "cohens_d": ".2f"}
_TUNED = ("pearson_tuned", "temperature", "pearson_cv")
_LIKELIHOODS = ("heldout_logprob", "cv_logprob", "train_logprob", "parameters", "aic", "bic")
_MOST_VERDICTS = 5
_HEADLINES = {name: TITLES[name] for name in ("pearson", "spearman", "auc", "accuracy")}
_HEADLINES |= {
    "heldout_logprob": "held-out log probability",
    "cv_logprob": "cross-validated log probability",
    "aic": "AIC",
}


@dataclass(frozen=True)
class Summary:
    """Titled tables whose cells are all text. `verdict` says the most of it in a few lines."""

    tables: dict[str, Table]
    notes: list[str]
    verdict: list[str]

    def page(self, width: int = WIDTH) -> Page:
        """With each table cut into parts that fit the width."""
        blocks = [
            block_of("" if number else title, part)
            for title, table in self.tables.items()
            for number, part in enumerate(narrowed(table, min(width, WIDTH)))
        ]
        return Page(blocks, note="\n".join(self.notes))


def summarise(study: Study, results: Sequence[Result]) -> Summary:
    tables: dict[str, Table] = {}
    reasons: dict[tuple[str, str], list[str]] = {}
    shown: set[str] = set()
    overall = {each.model: each for each in results if each.group == ALL}
    for title, rows, names in _blocks(study, results):
        names = [name for name in names if any(each.has(name) for each in rows) or _due(name, rows)]
        if names:
            tables[title] = _keys(rows) | {TITLES[name]: _cells(rows, name) for name in names}
        shown.update(names)
        titles = {name: TITLES[name] for name in names}
        for result in rows:
            # A figure that is missing overall has been explained there.
            whole = overall[result.model]
            fresh = {n: title for n, title in titles.items() if result is whole or whole.has(n)}
            for note in result.notes(fresh):
                where = "" if result.group == ALL else f" in group {result.group}"
                reasons.setdefault((where, note), []).append(result.model)
    leads = list(_verdicts(list(overall.values())))
    notes = [
        *leads,
        *_legend(study, results, shown),
        *(f"{_listed(models)}{where}: {note}." for (where, note), models in reasons.items()),
    ]
    return Summary(tables, notes, [*map(_headline, overall.values()), *leads])


def _due(name: str, rows: Sequence[Result]) -> bool:
    """Whether a figure was asked for, so that the reader is owed the reason for its absence."""
    asked = (*CORRELATIONS, "cohens_d", "heldout_logprob", "cv_logprob")
    return name in asked and any(name in each.reasons for each in rows)


def _blocks(
    study: Study, results: Sequence[Result]
) -> Iterator[tuple[str, Sequence[Result], Sequence[str]]]:
    overall = [each for each in results if each.group == ALL]
    if (items := study.items) and study.ratings:
        source = f"{len(items.forms):,} items of {name_of(study.ratings.items)}"
        grouped = [
            each for group in items.subsets for each in results if each.group == group != ALL
        ]
        shape = ("gradience", "length_r")
        sides = [_listed(items.groups_labelled(label)) for label in (1, 0)]
        versus = f"{sides[0]} from {sides[1]}" if all(sides) else "good items from bad"
        if items.rated:
            yield f"Correlation with the ratings, over {source}", overall, CORRELATIONS + _TUNED
            yield "Within each group", grouped, CORRELATIONS
            title = f"Telling {versus}" if items.labelled else "The predictions"
            yield title, overall, SEPARATIONS + shape
        else:
            labelled = int(np.count_nonzero(~np.isnan(items.labels)))
            some = f"{labelled:,} of the " if labelled < len(items.forms) else ""
            title = f"Telling {versus}, over {some}" if labelled else "The predictions for the "
            yield title + source, overall, SEPARATIONS + shape
            mixed = any(each.has("auc") for each in grouped)
            yield "Within each group", grouped, SEPARATIONS if mixed else ("accuracy", "mean")
    if study.heldout is not None or study.options.folds or not study.items:
        yield "Mean log probability of a word", overall, _LIKELIHOODS


def _keys(rows: Sequence[Result]) -> Table:
    """The model, after the group and its size where a group begins."""
    models: Table = {"model": [each.model for each in rows]}
    if rows[0].group == ALL:
        return models
    opening = [each if each.model == rows[0].model else None for each in rows]
    groups = [each.group if each else "" for each in opening]
    return {"group": groups, "n": _padded([f"{e.n:,}" if e else "" for e in opening]), **models}


def narrowed(table: Table, width: int = WIDTH) -> Iterator[Table]:
    """A summary's table in as few parts as fit a terminal. Tuned figures stay with Pearson's r."""
    keys: Table = {title: table[title] for title in ("group", "n", "model") if title in table}
    part = dict(keys)
    if _width(table) > width:
        together = (TITLES[name] for name in ("pearson", *_TUNED))
        part |= {title: table[title] for title in together if title in table}
    for title in [title for title in table if title not in part]:
        if len(part) > len(keys) and _width(part | {title: table[title]}) > width:
            yield part
            part = dict(keys)
        part[title] = table[title]
    yield part


def _width(table: Table) -> int:
    return sum(max(map(len, [title, *cells])) + 2 for title, cells in table.items()) - 2


def _cells(rows: Sequence[Result], name: str) -> list[str]:
    """Each figure with its interval, lined up on the decimal points."""
    values = _padded([_spelled(each[name], _FORMATS.get(name, ".3f")) for each in rows])
    if name in _TUNED:
        return values
    lows, highs = (
        _padded([_spelled(each[name + end], ".2f") for each in rows]) for end in ("_low", "_high")
    )
    return [
        value + (f" [{low}, {high}]" if each.has(f"{name}_low") else "")
        for each, value, low, high in zip(rows, values, lows, highs, strict=True)
    ]


def _spelled(value: float, spec: str) -> str:
    if math.isnan(value):
        return "–"
    return "1000" if spec == ".3g" and value >= 999.5 else format(value, f"z{spec}")


def _padded(cells: list[str]) -> list[str]:
    width = max(map(len, cells))
    return [cell.rjust(width) for cell in cells]


def _headline(result: Result) -> str:
    figures = [
        f"{title} {_cells([result], name)[0]}"
        for name, title in _HEADLINES.items()
        if result.has(name)
    ]
    return f"{result.model}: {', '.join(figures[:2]) or '; '.join(result.notes())}"


def _verdicts(overall: Sequence[Result]) -> Iterator[str]:
    """The leader on the first statistic that several models have, against its nearest rivals."""
    for name in ("pearson", "auc", "heldout_logprob"):
        ranked = [each for each in overall if each.has(f"{name}_low")]
        if len(ranked) < 2:
            continue
        best, *others = sorted(ranked, key=lambda each: -each[name])
        for other in others[:_MOST_VERDICTS]:
            gap = best.estimates[name] - other.estimates[name]
            low, high = gap.interval()
            title = "held-out log probability" if name == "heldout_logprob" else TITLES[name]
            if gap.value == 0:
                yield f"{best.model} and {other.model} have the same {title}."
            elif not math.isnan(low):
                yield (
                    f"{best.model} leads {other.model} in {title} by {gap.value:.3f} "
                    f"[{low:z.3f}, {high:z.3f}]{'' if low > 0 else ', which may be chance'}."
                )
        return


def _legend(study: Study, results: Sequence[Result], shown: set[str]) -> Iterator[str]:
    options, first = study.options, results[0]
    remarks = []
    if any(each.has(f"{name}_low") for each in results for name in shown):
        over = ""
        if first["participants"] > 1:
            over = (
                f"; those of correlations resample the {first['participants']:,.0f} participants "
                "too"
            )
        remarks.append(f"Brackets hold {LEVEL}% bootstrap intervals{over}.")
    if first.has("ceiling_split_half"):
        remarks.append(
            "Split-half agreement among the participants caps r at about "
            f"{first['ceiling_split_half']:.2f}."
        )
    elif first.has("ceiling"):
        remarks.append(f"Noise in the ratings caps r at about {first['ceiling']:.2f}.")
    if remarks:
        yield " ".join(remarks)
    if options.standardize:
        yield "Each participant's ratings were turned into z-scores before they were averaged."
    if refitted := [name for name, each in study.predictions.items() if each.cross_validated]:
        yield (
            f"Having been fitted to these items, {_listed(refitted)} scored each tenth of them "
            "with weights refitted to the rest."
        )
    if "pearson_tuned" in shown:
        yield "Tuned r fits the temperature T to these same ratings; CV r fits it to other folds."
    if "accuracy" in shown:
        yield from _thresholds(study)
    if "gradience" in shown:
        yield "Gradience is the share of predictions in the middle 80% of their range."
    if cut := [each.name for each in study.entries if each.onsets]:
        yield f"Only the onsets were scored by {_listed(cut)}."
    if study.train is None and (bare := [e.name for e in study.entries if e.trainer.trains(False)]):
        yield (
            f"Having no weights, {_listed(bare)} can only accept or reject. {option('train')} fits "
            "weights."
        )
    if used := [
        name for name, each in study.predictions.items() if each.column != "wellformedness"
    ]:
        yield f"The predictions of {_listed(used)} come from {options.score}; higher is better."


def _thresholds(study: Study) -> Iterator[str]:
    weighted = [each for each in study.entries if each.model.has_penalties]
    if (given := study.options.threshold) is None:
        for entry in weighted:
            threshold = Threshold.stored_in(entry.model.provenance)
            yield f"For accuracy, {entry.name} accepts {threshold}."
    elif weighted:
        yield f"For accuracy, a grammar accepts a word if maxent is above {given:g}."


def name_of(corpus: Corpus) -> str:
    """A file's name without its folder, which would differ from one computer to the next."""
    return PurePath(corpus.source).name


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
