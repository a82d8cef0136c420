"""How much probability each model gives to real words: held out, cross-validated, or its own."""

import math
from collections.abc import Mapping

import numpy as np

from phonodsl.evaluation.bootstrap import default_draws, estimates
from phonodsl.evaluation.markings import drop_incomparable
from phonodsl.evaluation.measures import mean
from phonodsl.evaluation.results import Result
from phonodsl.evaluation.study import Entry, Study
from phonodsl.models.model import Model
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.splits import corpus_folds
from phonodsl.phonology.words import Words
from phonodsl.reporter import option, progress, quietly, warn


def add_likelihoods(study: Study, results: Mapping[str, Result]) -> None:
    """Add to each model's overall result the figures that the study's corpora allow."""
    if study.heldout is not None:
        _heldout(study, results)
    for entry in study.entries:
        if entry.train is not None and entry.model.parameters is not None:
            _information(study, entry, results[entry.name])
    if study.options.folds:
        _cross_validate(study, results, study.options.folds)
    drop_incomparable(study, results)


def logprobs(model: Model, words: Words) -> Floats | None:
    column = model.predict(words).get("logprob")
    return None if column is None else np.asarray(column, dtype=float)


def mean_logprob(model: Model, words: Words) -> float:
    """For a word, each counted as often as the corpus has it. NaN if the model gives none."""
    scores = logprobs(model, words)
    return math.nan if scores is None else float(np.average(scores, weights=words.counts))


def _heldout(study: Study, results: Mapping[str, Result]) -> None:
    finite = {}
    for entry in study.entries:
        words, result = study.heldout_words[entry.name], results[entry.name]
        scores = logprobs(entry.model, words)
        if scores is None:
            result.explain(_without_probabilities(entry.model), "heldout_logprob")
        elif _note_impossible(result, "heldout_logprob", scores, words):
            result.figures["heldout_logprob"] = -math.inf
        else:
            finite[entry.name] = scores
    counts = words.counts

    def measure(drawn: Floats) -> dict[str, Floats]:
        weights = drawn * counts[:, None]
        return {name: mean(scores, weights) for name, scores in finite.items()}

    draws = default_draws(len(counts)) if study.options.draws is None else study.options.draws
    for name, estimate in estimates(measure, len(counts), draws, study.options.seed).items():
        results[name].record("heldout_logprob", estimate)
    _warn_of_overlap(study)


def _warn_of_overlap(study: Study) -> None:
    entry = next((each for each in study.entries if each.train is not None), None)
    if entry and entry.train is not None and study.heldout is not None:
        forms = set(study.heldout_words[entry.name].forms)
        if seen := len(forms.intersection(study.training_words(entry).forms)):
            warn(
                f"{study.heldout.source}: {seen:,} of its {len(forms):,} forms are also in the "
                f"training corpus, {entry.train.source}, so they are not unseen."
            )


def _information(study: Study, entry: Entry, result: Result) -> None:
    """Akaike's and Schwarz's criteria, on the training words as the model counted them."""
    words, parameters = study.training_words(entry), entry.model.parameters or 0
    tokens, each = float(words.counts.sum()), mean_logprob(entry.model, words)
    result.figures["parameters"], result.figures["train_logprob"] = parameters, each
    result.figures["aic"] = 2 * parameters - 2 * tokens * each
    result.figures["bic"] = parameters * math.log(tokens) - 2 * tokens * each
    result.explain(_without_probabilities(entry.model), "aic", "bic")
    rivals = (other for other in study.entries if other.train and other.model.parameters)
    frequency = entry.model.provenance.get("frequency")
    if any(rival.model.provenance.get("frequency") != frequency for rival in rivals):
        reason = (
            f"on its own frequency scheme, {frequency}; {option('frequency')} makes these "
            "comparable"
        )
        result.reasons |= dict.fromkeys(("train_logprob", "aic", "bic"), reason)


def _cross_validate(study: Study, results: Mapping[str, Result], k: int) -> None:
    assert study.train is not None
    retrained = [each for each in study.entries if each.trainer.trains(study.options.refit)]
    # Training on the whole corpus has given these warnings already.
    with (
        quietly(),
        progress("Cross-validating", k * len(retrained)) as advance,
    ):
        common = study.common_words(study.train, retrained)[1] if retrained else {}
        common = {name: w.take(np.flatnonzero(w.counts > 0)) for name, w in common.items()}
        for number, entry in enumerate(retrained):
            words, result = common[entry.name], results[entry.name]
            if not entry.model.has_probabilities:
                result.explain(_without_probabilities(entry.model), "cv_logprob")
                continue
            scores = np.zeros(len(words))
            for done, fold in enumerate(corpus_folds(study.train, words, k, study.options.seed)):
                advance(number * k + done, entry.name)
                model = study.train_on(entry.trainer, fold.train)
                scores[fold.positions] = logprobs(model, encode(fold.heldout, model.inventory))
            _note_impossible(result, "cv_logprob", scores, words)
            tested_on, counts = study.evidence(study.train, common)
            result.figures["cv_logprob"] = float(np.average(scores[tested_on], weights=counts))
    for result in results.values():
        result.explain(
            f"not trained here, so not cross-validated; see {option('refit', True)}", "cv_logprob"
        )


def _note_impossible(result: Result, name: str, scores: Floats, words: Words) -> bool:
    impossible = np.flatnonzero(np.isinf(scores))
    if len(impossible):
        result.reasons[name] = (
            f"probability 0 for {len(impossible):,} of {len(words):,} words, "
            f'such as "{words.forms[int(impossible[0])]}"'
        )
    return bool(len(impossible))


def _without_probabilities(model: Model) -> str:
    if not model.grammar:
        return f"a model of kind {model.kind} gives no probabilities"
    if model.longest is None:
        return (
            f"the grammar gives no probabilities until it is fitted; see {option('train')} and "
            f"{option('refit', True)}"
        )
    return "the grammar is too large to normalise"
