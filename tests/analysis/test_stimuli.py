import re

import numpy as np
import pytest

import phonodsl
from phonodsl import PhonodslError, PhonodslWarning
from tests.analysis.test_sampling import EVERY, FITTED, assert_follows

GRAMMAR = phonodsl.parse("""
inventory p t k b d s m n l a i u
class voiced = {b, d}
class stop = {p, t, k, b, d}
class V = {a, i, u}
class C = [] except V
constraint Devoicing: *voiced # weight 3
constraint NoNasalSecond: *# stop {m, n} weight 2
constraint Hiatus: *V V weight 4
*{s, d} i weight 1.5
*l C weight 1
""")


def changes(one, other):
    return sum(a != b for a, b in zip(one.split(), other.split(), strict=True))


def test_a_pair_differs_in_one_segment_and_one_violation():
    pairs = phonodsl.sample(GRAMMAR, 20, pairs="Devoicing", template="C C V C")
    change = GRAMMAR.violations(pairs.bad).to_numpy() - GRAMMAR.violations(pairs.good).to_numpy()
    assert (change == [1, 0, 0, 0, 0]).all()
    assert set(map(changes, pairs.good, pairs.bad, strict=True)) == {1}
    assert len({*pairs.good, *pairs.bad}) == 40
    assert all(
        re.fullmatch("[^aiu] [^aiu] [aiu] [^aiu]", form) for form in [*pairs.good, *pairs.bad]
    )
    assert (pairs.penalty_bad - pairs.penalty_good).tolist() == pytest.approx([3] * 20)
    assert len({good[-1] + bad[-1] for good, bad in zip(pairs.good, pairs.bad, strict=True)}) > 5


def test_two_constraints_are_crossed():
    sets = phonodsl.sample(GRAMMAR, 8, pairs=["Devoicing", "NoNasalSecond"], length=4)
    plain = GRAMMAR.violations(sets.good).to_numpy()
    for condition, wanted in {"first": [1, 0], "second": [0, 1], "both": [1, 1]}.items():
        assert (GRAMMAR.violations(sets[condition]).to_numpy() - plain == [*wanted, 0, 0, 0]).all()
        assert set(map(changes, sets.good, sets[condition], strict=True)) == {sum(wanted)}
    assert set(map(changes, sets["first"], sets.both, strict=True)) == {1}


def test_matching_levels_another_model_and_no_word_is_real():
    lexicon = phonodsl.sample(GRAMMAR, 300, template="V C V C", seed=1).form.tolist()
    density = phonodsl.train("density", lexicon)
    options = {"pairs": "Devoicing", "template": "V C V C", "exclude": lexicon}
    loose = phonodsl.sample(GRAMMAR, 6, **options)
    level = phonodsl.sample(GRAMMAR, 6, match="density", **options)

    def gap(pairs):
        good, bad = (density.score(pairs[each]).wellformedness for each in ("good", "bad"))
        return np.abs(good - bad).mean()

    assert gap(level) < gap(loose) / 2
    assert level.density_bad.tolist() == density.score(level.bad).wellformedness.tolist()
    assert set(lexicon).isdisjoint([*level.good, *level.bad])


def test_what_cannot_be_had_is_said():
    with pytest.raises(PhonodslError, match="did you mean `Devoicing`"):
        phonodsl.sample(GRAMMAR, pairs="devoicin")
    with pytest.raises(PhonodslError, match="changing one segment breaks `Hiatus`"):
        phonodsl.sample(GRAMMAR, pairs="Hiatus", template="C V C")
    with pytest.warns(PhonodslWarning, match="Only 2 of the 5"):
        assert len(phonodsl.sample(GRAMMAR, 5, pairs="*voiced #", template="a C")) == 2
    with pytest.raises(PhonodslError, match="of such a length fits the template"):
        phonodsl.sample(GRAMMAR, template="C V", length=3)


def test_a_template_keeps_the_grammars_odds():
    odds = np.exp(FITTED.score(EVERY).set_index("form").logprob)
    fitting = [bool(re.fullmatch(r"[bc]( .)* a", form)) for form in odds.index]
    assert_follows(phonodsl.sample(FITTED, 4000, template="{b, c} ... a"), odds[fitting])


def test_a_template_works_for_any_model_and_any_length():
    bigram = phonodsl.train("ngram", ["p a t", "t a", "a p t a"], order=2)
    assert all(re.fullmatch("[pt] a [pt]", f) for f in phonodsl.sample(bigram, template="CVC").form)
    assert {len(f.split()) for f in phonodsl.sample(GRAMMAR, template="CVCVCVCV").form} == {8}


@pytest.mark.parametrize(
    ("segments", "lexicon", "left"),
    [
        ("T AH0 AH1 IY1", ["T AH1"], {"T IY1"}),
        ("T AH0 AH1 IY1", ["T AH"], {"T IY1"}),
        ("T AH IY", ["T AH1"], {"T IY"}),
        ("t a ˈa i", ["ˈta"], {"t i"}),
        ("t a i", ["t ˈa"], {"t i"}),
    ],
)
def test_exclusion_ignores_stress(segments, lexicon, left):
    grammar = phonodsl.parse(f"inventory {segments}")
    assert set(phonodsl.sample(grammar, 30, template="C V", exclude=lexicon).form) == left


def test_the_command_gives_the_same_pairs_each_time(run):
    given = ("sample", "english-onsets", "--pairs", "NoTL", "-n", "2")
    rows = run(*given).stdout
    assert rows.splitlines()[0].split() == ["good", "bad"]
    assert rows == run(*given).stdout
    assert r"good & bad \\" in run(*given, "--format", "latex").stdout
