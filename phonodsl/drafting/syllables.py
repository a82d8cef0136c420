"""The `syllable` lines that `init` proposes, from the clusters that begin words."""

from collections.abc import Iterator

import numpy as np

from phonodsl.drafting.census import Census
from phonodsl.language.spelling import quote, spell_segment
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.patterns import ROLES
from phonodsl.phonology.structure import SYLLABLE_EDGE
from phonodsl.phonology.syllables import project
from phonodsl.phonology.usual_onsets import UsualOnsets, factored, usual_onsets
from phonodsl.phonology.words import Words

_LEAST_WITH_VOWELS = 0.5
_RARE_SHOWN = 8


def proposed_syllables(census: Census, table: Inventory) -> tuple[str, str] | None:
    """A remark and the lines, or None for a list of onsets, or of roots with no vowels."""
    if not census.transcription.alphabet or {SYLLABLE_EDGE, *ROLES} & table.everything:
        return None
    vowels = table.having("syllabic", "+")
    codes = np.array([table.codes[segment] for segment in census.segments])
    lengths = np.diff(np.flatnonzero(census.codes < 0), prepend=-1) - 1
    words = Words.from_codes(codes[census.codes[census.codes >= 0]], lengths, table.segments)
    with_vowels = np.mean(project(words, table, vowels).lengths > 0)
    if with_vowels < _LEAST_WITH_VOWELS or vowels == table.everything:
        return None
    onsets = usual_onsets(words, table, vowels)
    return _remark(onsets), "\n".join(_lines(onsets, table))


def _remark(onsets: UsualOnsets) -> str:
    if onsets.clusters:
        remark = "Between vowels, the onset is the longest cluster that begins enough of the words."
    else:
        remark = "Between vowels, the onset is one consonant, since few words begin with more."
    if rare := onsets.passed_over:
        more = f" and {len(rare) - _RARE_SHOWN:,} more" if rare[_RARE_SHOWN:] else ""
        shown = ", ".join(" ".join(cluster) for cluster in rare[:_RARE_SHOWN])
        remark += f" Passed over as rare, perhaps in loans: {shown}{more}."
    return f"{remark} If two vowels can share a nucleus, list them beside [+syllabic], in braces."


def _lines(onsets: UsualOnsets, table: Inventory) -> Iterator[str]:
    def spelled(members: SegmentSet) -> str:
        # The draft declares classes called C and V, and V is an ARPAbet consonant.
        names = [
            quote(segment) if segment in ("C", "V") else spell_segment(segment, table)
            for segment in table.ordered(members)
        ]
        return f"{{{', '.join(names)}}}" if names[1:] else names[0]

    single = f"[-syllabic] except {spelled(onsets.codas)}" if onsets.codas else "[-syllabic]"
    options = [single, *(" ".join(map(spelled, parts)) for parts in factored(onsets.clusters))]
    yield "syllable nucleus = [+syllabic]"
    if options[1:]:
        yield "syllable onset = {\n  " + ",\n  ".join(options) + "\n}"
    else:
        yield f"syllable onset = {single}"
