"""Past a limit, a grammar is refused at the line that caused it. Large real grammars are not."""

import pytest

from phonodsl.errors import LimitError
from phonodsl.language.diagnostics import MAX_ERRORS, GrammarError
from phonodsl.language.reader import parse


def inventory(size):
    return f"inventory {' '.join(f's{n}' for n in range(size))}\n"


def lines(template, count):
    return "".join(template.format(n=n, next=n + 1) + "\n" for n in range(count))


PAST_LIMITS = {
    "characters long": lambda: "// comment\n" * 200_000,
    "brackets can be nested": lambda: inventory(1) + "*" + "{" * 5000 + "s0" + "}" * 5000,
    "names and brackets": lambda: (
        inventory(1) + lines("class c{n} = c{next}", 500) + "class c500 = s0"
    ),
    "at most 80 deep": lambda: (
        inventory(1) + "pattern p0 = s0\n" + lines("pattern p{next} = p{n}*", 500)
    ),
    "positions": lambda: (
        inventory(1) + "pattern p0 = s0\n" + lines("pattern p{next} = p{n} p{n}", 60)
    ),
    "combinations": lambda: inventory(150) + "*[]$1 []$2 []$3 []$1 []$2 []$3",
    "too large": lambda: inventory(1000) + "*[]$1 []$2 where $1 != $2 and $2 != $1",
    "punctuation marks": lambda: inventory(1) + "*" + "s0 " * 200_000,
    "1,000 segments": lambda: inventory(1001),
    "200 features": lambda: inventory(1) + lines("feature f{n}: + s0", 201),
    "2,000 aliases": lambda: inventory(1) + lines("alias a{n} = s0", 2001),
    "a word can have": lambda: inventory(1) + "lengths 1000000000000: 1",
}


@pytest.mark.parametrize("cause", PAST_LIMITS)
def test_refused(cause):
    with pytest.raises(LimitError, match=rf"<text>:\d+:\d+: error: .*{cause}"):
        parse(PAST_LIMITS[cause]())


def test_too_many_includes(tmp_path):
    for n in range(40):
        (tmp_path / f"{n}.phon").write_text(f'include "{n + 1}.phon"\ninclude "{n + 1}.phon"\n')
    with pytest.raises(LimitError, match="at most 32 files"):
        parse('include "0.phon"', tmp_path / "main.phon")


@pytest.mark.parametrize("line", ["b l ɪ k", "*x{n}", "*[+f"])
def test_errors_stop(line):
    with pytest.raises(GrammarError) as caught:
        parse(inventory(1) + lines(line, 1000))
    assert str(caught.value).count(": error: ") == MAX_ERRORS


def test_a_large_grammar_is_within_the_limits():
    text = inventory(150) + lines("*[] [^s{n}] []", 100) * 10 + "*[]$1 []$2 where $1 != $2\n" * 3
    grammar = parse(text + "*[]$1 []$2 []$1 []$2")
    assert len({constraint.name for constraint in grammar.constraints}) == 1004
    assert len(grammar.constraints[-1].pattern.options) == 150**2
