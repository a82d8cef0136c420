"""A word list's segments: what each is, how many words have it, and which are dropped."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from phonodsl.drafting.letters import Values
from phonodsl.drafting.segmentation import Segmentation, segmented, y_is_a_glide
from phonodsl.drafting.settings import InitSettings
from phonodsl.drafting.sounds import arpabet_as_ipa, values_of
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.language.inventories import MAX_SEGMENTS
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode, infer_inventory
from phonodsl.phonology.splitting import spaced_symbols
from phonodsl.phonology.transcription import PROSODY, Transcription
from phonodsl.phonology.words import EMPTY_WORD
from phonodsl.reporter import option, quietly

_ROMANISED = {"sh": "ʃ", "zh": "ʒ", "ch": "tʃ", "ny": "ɲ", "ng": "ŋ"}
_LEAST_IPA = 0.8
"""With less of its symbols analysed, a list is in some other alphabet."""


@dataclass(frozen=True, eq=False)
class Census:
    """The distinct words as `codes`, each a position in `segments`, with -1 after each word.

    `values` is None for a segment that can't be analysed. `capitals` maps each capital that only
    starts names onto its segment. `read_as` gives the IPA for segments that are not
    spelled in it. `dropped` counts the words left out for their rare segments.
    """

    segmentation: Segmentation
    segments: tuple[str, ...]
    values: Mapping[str, Values | None] = field(repr=False)
    codes: Ints = field(repr=False)
    capitals: Mapping[str, str]
    read_as: Mapping[str, str]
    dropped: int = 0

    @property
    def transcription(self) -> Transcription:
        return self.segmentation.transcription

    @property
    def word_count(self) -> int:
        return int(np.count_nonzero(self.codes < 0))

    def counts(self) -> dict[str, int]:
        """How many words have each segment."""
        inside = self.codes >= 0
        pairs = np.sort(_word_numbers(self.codes)[inside] * len(self.segments) + self.codes[inside])
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        counts = np.bincount(pairs % len(self.segments), minlength=len(self.segments))
        return dict(zip(self.segments, counts.tolist(), strict=True))

    def having(self, segments: list[str]) -> Ints:
        """The numbers of the words with any of these."""
        chosen = np.isin(self.codes, [self.segments.index(segment) for segment in segments])
        return np.flatnonzero(np.bincount(_word_numbers(self.codes)[chosen]))

    def share_analysed(self) -> float:
        """Of the segments in running text."""
        known = np.array([self.values[segment] is not None for segment in self.segments])
        return float(known[self.codes[self.codes >= 0]].mean())


def take_census(corpus: Corpus, settings: InitSettings) -> Census:
    forms = [form for form in dict.fromkeys(corpus.forms) if form != EMPTY_WORD]
    without = tuple(name for name in PROSODY if not getattr(settings, name))
    census = _counted(segmented(forms, without))
    if not census.segments or EMPTY_WORD in census.segments or census.share_analysed() < _LEAST_IPA:
        census = _counted(_as_written(corpus))
    census = _without_rare(census, settings.min_count) if settings.min_count > 1 else census
    if len(census.segments) > MAX_SEGMENTS:
        raise LimitError(
            f"{corpus.source} has {len(census.segments):,} different segments, more than the limit "
            f"of {MAX_SEGMENTS:,}. Try {option('min_count', 5)}, {option('tone', False)} or "
            f"{option('stress', False)}."
        )
    return census


def _as_written(corpus: Corpus) -> Segmentation:
    """In an unknown alphabet, a digit or a dot may be a segment like any other."""
    with quietly():
        forms = dict.fromkeys(encode(corpus, infer_inventory(corpus)).forms)
    text = "".join(f"{form}\n" for form in forms if form != EMPTY_WORD)
    return Segmentation(Transcription(), spaced_symbols(text))


def _counted(segmentation: Segmentation) -> Census:
    symbols = segmentation.symbols
    counts = Counter(symbols)
    del counts["\n"]
    capitals = _capitals(segmentation, counts)
    segments = tuple(sorted({capitals.get(symbol, symbol) for symbol in counts}))
    numbers = {segment: number for number, segment in enumerate(segments)}
    numbers |= {capital: numbers[segment] for capital, segment in capitals.items()} | {"\n": -1}
    codes = np.fromiter(map(numbers.__getitem__, symbols), np.intp, len(symbols))
    read_as: dict[str, str] = {}
    if segmentation.transcription.alphabet == "arpabet":
        spellings = [arpabet_as_ipa(segment) or "" for segment in segments]
    else:
        read_as = _spelled_otherwise(segments, segmentation.text)
        spellings = [read_as.get(segment, segment) for segment in segments]
    values = dict(zip(segments, map(values_of, spellings), strict=True))
    return Census(segmentation, segments, values, codes, capitals, read_as)


def _spelled_otherwise(segments: tuple[str, ...], text: str) -> dict[str, str]:
    """The IPA for letters that are used as in English, which `sh` and `zh` give away."""
    romanised = "sh" in segments or "zh" in segments
    sounds = dict(_ROMANISED) if romanised else {}
    if (romanised or "j" not in segments) and y_is_a_glide(text):
        sounds |= {segment: segment.replace("y", "j") for segment in segments if segment[0] == "y"}
        sounds["j"] = "dʒ"
    return {segment: sounds[segment] for segment in segments if segment in sounds}


def _capitals(segmentation: Segmentation, counts: Counter[str]) -> dict[str, str]:
    """Capitals that start words, and nothing else, were left over from the spelling of names."""
    lowered = {symbol: symbol.lower() for symbol in sorted(counts) if symbol[0].isupper()}
    if segmentation.transcription.alphabet != "ipa" or not lowered:
        return {}
    initial = sum(line.lstrip()[:1].isupper() for line in segmentation.text.split("\n"))
    if 10 * initial < 9 * sum(counts[symbol] for symbol in lowered):
        return {}
    # One capital alone is more likely a sound, such as the N of many Bantuists.
    shared = [small for small in lowered.values() if small in counts]
    return {big: small for big, small in lowered.items() if values_of(small)} if shared[1:] else {}


def _without_rare(census: Census, least: int) -> Census:
    """Leaving out a word makes its other segments rarer, so this goes on until none is rare."""
    rare: list[str] = []
    left = census
    while more := [s for s, count in left.counts().items() if count < least and s not in rare]:
        rare += more
        kept = ~np.isin(_word_numbers(left.codes), left.having(more))
        left = replace(left, codes=left.codes[kept])
    segments = tuple(segment for segment in census.segments if segment not in rare)
    if not segments:
        raise PhonodslError(
            f"With {option('min_count', least)} no word is left, since each has a rarer segment."
        )
    renumbered = np.cumsum([segment not in rare for segment in census.segments]) - 1
    capitals = {big: small for big, small in census.capitals.items() if small in segments}
    skip = (*sorted(rare), *(big for big in census.capitals if big not in capitals))
    return Census(
        replace(census.segmentation, transcription=replace(census.transcription, skip=skip)),
        segments,
        {segment: census.values[segment] for segment in segments},
        np.where(left.codes < 0, -1, renumbered[left.codes]),
        capitals,
        {segment: sound for segment, sound in census.read_as.items() if segment in segments},
        census.word_count - left.word_count,
    )


def _word_numbers(codes: Ints) -> Ints:
    ends = codes < 0
    return np.cumsum(ends) - ends
