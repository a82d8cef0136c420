"""Making one corpus from another: its onsets, rimes, codas or a tier, with or without stress."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode, infer_inventory
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.lookalikes import without_stress_digit
from phonodsl.phonology.patterns import ROLES, Role
from phonodsl.phonology.structure import END, Structure
from phonodsl.phonology.syllables import PARTS, project, vowels_of, word_part
from phonodsl.phonology.usual_onsets import with_usual_syllables
from phonodsl.phonology.words import EMPTY_WORD, Words
from phonodsl.reporter import note, option, warn
from phonodsl.tables.corpora import WordSource, as_corpus

TIERS = ("vowels", "consonants")


def extract(
    words: WordSource,
    part: str | SegmentSet | None = None,
    *,
    inventory: Inventory | None = None,
    all_syllables: bool = False,
    strip_stress: bool = False,
    min_count: float = 0,
    ignore_counts: bool = False,
    unknown: str = "error",
) -> Corpus:
    """Each distinct part of the words with its total count, commonest first.

    `part` is `onset`, `rime`, `coda`, `vowels`, `consonants`, a tier's segments, or None for whole
    words. A word with no vowel has no onset, rime or coda, and is left out with a warning. With
    `all_syllables`, each syllable gives its part: by the inventory's `syllable` lines, or else by
    the clusters that begin the words. With `ignore_counts`, each row that was seen counts as 1.

    >>> onsets = extract(["B L IH1 K", "B L AE1 K", "AE1 T"], "onset")
    >>> list(onsets), onsets.counts.tolist()
    (['B L', '∅'], [2.0, 1.0])
    """
    corpus = as_corpus(words)
    if ignore_counts:
        corpus = replace(corpus, counts=(corpus.counts > 0).astype(float))
    elif (part or all_syllables) and not np.isin(corpus.counts, (0, 1)).all():
        warn(
            f"{corpus.source} has counts, and these are their sums. Training takes the count of an "
            "onset or other part to be a number of different words, so if those are token "
            f"frequencies, use {option('ignore_counts', True)}."
        )
    if strip_stress:
        corpus = _unstressed(corpus)
    inventory = inventory or infer_inventory(corpus)
    if all_syllables and not inventory.syllables:
        inventory = with_usual_syllables(inventory, corpus)
        note(
            "Between vowels, the onset is taken to be the longest that commonly begins a word. To "
            f"say otherwise, give {option('features')} a grammar with `syllable` lines."
        )
    parts = encode(corpus, inventory, unknown)
    if all_syllables:
        parts = _of_syllables(parts, inventory, part, corpus)
    elif isinstance(part, str):
        parts = _by_vowels(parts, inventory, part, corpus)
    elif part is not None:
        parts = project(parts, inventory, frozenset(part))

    totals: dict[str, float] = defaultdict(float)
    for form, count in zip(parts.forms, parts.counts.tolist(), strict=True):
        totals[form] += count
    kept = [form for form in totals if totals[form] >= min_count]
    if not kept:
        raise PhonodslError(f"Nothing in {corpus.source} has a count of {min_count:g} or more.")
    kept.sort(key=lambda form: (-totals[form], form))
    counts = [totals[form] for form in kept]
    columns = {"count": [repr(count).removesuffix(".0") for count in counts]}
    return Corpus(kept, np.array(counts), range(1, len(kept) + 1), columns, corpus.source)


def _unstressed(corpus: Corpus) -> Corpus:
    """Without the IPA's stress marks, and without the digit in `AH0` or `a1`."""
    symbols = {symbol for form in corpus for symbol in form.split(" ")}
    plain = {
        symbol: without_stress_digit(symbol).replace("ˈ", "").replace("ˌ", "") for symbol in symbols
    }
    forms = [" ".join(filter(None, map(plain.get, form.split(" ")))) for form in corpus]
    return replace(corpus, forms=[form or EMPTY_WORD for form in forms])


def _of_syllables(
    words: Words, inventory: Inventory, part: str | SegmentSet | None, corpus: Corpus
) -> Words:
    """Each syllable's part, or else the whole syllable, with its word's count."""
    if part is not None and part not in PARTS:
        raise PhonodslError(
            f"{option('all_syllables', True)} goes with {option('part')} onset, rime or coda, or "
            "alone, for whole syllables."
        )
    structure = Structure.of(inventory, words.codes, words.lengths)
    begins, _ = structure.stretches("syllable")
    syllables = begins.searchsorted(np.arange(len(structure.codes)), "right") - 1
    segments = structure.codes != END
    roles = {**ROLES, "rime": (*ROLES["nucleus"], Role.CODA)}
    kept = segments & np.isin(structure.roles, roles.get(str(part), tuple(Role)))
    lengths = np.bincount(syllables[kept], minlength=len(begins))
    parts = Words.from_codes(structure.codes[kept], lengths, inventory.segments)
    owners = structure.words[begins]
    whole = np.unique(syllables[segments & (structure.roles != Role.ONSET)])
    if not len(whole):
        raise _no_vowels(corpus)
    _tell_of_vowelless(words, np.setdiff1d(np.arange(len(words)), owners[whole]), corpus)
    return replace(parts, counts=words.counts[owners]).take(whole)


def _no_vowels(corpus: Corpus) -> PhonodslError:
    return PhonodslError(
        f"{corpus.source} has no vowels that can be told by their spelling. With "
        f"{option('features')}, give a grammar or a table that has the feature syllabic."
    )


def _tell_of_vowelless(words: Words, lacking: Ints, corpus: Corpus) -> None:
    if len(lacking):
        warn(
            f"{corpus.source}: left out {len(lacking):,} of {len(words):,} words, which have no "
            f"vowel. The first is {words.forms[int(lacking[0])]}, on line "
            f"{corpus.lines[words.rows[lacking[0]]]}."
        )


def _by_vowels(words: Words, inventory: Inventory, part: str, corpus: Corpus) -> Words:
    if inventory.boundaries:
        words = project(words, inventory, inventory.everything)
    if part not in (*PARTS, *TIERS):
        raise PhonodslError(f"Unknown part {part!r}: choose {', '.join((*PARTS, *TIERS))}.")
    vowels = vowels_of(inventory)
    nuclei = project(words, inventory, vowels)
    if not nuclei.lengths.any():
        raise _no_vowels(corpus)
    if part in TIERS:
        return (
            nuclei if part == "vowels" else project(words, inventory, inventory.everything - vowels)
        )
    _tell_of_vowelless(words, np.flatnonzero(nuclei.lengths == 0), corpus)
    return word_part(words.take(np.flatnonzero(nuclei.lengths)), inventory, part)
