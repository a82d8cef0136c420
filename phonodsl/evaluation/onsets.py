"""Whole words meeting a model of onsets: never score them silently."""

from phonodsl.errors import PhonodslError
from phonodsl.models.grammar import Grammar
from phonodsl.models.model import Model
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.onsets import share_with_vowels, with_vowels
from phonodsl.phonology.syllables import vowels_of
from phonodsl.reporter import warn

LONGEST_ONSET = 4
"""A model whose training forms were no longer than this may be a model of onsets."""

_SAMPLE = 2_000
_WAY_OUT = "To score just their onsets, use --onsets; or name a column of onsets with --column."


def may_model_onsets(model: Model, train: Corpus | None) -> bool:
    """Whether nothing shows it to be a model of whole words. `train` is its corpus, if known."""
    if train is not None:
        step = len(train) // _SAMPLE + 1
        sample = Corpus(train.forms[::step], train.counts[::step], train.lines[::step])
        return share_with_vowels(sample, model.inventory) < 0.1
    return not vowels_of(model.inventory) or (model.longest or 0) <= LONGEST_ONSET


def check_whole_words(name: str, model: Model, train: Corpus | None, corpus: Corpus) -> None:
    """Refuse whole words where the model is certainly one of onsets, and warn where it may be."""
    whole = share_with_vowels(corpus, model.inventory)
    if not whole or not may_model_onsets(model, train):
        return
    problem = f"{corpus.source} has whole words, with vowels, but {name}"
    if not vowels_of(model.inventory):
        # A few such words are left to the rule for unknown segments.
        if whole > 0.5:
            raise PhonodslError(f"{problem} knows no vowels. {_WAY_OUT}")
    elif train is not None:
        if whole > 0.5:
            raise PhonodslError(f"{problem} was trained on forms without vowels. {_WAY_OUT}")
        warn(f"{problem} was trained on forms without vowels. {_WAY_OUT}")
    elif model.longest is not None:
        longer = with_vowels(corpus, model.inventory)[0].lengths.max() > model.longest
        if longer or (isinstance(model, Grammar) and 0 in model.spec.lengths):
            warn(
                f"{problem} was trained on forms of at most {model.longest} segments, which may "
                f"be onsets. {_WAY_OUT}"
            )
