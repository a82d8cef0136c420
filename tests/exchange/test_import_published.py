"""Imported grammars against the scores that their own programs and papers give."""

import csv
import itertools
import re

import numpy as np
import pytest

import phonodsl

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def number(cell):
    return float(cell.replace(",", ""))


@pytest.mark.parametrize("name", ["english-onsets", "quechua-roots", "shona-verbs"])
def test_maxent2_tableaux_cell_for_cell(reference, name):
    folder = reference / "peers/maxent2" / name
    grammar = phonodsl.import_grammar(folder / "grammar.txt")
    header, *rows = rows_of(folder / "tableau.txt")
    size = len(grammar.constraints)
    assert header[3 : 3 + size] == [row[1] for row in rows_of(folder / "grammar.txt")[1:]]
    words = [row[0] for row in rows]
    counts = np.array([row[3 : 3 + size] for row in rows], dtype=int)
    assert np.array_equal(grammar.violations(words), counts)
    # maxent2 rounds each weight and each harmony to three decimals.
    error = abs(grammar.score(words).penalty + [number(row[1]) for row in rows])
    assert (error <= 0.0005 * (counts.sum(axis=1) + 1)).all()


def test_maxent2_observed_counts_on_its_corpus(reference):
    file = reference / "peers/maxent2/quechua-words/grammar.txt"
    corpus = phonodsl.read_corpus(
        reference / "quechua/original/gouskova_gallagher_words_LearningData.txt"
    )
    observed = corpus.counts @ phonodsl.import_grammar(file).violations(corpus).to_numpy()
    assert observed.tolist() == [number(row[3]) for row in rows_of(file)[1:]]


def test_maxent2_grammar_keeps_its_scores_in_the_ucla_format(reference, tmp_path):
    folder = reference / "peers/maxent2/shona-verbs"
    grammar = phonodsl.import_grammar(folder / "grammar.txt")
    grammar.export("ucla", output=tmp_path)
    words = [row[0] for row in rows_of(folder / "tableau.txt")[1:]]
    again = phonodsl.import_grammar(tmp_path / "Grammar.txt")
    assert np.allclose(again.score(words).penalty, grammar.score(words).penalty)


def test_ucla_grammar_against_a_direct_count(reference, tmp_path):
    """Its feature table is not published, so each segment here has random values."""
    file = reference / "peers/ucla/grammar.txt"
    rows = rows_of(file)
    names = sorted(set(re.findall(r"[-+](\w+)", file.read_text())) - {"word_boundary"})
    random = np.random.default_rng(0)
    values = {
        f"s{n}": dict(zip(names, random.choice(["+", "-"], 99), strict=False)) for n in range(40)
    }
    lines = [["", *names], *([segment, *row.values()] for segment, row in values.items())]
    (tmp_path / "Features.txt").write_text("\n".join(map("\t".join, lines)))
    (tmp_path / "Projections.txt").write_text("Vowel +syllabic : high, word_boundary  Grams: 3")
    words = [list(random.choice(list(values), 6)) for _ in range(60)]

    def fits(symbol, matrix):
        row = {"word_boundary": "+"} if symbol == "#" else {"word_boundary": "-", **values[symbol]}
        return all(row.get(value[1:]) == value[0] for value in matrix.split(","))

    def count(word, constraint, tier):
        seen = ["#", *(s for s in word if "default" in tier or fits(s, "+syllabic")), "#"]
        matrices = re.findall(r"\[(.*?)\]", constraint)
        starts = range(len(seen) - len(matrices) + 1)
        return sum(all(map(fits, seen[start:], matrices, strict=False)) for start in starts)

    expected = [sum(float(w) * count(word, c, tier) for c, tier, w in rows) for word in words]
    grammar = phonodsl.import_grammar(file, tmp_path / "Features.txt")
    assert len(grammar.constraints) == 100
    assert np.allclose(grammar.score(list(map(" ".join, words))).penalty, expected)


def test_hayes_wilson_table_4(reference):
    folder = reference / "english"
    grammar = phonodsl.import_grammar(
        folder / "hw2008_table4_grammar.tsv",
        folder / "original/hw2008_EnglishFeatures.txt",
        weight_column="weight_tableau",
    )
    rows = rows_of(folder / "hw2008_scores.tsv")[1:]
    penalties = grammar.score([row[0] for row in rows]).penalty
    assert np.allclose(penalties, [float(row[1]) for row in rows], atol=1e-5)


def test_shona_table_8_finds_the_projections_beside_the_features(reference):
    folder = reference / "shona"
    grammar = phonodsl.import_grammar(
        folder / "hw2008_table8_grammar.tsv", folder / "original/Features.txt"
    )
    assert grammar.spec.tiers[0].using == ("high", "low", "back")
    scores = grammar.score(["m e m e m a", "m o m u m a", "m e m i m a", "m a m e m a"]).penalty
    assert scores.tolist() == [0, 2.26, pytest.approx(1.91 + 2.33), 5.02]


def test_wargamay(reference, tmp_path):
    folder = reference / "wargamay"
    files = folder / "hw2008_grammar.tsv", folder / "original/Features.txt"
    with pytest.raises(phonodsl.PhonodslError, match="`Main`, `Stress` and `Weight`"):
        phonodsl.import_grammar(*files)
    (tmp_path / "tiers.txt").write_text("Main +main\nStress +stress\nWeight +syllabic\n")
    with pytest.warns(phonodsl.PhonodslWarning, match="line 98: the same constraint as on line 27"):
        grammar = phonodsl.import_grammar(*files, tmp_path / "tiers.txt")
    assert len(grammar.constraints) == 101
    # The second word violates *#V and *#[ ]C.
    assert np.allclose(grammar.score(["b a1 d a0", "a1 d a0"]).penalty, [0, 2.64 + 5.71])
    assert grammar.violations(["b a1 d a1"])["*[ ][ ] on Main"].tolist() == [1]


def test_each_stress_grammar_accepts_just_its_patterns(reference):
    declarations = phonodsl.parse(
        "inventory 0 1 2\nfeature s: + 1 2, - 0\nfeature m: + 1, - else\n"
        "tier Main = [+m]\ntier Stress = [+s]"
    )
    patterns = rows_of(reference / "stress/gordon2002_patterns.tsv")[1:]
    words = [" ".join(word) for n in range(1, 7) for word in itertools.product("012", repeat=n)]
    for language in dict.fromkeys(row[0] for row in patterns):
        grammar = phonodsl.import_grammar(
            reference / "stress/hw2008_grammars.tsv", declarations, language=language
        )
        accepted = set(itertools.compress(words, grammar.score(words).penalty == 0))
        assert accepted == {form for own, form in patterns if own == language} & set(words)
