"""Inventories, features, names, and the text they are written in."""

import pickle
import unicodedata

import pytest

from phonodsl.language.diagnostics import GrammarError, render
from phonodsl.language.reader import parse, parse_constraint, parse_set, read
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Example, Specification, Tier
from tests.language.sample import GRAMMAR

TABLE = "features\n voice nasal\n p - -\n b + -\n m + +\nend\n"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (TABLE, {"p": "--", "b": "+-", "m": "++"}),
        (TABLE + "inventory m p", {"m": "++", "p": "--"}),
        (TABLE + "features\n high\n i +\nend", {"p": "--0", "b": "+-0", "m": "++0", "i": "00+"}),
        ("features\n\tf\tg\np\t−\t–\nnote\t0\t+ // a keyword\nend", {"p": "--", "note": "0+"}),
        ("inventory p b m\nfeature nasal: + m", {"p": "0", "b": "0", "m": "+"}),
        ("inventory p b m\nfeature voice: + b, - p", {"p": "-", "b": "+", "m": "0"}),
        ("feature voice: - else, + b, 0 m\ninventory p b m", {"p": "-", "b": "+", "m": "0"}),
        (TABLE + "inventory p\nsegment m̥ = m [-voi]", {"p": "--", "m̥": "-+"}),
        (TABLE + "inventory x p\nsegment x = p[+nas, 0voice]", {"x": "0+", "p": "--"}),
        # A derived segment inherits from the lines above it, and is unlisted in those below.
        (
            "inventory p\nfeature a: + p\nsegment q = p [+c]\nfeature b: + p\nfeature c: - else",
            {"p": "++-", "q": "+0+"},
        ),
    ],
)
def test_inventories(text, rows):
    inventory = parse(text).inventory
    assert list(zip(inventory.segments, inventory.values, strict=True)) == list(rows.items())


def test_any_run_of_characters_is_a_segment():
    grammar = parse(
        'inventory t͡ʃ p\' c+ a: AH0 @ 1 NA { ( r\\ t_h * -> < using β "#" "\\"" "," "+"\n'
        '*t͡ʃ p\' c+ a: AH0 @ 1 NA r\\ t_h < using β + "{" "(" "*" "->" "#" "\\"" ","'
    )
    matched = [min(part.members) for part in grammar.constraints[0].pattern.parts]
    assert sorted(matched) == sorted(grammar.inventory.segments)
    assert len(matched) == 21


def test_a_class_shadows_a_segment():
    grammar = parse('inventory V N M AA\nclass V = {AA}\nclass N = {M, N}\n*V "V" N')
    assert [part.members for part in grammar.constraints[0].pattern.parts] == [
        {"AA"},
        {"V"},
        {*"MN"},
    ]
    assert not grammar.warnings
    assert not parse("inventory B V AA\n*V").warnings


@pytest.mark.parametrize(
    ("names", "written", "found"),
    [
        ("stress long", "str", "stress"),
        ("stress main", "s", "stress"),
        ("son sonorant", "son", "son"),
        ("consonantal constricted_glottis", "cons", "consonantal"),
        ("labiodental LABIAL", "lab", "LABIAL"),
        ("spread strident", "sg", "spread"),
        ("sg strident", "spread_glottis", "sg"),
        ("RTR high", "rtr", "RTR"),
        ("del.rel. F2", "F2", "F2"),
    ],
)
def test_finding_a_feature(names, written, found):
    cells = " ".join("+" if name == found else "-" for name in names.split())
    assert parse_set(parse(f"features\n{names}\np {cells}\nend"), f"[+{written}]") == {"p"}


