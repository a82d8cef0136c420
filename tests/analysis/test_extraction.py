import pytest

WORDS = "B L IH1 K\t2\nB L AE1 NG K AH0 T\t3\nAH1 T\t1\nS IY1\t4\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--part onset", "B L:5,S:4,∅:1"),
        ("--part onset --min-count 4", "B L:5,S:4"),
        ("--part coda", "T:4,∅:4,K:2"),
        ("--part rime --strip-stress", "AH T:4,IY:4,IH K:2"),
        ("--tier vowels", "IY1:4,AE1 AH0:3,IH1:2,AH1:1"),
        ("--tier consonants", "S:4,B L NG K T:3,B L K:2,T:1"),
        ("--strip-stress", "S IY:4,B L AE NG K AH T:3,B L IH K:2,AH T:1"),
    ],
)
def test_extract(run, options, expected):
    lines = run("data", "extract", "-", *options.split(), stdin=WORDS).stdout.splitlines()
    assert lines == ["form\tcount", *expected.replace(":", "\t").split(",")]


def test_ipa_stress_marks_and_fractional_counts(run):
    result = run("data", "extract", "-", "--strip-stress", stdin="ˈ p a,0.5\np ˌa,2\n".encode())
    assert result.stdout == "form\tcount\np a\t2.5\n"


def test_a_grammar_or_table_gives_segments_vowels_and_tiers(run, tmp_path):
    table, grammar = tmp_path / "features.csv", tmp_path / "toy.phon"
    table.write_text(",syllabic,coronal\nts,-,+\nk,-,-\nr,+,+\n")
    grammar.write_text('features from "features.csv"\ntier coronals = [+coronal]\n')

    def extract(*options, status=0):
        return run("data", "extract", "-", *options, stdin="ktsrk", status=status)

    assert extract("--features", table, "--part", "onset").stdout.endswith("\nk ts\t1\n")
    assert extract("--features", grammar, "--tier", "coronals").stdout.endswith("\nts r\t1\n")
    assert "coronals, vowels" in extract("--features", grammar, "--tier", "x", status=1).stderr
    assert "has no vowels" in extract("--part", "onset", status=1).stderr


def test_a_failure_leaves_the_old_output(run, tmp_path):
    words, path = tmp_path / "words.tsv", tmp_path / "onsets.tsv"
    words.write_text(WORDS)
    path.write_text("old")
    run("data", "extract", words, "--min-count", 99, "-o", path, status=1)
    assert path.read_text() == "old"
    run("data", "extract", words, "--part", "onset", "--min-count", 5, "-o", path)
    assert path.read_text() == "form\tcount\nB L\t5\n"
