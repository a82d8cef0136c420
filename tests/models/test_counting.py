"""gross, ngram and positional."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import phonodsl
from phonodsl import LimitError, PhonodslError, train

CORPUS = {"a b": 3, "a b a": 1, "b b a c": 2.5, "∅": 1, "c": 0.25}


def test_gross_needs_an_attested_onset_and_rime():
    scores = train("gross", ["b l a k", "s ɪ n", "a n"]).score(
        ["b l ɪ n", "b n ɪ n", "s ɪ k", "a k"]
    )
    assert scores.accepted.tolist() == [True, False, False, True]
    assert scores.wellformedness.tolist() == [1, 0, 0, 1]
    assert scores.onset_attested.tolist() == [True, False, True, True]
    assert scores.rime_attested.tolist() == [True, True, False, True]


def test_gross_takes_forms_whole_if_asked_or_if_they_have_no_vowels():
    assert not train("gross", ["b a", "k i"], unit="form").score(["b i"]).accepted[0]
    onsets = train("gross", ["B L", "K", "∅"]).score(["B L", "K L", "∅", "B"])
    assert onsets.accepted.tolist() == [True, False, True, False]


def test_gross_takes_named_vowels():
    with pytest.raises(PhonodslError, match="Name the vowels"):
        train("gross", ["b 1", "k 2"], unit="onset-rime")
    assert train("gross", ["b 1", "k 2"], vowels="1 2").score(["b 2"]).accepted[0]


def kneser_ney(symbol, context, order, discount=0.75):
    """The recursion as docs/methods/models.md states it, on the words of CORPUS."""
    words = [(("<", *form.replace("∅", "").split(), ">"), n) for form, n in CORPUS.items()]

    def count(gram):
        size = len(gram)
        places = [(w, i, n) for w, n in words for i in range(len(w)) if w[i : i + size] == gram]
        if size == order or gram[0] == "<":
            return sum(n for _, _, n in places)
        return len({w[i - 1] for w, i, _ in places})

    shorter = kneser_ney(symbol, context[1:], order) if context else 1 / 4
    counts = {outcome: count((*context, outcome)) for outcome in "abc>"}
    if not any(counts.values()):
        return shorter
    spare = sum(min(each, discount) for each in counts.values())
    return (max(counts[symbol] - discount, 0) + spare * shorter) / sum(counts.values())


@pytest.mark.parametrize("order", [1, 2, 3, 4, 7])
def test_kneser_ney_matches_its_formula(order):
    words = [word for size in range(5) for word in product("abc", repeat=size)]
    expected = [
        sum(
            np.log(kneser_ney(padded[i], padded[max(0, i - order + 1) : i], order))
            for i in range(1, len(padded))
        )
        for padded in (("<", *word, ">") for word in words)
    ]
    scores = train("ngram", CORPUS, order=order, frequency="counts").score(words)
    np.testing.assert_allclose(scores.logprob, expected, atol=1e-12)
    sizes = np.array([len(word) + 1 for word in words])
    np.testing.assert_allclose(scores.perplexity, np.exp(-np.array(expected) / sizes))


@pytest.mark.parametrize("smoothing", ["kneser-ney", "add-k", "none"])
@pytest.mark.parametrize("order", [1, 2, 3])
def test_the_probabilities_of_all_words_sum_to_one(smoothing, order):
    model = train("ngram", {"a a": 2, "a": 0.5, "∅": 1}, order=order, smoothing=smoothing)
    words = [["a"] * size for size in range(150)]
    assert np.exp(model.score(words).logprob).sum() == pytest.approx(1)


def test_add_k_by_hand():
    model = train("ngram", ["a b", "a"], order=3, smoothing="add-k", k=0.5)
    # P(a | start) · P(a | start a) · P(end | a a), the last context unseen.
    assert model.score(["a a"]).logprob[0] == pytest.approx(np.log(2.5 / 3.5 * 0.5 / 3.5 / 3))


def test_an_unsmoothed_model_gives_unseen_sequences_no_probability():
    model = train("ngram", ["a b"], smoothing="none")
    assert model.score(["b a", "a b"]).perplexity.tolist() == [np.inf, 1]
    assert set(model.draw(50, seed=0).forms) == {"a b"}
    with pytest.raises(LimitError, match="0 had a length from 3 to 4"):
        model.draw(1, seed=0, lengths=range(3, 5))
    with pytest.raises(PhonodslError, match="never ends"):
        train("ngram", ["a b"], boundaries=False).draw(1, seed=0)


def test_positional_by_hand():
    scores = train("positional", {"k a t": 3, "k i": 1}, frequency="counts").score(["k i t a", "t"])
    assert scores.positional_unigram.tolist() == [1 + 1 + 1 / 4 + 1 + 0, 1]
    assert scores.positional_bigram.tolist() == [1 + 1 / 4, 1]
    assert train("positional", ["k", "t"]).score(["k t"]).positional_bigram.tolist() == [1]


@pytest.mark.parametrize("smoothing", ["none", "add-k"])
@pytest.mark.parametrize(
    ("corpus", "output", "per_line"),
    [
        ("uci_english.csv", "daland.csv", None),
        ("uci_english_freq.csv", "daland_freq.csv", "one"),
        ("uci_english_freq.csv", "daland_freq.csv", "ln"),
    ],
)
def test_matches_the_uci_phonotactic_calculator(reference, corpus, output, per_line, smoothing):
    corpus = phonodsl.read_corpus(reference / "english/original" / corpus)
    peer = pd.read_csv(reference / "peers/uci" / output)
    suffix = "_freq_weighted" * (per_line == "ln") + "_smoothed" * (smoothing == "add-k")

    def scores(kind, **settings):
        counting = {"per_line": per_line} if per_line else {"frequency": "counts"}
        model = train(kind, corpus, smoothing=smoothing, **counting, **settings)
        return model.score(peer.word.tolist())

    ours = {
        "uni_prob": scores("ngram", order=1, boundaries=False).logprob,
        "bi_prob": scores("ngram", order=2).logprob,
        "pos_uni_score": scores("positional").positional_unigram,
        "pos_bi_score": scores("positional").positional_bigram,
    }
    for column, values in ours.items():
        np.testing.assert_allclose(values, peer[column + suffix], rtol=0, atol=1e-9)