@pytest.mark.parametrize(
    ("segment", "values"),
    [
        ("pʰ", "+spread_glottis, -voice, +lab, -cont"),
        ("kʼ", "+cg, +dorsal"),
        ("kʷʰ", "+round, +sg, +dorsal"),
        ("aː", "+long, +low"),
        ("ã", "+nasal, +syllabic"),
        ("n̩", "+nasal, +syllabic"),
        ("t̪", "+distributed, +anterior"),
        ("t͡ʃʼ", "+delayed_release, -anterior, +cg"),
        ("ç", "+dorsal, +cont, -voice"),
        ("ɟ", "+dorsal, -cont, +voice"),
        ("ˈi", "+stress, +high"),
    ],
)
def test_the_chart(segment, values):
    grammar = parse(f"features from hayes2009\ninventory p t k a i n {segment}")
    assert parse_set(grammar, f"[{values}]") == {segment}


def test_an_alias_mends_a_lookalike():
    grammar = parse('features from hayes2009\ninventory g a\nalias g = ɡ\n*g\nreject "g a"')
    assert grammar.inventory.segments == ("ɡ", "a")
    assert grammar.examples == (Example("reject", ("ɡ a",)),)


def test_records():
    grammar = parse(
        'inventory t͡ʃ i\ncite "A"\ncite "B \\"b\\" // c"\naccept "t͡ʃi"\nprefer "" > "i  i"\n'
        "lengths 0: 2.5, 2: 1e-07\n"
        'fitted corpus "onsets.tsv", sha256 "9f2c…", sigma2 1, version "0.1.0"'
    )
    assert grammar.metadata == (("cite", "A"), ("cite", 'B "b" // c'))
    assert grammar.examples == (Example("accept", ("t͡ʃ i",)), Example("prefer", ("∅", "i i")))
    assert grammar.lengths == {0: 2.5, 2: 1e-7}
    assert grammar.fitted == {
        "corpus": "onsets.tsv",
        "sha256": "9f2c…",
        "sigma2": 1,
        "version": "0.1.0",
    }
    assert not grammar.warnings


def test_tiers():
    assert GRAMMAR.tiers == (Tier("vowels", frozenset({*"iua", "on"}), ("high", "back"), 3),)
    assert not GRAMMAR.warnings


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", " \u200b\t"),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_text_as_editors_save_it(resave):
    text = TABLE + 'segment ã = m [0voice]\nsegment pʰ = p [0voice]\n*ã [+voice]\naccept "pʰ ã"\n'
    assert parse(resave(text)) == parse(text)
    assert parse(text).inventory.segments[-2:] == ("ã", "pʰ")


def test_the_underline_allows_for_diacritics_and_wide_characters():
    (error,) = read("inventory t͡ʃ あ\n*t͡ʃ\tあ xy").errors
    assert render(error).splitlines()[:3] == [
        "<text>:2:8: error: unknown segment or class `xy`",
        "  2 | *t͡ʃ あ xy",
        "    |        ^^",
    ]


def test_an_editor_sees_names_despite_errors():
    text = TABLE + "class broken = [+voice\nclass nasal = [+nas]\n*nasal x broken\n"
    reading = read(text)
    assert len(reading.errors) == 2
    assert reading.definitions["class", "broken"].start == text.index("broken")
    assert reading.definitions["feature", "nasal"].start == text.index("nasal")
    assert reading.definitions["segment", "b"].start == text.index("b +")
    uses = {(use.place.start, use.kind, use.members) for use in reading.references}
    assert (text.index("*nasal") + 1, "class", frozenset("m")) in uses


def test_fragments():
    bare = Specification(Inventory(("p", "b"), ("voice",), ("-", "+")))
    assert parse_set(bare, " [+voi] ") == {"b"}
    for text in ("", "p b", "[αvoice]", "p\nb"):
        with pytest.raises(GrammarError, match="<text>:"):
            parse_set(bare, text)
    for text in ("", "p b", "class x = p"):
        with pytest.raises(GrammarError, match="<text>:"):
            parse_constraint(bare, text)


def test_an_error_can_come_back_from_a_worker_process():
    with pytest.raises(GrammarError) as caught:
        parse("inventory p\n*x")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
