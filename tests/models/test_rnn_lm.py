from itertools import pairwise, product

import numpy as np
import pytest

from phonodsl import PhonodslError
from phonodsl.phonology.splits import split

torch = pytest.importorskip("torch")


def test_the_simple_network_follows_the_papers_equations(train, lexicon):
    model = train("rnn-lm", lexicon, recipe="mayer-nelson")
    w = {name.removeprefix("recurrent."): a.astype(float) for name, a in model.arrays.items()}
    codes = [-1, *(model.inventory.codes[segment] for segment in "plat"), -1]
    hidden, expected = np.zeros(8), 0
    for given, following in pairwise(codes):
        inputs = w["weight_ih_l0"] @ w["vectors"][given] + w["bias_ih_l0"]
        hidden = np.tanh(inputs + w["weight_hh_l0"] @ hidden + w["bias_hh_l0"])
        odds = np.exp(w["output.weight"] @ hidden + w["output.bias"])
        expected += np.log(odds[following] / odds.sum())
    scores = model.score(["p l a t"])
    assert scores.logprob[0] == pytest.approx(expected, abs=1e-12)
    assert scores.perplexity[0] == pytest.approx(np.exp(-expected / 5))


@pytest.mark.parametrize(
    ("cell", "inputs"), [("lstm", "tied"), ("gru", "embeddings"), ("rnn", "features")]
)
def test_learns_harmony_across_transparent_segments(train, inventory, cell, inputs):
    middles = [middle for size in (1, 2, 3) for middle in product("ptbl", repeat=size)]
    words = [(vowel, *middle, vowel) for vowel in "ai" for middle in middles[:-1]]
    settings = {"cell": cell, "inputs": inputs, "hidden": 16, "learning_rate": 0.03, "epochs": 15}
    model = train("rnn-lm", words, features=inventory, **settings)
    scores = model.score(["a l l l a", "a l l l i", "i l l l i", "i l l l a"]).logprob
    assert scores[0] > scores[1] + 1 and scores[2] > scores[3] + 1


def test_learns_the_counts_of_very_unequal_forms(train):
    corpus = {"p": 900, "t a": 80} | {" ".join(word): 1 for word in product("pta", repeat=3)}
    model = train("rnn-lm", corpus, dropout=0.0, epochs=40, frequency="counts")
    np.testing.assert_allclose(np.exp(model.score(["p", "t a"]).logprob), [0.9, 0.08], atol=0.03)


def test_stops_early_and_keeps_the_best_epoch(train):
    random = np.random.default_rng(0)
    words = sorted({" ".join(random.choice(list("ptkaiu"), 6)) for _ in range(330)})
    model = train("rnn-lm", words, hidden=32, dropout=0.0, epochs=50, patience=2, seed=3)
    assert len(model.history) == np.argmin(model.history) + 3 < 50
    development = [words[row] for row in split(words, (0.9, 0.1), seed=3)[1]]
    perplexity = np.exp(-model.score(development).logprob.mean() / 7)
    assert perplexity == pytest.approx(min(model.history), rel=1e-5)
    assert train("rnn-lm", words, development=0, epochs=1).history == []


def test_feature_vectors_stay_fixed_and_give_cosines(train, inventory, lexicon):
    model = train("rnn-lm", lexicon, features=inventory, inputs="features")
    vectors = model.embeddings()
    assert vectors.loc["p"].to_dict() == dict(
        zip(inventory.features, [-1, -1, -1, 1, 0], strict=True)
    )
    # The mean of t and b is (−1, −1, 0, 0, 0).
    assert model.cosine("p", "t b") == model.cosine("p", {"p", "t", "b"})
    assert model.cosine("p", "t b") == pytest.approx(2 / (2 * 2**0.5))
    with pytest.raises(PhonodslError, match="no segment 'x'"):
        model.cosine("p", "t x")
    with pytest.raises(PhonodslError, match="no member other than p"):
        model.cosine("p", "p")


@pytest.mark.parametrize("kind", ["rnn-lm", "rnn-classifier"])
def test_the_seed_matters_and_the_callers_torch_is_left_alone(train, lexicon, kind):
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    first, second = (train(kind, lexicon, seed=seed).score(["p a"]) for seed in (1, 2))
    assert first.wellformedness[0] != second.wellformedness[0]
    assert torch.equal(torch.get_rng_state(), state) and torch.get_num_threads() == threads


@pytest.mark.parametrize("kind", ["rnn-lm", "rnn-classifier"])
def test_an_absent_device_is_an_error(train, lexicon, kind):
    with pytest.raises(PhonodslError, match=r"no device 'cuda:99' here.*finds: cpu"):
        train(kind, lexicon, device="cuda:99")
