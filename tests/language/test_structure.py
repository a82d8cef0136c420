"""Syllables and morphemes as a user meets them, in each command."""

import itertools
import json
import re

import numpy as np
import pytest
from pygls.workspace import PositionCodec

import phonodsl
from phonodsl.analysis.extraction import extract
from phonodsl.language.editing import from_inventory
from phonodsl.language.formatter import format_text
from phonodsl.language.reader import read
from phonodsl.lsp.buffer import Buffer
from phonodsl.lsp.completion import complete
from phonodsl.lsp.hover import hover

SEGMENTS = """\
features from hayes2009
inventory p t b d s n l r a i aː
class V = [+syllabic]
class C = [-syllabic]
class stop = [-sonorant, -continuant]
scale sonority = [-sonorant] < n < {l, r}
"""
SYLLABLES = SEGMENTS + "syllable nucleus = V\nsyllable onset = {C, stop r, s stop (r)}\n"
BOTH = SYLLABLES + 'boundary morpheme = "+" "-"\nboundary root = first\n'
WORDS = ["pa+ta", "tan+ti", "pra", "at+la+n", "bat+i", "ta", "sta+pa", "li+na+ta", "dip"]


def heard(job):
    said = []
    with phonodsl.report_to(note=said.append, warn=said.append):
        job()
    return "\n".join(said)


@pytest.mark.parametrize(
    ("line", "word", "count"),
    [
        ("*coda .", "antpras", 2),
        ("*. nucleus", "aita", 2),
        ("*onset onset", "astra", 2),
        ("*onset", "lnp", 3),
        ("*[coda, stop, +voice]", "abra", 0),
        ("*[coda, stop, +voice]", "ablad", 2),
        ("*C$1.C$2 where sonority($2) > sonority($1)", "atnanta", 1),
        ("*n t", "an+ta", 1),
        ("*t + a", "at+a", 1),
        ("*t . + a", "at+a", 0),
        ("*[]", "a-t+a", 3),
        ("*[0voice]", "a+t", 0),
        ("*l ... l within syllable", "lalal", 1),
        ("*# V within morpheme", "a+ta+i", 2),
        ("*C # within root", "at+an", 1),
        ("require V within morpheme", "at+n+s", 2),
        ("coda -> n / _ . within morpheme", "atpan", 1),
        ("*heavy", "paːtanta", 2),
        ("*light", "paːtanta", 1),
        ("class closing = [coda, stop]\n*closing closing", "aptapt", 1),
        ("tier codas = coda\n*t t on codas", "atlatat", 1),
        ("syllable onset = C$1 C$2 where sonority($2) > sonority($1)\n*coda", "atnanta", 1),
    ],
)
def test_counts(line, word, count):
    assert phonodsl.parse(BOTH + line).violations([word]).to_numpy().tolist() == [[count]]


def test_the_words_are_free_in_a_grammar_without_the_statements():
    grammar = phonodsl.parse(
        'phon 1\ninventory p a . "+"\nclass coda = p\nclass within = a\nclass syllable = {.}\n'
        "class boundary = {+}\n*coda within syllable\nboundary -> p\nsyllable -> {\nsyllable } / "
        "a _"
    )
    assert grammar.violations(["p a . +"]).to_numpy().tolist() == [[1, 1, 0]]
    assert "syllables" not in grammar.score(["p a"])


def test_an_included_file_keeps_its_own_coda(tmp_path):
    (tmp_path / "old.phon").write_text("inventory p t a\nclass coda = t\npattern rime = a coda")
    (tmp_path / "new.phon").write_text('include "old.phon"\nsyllable nucleus = a\n*rime\n*coda')
    assert phonodsl.load(tmp_path / "new.phon").violations(["atap"]).to_numpy().tolist() == [[1, 1]]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("*C . C", "add a line such as `syllable nucleus"),
        ("*C C within morpheme", "`within` needs a line"),
        ("syllable onset = C", "syllables need a nucleus"),
        ("syllable nucleus V", "expected a name and `=`"),
        ("syllable nucleus = (V)", "can match the empty string"),
        ("syllable nucleus = V .", "cannot use a role"),
        ("syllable nucleus = V\nsyllable nucleus = a", "there is already"),
        ("syllable nucleus = V\nsyllable coda = n", "what the next onset leaves"),
        ("syllable nucleus = V\nclass coda = n", "`coda` is built in"),
        ("syllable nucleus = V\nscale s = coda < onset", "with no roles"),
        ("syllable nucleus = V\n*C C within sylable", "did you mean `syllable`"),
        ("syllable nucleus = V\n*C C within morpheme", "does not say what a morpheme is"),
        ("syllable nucleus = V\ntier T = V\n*V V on T within syllable", "within syllable on"),
        ('syllable nucleus = V\nboundary morpheme = "."', "already marks"),
        ('boundary morpheme = "#"', "cannot mark a boundary"),
        ('boundary morpheme = "+"\n*C C within root', "boundary root = first"),
        ('boundary morpheme = "+"\nboundary root = middle', "expected `first`, `last`"),
        ('boundary morpheme = "+"\nclass X = {+}', "expected a set of single segments"),
        ("boundary root = first", "a root needs morphemes"),
    ],
)
def test_mistakes(text, advice):
    first, *_ = read(SEGMENTS + text).errors
    assert advice in f"{first.message} {first.hint}"


