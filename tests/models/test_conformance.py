"""What every model promises, checked on every kind, grammars included."""

import copy
import pickle
from contextlib import nullcontext

import numpy as np
import pytest
from pandas.testing import assert_frame_equal
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

import phonodsl
from phonodsl import PhonodslError, PhonodslWarning
from phonodsl.models.kinds import KINDS
from phonodsl.phonology.splits import folds

GRAMMAR = """
features
     syllabic sonorant voice labial high
  p  -        -        -     +      0
  t  -        -        -     -      0
  b  -        -        +     +      0
  l  -        +        +     -      0
  m  -        +        +     +      0
  a  +        +        +     0      -
  i  +        +        +     0      +
end
alias r = l
"""
CONSTRAINTS = "*#[+syllabic]\n*[-syllabic][-sonorant]\n*[+syllabic][+syllabic]\n*[+labial]#\n"

# Each case: its kind, its estimator, the settings that make it, and a grid to search.
CASES = {
    "blend": ("blend", "Blend", {}, {"frequency": ["types", "log"]}),
    "gross": ("gross", "Gross", {}, {"unit": ["form", "onset-rime"]}),
    "ngram": ("ngram", "NGram", {}, {"order": np.arange(1, 3)}),
    "positional": ("positional", "Positional", {}, {"order": [1, 2]}),
    "density": ("density", "Density", {}, {"measure": ["neighbours", "gnm"]}),
    "gnm": ("density", "Density", {"measure": "gnm"}, {"indel": [0.5, 1]}),
    "svm": ("svm", "SVM", {}, {"window": [1, 2]}),
    "svm-features": ("svm", "SVM", {"inputs": "features"}, {"cost": [0.1, 1]}),
    "rnn-classifier": ("rnn-classifier", "RNNClassifier", {}, {"window": [1, 2]}),
    "rnn-lm": ("rnn-lm", "RNNLM", {}, {"cell": ["rnn", "gru"]}),
    "rnn-lm-features": ("rnn-lm", "RNNLM", {"inputs": "features"}, {"layers": [1, 2]}),
    "maxent": ("maxent", "MaxEnt", {}, {"sigma2": [0.1, 10]}),
    "learned": ("maxent", "Learner", {"max_constraints": 6}, {"max_gram": [1, 2]}),
}
PROBABILISTIC = {"ngram", "rnn-lm", "maxent"}
PROBES = ["p l a t", "a l t p", "∅", "b i", "m a", "p l a t", "i", "t a t a t a t a t"]


@pytest.fixture(scope="module", params=CASES)
def case(request):
    return CASES[request.param]


@pytest.fixture(scope="module")
def estimator(case, quick):
    kind, name, settings, _ = case
    if kind in KINDS:
        return getattr(phonodsl, name)(features=phonodsl.parse(GRAMMAR), **quick(kind) | settings)
    return getattr(phonodsl, name)(phonodsl.parse(GRAMMAR + CONSTRAINTS), **settings)


@pytest.fixture(scope="module")
def model(estimator, lexicon):
    return clone(estimator).fit(lexicon).model_


def saved(model, path):
    model.save(path)
    return path.read_bytes()


def test_every_kind_is_covered():
    assert {kind for kind, *_ in CASES.values()} >= set(KINDS)


def test_describes_itself(model, case):
    assert isinstance(model, phonodsl.Model)
    assert (model.kind, model.longest) == (case[0], 4)
    assert model.inventory.segments == tuple("ptblmai")
    assert model.provenance["version"] == phonodsl.__version__
    assert {"corpus", "frequency"} <= set(model.provenance)


def test_scores_each_word_in_order_and_keeps_other_columns(model, tmp_path):
    path = tmp_path / "words.tsv"
    path.write_text("form\tnote\n" + "".join(f"{w}\t{n}\n" for n, w in enumerate(PROBES)), "utf-8")
    scores = model.score(path)
    assert scores.form.tolist() == PROBES
    assert scores.note.tolist() == list("01234567")
    assert scores.wellformedness.dtype == float
    assert np.isfinite(scores.wellformedness).all()


def test_can_do_just_what_it_says(model):
    scores = model.score(PROBES)
    assert model.has_probabilities == ("logprob" in scores)
    assert model.has_penalties == ("penalty" in scores)
    assert model.gives_verdicts == ("accepted" in scores)
    assert (model.grammar is not None) == hasattr(model, "violations")
    with nullcontext() if model.can_sample else pytest.raises(phonodsl.PhonodslError):
        assert len(phonodsl.sample(model, 3)) == 3


def test_has_the_columns_of_its_kind(model):
    scores = model.score(PROBES)
    assert ("logprob" in scores) == (model.kind in PROBABILISTIC)
    assert ("perplexity" in scores) == (model.kind in ("ngram", "rnn-lm"))
    assert ("accepted" in scores) == (model.kind in ("gross", "svm", "rnn-classifier", "maxent"))
    assert "accepted" not in scores or scores.accepted.dtype == bool


def test_prefers_a_known_word_to_its_scrambled_segments(model):
    good, bad = model.score(["p l a t", "a l t p"]).wellformedness
    assert good > bad


