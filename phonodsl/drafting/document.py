"""Writing the grammar that `init` drafts."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

from phonodsl.drafting.census import Census, take_census
from phonodsl.drafting.contrasts import feature_table
from phonodsl.drafting.doubts import Doubt, doubts_about, in_words
from phonodsl.drafting.settings import InitSettings
from phonodsl.drafting.sounds import arpabet_as_ipa, values_of
from phonodsl.drafting.syllables import proposed_syllables
from phonodsl.language.describing import spell_bundle
from phonodsl.language.editing import declaration, from_inventory
from phonodsl.language.reader import parse
from phonodsl.language.spelling import spell_symbol
from phonodsl.language.syntax import LANGUAGE_VERSION
from phonodsl.language.transcriptions import transcription_lines
from phonodsl.phonology.conventional import conventional_classes
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import infer_inventory, tell_how_read
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Specification
from phonodsl.reporter import command, note, warn

_WIDTH = 96
_LEAST_ANALYSED = 0.99
"""Below this share, too many segments would be in no class for `learn` to use the features."""

_ALPHABETS = {
    "ipa": "The words are in IPA. Stress and tone marks go to their vowel, and slashes, brackets "
    "and syllable dots are not segments.",
    "arpabet": "The words are in ARPAbet.",
}
_DEFINING = {
    *("syllabic", "consonantal", "sonorant", "continuant", "delayed_release", "approximant"),
    *("nasal", "voice", "spread_glottis", "constricted_glottis", "labial", "coronal", "dorsal"),
    *("strident", "lateral"),
}
_TEXTBOOK = {
    "liquid": (("-", "syllabic"), ("+", "consonantal"), ("+", "approximant")),
    "glide": (("-", "syllabic"), ("-", "consonantal"), ("+", "sonorant")),
}
"""For where an odd member leaves a class with no telling description of its own."""
_NAMES = {"ipa": "IPA", "arpabet": "ARPAbet"}


def draft_grammar(corpus: Corpus, settings: InitSettings) -> Specification:
    """A grammar with no constraints that reads this corpus."""
    census = take_census(corpus, settings)
    if not census.transcription.alphabet:
        warn(
            f"{corpus.source}: the words seem to be in neither IPA nor ARPAbet, so each symbol is "
            "kept as it is written. Check every row of the feature table."
        )
    return _written(census, corpus)


def starting_grammar(
    corpus: Corpus, unseen: Callable[[Inventory], Sequence[str]] = lambda known: ()
) -> Specification:
    """What `learn` starts from if it is given no grammar: the draft, or else the bare segments.

    `unseen` lists any segments to declare besides those that the corpus has.
    """
    census = take_census(corpus, InitSettings())
    if census.transcription.alphabet and census.share_analysed() >= _LEAST_ANALYSED:
        alphabet = _NAMES[census.transcription.alphabet]
        note(
            f"No grammar was given and the words are in {alphabet}, so the features are those that "
            f"{command('init')} finds."
        )
        known = Inventory(
            census.segments, (), (), census.capitals, transcription=census.transcription
        )
        return _written(census, corpus, unseen(known))
    note(
        "No grammar was given and the words are not all IPA or ARPAbet, so the constraints will "
        f"name bare segments. For features, start with {command('init')}."
    )
    known = infer_inventory(corpus)
    return from_inventory(Inventory((*known.segments, *unseen(known))))


def _written(census: Census, corpus: Corpus, unseen: Sequence[str] = ()) -> Specification:
    spelled = arpabet_as_ipa if census.transcription.alphabet == "arpabet" else str
    more = {segment: values_of(spelled(segment) or "") for segment in unseen}
    table = feature_table({**census.values, **more})
    doubts = doubts_about(census, table)
    name = " ".join(PurePath(corpus.source).name.split())
    sections = [
        _comment(f"Drafted from {name} ({in_words(census.word_count)}). Edit it as you see fit."),
        f"phon {LANGUAGE_VERSION}",
        "\n".join(_transcription(census)),
        declaration(table),
        "\n".join(_aliases(census, table)),
        "\n".join(_classes(table)),
    ]
    if syllables := proposed_syllables(census, table):
        remark, lines = syllables
        sections.append(f"{_comment(remark)}\n{lines}")
    if doubts:
        opening = "To check. None of the lines below is in force: to use one, delete its //."
        sections += [_comment(opening), *map(_remark, doubts)]
    specification = parse("\n\n".join(filter(None, sections)) + "\n")
    tell_how_read(corpus, specification.inventory)
    _summarise(census, table, doubts)
    return specification


def _comment(text: str) -> str:
    return "\n".join(f"// {line}" for line in textwrap.wrap(text, _WIDTH, break_on_hyphens=False))


def _transcription(census: Census) -> Iterator[str]:
    if census.transcription.alphabet:
        yield _comment(_ALPHABETS[census.transcription.alphabet])
    yield from (line.rstrip("\n") for line in transcription_lines(census.transcription))


def _aliases(census: Census, table: Inventory) -> Iterator[str]:
    if census.capitals:
        yield _comment("Capitals only start words, as in names, so they are read as small letters.")
    for capital, segment in census.capitals.items():
        yield f"alias {spell_symbol(capital)} = {spell_symbol(segment)}"
    for letter, feature in (("H", "tone_high"), ("L", "tone_low")):
        if feature in table.features:
            yield f"alias feature {letter} = {feature}"


def _classes(table: Inventory) -> Iterator[str]:
    """By features alone, so that a class outlives any change to the rows."""
    for each in conventional_classes(table):
        if each.bundle is not None and all(name in _DEFINING for _, name in each.bundle):
            yield f"class {each.name} = {spell_bundle(each.bundle)}"
        elif (bundle := _TEXTBOOK.get(each.name)) and all(f in table.features for _, f in bundle):
            yield f"class {each.name} = {spell_bundle(bundle)}"


def _remark(doubt: Doubt) -> str:
    lines = (f"// {line}  // {why}" if why else f"// {line}" for line, why in doubt.lines)
    return "\n".join([_comment(doubt.remark), *lines])


def _summarise(census: Census, table: Inventory, doubts: list[Doubt]) -> None:
    vowels = len(table.having("syllabic", "+"))
    found = (
        f"Found {len(table.segments):,} segments, {vowels:,} of them syllabic, and "
        f"{len(table.features)} features in {in_words(census.word_count)}."
    )
    if census.capitals:
        found += " Capitals are read as small letters."
    if census.dropped:
        found += f" Left out {in_words(census.dropped)} with rarer segments."
    if doubts:
        points = "1 point" if len(doubts) == 1 else f"{len(doubts)} points"
        found += f" The grammar's comments list {points} to check."
    note(found)
    unknown = [segment for segment in census.segments if census.values[segment] is None]
    if unknown:
        listed = " ".join(unknown[:20]) + (" …" if unknown[20:] else "")
        warn(f"Could not analyse {listed}. Fill in the features in the grammar's table.")