def test_a_table_row_for_a_boundary_or_a_dot_is_passed_over():
    table = 'features\nsyllabic mb\np - -\na + -\n"¦" 0 +\n. 0 0\nend\n'
    grammar = phonodsl.parse(table + 'boundary morpheme = "¦"\nsyllable nucleus = a\n*[^+syllabic]')
    assert grammar.inventory.everything == {"p", "a"}
    assert grammar.violations(["p a . p ¦ a"]).to_numpy().tolist() == [[2]]


@pytest.mark.parametrize("word", ["at.ra+n", "a t . r a + n", "a t.r a-n", "+ a t r a + + n ."])
def test_spellings_of_one_word(word):
    row = phonodsl.parse(BOTH).score([word]).iloc[0]
    assert (row.form, row.syllables) == ("a t r a + n", "a . t r a + n")


@pytest.mark.parametrize(
    ("root", "forms"),
    [
        ("last", ["t a + p a √ n", "√ t a", "t a + p a √ n"]),
        ('"√" else first', ["√ t a + p a + n", "√ t a", "t a √ p a + n"]),
    ],
)
def test_roots_are_marked(root, forms):
    grammar = phonodsl.parse(f'{SEGMENTS}boundary morpheme = "+"\nboundary root = {root}')
    assert grammar.score(["ta+pa+n", "ta", "ta+√pa+n"]).form.tolist() == forms


def test_dots_that_disagree_are_counted():
    said = heard(lambda: phonodsl.parse(SYLLABLES).score(["at.ra", "an.ta", "a.nta", "tata"]))
    assert "divide 2 of the 3 words" in said and "as a . t r a" in said


def test_explain_points_at_the_edges():
    grammar = phonodsl.parse(BOTH + "*coda .\n*n t\n*# t within morpheme")
    places = grammar.explain(["an+ta"]).table()["places"][0].split("; ")
    assert [place.partition(": ")[2] for place in places] == [
        "# a ⟨n .⟩ + t a #",
        "# a ⟨n⟩ . + ⟨t⟩ a #",
        "# a n . ⟨+ t⟩ a #",
    ]


def test_a_fitted_grammar_is_a_distribution_over_marked_words():
    text = 'inventory t a\nsyllable nucleus = a\nboundary morpheme = "+"\n'
    text += "*coda\n*t t within morpheme"
    grammar = phonodsl.parse(text).fit(["ta+t", "at+t", "tata", "ta+a", "atta"])
    strings = [
        "".join(each) for each in np.array(list("ta+"))[np.indices([3] * 4).reshape(4, -1).T]
    ]
    words = [each for each in strings if re.fullmatch(r"[ta]+(\+[ta]+)*", each)]
    chances = np.exp(grammar.score(words).logprob.to_numpy())
    assert 5 / 6 < chances.sum() < 1  # The rest is for the lengths that were not seen.
    expected = chances @ grammar.violations(words).to_numpy() / chances.sum() * 5
    weights = np.array(list(grammar.weights.values()))
    observed = np.array([4, 1])
    assert np.where(weights > 0, expected - observed - weights, 0) == pytest.approx(0, abs=1e-3)
    assert (expected - observed - weights < 1e-3).all()
    drawn = grammar.draw(300, 0, range(4, 5)).forms
    assert {form.replace(" ", "") for form in drawn} <= set(words)


def test_a_boundary_lowers_the_probability_but_not_the_wellformedness():
    scores = phonodsl.parse(BOTH + "*coda").fit(["pata", "tan", "dip"]).score(["tapa", "ta+pa"])
    assert scores.wellformedness[0] == scores.wellformedness[1]
    assert scores.logprob[0] > scores.logprob[1] + 2


def test_changing_the_syllables_makes_a_fit_stale():
    text = str(phonodsl.parse(BOTH + "*coda .").fit(WORDS))
    assert not read(text).specification.warnings
    assert "out of date" in read(text.replace("stop r, ", "")).specification.warnings[0].message


def test_diff_sees_through_different_syllabifications():
    ours = phonodsl.parse(SYLLABLES + "*coda")
    twin = phonodsl.parse(SYLLABLES + "*C .\nrequire V")
    other = phonodsl.parse(SEGMENTS + "syllable nucleus = V\n*coda")
    assert set(phonodsl.diff(ours, twin).parting["form"]) >= {"p", "∅"}
    assert phonodsl.diff(ours, other).parting["form"][0] == "a p r a"
    plain = phonodsl.parse(SEGMENTS + "*V C {C, #}")
    assert phonodsl.diff(other, plain).equivalent


