"""By default a whole word counts once, and a part of a word as often as the corpus says."""

import numpy as np
import pytest

import phonodsl
from phonodsl.phonology.encoding import infer_inventory
from phonodsl.phonology.frequency import counted
from phonodsl.tables.corpora import as_corpus

GRAMMAR = "inventory p t k m s a i u\n*p t\n*a a\n*# k"


def zipf(segments, lengths=(3, 7), n=300):
    random = np.random.default_rng(0)
    forms = (" ".join(random.choice(list(segments), random.integers(*lengths))) for _ in range(n))
    return {form: 100_000 // rank for rank, form in enumerate(dict.fromkeys(forms), 1)}


WORDS = zipf("ptkmsaiu")


@pytest.mark.parametrize(
    ("corpus", "scheme"),
    [
        (WORDS, "types"),
        ({form: count / 1e6 for form, count in WORDS.items()}, "types"),
        (["p a", "p a", "t a k"], "types"),
        (zipf("ptkmsrbq", (3, 5)), "types"),  # Consonantal roots.
        (zipf("пткмсаиу", (1, 8)), "types"),
        ({"∅": 80, "p": 300, "t": 250, "p r": 40, "s p r": 3}, "counts"),
        ({"m p": 30, "n t": 50, "n t r": 6}, "counts"),
        ({"AE1 T": 30, "IY1": 50, "AH0 N T": 6}, "counts"),
        ({"a a": 300, "a i": 50, "u a i": 6}, "counts"),
        ({"p": 0.6, "t": 0.398, "p r": 0.002}, "scaled"),
    ],
)
def test_the_forms_decide(corpus, scheme):
    corpus, heard = as_corpus(corpus), []
    with phonodsl.report_to(note=heard.append):
        assert counted(corpus, infer_inventory(corpus))[1] == scheme
    assert ("whole words" in heard[0]) == (scheme == "types")


def test_relative_frequencies_of_onsets_give_the_weights_of_their_counts():
    grammar, counts = phonodsl.parse(GRAMMAR), {"p": 300, "t": 190, "k": 9, "p t": 1}
    shares = {form: count / 500 for form, count in counts.items()}
    assert grammar.fit(shares).weights == pytest.approx(grammar.fit(counts).weights)


def test_token_counts_teach_the_learner_nothing():
    assert phonodsl.learn(None, WORDS).constraints == ()


def test_every_way_to_train_counts_a_word_once():
    grammar, once, counts = phonodsl.parse(GRAMMAR), list(WORDS), list(WORDS.values())
    assert grammar.fit(WORDS).weights == grammar.fit(once).weights
    assert grammar.fit(WORDS).provenance["frequency"] == "types"
    assert grammar.fit(WORDS, frequency="counts").weights != grammar.fit(once).weights
    assert grammar.audit(WORDS).equals(grammar.audit(once))
    scores = phonodsl.train("ngram", once).score(once).logprob
    assert phonodsl.train("ngram", WORDS).score(once).logprob.equals(scores)
    estimator = phonodsl.NGram().fit(once, sample_weight=counts)
    assert estimator.score(WORDS) == pytest.approx(scores.mean())


def test_criteria_and_intervals_count_a_word_once():
    models, heldout = [phonodsl.parse(GRAMMAR), "ngram"], ["p a t", "m i", "s u k a", "t a"]
    options = {"folds": 2, "draws": 200}
    tokens = phonodsl.compare(models, train=WORDS, heldout=heldout[:1] * 50 + heldout, **options)
    types = phonodsl.compare(models, train=list(WORDS), heldout=heldout, **options)
    columns = ["n", "aic", "bic", "cv_logprob", "heldout_logprob", "heldout_logprob_low"]
    np.testing.assert_allclose(tokens[columns], types[columns])


def test_the_command_says_which_it_chose(run, tmp_path):
    (path := tmp_path / "words.tsv").write_text("form\tcount\np a\t90\nt a p\t2\n")
    train = ("train", "ngram", path, "-o", tmp_path / "m.model")
    assert "each counts once. To keep the counts, use --frequency counts" in run(*train).stderr
    assert "counts once" not in run(*train, "--frequency", "counts").stderr


def test_onsets_can_be_cut_from_token_counts_as_type_counts():
    tokens = {"p a": 900, "p i": 50, "t a": 3}
    assert phonodsl.extract(tokens, "onset", ignore_counts=True).counts.tolist() == [2, 1]
    with pytest.warns(phonodsl.PhonodslWarning, match="token frequencies"):
        assert phonodsl.extract(tokens, "onset").counts.tolist() == [950, 3]
