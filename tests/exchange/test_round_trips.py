"""Whatever the grammar, each format that a program reads keeps every word's penalty."""

import itertools
import json
import math
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phonodsl

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")

DECLARATIONS = """
features
     syllabic voice high
  p  -        -     0
  t͡ʃ -        -     +
  b' -        +     0
  i  +        +     +
  @  +        +     -
end
class C = [-syllabic]
tier vowels = [+syllabic] using voice
tier voiced = [+voice]
"""
SEGMENTS = ["p", "t͡ʃ", "b'", "i", "@"]
WORDS = ["∅"] + [" ".join(w) for n in range(1, 5) for w in itertools.product(SEGMENTS, repeat=n)]

NATURAL = ["[]", "[+voice]", "[+high]", "[^+high]", "[^-high]", "i", "@", "#", "{#, [+syllabic]}"]
ANY = [*NATURAL, "C", '"p"', "b'", "(C) i", "C* @", "p ... i", "{p, i @}", "[αhigh] [-αhigh]"]
NAMES = ["", "", "=1+1", "+son", "@x", "-a", "a,b;c", 'say "ah"', "a: b // c", "<b>", "NA", "ʃ"]


@st.composite
def grammars(draw, *, ngrams=False):
    weights = st.floats(0, 1000).map("weight {!r}".format)
    lines = []
    for number in range(draw(st.integers(1, 4))):
        parts = draw(st.lists(st.sampled_from(NATURAL if ngrams else ANY), min_size=1, max_size=3))
        bodies = ["*{}"] if ngrams else ["*{}", "require {}", "C -> [+voice] / {} _", "*C$1 {} C$2"]
        body = draw(st.sampled_from(bodies)).format(" ".join(parts))
        tier = draw(st.sampled_from(["", "on vowels", "on voiced"]))
        where = "where $1 != $2" if "$1" in body else ""
        weight = draw(weights if ngrams or number == 0 else weights | st.just("hard"))
        name = draw(st.sampled_from(NAMES)).replace('"', '\\"')
        label = f'constraint "{name}{number}":' if name else ""
        lines.append(f"{label} {body} {tier} {where} {weight}")
    return phonodsl.parse(DECLARATIONS + "\n".join(lines))


def penalties(grammar):
    return grammar.score(WORDS).penalty.to_numpy()


def att_penalty(automaton, symbols):
    """A reader of the AT&T format, for deterministic automata in the tropical semiring."""
    known = dict(line.split("\t") for line in symbols.splitlines())
    assert known.pop("<eps>") == "0"
    rows = [line.split("\t") for line in automaton.splitlines()]
    finals = {row[0]: float([*row, 0][1]) for row in rows if len(row) <= 2}
    arcs = {(row[0], row[2]): (row[1], float([*row, 0][4])) for row in rows if len(row) > 2}
    assert len(finals) + len(arcs) == len(rows)
    assert all(row[2] == row[3] and row[2] in known for row in rows if len(row) > 2)

    def penalty(word):
        state, total = rows[0][0], 0.0
        for segment in word.replace("∅", "").split():
            state, weight = arcs.get((state, segment), (None, math.inf))
            total += weight
        return total + finals.get(state, math.inf)

    return penalty


def json_count(data, constraint, word):
    """A reader of the JSON format, written from its description in the manual."""
    tier = data["tiers"][constraint["tier"]]["segments"] if constraint["tier"] else data["segments"]
    symbols = [None, *(segment for segment in word.split() if segment in tier), None]

    def ends(pattern, starts):
        ((kind, body),) = pattern.items()
        if kind == "sequence":
            for part in body:
                starts = ends(part, starts)
            return starts
        if kind == "choice":
            return set().union(*(ends(option, starts) for option in body))
        if kind == "repeat":
            more = starts | ends(body, starts)
            return starts if more == starts else ends(pattern, more)
        allowed = body if kind == "segments" else [None]
        return {at + 1 for at in starts if at < len(symbols) and symbols[at] in allowed}

    found = len(ends(constraint["pattern"], set(range(len(symbols)))))
    return int(not found) if constraint["required"] else found


@settings(max_examples=25)
@given(grammars())
def test_phon(grammar):
    assert phonodsl.parse(grammar.export("phon")) == grammar


@settings(max_examples=40)
@given(grammars(), st.sampled_from(["tsv", "csv"]), st.booleans())
def test_constraint_tables(grammar, to, piped):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "table.txt")
        if piped:
            file.write_text(grammar.export(to), encoding="utf-8")
        else:
            grammar.export(to, output=file)
        again = phonodsl.import_grammar(file, grammar)
    assert again.weights == grammar.weights
    assert np.array_equal(penalties(again), penalties(grammar))


@settings(max_examples=40)
@given(grammars(ngrams=True))
def test_ucla(grammar):
    with tempfile.TemporaryDirectory() as folder:
        grammar.export("ucla", output=folder)
        again = phonodsl.import_grammar(Path(folder, "Grammar.txt"))
    assert again.inventory == grammar.inventory
    assert np.allclose(penalties(again), penalties(grammar), rtol=1e-12)


@settings(max_examples=40)
@given(grammars())
def test_att(grammar):
    penalty = att_penalty(grammar.export("att"), grammar.export("att", part="symbols"))
    assert np.allclose(list(map(penalty, WORDS)), penalties(grammar), rtol=1e-11)


@pytest.mark.parametrize("constraints", ["*C C\n*i #", "*[]", "*#", "require p", ""])
def test_att_of_a_categorical_grammar_accepts_the_same_words(constraints):
    grammar = phonodsl.parse(DECLARATIONS + constraints)
    penalty = att_penalty(grammar.export("att"), grammar.export("att", part="symbols"))
    expected = np.where(grammar.score(WORDS).accepted, 0, math.inf)
    assert list(map(penalty, WORDS)) == expected.tolist()


@settings(max_examples=25)
@given(grammars())
def test_json(grammar):
    data, words = json.loads(grammar.export("json")), WORDS[1::7]
    counts = [[json_count(data, each, word) for each in data["constraints"]] for word in words]
    assert counts == grammar.violations(words).to_numpy().tolist()
    weights = {c["name"]: math.inf if c["hard"] else c["weight"] for c in data["constraints"]}
    assert weights == grammar.weights


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*NATURAL, *"\t\t\n\n,;*\"'^(){}1.-", "(tier=vowels)", "[+wb]"])))
def test_arbitrary_tables_give_a_grammar_or_a_message(pieces):
    declared = phonodsl.parse(DECLARATIONS)
    for opening in ("", "*[]\t", "constraint\tweight\ttier\tregexp\n"):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "table.txt")
            file.write_text(opening + "".join(pieces), encoding="utf-8")
            try:
                assert phonodsl.import_grammar(file, declared).constraints
            except phonodsl.PhonodslError as error:
                assert "table.txt" in str(error)
