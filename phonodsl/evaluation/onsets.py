"""Whole words meeting a model of onsets: cut them if told to, and never score them silently."""

import warnings
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from phonodsl.errors import PhonodslError, PhonodslWarning, warn
from phonodsl.models.grammar import Grammar
from phonodsl.models.model import Model
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode, is_spaced
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.syllables import project, vowels_of, word_part
from phonodsl.phonology.words import EMPTY_WORD, Words

LONGEST_ONSET = 4
"""A model whose training forms were no longer than this may be a model of onsets."""

_SAMPLE = 2_000
_WAY_OUT = "To score just their onsets, use --onsets; or name a column of onsets with --column."


def onsets_of(corpus: Corpus, inventory: Inventory) -> Corpus:
    """Each word up to its first vowel. The inventory need not have the vowels, nor what follows.

    >>> onsets_of(Corpus(["S T R IY M", "AE T"], np.ones(2), [1, 2]), Inventory(("S", "T"))).forms
    ['S T R', '∅']
    """
    words, widened, vowels = _split(corpus, inventory)
    return replace(corpus, forms=word_part(words, widened, "onset", vowels).forms)


def share_with_vowels(corpus: Corpus, inventory: Inventory) -> float:
    words, widened, vowels = _split(corpus, inventory)
    return float(np.mean(project(words, widened, vowels).lengths > 0))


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
        longer = _split(corpus, model.inventory)[0].lengths.max() > model.longest
        if longer or (isinstance(model, Grammar) and 0 in model.spec.lengths):
            warn(
                f"{problem} was trained on forms of at most {model.longest} segments, which may "
                f"be onsets. {_WAY_OUT}"
            )


def unknown_symbols(forms: Iterable[str], inventory: Inventory) -> list[str]:
    """The symbols that the inventory lacks or, in unspaced words, the characters that may be."""
    forms = list(forms)
    symbols = " ".join(forms).split() if is_spaced(forms) else "".join(forms)
    return sorted(set(symbols) - {EMPTY_WORD, *inventory.codes})


def _split(corpus: Corpus, inventory: Inventory) -> tuple[Words, Inventory, SegmentSet]:
    """The words in an inventory widened to cover them, and its vowels."""
    extra = unknown_symbols(corpus.forms, inventory)
    widened = Inventory((*inventory.segments, *extra), aliases=inventory.aliases)
    vowels = vowels_of(inventory) | (vowels_of(widened) - inventory.everything)
    # Scoring gives the same warnings later, where they apply.
    with warnings.catch_warnings(action="ignore", category=PhonodslWarning):
        return encode(corpus, widened), widened, vowels
