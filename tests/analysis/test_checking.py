import pytest

import phonodsl
from tests.analysis.enumeration import forms, random_grammar

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")


def found(text):
    diagnostics = phonodsl.parse("inventory a b c\n" + text).check()
    return [f"{each.severity}: {each.message}" for each in diagnostics]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("*a b", "*{a} {b, b}"),
        ("*a", "*a {[], #}"),
        ("*a", "*{[], #} a"),
        ("*# []* a b* #", "*a b* #"),
        ("*# {b, c}* #", "require # []* a []* #"),
        ("*{#, b, c} a", "*a {#, b, c}"),
        ("a -> b / _ #", "*a #"),
    ],
)
def test_constraints_that_count_the_same(one, other):
    assert found(f"{one}\n{other}") == [
        f"warning: `{other}` always counts the same as `{one}`, on line 2"
    ]


def test_constraints_that_part_only_on_a_long_word():
    assert found("*a b\n*{a b, c c c c c c c c c c c c}") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("*a # b", "matches nothing, so no word violates it"),
        ("*a & b", "matches nothing, so no word violates it"),
        ("a -> {a, b}", "matches nothing, so no word violates it"),
        ("require a # b", "matches nothing, so every word violates it"),
        ("require # []* #", "matches every word alike, so no word violates it"),
        ("*#", "matches every word alike, so every word violates it"),
    ],
)
def test_constraints_that_never_vary(text, message):
    assert found(text) == [f"warning: `{text}` {message}"]


@pytest.mark.parametrize("seed", range(12))
def test_redundancy_against_enumeration(seed):
    grammar = random_grammar(seed, size=40)
    first, expected = {}, []
    for name, counts in grammar.violations(forms("abc", 6)).items():
        if counts.nunique() == 1:
            expected.append(f"`{name}` matches")
        elif (twin := first.setdefault(tuple(counts), name)) != name:
            expected.append(f"`{name}` always counts the same as `{twin}`")
    messages = [each.message for each in grammar.check() if each not in grammar.spec.warnings]
    assert expected
    assert len(messages) == len(expected)
    assert all(map(str.startswith, messages, expected, strict=False))


def test_a_constraint_past_the_automaton_limit():
    huge = f"*a {'[]' * 20} b"
    assert found(f'{huge}\nreject "{"a" * 21}b"') == []
    assert "always counts the same" in found(f"{huge}\n{huge}")[0]
    (note,) = found(f"{huge} # c")
    assert note.startswith("note:")


def test_examples():
    rules = "*a a weight 0.1\n*b weight 0.2\n*c weight 0.3\n"
    assert found(rules + 'accept "a"\naccept "∅"\nreject "aa"\nprefer "b" > "c"') == []
    assert found(rules + 'accept "b a a"\nreject "a"\nprefer "c" > "a a b"') == [
        "error: `b a a` should be accepted, but it violates `*a a` and `*b`",
        "error: `a` should be rejected, but it violates nothing",
        "error: `c` should have a lower penalty than `a a b`, but they have 0.3 and 0.3",
    ]
    assert found('*a hard\nprefer "b" > "a"') == []
    assert "they have inf and inf" in found('*a hard\nprefer "a" > "a a"')[0]
    assert found('*a\nprefer "a" > "b"') == [
        "note: `prefer` is skipped until every constraint has a weight"
    ]


def test_the_command_reports_on_every_grammar(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {"broken": "*x\n*y", "wrong": '*a\naccept "a"\naccept "b"', "odd": "*a (b)"}
    for name, text in texts.items():
        (tmp_path / f"{name}.phon").write_text("inventory a b\n" + text)
    result = run("check", "broken.phon", "missing.phon", "wrong.phon", "odd.phon", status=1)
    assert result.stdout.splitlines() == [
        "broken.phon: failed, 2 errors",
        "missing.phon: failed, 1 error",
        "wrong.phon: failed, 2 segments, 1 constraint, 1 of 2 examples passed, 1 error",
        "odd.phon: ok, 2 segments, 1 constraint, 1 warning",
    ]
    assert "wrong.phon:3:1: error: `a` should be accepted" in result.stderr
    assert result.stderr.count("ends in an option") == 1
    run("check", "odd.phon", "english-onsets")
    run("check", "--strict", "odd.phon", status=1)
