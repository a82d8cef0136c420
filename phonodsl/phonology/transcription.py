"""How a grammar's word lists are written, as its `transcription` lines say."""

from dataclasses import dataclass, field

ALPHABETS = ("ipa", "arpabet")
PROSODY = ("tone", "stress", "length")


@dataclass(frozen=True)
class Transcription:
    """With no `alphabet`, words are read just as they are written.

    `without` holds what is taken out of each word: any of `PROSODY`, and symbols. `stress` holds
    symbols that stand for `ˈ`. A word with one of the segments in `skip` is left out.

    `marks_lead` is false in version 1 of the language, where the longest segment always wins, so
    that `kaⁿda` is `k aⁿ d a` if the inventory has `aⁿ`, even beside `ⁿd`.
    """

    alphabet: str = ""
    without: tuple[str, ...] = ()
    stress: tuple[str, ...] = ()
    skip: tuple[str, ...] = ()
    marks_lead: bool = field(default=True, compare=False)
