"""Keeping apart likelihoods that are of different things: words with their marks, and without."""

from collections import Counter
from collections.abc import Mapping

from phonodsl.evaluation.results import Result
from phonodsl.evaluation.study import Study
from phonodsl.phonology.ipa import BREAKS
from phonodsl.phonology.structure import SYLLABLE_EDGE

_LIKELIHOODS = ("heldout_logprob", "cv_logprob", "train_logprob", "aic", "bic")


def drop_incomparable(study: Study, results: Mapping[str, Result]) -> None:
    """Keep the likelihoods of the most models that predict the same dots and boundaries.

    A symbol is such a mark if any of the models reads it as one.
    """
    models = {e.name: e.model.inventory for e in study.entries if e.model.has_probabilities}
    marks: set[str] = set()
    for inventory in models.values():
        marks |= {s for s, code in inventory.codes.items() if code >= len(inventory.everything)}
        if inventory.syllables:
            marks.add(SYLLABLE_EDGE)
        if inventory.transcription.alphabet:
            marks.update(BREAKS)
    predicted = {name: frozenset(marks & set(each.segments)) for name, each in models.items()}
    for usual, _ in Counter(predicted.values()).most_common(1):
        for name, own in predicted.items():
            if own != usual:
                reason = (
                    f"its probabilities are of {_words_with(own)}, and the others' of "
                    f"{_words_with(usual)}; give all the same `boundary` and `syllable` lines"
                )
                _drop(results[name], reason)


def _words_with(marks: frozenset[str]) -> str:
    return f"words with their {' and '.join(sorted(marks))}" if marks else "bare segments"


def _drop(result: Result, reason: str) -> None:
    for name in filter(result.has, _LIKELIHOODS):
        result.reasons[name] = reason
        result.estimates.pop(name, None)
        for figure in (name, f"{name}_low", f"{name}_high"):
            result.figures.pop(figure, None)
