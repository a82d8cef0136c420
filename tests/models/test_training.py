"""`train`, in Python and on the command line, and what only the estimators do."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

import phonodsl
from phonodsl import PhonodslError, train
from phonodsl.models.kinds import KINDS

WORDS = ["p a", "t a t"]


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        ("bigram", {}, "no kind of model 'bigram'. Choose from .*gross, ngram"),
        ("ngram", {"hidden": 3}, "ngram has no setting 'hidden'. Its settings are: .*order"),
        ("ngram", {"order": 0}, "order must be a whole number from 1 to 32, not 0"),
        ("ngram", {"order": 2.5}, "whole number"),
        ("ngram", {"order": True}, "whole number"),
        ("ngram", {"discount": float("nan")}, "discount must be a number"),
        ("ngram", {"smoothing": "laplace"}, "one of kneser-ney, add-k, none"),
        ("ngram", {"boundaries": "no"}, "true or false"),
        ("ngram", {"k": 2}, "k applies only when smoothing is add-k"),
        ("ngram", {"seed": -1}, "seed must be"),
        ("ngram", {"frequency": "tokens"}, "frequency must be one of counts"),
        ("ngram", {"frequency": "log", "per_line": "one"}, "not both"),
        ("ngram", {"per_line": "ln"}, "no line counts for more than 0"),
        ("ngram", {"features": 3}, "features must be a grammar"),
        ("density", {"indel": 1}, "only when measure is gnm"),
        ("svm", {"inputs": "features"}, "need feature values"),
        ("svm", {"inputs": "features", "recipe": "sarver"}, "here loss is hinge"),
    ],
)
def test_faulty_settings(kind, settings, message):
    with pytest.raises(PhonodslError, match=message):
        train(kind, WORDS, **settings)


@pytest.mark.parametrize("corpus", [[], ["∅"], {"p a": 0}])
def test_nothing_to_train_on(inventory, corpus):
    with pytest.raises(PhonodslError, match="nothing to train on"):
        train("ngram", corpus, features=inventory)


def test_a_given_setting_overrides_the_recipe():
    for model in (
        train("svm", WORDS, recipe="sarver", window=2),
        phonodsl.SVM(recipe="sarver", window=2).fit(WORDS).model_,
    ):
        assert (model.provenance["window"], model.provenance["balance"]) == (2, False)


def test_a_segment_that_the_corpus_lacks_can_be_declared(inventory):
    with pytest.raises(PhonodslError, match=r"(?s)ZH.*extra_segments= or features="):
        train("ngram", ["S P", "P"]).score(["ZH P"])
    scores = train("ngram", ["S P", "P"], extra_segments="ZH P").score(["ZH P", "S P"]).logprob
    assert -np.inf < scores[0] < scores[1]
    with pytest.raises(PhonodslError, match="ZH have no feature values"):
        train("ngram", WORDS, features=inventory, extra_segments="ZH")


@pytest.mark.parametrize("name", ["Gross", "NGram", "Density", "SVM"])
def test_a_fold_with_an_unseen_segment_is_scored_as_if_it_were_declared(name):
    words = [f"{onset} {vowel}" for onset in ("p", "t", "tʃ") for vowel in "aiu"]
    estimator = getattr(phonodsl, name)
    found = cross_val_score(estimator(), words, cv=3, error_score="raise")
    declared = cross_val_score(estimator(extra_segments="p t tʃ"), words, cv=3)
    assert np.isfinite(found).all() and found.tolist() == declared.tolist()


def test_the_learner_too_is_told_of_a_segment_that_only_a_fold_has():
    words = [f"{onset} {vowel}" for onset in ("p", "t", "tʃ") for vowel in "aiu"]
    found = cross_val_score(phonodsl.Learner(), words, cv=3, error_score="raise")
    declared = cross_val_score(phonodsl.Learner(phonodsl.init(words)), words, cv=3)
    assert np.isfinite(found).all() and found.tolist() == declared.tolist()


def test_what_an_estimator_scores():
    ngram = phonodsl.NGram(smoothing="none", unknown="skip", frequency="counts").fit(
        ["p a", "p a", "p a", "t a"]
    )
    assert ngram.score(["p a", "t a"], sample_weight=[2, 1]) == pytest.approx(
        (2 * np.log(3 / 4) + np.log(1 / 4)) / 3
    )
    with pytest.warns(phonodsl.PhonodslWarning):
        np.testing.assert_allclose(ngram.score_samples(["x", "t a"]), [np.nan, np.log(1 / 4)])
    with pytest.raises(PhonodslError, match="sample_weight"):
        ngram.fit(WORDS, sample_weight=[1, -1])
    # A word ties with the quarter of random strings that are that word, and beats the rest.
    assert phonodsl.Gross().fit(["p t"]).score(["p t"]) == pytest.approx(7 / 8, abs=0.02)


@pytest.mark.parametrize("kind", KINDS)
def test_the_command_writes_what_the_function_does(run, quick, kind, tmp_path):
    corpus, grammar = tmp_path / "words.csv", tmp_path / "sounds.phon"
    corpus.write_text("ipa,count\np a,3\nt a t,2\nx a,1\n")
    grammar.write_text("inventory p t k a\n")
    settings = quick(kind) | {"features": grammar, "frequency": "log", "seed": 4, "unknown": "skip"}
    options = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    result = run("train", kind, corpus, "--column=ipa", "-o", tmp_path / "a", *options)
    assert result.stdout == "" and "left out 1 of 3" in result.stderr
    with pytest.warns(phonodsl.PhonodslWarning):
        train(kind, phonodsl.read_corpus(corpus, column="ipa"), **settings).save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


def test_the_commands_options(run, tmp_path):
    model = tmp_path / "model"
    run("train", "ngram", "-", "-o", model, "--no-boundaries", "--order=1", stdin="p a\n")
    assert phonodsl.load(model).score(["a"]).logprob[0] == np.log(0.5)
    assert "[default: kneser-ney]" in " ".join(run("train", "ngram", "--help").stdout.split())
    assert "KIND comes first" in run("train", "words.txt", status=2).stderr
    assert "--hidden" in run("train", "ngram", "-", "-o", model, "--hidden=3", status=2).stderr


def test_the_command_does_not_replace_its_corpus(run, tmp_path):
    corpus = tmp_path / "words.txt"
    corpus.write_text("p a\n")
    assert "would replace" in run("train", "ngram", corpus, "-o", corpus, status=1).stderr
    assert corpus.read_text() == "p a\n"


def test_all_else_works_without_torch_and_scoring_needs_no_scikit_learn(tmp_path):
    script = """
import sys
class Uninstalled:
    def find_spec(self, name, *_):
        if name in ("torch", "sklearn"):
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Uninstalled())
import phonodsl
for kind in ("gross", "ngram", "positional", "density", "svm", "rnn-classifier", "rnn-lm"):
    try:
        phonodsl.train(kind, ["p a", "t a t"]).save("model")
        print(*phonodsl.load("model").score_table(["t a"])["form"])
    except phonodsl.PhonodslError as error:
        print(str(error).rpartition(": ")[2])
"""
    command = [sys.executable, "-c", script]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert result.stdout.splitlines() == ["t a"] * 5 + ['pip install "phonodsl[neural]"'] * 2


def test_the_learners_methods_are_scored_on_one_scale():
    words, heldout = ["p a", "a p", "a a", "a p a", "p a p"] * 9, ["p a a", "p p a"]
    learner = phonodsl.Learner(method="categorical", frequency="counts").fit(words)
    assert learner.model_.kind == "categorical"
    expected = learner.model_.fit(words, frequency="counts").score(heldout).logprob.mean()
    assert learner.score(heldout) == pytest.approx(expected)
