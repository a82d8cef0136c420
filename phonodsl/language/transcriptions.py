"""`transcription` lines, which say how word lists are written."""

from collections.abc import Sequence

from phonodsl.language.diagnostics import Report, fault, listed, near_miss
from phonodsl.language.feature_tables import new_spelling, new_symbol
from phonodsl.language.spelling import spell_symbol
from phonodsl.language.syntax import Node
from phonodsl.phonology.transcription import ALPHABETS, PROSODY, Transcription

_LISTS = ("without", "stress", "skip")


def read_transcription(lines: Sequence[Node], report: Report, version: int) -> Transcription:
    """What the lines say together."""
    alphabet = ""
    lists: dict[str, list[str]] = {name: [] for name in _LISTS}
    for line in sorted(lines, key=lambda line: line.children[0].text not in ALPHABETS):
        with report.recording():
            first, *symbols = line.children
            if first.text in ALPHABETS:
                if symbols:
                    hint = "give the rest a line of its own, as in `transcription without tone`"
                    raise fault(symbols[0], "expected the end of the line", hint)
                if alphabet not in ("", first.text):
                    raise fault(first, f"an earlier line says `transcription {alphabet}`")
                alphabet = first.text
            else:
                symbols_listed = _listed(first, symbols, alphabet)
                lists[first.text] += symbols_listed
    without, stress, skip = (tuple(dict.fromkeys(lists[name])) for name in _LISTS)
    return Transcription(alphabet, without, stress, skip, marks_lead=version > 1)


def transcription_lines(transcription: Transcription) -> list[str]:
    r"""The lines that state it.

    >>> transcription_lines(Transcription("ipa", without=("tone", ",")))
    ['transcription ipa\n', 'transcription without tone ","\n']
    """
    lines = [f"transcription {transcription.alphabet}\n"] if transcription.alphabet else []
    for name in _LISTS:
        if symbols := getattr(transcription, name):
            lines.append(f"transcription {name} {' '.join(map(spell_symbol, symbols))}\n")
    return lines


def _listed(first: Node, symbols: list[Node], alphabet: str) -> list[str]:
    if first.text not in _LISTS:
        choices = (*ALPHABETS, *_LISTS)
        message = f"expected {listed(choices, 'or')}, but found `{first.text}`"
        raise fault(first, message, near_miss(first.text, choices))
    if not symbols:
        raise fault(first, f"expected symbols after `{first.text}`")
    if first.text != "skip" and not alphabet:
        raise fault(first, "this needs to know the alphabet", "add the line `transcription ipa`")
    for symbol in symbols:
        wordy = symbol.text.isascii() and symbol.text.isalpha() and len(symbol.text) > len("AH0")
        if first.text == "without" and wordy and symbol.text not in PROSODY:
            raise fault(symbol, f"expected a symbol, or {listed(PROSODY, 'or')}")
    return list(map(new_spelling if first.text == "skip" else new_symbol, symbols))
