"""Symbols that should not become segments, where there is no inventory to reject them."""

import re
import unicodedata

from phonodsl.errors import PhonodslError
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.lookalikes import appearance
from phonodsl.phonology.unknown import TITLE_ADVICE, starts_with_title
from phonodsl.phonology.words import EMPTY_WORD
from phonodsl.reporter import command, warn

_NOT_SEGMENTS = {
    EMPTY_WORD: f"{EMPTY_WORD} is the empty word, and can't be part of another.",
    "#": "# is no segment. Write words without their boundaries, and take out any comments.",
    "//": "// is no segment. Take out any comments.",
}
_PUNCTUATION = {".": "dots", "ˈ": "stress marks", "/": "slashes", "[": "brackets"}
_MOST_LISTED = 10


def check_spaced(corpus: Corpus, symbols: set[str]) -> None:
    """Titles, comments, counts and unspaced words among spaced ones."""
    for symbol, fault in _NOT_SEGMENTS.items():
        if symbol in symbols:
            row = next(
                row
                for row, form in enumerate(corpus)
                if symbol in form.split(" ") and form != EMPTY_WORD
            )
            raise PhonodslError(f"{corpus.source}, line {corpus.lines[row]}: {fault}")
    _check_no_whole_words(corpus, symbols)
    if starts_with_title(corpus):
        raise PhonodslError(
            f"{corpus.source}, line 1: this looks like no other word in the file. {TITLE_ADVICE} "
            "If it is a word, put that header above it."
        )
    if all(re.fullmatch(r"(?:[^\d ]\S* )+\d+", form) for form in corpus):
        warn(
            f"{corpus.source}: every word ends in a number, which is read as a segment. If these "
            "are counts, put a tab or a comma before each."
        )


def warn_of_lookalikes(corpus: Corpus, segments: set[str], spaced: bool) -> None:
    """Each spelling that looks like a commoner one, with its first line."""
    alike: dict[str, list[str]] = {}
    for segment in sorted(segments):
        alike.setdefault(appearance(segment), []).append(segment)
    groups = [group for group in alike.values() if group[1:]][:_MOST_LISTED]
    if not groups:
        return
    text = "".join(f" {form} \n" for form in corpus.forms)
    pairs = []
    for group in groups:
        written = {segment: f" {segment} " if spaced else segment for segment in group}
        usual, *others = sorted(
            group, key=lambda s: (-text.count(written[s]), text.find(written[s]))
        )
        for other in others:
            line = corpus.lines[text.count("\n", 0, text.find(written[other]))]
            odd = next((each for each in other if each not in usual), other[0])
            name = unicodedata.name(odd, "unnamed").lower()
            pairs.append((line, f"{other} (line {line}; {name}) beside {usual}"))
    warn(
        f"{corpus.source}: these look alike, but are kept as different segments: "
        f"{'; '.join(pair for _, pair in sorted(pairs))}. If they are one, spell them alike, or "
        f"merge them in a grammar from {command('init')}."
    )


def warn_of_punctuation(corpus: Corpus, segments: set[str]) -> None:
    if found := [name for mark, name in _PUNCTUATION.items() if mark in segments]:
        warn(
            f"{corpus.source}: the {' and '.join(found)} are taken as segments. A grammar from "
            f"{command('init')} reads them as the IPA means them."
        )


def _check_no_whole_words(corpus: Corpus, symbols: set[str]) -> None:
    """Long symbols that are made of letters, mostly alone on their lines, are unspaced words."""
    long = {symbol for symbol in symbols if len(symbol) > 3 and symbol.isalpha()}
    if len(long) < 3:
        return
    alone = [row for row, form in enumerate(corpus) if form in long]
    spaced = [row for row, form in enumerate(corpus) if " " in form]
    if len(alone) > len(spaced):
        raise PhonodslError(
            f"{corpus.source}, line {corpus.lines[spaced[0]]}: this word has a space, but most "
            f"have none, so that '{corpus[alone[0]][:40]}' would be one segment. Put spaces "
            "between the segments of every word, or of none."
        )
