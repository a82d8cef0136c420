"""Random grammars. For a longer search, set PHONODSL_EXAMPLES to the number of examples."""

import os
from itertools import product
from pathlib import Path

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from phonodsl.files import plain_text
from phonodsl.language.diagnostics import render
from phonodsl.language.editing import declarations_only, extended, from_inventory, with_fit
from phonodsl.language.features import feature_key
from phonodsl.language.formatter import format_text
from phonodsl.language.portability import self_contained
from phonodsl.language.reader import parse, parse_constraint, parse_set, read
from phonodsl.language.spelling import spell_feature, spell_name, spell_segment
from phonodsl.language.syntax import KEYWORDS
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.patterns import Chain, OneOf
from tests.language.sample import GRAMMAR, violations

searching = settings(max_examples=int(os.environ.get("PHONODSL_EXAMPLES", 150)))

PIECES = [
    *KEYWORDS,
    *"on where except weight hard and using grams else end from hayes2009".split(),  # noqa: SIM905
    *'[]{}()*/_$&,"#=<>+-−0^:.\\αβ@…→₀12paCV\u0303',
    *("//", "->", "...", "$1", "!=", "+son", "αback", "-αplace", "sonority", "vowels", "Syllable"),
]
words = st.lists(st.sampled_from(PIECES), min_size=1, max_size=3).map("".join).map(plain_text)


@searching
@given(
    st.lists(words, min_size=1, max_size=4, unique=True),
    st.lists(
        st.lists(words, min_size=1, max_size=2).map(" ".join), max_size=3, unique_by=feature_key
    ),
    st.data(),
)
def test_whatever_is_printed_reads_back(segments, features, data):
    row = st.text("+-0", min_size=len(features), max_size=len(features))
    values = tuple(data.draw(row) for _ in segments) if features else ()
    inventory = Inventory(tuple(segments), tuple(features), values)
    grammar = from_inventory(inventory)
    assert grammar.inventory == inventory
    assert format_text(grammar.text) == grammar.text
    for segment in segments:
        spelled = spell_segment(segment, grammar)
        one = OneOf(frozenset({segment}))
        constraint = parse_constraint(
            grammar, f"constraint {spell_name(segment)}: *{spelled} {spelled}"
        )
        assert (constraint.name, constraint.pattern) == (segment, Chain((one, one)))
        assert parse_constraint(grammar, f"{spelled} -> [] except []").pattern == one
        assert parse_set(grammar, f"{{{spelled}}}") == {segment}
    for feature, sign in product(features, "+-0"):
        spelled = spell_feature(feature)
        assert parse_set(grammar, f"[{sign}{spelled}]") == inventory.having(feature, sign)
        using = f"tier t = [] using {spelled}, {spelled} grams 2"
        assert extended(grammar, using).tiers[0].using == (feature,)


SEEDS = [
    line
    for path in sorted(Path(__file__).with_name("faulty").glob("*.phon"))
    for line in path.read_text(encoding="utf-8").splitlines()
    if not line.startswith(("include", "features from"))
] + [
    *GRAMMAR.text.splitlines(),
    "constraint A: *C$1 V (C) C$2 where sonority($2) - sonority($1) < 2 weight 1 // why",
    "V -> [αback] / [V, αback] C₀ _ on vowels hard",
    "require # Syllable Syllable* {#,\n s t} // template",
    'lengths 1: 2\nfitted corpus "a"',
]


@st.composite
def mangled_lines(draw):
    line = draw(st.sampled_from(SEEDS))
    for _ in range(draw(st.integers(0, 2))):
        start = draw(st.integers(0, len(line)))
        new = draw(
            st.sampled_from([*PIECES, "", " ", "\n"])
            | st.sampled_from(["", " "])
            | st.text(max_size=2)
        )
        line = line[:start] + new + line[start + draw(st.integers(0, 3)) :]
    return line


