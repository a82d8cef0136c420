"""Whole words meeting a model of onsets: never score them silently."""

from phonodsl.errors import PhonodslError
from phonodsl.models.model import Model
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.onsets import share_with_vowels
from phonodsl.phonology.syllables import vowels_of
from phonodsl.phonology.word_parts import CLUSTERS, LONGEST_ONSET
from phonodsl.reporter import option, warn

_SAMPLE = 2_000


def may_model_onsets(model: Model, train: Corpus | None) -> bool:
    """Whether nothing shows it to be a model of whole words. `train` is its corpus, if known."""
    if train is not None:
        step = len(train) // _SAMPLE + 1
        sample = Corpus(train.forms[::step], train.counts[::step], train.lines[::step])
        return share_with_vowels(sample, model.inventory) < 0.1
    if (forms := model.provenance.get("forms")) and vowels_of(model.inventory):
        return bool(forms == CLUSTERS)
    return not vowels_of(model.inventory) or (model.longest or 0) <= LONGEST_ONSET


def check_whole_words(name: str, model: Model, train: Corpus | None, corpus: Corpus) -> None:
    """Refuse whole words where the model's inventory or corpus shows it to be one of onsets."""
    whole = share_with_vowels(corpus, model.inventory)
    if not whole or not may_model_onsets(model, train):
        return
    problem = f"{corpus.source} has whole words, with vowels, but {name}"
    way_out = (
        f"To score just their onsets, use {option('onsets', True)}; or name a column of onsets "
        f"with {option('column')}."
    )
    if not vowels_of(model.inventory):
        # A few such words are left to the rule for unknown segments.
        if whole > 0.5:
            raise PhonodslError(f"{problem} knows no vowels. {way_out}")
    elif train is not None:
        if whole > 0.5:
            raise PhonodslError(f"{problem} was trained on forms without vowels. {way_out}")
        warn(f"{problem} was trained on forms without vowels. {way_out}")
