"""Constraint tables and projections as users save or type them."""

from pathlib import Path

import openpyxl
import pytest

import phonodsl

FEATURES = "\tsyllabic\tvoice\thigh\np\t-\t-\t0\nb\t-\t+\t0\ni\t+\t+\t+\na\t+\t+\t-\n"
WORDS = ["p i b a", "a b", "b p i i"]
PENALTIES = [2.0, 1.5, 0.0]
CLEAN = (
    "constraint\tprojection\tweight\n*[-syll,+voice]#\tdefault\t1.5\n*[+high][-high]\tVowel\t2\n"
)
MAXENT2 = "projection\tconstraint\tweight\tregexp\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("Features.txt").write_text(FEATURES)
    Path("Projections.txt").write_text("Vowel +syllabic : high, word_boundary  Grams: 3\n")


def imported(text, encoding="utf-8", **options):
    Path("table.txt").write_bytes(text.encode(encoding))
    return phonodsl.import_grammar("table.txt", **options)


def penalties(grammar):
    return grammar.score(WORDS).penalty.tolist()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Table 3\n\n" + CLEAN.replace("\n", "\t\t\n\n"),
        CLEAN.replace("projection", "Tier name").replace("weight", " WEIGHT "),
        CLEAN.replace("\t", ";").replace("1.5", "1,5"),
        CLEAN.replace("-", "−").replace("Vowel", "vowel").replace("default", ""),
        'weight,constraint,tier\n1.5,"*[-syll,+voice]#",\n2,*[+high][-high],Vowel\n',
        "constraint\tweight\n*[C, +voice] #\t1.5\n*[+high][-high] on Vowel\t2\n".replace(
            "[C", "[-syl"
        ),
        "*[-syllabic,+voice][+word_boundary]\t(tier=default)\t1.5\n*[+high][-high]\t(tier=Vowel)\t2",
        "default\t[-wb,-syllabic,+voice][+wb]\t1.5\nVowel\t[+high][-high]\t2\n",
        MAXENT2 + "default\t[-syllabic,+voice][+wb]\t1.5\t(b)(<#|#>)\n"
        "Vowel\t[+high][-high]\t2\t(i)(p|b)*(a)\n",
    ],
)
def test_forms_of_one_table(text):
    assert penalties(imported(text, projections="Projections.txt")) == PENALTIES


def test_what_excel_saves():
    assert penalties(imported(CLEAN, "utf-16")) == PENALTIES
    book = openpyxl.Workbook()
    sheet = book.create_sheet("grammar")
    for line in CLEAN.splitlines():
        sheet.append(line.split("\t"))
    book.save("table.xlsx")
    assert penalties(phonodsl.import_grammar("table.xlsx", sheet="grammar")) == PENALTIES


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Vowel +syllabic : high, word_boundary  Grams: 2", "[+syllabic] using high grams 2"),
        ('default\tany\tall\t3\nVowel\t+syll\t"wb,high"\t2\t3.0', "[+syllabic] using high grams 3"),
        ("projection;members\r\nVowel;[+syl, +voice]\r\n", "[+syllabic, +voice]"),
    ],
)
def test_forms_of_projections(text, line):
    Path("Projections.txt").write_text(text)
    assert f"tier Vowel = {line}\n" in str(imported(CLEAN))


def test_empty_brackets_match_a_boundary_only_for_maxent2():
    theirs = imported(MAXENT2 + "default\t[][-voice]\t1,000.5\t(<#|#>|p|b|i|a)(p)\n")
    assert theirs.weights == {"*{#, []}[-voice]": 1000.5}
    assert imported("constraint\tweight\n*[][-voice]\t1").score(["p a p"]).penalty[0] == 1


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("*[^+word_boundary][^-word_boundary]", "*[]#"),
        ("*[^-word_boundary,+voice]", "*[^+voice]"),
        ("*#VC₀#", "*#VC₀#"),
        ("V -> [+high] / p _", "V -> [+high] / p _"),
        ("*p p // weight 9", "*p p"),
    ],
)
def test_translation(written, meant):
    assert imported(f"constraint\tweight\n{written}\t1").weights == {meant: 1}


