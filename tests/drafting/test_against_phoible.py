"""`init` on published dictionaries, against PHOIBLE's features (Moran & McCloy 2019)."""

import csv
import re
import unicodedata
from collections import Counter

import pytest

import phonodsl
from phonodsl.drafting.contrasts import feature_table
from phonodsl.drafting.sounds import values_of
from phonodsl.phonology.encoding import encode

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")

LISTS = [
    *(f"{name}_broad.tsv" for name in ("dan_latn", "gle_latn", "khm_khmr")),
    *(f"{name}_broad.tsv" for name in ("tur_latn", "yor_latn", "zul_latn")),
    *(f"ipa-dict_{name}.txt" for name in ("jam", "sw", "tts")),
]
OURS_AND_THEIRS = {
    "syllabic": "syllabic",
    "nasal": "nasal",
    "sonorant": "sonorant",
    "voice": "periodicGlottalSource",
}


@pytest.fixture(scope="module")
def phoible(reference):
    with (reference / "wordlists/phoible-segments-features.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {unicodedata.normalize("NFD", row["segment"]): row for row in rows}


def as_phoible_spells(segment):
    spelling = re.sub(
        "[ˈˌꜜ\u0300-\u0302\u0304\u030c\u0361]", "", unicodedata.normalize("NFD", segment)
    )
    spelling = re.sub("^([td])([ʃʒ])", "\\1\u0320\\2", spelling.replace(":", "ː").replace("g", "ɡ"))
    return re.sub("^(?=[ǀǁǃ])", "k", spelling).translate(str.maketrans("ᵐⁿᵑ", "mnŋ"))


def agreement(inventory, counts, phoible):
    """The share of tokens that PHOIBLE has, and of those the share with all four values alike."""
    found = agreeing = 0
    for segment, count in counts.items():
        if row := phoible.get(as_phoible_spells(segment)):
            found += count
            agreeing += count * all(
                ("+" if segment in inventory.having(ours, "+") else "-") in row[theirs].split(",")
                for ours, theirs in OURS_AND_THEIRS.items()
            )
    return found / counts.total(), agreeing / found


@pytest.mark.parametrize("name", LISTS)
def test_a_dictionary(reference, phoible, name):
    corpus = phonodsl.read_corpus(reference / "wordlists" / name)
    grammar = phonodsl.init(corpus)
    inventory = grammar.inventory
    forms = [form.split() for form in encode(corpus, inventory).forms]
    unanalysed = inventory.having("syllabic", "0")
    read = sum(map(unanalysed.isdisjoint, forms)) / len(corpus)
    found, agreeing = agreement(inventory, Counter(s for form in forms for s in form), phoible)
    print(f"{name}: {read:.2%} read, {found:.2%} in PHOIBLE, {agreeing:.2%} agreeing")
    assert read >= 0.99 and found >= 0.85 and agreeing >= 0.98
    assert not [each for each in grammar.check() if each.severity == "error"]


def test_the_segments_of_the_worlds_languages(phoible):
    segments = [segment for segment, row in phoible.items() if row["tone"] != "+"]
    values = {segment: found for segment in segments if (found := values_of(segment))}
    table = feature_table(values)
    _, agreeing = agreement(table, Counter(list(values)), phoible)
    distinct = len(set(table.values)) / len(values)
    print(f"{len(values) / len(segments):.2%} analysed, {agreeing:.2%} agreeing, {distinct:.2%}")
    assert len(values) >= 0.98 * len(segments) and agreeing >= 0.95 and distinct >= 0.97