def test_a_score_does_not_depend_on_the_other_words(model):
    alone = [model.score([word]).wellformedness[0] for word in PROBES]
    among_many = model.score(PROBES * 700).wellformedness
    np.testing.assert_allclose(among_many, alone * 700, rtol=1e-12)


def test_scores_no_words_and_very_long_ones(model):
    assert list(model.score([])) == list(model.score(PROBES))
    assert np.isfinite(model.score([" ".join("pa" * 250)]).wellformedness[0])


def test_reads_aliases_and_unspaced_words(model):
    assert_frame_equal(model.score(["prat", "bi"]), model.score(["p l a t", "b i"]))


def test_an_unknown_segment_is_an_error_unless_skipped(model):
    with pytest.raises(PhonodslError, match=r"x  \(once, on line 2\)"):
        model.score(["p a", "x a"])
    with pytest.warns(PhonodslWarning, match="left out 1 of 2"):
        assert model.score(["x a", "p a"], unknown="skip").form.tolist() == ["p a"]


def test_scores_the_same_after_loading(model, tmp_path):
    first = saved(model, tmp_path / "first")
    loaded = phonodsl.load(tmp_path / "first")
    assert_frame_equal(loaded.score(PROBES), model.score(PROBES), check_exact=True)
    assert (loaded.inventory, loaded.provenance) == (model.inventory, model.provenance)
    assert saved(loaded, tmp_path / "second") == first


def test_training_repeats_whatever_the_order_of_the_words(estimator, model, lexicon, tmp_path):
    again = clone(estimator).fit(dict(reversed(lexicon.items()))).model_
    assert saved(again, tmp_path / "again") == saved(model, tmp_path / "first")


def test_a_repeated_word_adds_to_its_count(estimator, model, lexicon):
    repeated = [form for form, count in lexicon.items() for _ in range(count)]
    weighted = clone(estimator).fit(list(lexicon), sample_weight=list(lexicon.values()))
    expected = model.score(PROBES).wellformedness
    np.testing.assert_array_equal(clone(estimator).fit(repeated).score_samples(PROBES), expected)
    np.testing.assert_array_equal(weighted.score_samples(PROBES), expected)


def test_follows_the_frequency_scheme(estimator, model, lexicon):
    def scores(corpus, frequency):
        return clone(estimator).set_params(frequency=frequency).fit(corpus).score_samples(PROBES)

    types = scores(lexicon, "types")
    np.testing.assert_array_equal(types, scores(list(lexicon), "counts"))
    assert np.array_equal(types, scores(lexicon, "counts")) == (model.kind == "gross")


@pytest.mark.parametrize("name", ["inventory", "kind", "provenance", "longest"])
def test_is_immutable(model, name):
    with pytest.raises(AttributeError):
        setattr(copy.copy(model), name, None)


def test_changing_a_result_does_not_change_the_model(model):
    model.provenance.clear()
    assert model.provenance
    before = model.score(PROBES)
    model.score_table(PROBES)["wellformedness"][:] = 7
    assert_frame_equal(model.score(PROBES), before)


def test_samples_follow_its_probabilities(model):
    if model.kind not in PROBABILISTIC:
        with pytest.raises(PhonodslError, match="cannot generate"):
            model.draw(1, seed=0)
        return
    for lengths in (None, range(2, 3)):
        drawn = model.draw(5000, seed=1, lengths=lengths).forms
        pairs = [f"{a} {b}" for a in model.inventory.segments for b in model.inventory.segments]
        expected = np.exp(model.score(pairs).logprob.to_numpy())
        assert expected.sum() < 1
        expected *= 5000 / (expected.sum() if lengths else 1)
        observed = np.array([drawn.count(pair) for pair in pairs])
        assert len(drawn) == 5000
        assert (abs(observed - expected) < 4 * np.sqrt(expected) + 2).all()
    assert model.draw(20, seed=1).forms == model.draw(20, seed=1).forms
    assert model.draw(20, seed=1).forms != model.draw(20, seed=2).forms


def test_goes_to_another_process(model):
    """joblib pickles what it sends to its workers. No file is ever a pickle."""
    scores = model.score(PROBES)
    assert_frame_equal(pickle.loads(pickle.dumps(model)).score(PROBES), scores)


def test_is_a_scikit_learn_estimator(estimator, case, lexicon):
    words, grid = list(lexicon), case[3]
    assert pickle.loads(pickle.dumps(estimator)).get_params() == estimator.get_params()
    with pytest.raises(NotFittedError):
        clone(estimator).score_samples(words)
    assert np.isfinite(cross_val_score(estimator, words, cv=2, error_score="raise")).all()
    search = GridSearchCV(estimator, grid, cv=folds(words, 2), error_score="raise").fit(words)
    assert np.isfinite(search.cv_results_["mean_test_score"]).all()
    assert search.score_samples(PROBES).shape == (len(PROBES),)


def test_a_clone_keeps_its_metadata_requests():
    with config_context(enable_metadata_routing=True):
        asking = phonodsl.MaxEnt(phonodsl.load("english-onsets")).set_fit_request(
            sample_weight=True
        )
        assert clone(asking).get_metadata_routing().fit.requests == {"sample_weight": True}