def test_a_single_column_has_no_weights():
    grammar = imported("*[-syllabic,+voice][+word_boundary]\n*[+high,+voice]\n")
    assert grammar.weights == {"*[-syllabic,+voice]#": None, "*[+high,+voice]": None}


def test_names_and_hard_constraints():
    grammar = imported("name\tconstraint\tweight\n'=x: y\t*p p\thard\n\t*a a\tInf")
    assert grammar.weights == {"=x: y": float("inf"), "*a a": float("inf")}


def test_files_are_found_above_the_learners_output_folder():
    Path("output").mkdir()
    Path("output/grammar.txt").write_text(CLEAN)
    assert penalties(phonodsl.import_grammar("output/grammar.txt")) == PENALTIES


def test_a_grammar_gives_its_declarations_only():
    Path("base.phon").write_text('features from "Features.txt"\ntier Vowel = {i, a}\n*p weight 9')
    text = str(imported(CLEAN, features="base.phon"))
    Path("Features.txt").unlink()
    assert penalties(phonodsl.parse(text)) == PENALTIES


def test_one_language_of_several():
    text = "language\tconstraint\nA\t*p\n\t*b\nB\t*a\n"
    assert list(imported(text, language="a").weights) == ["*p", "*b"]
    with pytest.raises(phonodsl.PhonodslError, match=r"`A` and `B`\. Choose one with language="):
        imported(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("+voice", "+vioce"), "line 2: .*unknown feature `vioce`.*`voice`"),
        (CLEAN.replace("1.5", "-1.5"), "line 2: the weight '-1.5' is negative"),
        (CLEAN.replace("1.5", "high"), "line 2: the weight 'high' is not a number"),
        (CLEAN.replace("Vowel", "Stress"), "line 3: .* projection `Stress`.*`Vowel`"),
        (CLEAN.replace("weight", "weight (MLE)"), "weight_column="),
        (CLEAN.replace("\t", ","), "line 2: this row has more cells than the header"),
        (CLEAN.replace("*[+high][-high]", "#NAME?"), "line 3: Excel has replaced"),
        (CLEAN.replace("*[+high][-high]", ""), "line 3: this row has no constraint"),
        ("name\tconstraint\nA\t*p\nA\t*b", "line 3: the name `A` is used twice"),
        ('constraint\tweight\n"*p\ninclude ""x.phon"""\t1', "line 2: in \\*p include"),
        (MAXENT2 + "default\t[+voice]\t1\t(b|a)", "line 2: .* does not match .* `regexp`"),
        (MAXENT2 + "Vowel\t[+high][-high]\t1\t(i)(p)*(a)", "line 2: .* does not match"),
        ("constraint\tweight\n", "lists no constraints"),
        (FEATURES, "not a table of constraints"),
        ("p a\t3\nb i\t4\n", "not a table of constraints"),
        ("*" + "p " * 3_000, "line 1: .* at most 5,000 characters"),
        ("*p\n" * 10_002, "limit of 10,000 constraints"),
    ],
    ids=lambda value: value[:30],
)
def test_faults(text, message):
    with pytest.raises(phonodsl.PhonodslError, match=message):
        imported(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Vowel +vocalic", "line 1: 'vocalic' is not one of the features"),
        ("\nVowel syllabic", "line 2: expected a projection's name and then its feature values"),
        ("Vowel +syllabic\nVowel +high", "line 2: the projection 'Vowel' is listed twice"),
        ("Vowel\t#NAME?", "line 1: Excel has replaced"),
    ],
)
def test_faults_in_projections(text, message):
    Path("Projections.txt").write_text(text)
    with pytest.raises(phonodsl.PhonodslError, match=f"Projections.txt, {message}"):
        imported(CLEAN)


def test_command(run):
    Path("table.txt").write_text(CLEAN)
    assert "Imported 2 constraints" in run("import", "table.txt", "-o", "out.phon").stderr
    assert penalties(phonodsl.load("out.phon")) == PENALTIES
    piped = run("import", "-", "--features", "Features.txt", stdin=CLEAN).stdout
    assert penalties(phonodsl.parse(piped)) == PENALTIES
    Path("Features.txt").unlink()
    assert "--features" in run("import", "table.txt", status=1).stderr
