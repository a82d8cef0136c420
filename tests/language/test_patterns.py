"""What each form of set and pattern means."""

import pytest

from phonodsl.language.formatter import format_text
from phonodsl.language.reader import parse, parse_constraint, parse_set
from phonodsl.phonology.patterns import Boundary, Chain, Choice, OneOf
from tests.language.sample import GRAMMAR, violations

SETS = {
    "p": "p",
    '"on"': "on",
    "stop": "p b t d k",
    "[+son, -cont]": "m n",
    "[+son -cont]": "m n",
    "[+SON,−cont]": "m n",
    "[+ son, –cont]": "m n",
    "[0voice]": "ʔ",
    "[V, +high]": "i u",
    "[]": "p b t d k ʔ s ʃ m n l i u a on",
    "[ ]": "p b t d k ʔ s ʃ m n l i u a on",
    "[^+son, +cor] & [+son]": "m i u a on",
    "[^+voice]": "p t k ʔ s ʃ",
    "[-voice]": "p t k s ʃ",
    "[^C]": "i u a on",
    "[sonority >= liquid]": "l i u a on",
    "[sonority<nasal, +cor]": "t d s ʃ",
    "[sonority = 2]": "s ʃ",
    "[sonority != stop] & C": "s ʃ m n l",
    "{s, ʃ, nasal}": "s ʃ m n",
    "stop & [+voice]": "b d",
    "C except liquid except [-son]": "m n",
    "C except [-son] & [-voice]": "b d ʔ m n l",
    "{C except [-son]} & [+cor]": "n l",
    "ɾ": "d",
    "[+vocoid]": "i u a on",
    "[+delayed_release]": "s ʃ",
    "[+delayed release, -ant]": "ʃ",
    "[+delrel]": "s ʃ",
    "front_vowel": "i",
}


@pytest.mark.parametrize(("description", "members"), SETS.items())
def test_sets(description, members):
    assert parse_set(GRAMMAR, description) == set(members.split())


COUNTS = [
    ("*C C", {"s t l": 2, "s a t": 0}),
    ("*CC#", {"a s t": 1, "s t a": 0}),
    ("*VV", {"a i u": 2}),
    ("*#[ ]C", {"a t": 1, "t": 0}),
    ("*##", {"∅": 1, "a": 0}),
    ("*#", {"a": 2}),
    ("*s ... ʃ", {"s s a ʃ ʃ": 2, "ʃ s": 0}),
    ("*s…ʃ", {"s a ʃ": 1}),
    ("*# (s t) a", {"a": 1, "s t a": 1, "s a": 0}),
    ("*i C₀ u", {"i u": 1, "i s t u": 1, "i a u": 0}),
    ("*#VC*#", {"a": 1, "a s t": 1, "a t a": 0}),
    ("*# (C V)* #", {"t a t a": 1, "t a t": 0}),
    ("*# {C except liquid}* #", {"s t": 1, "s l": 0}),
    ("*# C except liquid* #", {"s t": 1, "s l": 0}),
    ("*{#, l, s t} a", {"a l a s t a t a": 3}),
    ("*V[+high]", {"a i": 1, "i": 0}),
    ("*[αback][-αback] on vowels", {"i t u t a": 1, "i on u": 0}),
    ("*[@back, @high][@back, @high]", {"a a": 1, "a u": 0, "i i": 1}),
    ("*[αback, αhigh][αback]", {"u a": 1, "a a": 0, "i i": 0}),
    ("*[nasal, αplace][C, -αplace]", {"m t": 1, "m p": 0, "n ʔ": 0, "n k": 1}),
    ("*[αplace][αplace]", {"p m": 1, "ʔ ʔ": 0, "p t": 0}),
    ("*C$1 V C$1", {"t a t a t": 2, "t a d": 0}),
    ("*C$1C$1", {"t t": 1, "t d": 0}),
    ("*V$1 C* V$2 where $1 != $2", {"a t a t i": 1}),
    ("*C$1 C$2 where $1 = $2", {"t t d": 1}),
    ("*# C$1 C$2 where sonority($2) - sonority($1) < 2", {"p s": 1, "p n": 0, "ʔ p": 0}),
    ("*C$1 C$2 where sonority($1) > sonority($2) and $1 ≠ $2", {"l t": 1, "t l": 0}),
    ("[-cont] -> [+liquid] / # [-cont] _", {"b n i k": 1, "b l i k": 0, "b s i k": 0}),
    ("C → liquid / # [-cont] _", {"b s i k": 1, "b l i k": 0}),
    ("C->liquid/V_V", {"a t a l a": 1}),
    ("C -> liquid / V ___ #", {"a t": 1, "a t a": 0}),
    ("[-son] -> [-voice] / _#", {"b a b": 1, "a ʔ": 1}),
    ("V -> [+high]", {"a i a": 2}),
    ("V -> [αback] / [V, αback] C₀ _", {"i t u": 1, "u t a": 0, "i t on": 1, "on t i": 0}),
    ("nasal -> [αplace] / _ [C, αplace]", {"m t": 1, "n t": 0, "n ʔ": 0}),
    ("V -> V$1 / V$1 ʔ _", {"a ʔ a": 0, "a ʔ i": 1}),
    ("require # Syllable Syllable* #", {"t a n a": 0, "s t a": 1, "∅": 1}),
    ("require V", {"a a": 0, "t": 1}),
    ("*Geminate #", {"a t t": 1, "a s t": 0}),
    ("*{\n  p, // one\n  t\n} a", {"p a t a k a": 2}),
]


@pytest.mark.parametrize(("text", "counts"), COUNTS)
def test_violations(text, counts):
    constraint = parse_constraint(GRAMMAR, text)
    assert {word: violations(constraint, word) for word in counts} == counts
    assert parse(GRAMMAR.text + text).constraints == (constraint,)
    assert parse_constraint(GRAMMAR, format_text(text)) == constraint


def test_alternative_segments_are_one_set():
    assert parse_constraint(GRAMMAR, "*{p, {t, k}}").pattern == OneOf(frozenset("ptk"))
    expected = Chain((Choice((OneOf(frozenset("pt")), Boundary())), OneOf(frozenset("a"))))
    assert parse_constraint(GRAMMAR, "*{p, #, t} a").pattern == expected


def test_bindings_are_merged():
    pattern = parse_constraint(GRAMMAR, "*C$1 C$2 where sonority($2) - sonority($1) < 2").pattern
    assert len(pattern.options) <= 4
    assert parse_constraint(GRAMMAR, "*V$1 C$2").pattern == parse_constraint(GRAMMAR, "*VC").pattern


def test_names_sources_and_weights():
    lines = [
        "constraint *NC: *nasal C weight 1e-07",
        "constraint Agree(voice) : *p b hard",
        'constraint "*a:": *a a',
        "constraint No coda: *C # on all",
        "*V$1  V$2   on vowels where $1!=$2 weight .5",
        "*[ ][+cont,-son]",
        "*[ ][+cont,-son]",
    ]
    constraints = parse(GRAMMAR.text + "tier all = []\n" + "\n".join(lines)).constraints
    assert [(c.name, c.weight) for c in constraints] == [
        ("*NC", 1e-7),
        ("Agree(voice)", float("inf")),
        ("*a:", None),
        ("No coda", None),
        ("*V$1 V$2 on vowels where $1 != $2", 0.5),
        ("*[ ][+cont,-son]", None),
        ("*[ ][+cont,-son] (2)", None),
    ]
    assert constraints[3].source == "*C # on all"