def test_exports(run, tmp_path):
    path = tmp_path / "g.phon"
    path.write_text(SYLLABLES + "*coda . weight 1\n*. V weight 2\n*l l within syllable weight 3")
    assert "it speaks of syllables" in run("export", path, "--to", "ucla", status=1).stderr
    data = json.loads(run("export", path, "--to", "json").stdout)
    assert data["constraints"][0]["pattern"]["sequence"][1] == {"edge": "syllable"}
    assert data["syllable"]["nucleus"] == {"segments": ["a", "i", "aː"]}
    latex = run("export", path, "--to", "latex").stdout
    assert r"coda {]}$_\sigma$" in latex and r"$_\sigma${[} V" in latex
    assert r"{[}l l{]}$_\sigma$" in latex and "s stop" in latex


def test_layout():
    untidy = 'syllable  onset={C,stop r}\nboundary morpheme="+"\n*C.C   within  root\n*  . V\n'
    tidy = 'syllable onset = {C, stop r}\nboundary morpheme = "+"\n*C.C within root\n*. V\n'
    assert format_text(untidy) == tidy


def test_parts_of_every_syllable():
    inventory = phonodsl.parse(BOTH).inventory
    codas = extract(["an+trat", "tan.ta"], "coda", inventory=inventory, all_syllables=True)
    assert dict(zip(codas, codas.counts, strict=True)) == {"n": 2, "t": 1, "∅": 1}
    whole = extract(["p r a t r a", "p r i p r a"], all_syllables=True)
    assert set(whole) == {"p r a t", "r a", "p r i", "p r a"}


def test_init_proposes_the_native_onsets():
    rimes = [vowel + rest for vowel in "aiu" for rest in ("", "ŋ", "ŋka", "ŋti", "taŋ", "paŋ")]
    words = [onset + rime for onset in ("p", "t", "k", "r", "pr", "tr") for rime in rimes]
    grammar = phonodsl.init([*words, "ktaŋ"])
    assert "perhaps in loans: k t" in re.sub(r"\s*//", "", str(grammar))
    parsed = grammar.score(["akta", "atra", "aŋa"]).syllables.tolist()
    assert parsed == ["a k . t a", "a . t r a", "a ŋ . a"]


@pytest.mark.parametrize("order", [1, 2, 3])
def test_an_ngram_with_roles_wastes_no_probability(order, tmp_path):
    grammar = phonodsl.parse("inventory t a\nsyllable nucleus = {a, a a}\nsyllable onset = t (t)")
    words = ["t a", "a", "t a t", "a t t a t", "t a a"]
    model = phonodsl.train("ngram", words, features=grammar, order=order, syllables=True)
    model.save(tmp_path / "roles.model")
    model = phonodsl.load(tmp_path / "roles.model")
    assert model.inventory == grammar.inventory
    strings = [" ".join(s) or "∅" for n in range(13) for s in itertools.product("ta", repeat=n)]
    chances = np.exp(model.score(strings).logprob.to_numpy())
    drawn = model.draw(4000, 0)
    assert chances.sum() == pytest.approx(np.mean(drawn.lengths < 13), abs=0.01)
    assert chances[strings.index("t a")] == pytest.approx(
        drawn.forms.count("t a") / 4000, abs=0.025
    )


def test_an_ngram_finds_its_own_syllables():
    words = ["p r a . t a", "p r i . k a t", "t a . p r i", "k a t . k a"]
    model = phonodsl.train("ngram", words, syllables=True)
    assert model.score(["k a p r a t k i"]).syllables[0] == "k a . p r a t . k i"


def test_compare_keeps_unlike_likelihoods_apart():
    marked = phonodsl.parse(BOTH + "*coda").fit(WORDS)
    bare = phonodsl.parse(SEGMENTS + "*C #").fit([word.replace("+", "") for word in WORDS])
    models = {
        "marked": marked,
        "bare": bare,
        "ngram": phonodsl.train("ngram", WORDS, features=marked),
    }
    table = phonodsl.compare(models, heldout=["tata", "pan"]).set_index("model")
    assert table.heldout_logprob.isna().tolist() == [False, True, False]
    assert "bare segments, and the others' of words with their +" in table.note["bare"]


@pytest.mark.parametrize("root", ["first", "last", '"*" else last'])
def test_an_inventory_is_written_with_its_boundaries(root):
    text = f'{SEGMENTS}boundary morpheme = "+" "-"\nboundary root = {root}'
    inventory = phonodsl.parse(text).inventory
    assert from_inventory(inventory).inventory == inventory


def test_a_blend_reads_boundaries():
    model = phonodsl.train("blend", WORDS, features=phonodsl.parse(BOTH))
    good, bad = model.score(["ta+ta", "tl+dn"]).wellformedness
    assert good > bad


def test_the_editor_explains_and_offers_the_new_words():
    text = BOTH + "*coda . within syllable"
    buffer = Buffer("untitled:1", None, text, PositionCodec())
    said = hover(buffer, text.index("coda")).contents.value
    assert "after the nucleus" in said and "`a p`" in said

    def offers(before):
        return {item.label for item in complete(buffer, text.rindex(before))}

    assert {"onset", "heavy", "within"} <= offers("within")
    assert offers("syllable") == {"syllable", "morpheme", "root"}
