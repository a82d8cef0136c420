"""Telling the user which of their symbols an inventory lacks, and how to mend each."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.ipa import STRESS
from phonodsl.phonology.lookalikes import TIE_BARS, lookalike, without_stress_digit
from phonodsl.phonology.words import EMPTY_WORD
from phonodsl.reporter import option

TITLE_ADVICE = "If the first line is a header or a title, put the header `form` under it."

_ENCLOSING = frozenset("/[]⟨⟩“”")
_MAX_LISTED = 20
_MAX_SEARCHES = 2_000
_SAMPLE_ROWS = 50
_TITLE_SAMPLE_ROWS = 20_000


def is_diacritic(character: str) -> bool:
    """Whether the character belongs to the letter before it. Stress marks don't."""
    modifies = unicodedata.category(character) in ("Mn", "Mc", "Me", "Lm", "Sk")
    return (modifies and character not in STRESS) or character == ":"


def starts_with_title(corpus: Corpus) -> bool:
    """Whether a spaced file's first line is prose: long symbols that no other line has."""
    if len(corpus) < 3 or not corpus.sha256 or corpus.lines[0] != 1:
        return False
    first = corpus.forms[0].split(" ")
    if not any(re.search("[A-Za-z]{3}", symbol) for symbol in first):
        return False
    others = " ".join(corpus.forms[1:_TITLE_SAMPLE_ROWS]).split(" ")
    spaced = len(first) + len(others) > min(len(corpus), _TITLE_SAMPLE_ROWS)
    return spaced and 2 * len(set(first).difference(others)) > len(set(first))


def describe_unknown(
    corpus: Corpus, inventory: Inventory, words: Iterable[tuple[int, list[str]]], spaced: bool
) -> str:
    """A line for each unknown symbol in these rows, then any advice about the whole file."""
    counts: Counter[str] = Counter()
    first_rows: dict[str, int] = {}
    whole = _joiner(inventory)
    for row, symbols in words:
        covered = -1
        for at, symbol in enumerate(symbols):
            if symbol in inventory.codes or at == covered:
                continue
            if not spaced and not inventory.transcription.alphabet:
                after = "".join(symbols[at + 1 : at + 2])
                before, symbol, after = whole(symbols[at - 1] if at else "", symbol, after)
                symbol, covered = before + symbol + after, at + bool(after)
            counts[symbol] += 1
            first_rows.setdefault(symbol, row)

    lines = []
    for symbol, count in counts.most_common(_MAX_LISTED):
        row = first_rows[symbol]
        place = f"on line {corpus.lines[row]}"
        seen = f"once, {place}" if count == 1 else f"{count:,} times, first {place}"
        fix = _fix(symbol, corpus.forms[row], inventory, spaced)
        lines.append(f"  {_printable(symbol)}  ({seen}){fix}")
    if len(counts) > _MAX_LISTED:
        lines.append(f"  and {len(counts) - _MAX_LISTED:,} more")
    return "\n".join([*lines, *_advice(corpus, inventory, counts)])


def _joiner(inventory: Inventory) -> Callable[[str, str, str], tuple[str, str, str]]:
    """In an unspaced word a stray character is often part of a symbol: the `:` of `a:`."""
    searches = iter(range(_MAX_SEARCHES))

    @cache
    def whole(before: str, stray: str, after: str) -> tuple[str, str, str]:
        if stray in TIE_BARS:
            return before, stray, after
        if next(searches, None) is not None:
            for parts in ((before, stray, ""), ("", stray, after)):
                if "".join(parts) != stray and lookalike("".join(parts), inventory.codes):
                    return parts
        return before if is_diacritic(stray) and before in inventory.codes else "", stray, ""

    return whole


def _printable(symbol: str) -> str:
    return "".join(
        character if character.isprintable() else f"<U+{ord(character):04X}>"
        for character in symbol[:30]
    ) + ("…" if len(symbol) > 30 else "")


def _fix(symbol: str, form: str, inventory: Inventory, spaced: bool) -> str:
    if meant := lookalike(symbol, inventory.codes):
        meant = inventory.aliases.get(meant, meant)
        return (
            f": did you mean {meant}? Respell it, or add to the grammar: "
            f"alias {_declarable(symbol)} = {_declarable(meant)}"
        )
    if symbol == EMPTY_WORD:
        return ": this is the empty word, and can't be part of another"
    if symbol in ("Ø", "⌀"):
        return f": the empty word is {EMPTY_WORD} (U+2205)"
    if "#" in symbol:
        return ": write words without their boundaries"
    if symbol in (".", "-") or _ENCLOSING.intersection(symbol):
        return ": write just the segments, with no brackets, quotation marks or syllable breaks"
    if symbol.isdecimal() and form.endswith(f" {symbol}"):
        return ": if this is a count, put a tab or a comma before it"
    longest_first = sorted(inventory.codes, key=len, reverse=True)
    if spaced and re.fullmatch(f"(?>{'|'.join(map(re.escape, longest_first))})+", symbol):
        return ": put spaces between its segments, since other words have them"
    return ""


def _declarable(segment: str) -> str:
    """Quotes are always allowed in an `alias` line, and letters never need them."""
    if all(
        character.isalnum() or is_diacritic(character) for character in segment.replace("'", "")
    ):
        return segment
    return json.dumps(segment, ensure_ascii=False)


def _advice(corpus: Corpus, inventory: Inventory, counts: Counter[str]) -> Iterator[str]:
    if any(without_stress_digit(symbol) in inventory.codes for symbol in counts):
        yield (
            "To read words without their stress digits, add to the grammar the lines "
            "`transcription arpabet` and `transcription without stress`."
        )
    elif not inventory.transcription.alphabet and counts.keys() & set("ˈˌ˥˦˧˨˩"):
        yield "To put stress and tone marks on their vowels, add the line `transcription ipa`."
    elif any(symbol[0] in STRESS and symbol[1:] in inventory.codes for symbol in counts):
        yield "To read words without their stress, add the line `transcription without stress`."
    for name, cells in corpus.columns.items():
        symbols = " ".join(cells[:_SAMPLE_ROWS]).split()
        if len(symbols) > len(cells[:_SAMPLE_ROWS]) and inventory.codes.keys() >= set(symbols):
            yield (
                f"The column '{name}' fits the inventory. To read that one: "
                f"{option('column', name)}"
            )
    if starts_with_title(corpus) or (
        len(corpus) > 2 and corpus.sha256 and counts == Counter([corpus.forms[0]])
    ):
        yield TITLE_ADVICE
