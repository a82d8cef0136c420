import itertools
import os
import subprocess
import sys

import numpy as np
import pytest

import phonodsl
from phonodsl.induction import state

DECLARATIONS = """
inventory p t b d s ʃ m n a i u
feature syllabic: + a i u, - else
feature sonorant: + m n a i u, - else
feature voice: + b d, - p t s ʃ
feature labial: + p b m u, - else
feature strident: + s ʃ, - p t b d
feature anterior: + s, - ʃ
feature high: + i u, - a
"""
BANS = """
*[+syllabic][+syllabic] hard
*[-syllabic][-syllabic][-syllabic] hard
*[+voice] # hard
*[-syllabic, +labial] u hard
*[-sonorant][-syllabic, +sonorant] hard
"""
HARMONY = "tier sibilants = [+strident]\n*s ʃ on sibilants hard\n*ʃ s on sibilants hard\n"
LENGTHS = "lengths 2: 1, 3: 1, 4: 1, 5: 1, 6: 1, 7: 1\n"
BARE = phonodsl.parse(DECLARATIONS)
SHORT = [
    " ".join(word)
    for n in (2, 3, 4)
    for word in itertools.product(BARE.inventory.segments, repeat=n)
]


def language(text, n=4000):
    grammar = phonodsl.parse(DECLARATIONS + text + LENGTHS)
    return grammar, list(grammar.draw(n, 0, range(2, 8)).forms)


def sources(grammar):
    return [constraint.source for constraint in grammar.constraints]


@pytest.mark.parametrize("method", ["gain", "oe"])
def test_recovers_the_bans_of_a_known_grammar(method):
    known, words = language(BANS)
    learned = phonodsl.learn(BARE, words, method=method)
    good, penalties = known.score(SHORT).accepted, learned.score(SHORT).penalty
    assert penalties[good].max() < 1 < 3 < penalties[~good].min()


def test_categorical_recovers_the_language_exactly():
    known, words = language(BANS)
    learned = phonodsl.learn(BARE, words, method="categorical", max_gram=2)
    assert learned.kind == "categorical"
    clusters = phonodsl.parse(DECLARATIONS + "*[-syllabic][-syllabic][-syllabic]").score(SHORT)
    assert (learned.score(SHORT).accepted & clusters.accepted).equals(known.score(SHORT).accepted)


def test_categorical_tolerates_exceptions_only_when_asked():
    words = [*language(BANS)[1], "a i", "t a a"]
    strict = phonodsl.learn(BARE, words, method="categorical")
    tolerant = phonodsl.learn(BARE, words, method="categorical", tolerance=2)
    assert strict.score(words).accepted.all()
    assert "*V V" in sources(tolerant)


@pytest.mark.parametrize("n", [50, 5000])
def test_learns_nothing_from_noise(n):
    assert not phonodsl.learn(BARE, language("", n)[1]).constraints


def test_fifty_words_are_enough_for_the_broadest_ban():
    learned = phonodsl.learn(BARE, language("*[-syllabic][-syllabic] hard\n", 50)[1])
    assert sources(learned) == ["*C C"]


@pytest.mark.parametrize(("start", "tiers"), [("tier t = [+strident]", "declared"), ("", "auto")])
def test_finds_harmony_at_a_distance(start, tiers):
    words = language(BANS + HARMONY, 8000)[1]
    learned = phonodsl.learn(phonodsl.parse(DECLARATIONS + start), words, tiers=tiers)
    assert [tier.members for tier in learned.spec.tiers] == [{"s", "ʃ"}]
    same, mixed = learned.score(["s a t a t a s", "s a t a t a ʃ"]).penalty
    assert mixed > same + 3


def test_proposes_no_tier_for_a_local_language():
    assert not phonodsl.learn(BARE, language(BANS)[1], tiers="auto").spec.tiers


def test_tiers_none_leaves_declared_tiers_alone():
    start = phonodsl.parse(DECLARATIONS + "tier t = [+strident]")
    learned = phonodsl.learn(start, language(HARMONY)[1], tiers="none")
    assert learned.constraints
    assert not any(constraint.tier for constraint in learned.constraints)


def test_categorical_passes_over_candidates_that_would_pass_the_limit(monkeypatch):
    monkeypatch.setattr(state, "MAX_LEARNED_ARCS", 60)
    with pytest.warns(phonodsl.PhonodslWarning, match="passed over"):
        learned = phonodsl.learn(BARE, language(BANS)[1], method="categorical", tiers="none")
    assert "*V V" in sources(learned)