@searching
@given(st.sampled_from([GRAMMAR.text, GRAMMAR.text, ""]), st.lists(mangled_lines(), max_size=3))
def test_any_text_is_a_grammar_or_a_located_error(declarations, lines):
    reading = read(declarations + "\n".join(lines))
    grammar = reading.specification
    for diagnostic in (*reading.errors, *grammar.warnings):
        assert 0 <= diagnostic.span.start <= diagnostic.span.end <= len(diagnostic.text)
        assert "^" in render(diagnostic).split("\n")[2]
    if not reading.document.errors and not reading.document.of("version"):
        tidy = format_text(grammar.text)
        assert format_text(tidy) == tidy
        assert all(comment.text in tidy for comment in reading.document.comments)
        assert bool(read(tidy).errors) == bool(reading.errors)
    if not reading.errors:
        assert len(grammar.constraints) == len(reading.document.of("constraint"))
        assert parse(format_text(grammar.text)) == grammar == parse(self_contained(grammar))
        assert declarations_only(grammar).classes == grammar.classes
        fitted = with_fit(grammar, [0.5] * len(grammar.constraints), {1: 1}, {})
        assert [c.pattern for c in fitted.constraints] == [c.pattern for c in grammar.constraints]


# Each position's text, and the test that it puts to a segment, straight from the definitions.
def value(segment, feature):
    inventory = GRAMMAR.inventory
    return inventory.values[inventory.codes[segment]][inventory.features.index(feature)]


def place(segment):
    return "".join(value(segment, feature) for feature in ("labial", "coronal", "dorsal"))


RANKS = dict.fromkeys("pbtdk", 1) | {"s": 2, "m": 3, "n": 3, "l": 4, "i": 5, "u": 5, "on": 5}
SEGMENTS = ["p", "b", "t", "ʔ", "m", "n", "i", "u", "on"]
POSITIONS = {
    "[]": lambda s, bound: True,
    "C": lambda s, bound: value(s, "syllabic") == "-",
    "[αvoice]": lambda s, bound: value(s, "voice") == bound["α"],
    "[-αback]": lambda s, bound: {value(s, "back"), bound["α"]} == {"+", "-"},
    "[^αvoice]": lambda s, bound: value(s, "voice") != bound["α"],
    "{m, [αson]}": lambda s, bound: s == "m" or value(s, "sonorant") == bound["α"],
    "[βplace]": lambda s, bound: place(s) == bound["β"],
    "[-βplace]": lambda s, bound: place(s) not in (bound["β"], "000"),
    "[]$1": lambda s, bound: s == bound[1],
    "C$1": lambda s, bound: s == bound[1] and value(s, "syllabic") == "-",
    "[]$2": lambda s, bound: s == bound[2],
    "[αvoice]$2": lambda s, bound: s == bound[2] and value(s, "voice") == bound["α"],
}
CONDITIONS = {
    "$1 != $2": lambda one, two: one != two,
    "$1 = $2": lambda one, two: one == two,
    "sonority($2) - sonority($1) < 2": lambda one, two: (
        {one, two} <= RANKS.keys() and RANKS[two] - RANKS[one] < 2
    ),
}
positions = st.sampled_from(list(POSITIONS))


@searching
@given(st.lists(positions, min_size=1, max_size=4), st.none() | positions, st.data())
def test_expansion_agrees_with_trying_every_binding(parts, demand, data):
    focus = data.draw(st.integers(0, len(parts) - 1))
    text = "*" + " ".join(parts)
    if demand:
        text = (
            f"{parts[focus]} -> {demand} / {' '.join([*parts[:focus], '_', *parts[focus + 1 :]])}"
        )
        assume(all(name in "".join(parts) for name in ("α", "β", "$1", "$2") if name in demand))
    assume("[-βplace]" not in text or "[βplace]" in text)
    indexed = "$1" in text and "$2" in text
    conditions = data.draw(st.lists(st.sampled_from(list(CONDITIONS)), max_size=2 * indexed))
    constraint = parse_constraint(
        GRAMMAR, text + " where " * bool(conditions) + " and ".join(conditions)
    )
    word = data.draw(st.lists(st.sampled_from(SEGMENTS), min_size=4, max_size=12))
    bindings = [
        {"α": sign, "β": node, 1: one, 2: two}
        for sign, node, one, two in product("+-", ("+00", "0+0", "00+"), SEGMENTS, SEGMENTS)
        if all(CONDITIONS[condition](one, two) for condition in conditions)
    ]

    def violates(window, bound):
        fits = all(POSITIONS[part](s, bound) for part, s in zip(parts, window, strict=True))
        return fits and not (demand and POSITIONS[demand](window[focus], bound))

    windows = [word[start : start + len(parts)] for start in range(len(word) - len(parts) + 1)]
    expected = sum(any(violates(window, bound) for bound in bindings) for window in windows)
    assert violations(constraint, " ".join(word)) == expected
