import csv
import itertools
import random
import re

import pytest
from scipy.stats import poisson
from scipy.stats.contingency import expected_freq

import phonodsl
from phonodsl import PhonodslError, PhonodslWarning

TEXT = """
inventory p m t k a i
class labial = {p, m}
class V = {a, i}
tier consonants = [] except V
"""
GRAMMAR = phonodsl.parse(TEXT)
CLASSES = {"labial": "pm", "t": "t", "{k}": "k"}
CHANCE = random.Random(1)
WORDS = {
    " ".join(CHANCE.choices("pmtkaaii", k=CHANCE.randint(1, 7))): CHANCE.randint(1, 3)
    for _ in range(300)
}


def by_hand(between, skipped=""):
    counts = dict.fromkeys(itertools.product(CLASSES, repeat=2), 0)
    for form, count in WORDS.items():
        word = "".join(each for each in form.split() if each not in skipped)
        for i, j in itertools.combinations(range(len(word)), 2):
            for first, second in counts:
                paired = word[i] in CLASSES[first] and word[j] in CLASSES[second]
                if paired and re.fullmatch(between, word[i + 1 : j]):
                    counts[first, second] += count
    return list(counts.values())


@pytest.mark.parametrize(
    ("options", "between", "skipped"),
    [
        ({}, "", ""),
        ({"tier": "consonants"}, "", "ai"),
        ({"between": "V"}, "[ai]", ""),
        ({"between": "V*"}, "[ai]*", ""),
        ({"between": "(C) V"}, "[pmtk]?[ai]", ""),
        ({"between": "..."}, ".*", ""),
        ({"between": "[]", "tier": "consonants"}, ".", "ai"),
    ],
)
def test_every_pair_is_counted_once(options, between, skipped):
    table = phonodsl.cooccur(GRAMMAR, WORDS, list(CLASSES), frequency="counts", **options)
    assert table.observed.tolist() == by_hand(between, skipped)
    margins = expected_freq(table.observed.to_numpy().reshape(3, 3)).ravel()
    assert table.expected.tolist() == pytest.approx(margins)
    assert table.o_over_e.tolist() == pytest.approx(table.observed / margins)


def test_the_interval_has_the_poisson_tails():
    table = phonodsl.cooccur(GRAMMAR, WORDS, list(CLASSES))
    assert poisson.cdf(table.observed, table.high * table.expected) == pytest.approx(0.025)
    assert poisson.sf(table.observed - 1, table.low * table.expected) == pytest.approx(0.025)


def test_a_gap_has_an_interval_and_an_empty_row_has_no_ratio():
    table = phonodsl.cooccur(GRAMMAR, ["p t", "t p", "p k"], list(CLASSES))
    assert (table.o_over_e[0], table.low[0]) == (0, 0)
    assert table.high[0] > 0
    assert table.o_over_e[6:].isna().all()


def test_pairs_across_a_syllable_boundary():
    grammar = phonodsl.parse(TEXT + "syllable nucleus = V\nsyllable onset = {p, m, t, k, t m}")
    table = phonodsl.cooccur(
        grammar, ["a t m a", "a m t a", "a t p a"], ["labial", "t"], between="."
    )
    assert table.observed.tolist() == [0, 1, 1, 0]


def test_shona_vowel_pairs_are_those_of_hayes_and_wilson(reference):
    """Hayes & Wilson (2008), Table 6."""
    with (reference / "shona/hw2008_table6_vowel_pairs.tsv").open(encoding="utf-8") as file:
        printed = {row["form"]: row for row in csv.DictReader(file, delimiter="\t")}
    counts = {f"t {form.replace(' ', ' t ')}": int(row["count"]) for form, row in printed.items()}
    table = phonodsl.cooccur("shona-harmony", counts, "V", tier="vowels", frequency="counts")
    for row in table.itertuples():
        wanted = float(printed[f"{row.first} {row.second}"]["o_over_e"])
        assert row.o_over_e == pytest.approx(wanted, abs=0.011)


def test_overlap_is_warned_of_and_mistakes_are_named():
    with pytest.warns(PhonodslWarning, match="overlap in `p`"):
        phonodsl.cooccur(GRAMMAR, WORDS, ["labial", "{p, t}"])
    with pytest.raises(PhonodslError, match="no segment in `V` on the tier consonants"):
        phonodsl.cooccur(GRAMMAR, WORDS, ["labial", "V"], tier="consonants")
    with pytest.raises(PhonodslError, match="No word has such a pair"):
        phonodsl.cooccur(GRAMMAR, ["p a t"], ["labial", "t"])


def test_the_command_prints_a_matrix_or_rows_and_draws(run, tmp_path):
    (tmp_path / "g.phon").write_text(TEXT)
    (tmp_path / "words.txt").write_text("p a t\np i t\nt a p\nt a t\n")
    given = ("cooccur", tmp_path / "g.phon", tmp_path / "words.txt", "--between", "V")
    given += ("--class", "labial", "--class", "t")
    rows = run(*given, "--figure", tmp_path / "map.svg").stdout.splitlines()
    assert rows[0].split() == ["first", "second", "observed", "expected", "o_over_e", "low", "high"]
    assert "<svg" in (tmp_path / "map.svg").read_text()
    assert re.search(r"labial +0.00 +1.33\nt +2.00 +0.67", run(*given, "--format", "table").stdout)
    assert r"labial & 0.00 & 1.33 \\" in run(*given, "--format", "latex").stdout
