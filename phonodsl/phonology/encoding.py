"""From the forms that users write to an inventory's numbered segments."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np

from phonodsl.errors import LimitError, PhonodslError, UnknownSegmentError
from phonodsl.phonology import arpabet, ipa
from phonodsl.phonology.arrays import Bools, Ints
from phonodsl.phonology.corpus import Corpus, tidy_forms
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.lookalikes import TIE_BARS
from phonodsl.phonology.splitting import longest_first, symbols_in
from phonodsl.phonology.words import EMPTY_WORD, Words
from phonodsl.reporter import command, note, option, warn
lazy from phonodsl.phonology.markings import as_written, with_marks_apart, with_plain_marks
lazy from phonodsl.phonology.spaced_codes import spaced_codes
lazy from phonodsl.phonology.strays import check_spaced, warn_of_lookalikes, warn_of_punctuation
lazy from phonodsl.phonology.unknown import (
    describe_unknown,
    is_diacritic,
)

MAX_WORD_SEGMENTS = 1_000
MAX_INFERRED_SEGMENTS = 1_000

_WORDS_AT_ONCE, _MANY_WORDS = 5_000, 1_000
_END, _UNKNOWN, _SKIPPED, _ALIAS = -1, -2, -3, -4


def encode(corpus: Corpus, inventory: Inventory, unknown: str = "error") -> Words:
    """The corpus's words as codes, with aliases resolved.

    Where no word has a space, words are split by the inventory, longest segment first. A word
    with a symbol outside the inventory is an error; `unknown="skip"` leaves it out with a warning.
    If the inventory has syllables, dots are dropped.

    >>> corpus = Corpus(["ts'i", "tsi"], np.ones(2), [1, 2])
    >>> encode(corpus, Inventory(("t", "s", "ts", "ts'", "i"))).forms
    ["ts' i", 'ts i']
    """
    if unknown not in ("error", "skip"):
        raise PhonodslError(f"unknown is 'error' or 'skip', not {unknown!r}.")
    spaced = is_spaced(corpus.forms)
    if inventory.structured:
        apart = with_marks_apart(corpus, inventory) if spaced else corpus
        written = encode(apart, as_written(inventory), unknown)
        words = with_plain_marks(written, inventory, corpus.source)
        if words.lengths.max(initial=0) > MAX_WORD_SEGMENTS:  # A root's mark has been added.
            raise _too_long(corpus, int(words.rows[words.lengths.argmax()]))
        return words
    tell_how_read(corpus, inventory)
    if not spaced and not inventory.transcription.alphabet:
        _warn_of_untied_affricates(corpus, inventory)
    forms: list[str] = []
    pieces = []
    for start in range(0, len(corpus) or 1, _WORDS_AT_ONCE):
        batch = corpus.forms[start : start + _WORDS_AT_ONCE]
        _check_lengths(corpus, start, batch, inventory, spaced)
        spelled, piece = _encode_batch(batch, inventory, spaced)
        forms += spelled
        pieces.append(piece)
    marked = np.concatenate(pieces)
    ends = np.flatnonzero(marked == _END)
    lengths = ends.copy()
    lengths[1:] -= ends[:-1] + 1
    codes = marked[marked != _END].astype(np.intp)
    words = Words(forms, codes, lengths, corpus.counts, np.arange(len(forms)))
    if codes.min(initial=0) >= 0:
        return words

    skipped, faulty = np.zeros((2, len(words)), dtype=bool)
    skipped[np.searchsorted(ends, np.flatnonzero(marked == _SKIPPED))] = True
    faulty[np.searchsorted(ends, np.flatnonzero(marked == _UNKNOWN))] = True
    if skipped.any():
        _tell_of_skipped(corpus, skipped)
    faulty &= ~skipped
    if faulty.any():
        _tell_of_unknown(corpus, inventory, faulty, unknown, any_left=not (faulty | skipped).all())
    return words.take(np.flatnonzero(~faulty & ~skipped))


def tell_how_read(corpus: Corpus, inventory: Inventory) -> None:
    """Say what the reader chose, if anything, now that the first word can be split."""
    layout = corpus.layout
    if layout and layout.chosen and len(corpus) and corpus.forms[0] == layout.first:
        symbols = _split(layout.first[:200], inventory, is_spaced(corpus.forms))
        note(f"{corpus.source}: {layout.described(' '.join(symbols).removeprefix('. '))}")


def _tell_of_skipped(corpus: Corpus, skipped: Bools) -> None:
    reason = "a segment on the grammar's `transcription skip` line"
    if skipped.all():
        subject = "the word has" if len(corpus) == 1 else "every word has"
        raise UnknownSegmentError(f"{corpus.source}: {subject} {reason}.")
    note(f"{corpus.source}: left out {skipped.sum():,} of {len(corpus):,} words, for {reason}.")


def _tell_of_unknown(
    corpus: Corpus, inventory: Inventory, faulty: Bools, unknown: str, any_left: bool
) -> None:
    spaced = is_spaced(corpus.forms)
    rows = np.flatnonzero(faulty).tolist()
    symbols = ((row, _split(corpus.forms[row], inventory, spaced)) for row in rows)
    details = describe_unknown(corpus, inventory, symbols, spaced)
    share = f"{len(rows):,} of {len(corpus):,} words"
    if unknown == "skip" and any_left:
        warn(f"{corpus.source}: left out {share}, for symbols not in the inventory:\n{details}")
        return
    subject = "the word has" if len(corpus) == 1 else f"{share} {'have' if rows[1:] else 'has'}"
    way_out = (
        f"\nTo go on without these words, use {option('unknown', 'skip')}." if any_left else ""
    )
    raise UnknownSegmentError(
        f"{corpus.source}: {subject} symbols that are not in the inventory:\n{details}{way_out}"
    )


def split_form(form: str, inventory: Inventory) -> list[str]:
    """One word's segments.

    >>> split_form("t͡ʃip", Inventory(("t", "t͡ʃ", "i", "p")))
    ['t͡ʃ', 'i', 'p']
    """
    forms = [tidy_forms([form])[0] or EMPTY_WORD]
    words = encode(Corpus(forms, np.ones(1), [1], source=f'"{forms[0][:60]}"'), inventory)
    return [inventory.segments[code] for code in words.codes.tolist()]


def is_spaced(forms: Sequence[str]) -> bool:
    """Whether spaces part the segments: they do if any word has one."""
    return any(" " in form for form in forms)


def infer_inventory(corpus: Corpus) -> Inventory:
    """The segments that the corpus uses, sorted, for a model that is given no inventory.

    Where no word has a space, each word is a segment if all are ARPAbet symbols. Otherwise each
    letter is one, with its diacritics and what a tie bar joins to it, and a warning says so.

    >>> infer_inventory(Corpus(["CH", "S", "∅"], np.ones(3), [1, 2, 3])).segments
    ('CH', 'S')
    """
    forms = set(corpus.forms) - {EMPTY_WORD}
    segments: set[str] = set()
    if is_spaced(corpus.forms):
        for form in forms:
            segments.update(form.split(" "))
        check_spaced(corpus, segments)
    elif forms <= arpabet.SEGMENTS:
        segments = forms
    else:
        segments = _letters("\n".join(forms))
        warn_of_punctuation(corpus, segments)
        if segments != forms:
            warn(
                f"{corpus.source}: no word has a space and no inventory was given, so each letter, "
                "with its diacritics, is taken as a segment. If a digraph such as ts or CH is one "
                "segment, put spaces between segments, or declare the segments in a grammar: "
                f"{command('init')} drafts one."
            )
    if not segments:
        raise PhonodslError(f"{corpus.source} has no segments to make an inventory from.")
    if len(segments) > MAX_INFERRED_SEGMENTS:
        raise LimitError(
            f"{corpus.source} has {len(segments):,} different segments, more than the limit of "
            f"{MAX_INFERRED_SEGMENTS:,}. Does every word have spaces between its segments?"
        )
    warn_of_lookalikes(corpus, segments, is_spaced(corpus.forms))
    return Inventory(tuple(sorted(segments)))


def _letters(text: str) -> set[str]:
    marks = re.escape("".join(filter(is_diacritic, set(text))) + TIE_BARS)
    letter = f"[{ipa.LEADING}]?\\S(?:[{TIE_BARS}]\\S|[{marks}])*"
    return set(re.findall(letter, ipa.with_leading_marks(text)))


def _encode_batch(
    forms: Sequence[str], inventory: Inventory, spaced: bool
) -> tuple[list[str], Ints]:
    """The canonical forms, and their codes with `_END` after each word."""
    written = ["" if form == EMPTY_WORD else form for form in forms]
    text = "\n".join([*written, ""])
    lookup = inventory.codes | dict.fromkeys(inventory.transcription.skip, _SKIPPED) | {"\n": _END}
    as_typed = spaced and not inventory.transcription.alphabet
    if as_typed and len(forms) >= _MANY_WORDS and not inventory.runs:
        codes = spaced_codes(text, lookup | dict.fromkeys(inventory.aliases, _ALIAS), _UNKNOWN)
        if _ALIAS not in codes:
            return list(forms), codes
    symbols = symbols_in(text, inventory, spaced)
    codes = np.fromiter(map(lookup.get, symbols, repeat(_UNKNOWN)), np.int16, len(symbols))
    if inventory.aliases and not inventory.aliases.keys().isdisjoint(symbols):
        symbols = list(map(inventory.aliases.get, symbols, symbols, strict=False))
    elif as_typed:
        return list(forms), codes
    return [form.strip(" ") or EMPTY_WORD for form in " ".join(symbols).split("\n")[:-1]], codes


def _split(form: str, inventory: Inventory, spaced: bool) -> list[str]:
    return symbols_in(form, inventory, spaced)


@lru_cache(maxsize=16)
def _untied(spellings: tuple[str, ...]) -> dict[str, str]:
    """Each tied segment under its spelling without the bar, where that reads as other segments."""
    untied = {re.sub(f"[{TIE_BARS}]", "", spelling): spelling for spelling in spellings}
    return {
        plain: tied
        for plain, tied in untied.items()
        if plain
        and plain not in spellings
        and set(longest_first(spellings).findall(plain)) <= {*spellings}
    }


def _warn_of_untied_affricates(corpus: Corpus, inventory: Inventory) -> None:
    untied = _untied(tuple(inventory.codes))
    text = "\n".join(corpus.forms) if untied else ""
    for plain, tied in untied.items():
        if plain in text:
            line = corpus.lines[text.count("\n", 0, text.index(plain))]
            warn(
                f"{corpus.source}, line {line}: {plain} has no tie bar, so it is not read as the "
                f"segment {tied}. If it should be, add to the grammar: alias {plain} = {tied}"
            )


def _check_lengths(
    corpus: Corpus, start: int, batch: Sequence[str], inventory: Inventory, spaced: bool
) -> None:
    if max(map(len, batch), default=0) <= MAX_WORD_SEGMENTS:
        return
    for row, form in enumerate(batch, start):
        if len(_split(form, inventory, spaced)) > MAX_WORD_SEGMENTS:
            raise _too_long(corpus, row)


def _too_long(corpus: Corpus, row: int) -> LimitError:
    return LimitError(
        f"{corpus.source}, line {corpus.lines[row]}: this word is longer than the limit of "
        f"{MAX_WORD_SEGMENTS:,} segments. Put each word on a line of its own."
    )
