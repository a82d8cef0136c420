"""The core gives back known grammars, and states real languages as their grammars do."""

import numpy as np
import pytest

import phonodsl
from phonodsl.engine.matcher import Matcher
from phonodsl.induction.core.families import Slots, shapes_on
from phonodsl.induction.vocabulary import Vocabulary
from phonodsl.language.editing import from_inventory
from phonodsl.phonology.words import Words

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")

CHART = "features from hayes2009\ninventory p t k b d ɡ s z ʃ m n l r w j i e a o u\n"
LENGTHS = "\nlengths 4: 1, 5: 1, 6: 1, 7: 1, 8: 1\n"


def sources(grammar):
    return [each.source for each in grammar.constraints]


def drawn(text, n=3000):
    return list(phonodsl.parse(text + LENGTHS).draw(n, 0).forms)


@pytest.mark.parametrize("name", ["finnish-harmony", "turkish-harmony"])
def test_a_sample_gives_its_harmony_back_from_the_features_alone(name):
    known = phonodsl.load(name)
    weighted = "\n".join(f"{source} weight 5" for source in sources(known))
    lines = [line for line in str(known).splitlines() if not line.startswith("constraint")]
    words = drawn("\n".join([*lines, weighted]))
    learned = phonodsl.learn(phonodsl.Grammar(from_inventory(known.inventory)), words)
    probes = Words.from_codes(
        np.random.default_rng(0).integers(len(known.inventory.segments), size=6000),
        np.full(1000, 6),
        known.inventory.segments,
    )
    theirs, ours = (sorted(g.matcher.counts(probes).T.tolist()) for g in (known, learned))
    assert ours == theirs


@pytest.mark.parametrize(
    "ban",
    [
        "*C$1 C$1",
        "*[obstruent, αvoice][obstruent, -αvoice]",
        "*[nasal, αplace][stop, -αplace]",
        "*[stop, +voice] #",
        "*glide {C, #}",
        "C -> nasal / _ #",
        "*# C$1 C$2 where sonority($2) - sonority($1) < 2",
    ],
)
def test_each_family_comes_back_as_one_constraint(ban):
    vocabulary = Vocabulary(phonodsl.parse(CHART).spec)
    names = "\n".join(vocabulary.declarations([ban]))
    words = drawn(f"{CHART}{names}\n{ban} weight 6")
    assert sources(phonodsl.learn(phonodsl.parse(CHART), words)) == [ban]


def test_random_strings_of_uneven_segments_give_nothing():
    start, random = phonodsl.parse(CHART), np.random.default_rng(0)
    shares = random.dirichlet([2] * len(start.inventory.segments))
    words = [" ".join(random.choice(start.inventory.segments, 6, p=shares)) for _ in range(5000)]
    assert sources(phonodsl.learn(start, words)) == []


def test_the_authors_names_come_first_and_hide_nothing():
    mine = CHART + "class plosives = [-sonorant, -continuant]\nclass nasal = {l, r}\n"
    words = drawn(mine + "*plosives # weight 6\n*# [+nasal] weight 6")
    learned = phonodsl.learn(phonodsl.parse(mine), words, core=True)
    assert sorted(sources(learned)) == ["*# [+nasal]", "*plosives #"]


@pytest.mark.parametrize("on_vowels", [False, True])
def test_every_shape_is_written_as_what_it_counts(on_vowels):
    vocabulary = Vocabulary(phonodsl.parse(CHART).spec)
    vowels = vocabulary.phrases(vocabulary.inventory.everything)[vocabulary.conventional["V"]]
    tier = vocabulary.tier("vowels", vowels) if on_vowels else None
    slots, random = Slots(vocabulary, tier), np.random.default_rng(0)
    bans = [
        shape.best(random.normal(size=(len(slots.segments) + 1,) * len(shape.slots)))[1]
        for shape in shapes_on(slots, 3)
    ]
    written = [ban.source() for ban in bans]
    parsed = phonodsl.parse(CHART + "\n".join([*vocabulary.declarations(written), *written]))
    inventory, lengths = parsed.inventory, random.integers(1, 7, size=4000)
    codes = random.integers(len(inventory.segments), size=lengths.sum())
    words = Words.from_codes(codes, lengths, inventory.segments)
    meant = Matcher(inventory, [ban.constraint() for ban in bans]).counts(words)
    assert np.array_equal(parsed.matcher.counts(words), meant)


def core_of(reference, features, words):
    return phonodsl.learn(reference / features, reference / words, core=True)


def test_english(reference):
    core = core_of(reference, "english/arpabet_features.tsv", "english/original/uci_english.csv")
    assert len(core.constraints) <= 50
    assert {
        "*[V, -tense] #",
        "*C$1 C$1",
        "*[obstruent, αvoice][obstruent, -αvoice]",
        "*[nasal, αplace][stop, -αplace]",
    } <= set(sources(core))
    night, snow, engma = core.score(["N AY T", "S N OW", "NG AY T"]).penalty
    assert night == snow == 0 and engma > 3
    assert not any("^" in source for source in sources(core))


def test_an_onset_that_begins_many_words_is_not_banned_within_syllables():
    core = phonodsl.learn(None, "cmu", core=True)
    assert any("onset" in source for source in sources(core))
    night, snow, engma = core.score(["N AY1 T", "S N OW1", "NG AY1 T"]).penalty
    assert night == snow == 0 and engma > 3


def test_turkish(reference):
    files = (f"turkish/original/dai2025_Turkish{name}.txt" for name in ("Features", "LearningData"))
    core = core_of(reference, *files)
    harmonies = {"*[αback][-αback] on vowels", "*[αround][+high, -αround] on vowels"}
    assert harmonies <= set(sources(core))
    voiceless, voiced = core.score(["k a p", "k a b"]).penalty
    assert voiced > voiceless + 2


def test_quechua(reference):
    stem = "quechua/original/gouskova_gallagher_roots_"
    core = core_of(reference, f"{stem}Features.txt", f"{stem}LearningData.txt")
    laryngeal = [each for each in sources(core) if "ejective" in each or "aspirate" in each]
    assert "*stop {ejective, aspirate} on stops" in laryngeal and len(laryngeal) <= 5
    # In this table b is an ejective and P an aspirate.
    good, *bad = core.score(["s a m b a", "k a m b a", "k a m P a", "a m b a"]).penalty
    assert min(bad) > good + 2
