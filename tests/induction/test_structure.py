"""The learner's constraints on syllables and morphemes."""

import random

import numpy as np

import phonodsl
from phonodsl.engine.matcher import Matcher
from phonodsl.induction.core.families import Slots, shapes_on
from phonodsl.induction.core.structure import views_of
from phonodsl.induction.core.views import ViewGrams
from phonodsl.induction.vocabulary import Vocabulary
from phonodsl.language.reader import parse, parse_constraint
from phonodsl.phonology.encoding import encode
from phonodsl.tables.corpora import as_corpus

SEGMENTS = "features from hayes2009\ninventory p t k b d ɡ s z m n l r w a i u\n"
SYLLABLES = "syllable nucleus = [+syllabic]\nsyllable onset = {[], {p, t, k, b, d, ɡ} r}\n"


def equivalents(grammar, source):
    """The grammar's constraints that count as this one does."""
    wanted = phonodsl.parse(str(grammar).partition("// == Core")[0] + source)
    matches = phonodsl.diff(wanted, grammar).matches
    return [name for name, same in zip(matches["b"], matches["same_counts"], strict=True) if same]


def test_devoicing_is_one_constraint_on_codas():
    chance = random.Random(1)

    def syllable():
        onset = chance.choice([*"ptkbdɡszmnlrw", "pr", "tr", "kr", "br", "dr", "ɡr"])
        return onset + chance.choice("aiu") + chance.choice(["", "", "", "", *"ptksmnlrw"])

    words = {"".join(syllable() for _ in range(chance.randint(1, 3))) for _ in range(2500)}
    grammar = phonodsl.learn(phonodsl.parse(SEGMENTS + SYLLABLES), sorted(words), core=True)
    assert equivalents(grammar, "*[coda, -sonorant, +voice]") == ["CodaDevoicing"]


def test_a_restriction_that_holds_only_within_morphemes():
    chance = random.Random(2)

    def morpheme():
        vowels = chance.choice(["i", "u"])
        return "".join(chance.choice("ptkmnl") + chance.choice(vowels + "a") for _ in range(2))

    words = {"+".join(morpheme() for _ in range(3)) for _ in range(1500)}
    start = 'features from hayes2009\ninventory p t k m n l a i u\nboundary morpheme = "+"\n'
    grammar = phonodsl.learn(phonodsl.parse(start), sorted(words), core=True)
    within, across = grammar.score(["pitu+kama", "pati+kuma"]).penalty
    assert within > 3 and across < 0.5


def test_an_onset_with_no_bound_leaves_the_rest_to_be_learned():
    start = phonodsl.parse(SEGMENTS + "syllable nucleus = [+syllabic]\nsyllable onset = []*")
    words = [a + b + c + d for a in "ptkbdɡ" for b in "aiu" for c in "szmnlrw" for d in "aiu"]
    said = []
    with phonodsl.report_to(note=said.append, warn=said.append):
        grammar = phonodsl.learn(start, words, core=True)
    assert "no constraints on syllables are tried" in " ".join(said)
    assert (grammar.score(["pams", "aima"]).penalty > 2).all()


def test_each_candidate_is_written_as_it_is_counted():
    text = SEGMENTS + SYLLABLES + 'boundary morpheme = "+"\nboundary root = first\n'
    spec = parse(text + "tier vowels = [+syllabic]\n")
    chance, merits = random.Random(3), np.random.default_rng(3)
    forms = ["".join(chance.choices("ptkbdɡszmnlrwaiuaiu++", k=9)) for _ in range(400)]
    words = encode(as_corpus(forms), spec.inventory)
    vocabulary = Vocabulary(spec)
    bans, counted = [], []
    for tier in None, *spec.tiers:
        slots = Slots(vocabulary, tier)
        for view, shapes in views_of(slots, shapes_on(slots, 3), words).items():
            counts = ViewGrams(spec.inventory, view, 3).count(words)
            for shape in shapes * 2:
                grams = counts[len(shape.slots) - 1]
                bans.append(shape.best(merits.normal(-0.1, 1, grams.shape))[1])
                counted.append(grams[bans[-1].cells].sum())
    sources = [ban.source() for ban in bans]
    declared = parse(spec.text + "\n".join(vocabulary.declarations(sources)))
    for constraints in (
        [ban.constraint() for ban in bans],
        [parse_constraint(declared, source) for source in sources],
    ):
        observed = Matcher(spec.inventory, constraints).observed(words)
        assert [s for s, o, c in zip(sources, observed, counted, strict=True) if o != c] == []