def test_gain_goes_on_by_sampling_past_the_limit(monkeypatch):
    words = language(BANS + HARMONY)[1]
    exact = phonodsl.learn(BARE, words)
    monkeypatch.setattr(state, "MAX_LEARNED_ARCS", 60)
    sampled = phonodsl.learn(BARE, words)
    assert [tier.name for tier in sampled.spec.tiers] == ["sibilants"]
    fits = [grammar.score(words).logprob.mean() for grammar in (exact, sampled)]
    assert fits[1] == pytest.approx(fits[0], abs=0.02)


def test_a_four_gram_needs_max_gram_4():
    words = language("*" + "[-syllabic]" * 4 + " hard\n")[1]
    assert sources(phonodsl.learn(BARE, words, max_gram=4)) == ["*C C C C"]
    shorter = sources(phonodsl.learn(BARE, words, max_gram=3))
    assert "*C C C" in shorter and "*C C C C" not in shorter


@pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")
def test_bans_one_of_two_segments_that_no_feature_tells_apart():
    start = phonodsl.parse("inventory p t a\nfeature syllabic: + a, - p t")
    words = {" ".join(word): 30 for word in itertools.product("pta", repeat=2) if word[1] != "t"}
    assert sources(phonodsl.learn(start, words, frequency="counts")) in (["*t #"], ["*[] t"])


def test_learns_over_bare_segments(run, tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(language("*m n hard\n")[1]), encoding="utf-8")
    assert sources(phonodsl.parse(run("learn", tmp_path / "words.txt").stdout)) == ["*m n"]


def test_keeps_the_authors_grammar_and_shows_what_it_added():
    mine = DECLARATIONS + "constraint Hiatus: *[+syllabic][+syllabic]  // mine\n*# m\n"
    learned = phonodsl.learn(phonodsl.parse(mine), language(BANS)[1])
    assert list(learned.weights)[:2] == ["Hiatus", "*# m"]
    assert "// mine" in str(learned)
    assert "*C C C" in sources(learned) and "*V V" not in sources(learned)


def test_weights_are_the_ones_that_fit_gives():
    words = language(BANS)[1]
    learned = phonodsl.learn(BARE, words, max_constraints=20)
    assert len(learned.constraints) == 20
    assert learned.weight_vector.min() > 0
    assert np.allclose(learned.fit(words).weight_vector, learned.weight_vector, atol=2e-4)


def test_ctrl_c_keeps_the_grammar_so_far(run, tmp_path, monkeypatch):
    refit = state.LearnerState.refit

    def interrupted(state, **options):
        if len(state.draft.findings) == 2:
            raise KeyboardInterrupt
        refit(state, **options)

    monkeypatch.setattr(state.LearnerState, "refit", interrupted)
    words = language(BANS)[1]
    with pytest.warns(phonodsl.PhonodslWarning, match="interrupted"):
        partial = phonodsl.learn(BARE, words)
    assert len(partial.constraints) == 2
    BARE.save(tmp_path / "bare.phon")
    (tmp_path / "words.txt").write_text("\n".join(words), encoding="utf-8")
    out = tmp_path / "out.phon"
    run("learn", tmp_path / "bare.phon", tmp_path / "words.txt", "-o", out, status=130)
    assert phonodsl.load(out).weights == partial.weights
    assert "Unfinished" in phonodsl.load(out).export("markdown")
    monkeypatch.undo()
    run("learn", out, tmp_path / "words.txt", "-o", out)
    assert "Unfinished" not in out.read_text(encoding="utf-8")


def test_every_run_writes_the_same_bytes():
    command = [sys.executable, "-m", "phonodsl", "learn", "english-onsets", "cmu-onsets"]
    outputs = {
        subprocess.check_output(
            [*command, "--tiers", "auto"],
            env=os.environ | {"PYTHONHASHSEED": number, "OMP_NUM_THREADS": number},
        )
        for number in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "best"},
        {"max_gram": 5},
        {"max_constraints": -1},
        {"sigma2": 0},
        {"tolerance": 1},
        {"grams": 2},
    ],
)
def test_a_wrong_setting_is_named(settings):
    with pytest.raises(phonodsl.PhonodslError, match=next(iter(settings))):
        phonodsl.learn(BARE, ["p a"], **settings)


@pytest.mark.parametrize("method", ["gain", "oe", "categorical"])
@pytest.mark.parametrize("words", [["∅"], ["a"], {"p a": 1e12, "a": 0.001}])
def test_odd_corpora_still_give_a_grammar_that_accepts_them(method, words):
    learned = phonodsl.learn(BARE, words, method=method, tiers="auto")
    assert learned.score(words).accepted.all()
