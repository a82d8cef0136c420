"""What `init` was unsure of, each with the line that would settle it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from phonodsl.drafting.allophones import complementary_pairs
from phonodsl.drafting.census import Census
from phonodsl.drafting.letters import Values
from phonodsl.drafting.prosody import is_prosodic
from phonodsl.drafting.segmentation import (
    AFFRICATES,
    NASAL_CLUSTERS,
    OFTEN_CLUSTERS,
    starts_words,
    y_is_a_glide,
)
from phonodsl.language import chart
from phonodsl.language.spelling import spell_symbol
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.lookalikes import TIE_BARS, appearance

_MOST_ALLOPHONES = 12
_MOST_CONTEXTS = 6
_RARE_SHARE = 1 / 1_000
_LEAST_WORDS_FOR_RARITY = 50
_ASPIRATES = ("ph", "th", "ch", "kh", "qh", "bh", "dh", "gh", "ɡh")
_DIGRAPHS = ("ch", "th", "dh", "gh", "kh", "ng", "ny", "ae", "oe", "ue")
_NO_OTHER_SOUND = {"semivowel", "early_mark"}


@dataclass(frozen=True)
class Doubt:
    """A remark, and the lines to paste if it is right, each with its evidence."""

    remark: str
    lines: tuple[tuple[str, str], ...] = ()


def doubts_about(census: Census, table: Inventory) -> list[Doubt]:
    counts = census.counts()
    doubts = [*_unanalysed(census, counts), *_twins(census, counts)]
    if census.transcription.alphabet == "ipa":
        doubts += [*_spellings(census), *_several_letters(census, table)]
    return [*doubts, *_rare(census, counts), *_allophones(census)]


def in_words(count: int) -> str:
    return "1 word" if count == 1 else f"{count:,} words"


def _alias(new: str, old: str) -> str:
    return f"alias {spell_symbol(new)} = {spell_symbol(old)}"


def _skip(segments: list[str]) -> str:
    return f"transcription skip {' '.join(map(spell_symbol, segments))}"


def _unanalysed(census: Census, counts: Mapping[str, int]) -> Iterator[Doubt]:
    unknown = [segment for segment in census.segments if census.values[segment] is None]
    if unknown:
        listed = ", ".join(f"{segment} ({in_words(counts[segment])})" for segment in unknown)
        lines = [(_skip(unknown), "leaves out their words")]
        marks = [each for each in unknown if unicodedata.category(each[0])[0] in "PS"]
        if marks and census.transcription.alphabet:
            without = f"transcription without {' '.join(map(spell_symbol, marks))}"
            lines.append((without, "keeps the words, if these are no sounds"))
        remark = f"Not analysed: {listed}. Fill in each one's row of zeros in the table, or else:"
        yield Doubt(remark, tuple(lines))


def _twins(census: Census, counts: Mapping[str, int]) -> Iterator[Doubt]:
    """Each spelling beside the commonest that looks, or else sounds, the same."""
    by_look: dict[str, str] = {}
    by_sound: dict[frozenset[tuple[str, str]], str] = {}
    alike, same = [], []
    for segment in sorted(census.segments, key=lambda s: (-counts[s], s.isascii())):
        values = census.values[segment]
        looks = by_look.setdefault(appearance(segment), segment)
        sounds = by_sound.setdefault(_sound(values), segment) if values else segment
        twin = looks if looks != segment else sounds
        if twin == segment:
            continue
        evidence = f"in {counts[segment]:,} and {in_words(counts[twin])}"
        if looks != segment and _bare(segment) != _bare(twin):
            alike.append((_alias(segment, twin), f"{evidence}; {_difference(segment, twin)}"))
        else:
            same.append((_alias(segment, twin), evidence))
    if alike:
        yield Doubt("These look alike, but are different characters. To merge them:", tuple(alike))
    if same:
        yield Doubt("These may be one sound written two ways. To merge them:", tuple(same))


def _sound(values: Values) -> frozenset[tuple[str, str]]:
    """What is left when ways of writing a sound are set aside: `ai̯` is `aj`, and `t̠ʃ` is `tʃ`."""
    return frozenset(
        (name, value)
        for name, value in values.items()
        if not name.startswith("closure")
        and not name.endswith(("glide_syllabic", "glide_tense", *_NO_OTHER_SOUND))
        and (name in chart.FEATURES or is_prosodic(name) or value == "+")
        and not name.startswith("tone_pitch")
    )


def _bare(segment: str) -> str:
    return re.sub(f"[{TIE_BARS}]", "", segment)


def _difference(segment: str, twin: str) -> str:
    own = [character for character in segment if character not in twin] or [segment[0]]
    return f"{own[0]} is {unicodedata.name(own[0], 'unnamed').lower()}"


def _spellings(census: Census) -> Iterator[Doubt]:
    if optional := census.segmentation.optional:
        yield Doubt(
            f"What is in parentheses, in {in_words(optional)}, is read as pronounced. For the "
            "shorter forms, edit the word list."
        )
    if census.read_as:
        listed = ", ".join(f"{segment} as [{sound}]" for segment, sound in census.read_as.items())
        yield Doubt(
            f"These seem not to be IPA, and are read so: {listed}. If not, edit their rows."
        )
    vowel = "y" in census.segments and "y" not in census.read_as
    if vowel and "j" in census.segments and y_is_a_glide(census.segmentation.text):
        remark = "y is read as the IPA's vowel, but it stays next to vowels. If it is the glide:"
        yield Doubt(remark, ((_alias("y", "j"), "or edit the rows, if j is another sound"),))
    digraphs = (s for s in _DIGRAPHS if s in census.segments and s not in census.read_as)
    if census.segmentation.spaced and (listed := " ".join(digraphs)):
        yield Doubt(
            f"These are read letter by letter, as IPA: {listed}. If one is a digraph for another "
            "sound, edit its row."
        )


def _several_letters(census: Census, table: Inventory) -> Iterator[Doubt]:
    found = census.segmentation
    if found.spaced:
        if lines := tuple(_affricates_in_two(census)):
            yield Doubt("These affricates are also written as two segments. To join those:", lines)
        return
    if joined := [segment for segment in table.segments if segment in found.joined]:
        yield Doubt(
            f"Each of these is read as one segment: {' '.join(joined)}. To read one as a sequence, "
            "delete its row; its parts must have rows."
        )
    if lines := tuple(_possible_segments(found.text, table)):
        yield Doubt("Each of these is read as two segments. To make it one:", lines)


def _affricates_in_two(census: Census) -> Iterator[tuple[str, str]]:
    counts = census.counts()
    codes = {segment: code for code, segment in enumerate(census.segments)}
    commonest = {_bare(segment): segment for segment in sorted(counts, key=counts.__getitem__)}
    for letters, segment in sorted(commonest.items()):
        stop, release = letters[:1], letters[1:]
        if letters[:2] in AFFRICATES and stop in codes and release in codes:
            found = (census.codes[:-1] == codes[stop]) & (census.codes[1:] == codes[release])
            if found.any():
                evidence = f"{found.sum():,} in two, and whole in {in_words(counts[segment])}"
                yield _alias(f"{stop} {release}", segment), evidence


def _possible_segments(text: str, table: Inventory) -> Iterator[tuple[str, str]]:
    tied = {_bare(segment): segment for segment in table.segments}
    for pair in (*AFFRICATES, *OFTEN_CLUSTERS, *NASAL_CLUSTERS, *_ASPIRATES):
        if pair in table.segments or pair not in text or not table.everything.issuperset(pair):
            continue
        if pair in tied:
            yield _alias(pair, tied[pair]), "also written with a tie bar"
            continue
        if pair in _ASPIRATES:
            base, change = pair[0], "+spread_glottis"
        elif pair in NASAL_CLUSTERS:
            base, change = pair[1], "+nasal"
        elif pair[1] in "pbm":
            base, change = pair[0], "+labial"
        else:
            base, change = pair[1], "-continuant"
        if change[1:] in table.features and starts_words(pair, text):
            yield f"segment {pair} = {base} [{change}]", "it starts words"


def _rare(census: Census, counts: Mapping[str, int]) -> Iterator[Doubt]:
    if census.word_count < _LEAST_WORDS_FOR_RARITY:
        return
    most = min(max(1, int(_RARE_SHARE * census.word_count)), 10)
    if rare := [segment for segment in census.segments if counts[segment] <= most]:
        bound = "only 1 word" if most == 1 else f"at most {most} words"
        yield Doubt(
            f"These segments are very rare, each in {bound}, and may be slips or loans. To leave "
            f"out the {in_words(len(census.having(rare)))} with any of them:",
            tuple((_skip(rare[at : at + 20]), "") for at in range(0, len(rare), 20)),
        )


def _allophones(census: Census) -> Iterator[Doubt]:
    lines = []
    for pair in complementary_pairs(census)[:_MOST_ALLOPHONES]:
        contexts = (", or " if pair.side == "between" else " ").join(pair.contexts[:_MOST_CONTEXTS])
        more = " …" if pair.contexts[_MOST_CONTEXTS:] else ""
        evidence = f"{pair.variant} comes {pair.side} {contexts}{more}"
        lines.append((_alias(pair.variant, pair.basic), evidence))
    if lines:
        yield Doubt(
            "These similar sounds hardly ever share a context, so they may be allophones. Kept "
            "apart, their distribution is learned as constraints. To merge them:",
            tuple(lines),
        )
