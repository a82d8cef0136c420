"""The blend, and the n-gram model inside it that is smoothed through features."""

from itertools import product

import numpy as np
import pytest

import phonodsl
from phonodsl.models.backends.feature_ngram import FeatureNGram, fit_feature_ngram
from phonodsl.models.loading import trained_model
from phonodsl.phonology.encoding import encode
from phonodsl.tables.corpora import as_corpus

ONSETS = ["p", "b", "t", "d", "k", "s", "m", "n", "l", "p l", "k l", "s l"]
WORDS = [f"{onset} {vowel} {coda}" for onset in ONSETS for vowel in "aiu" for coda in "tnsk"]
IPA = phonodsl.parse("features from hayes2009\ninventory p b t d k s m n l a i u").inventory


def smoothed(words, inventory):
    arrays = fit_feature_ngram(encode(as_corpus(words), inventory), inventory)
    return lambda forms: FeatureNGram(inventory, arrays).logprobs(
        encode(as_corpus(forms), inventory)
    )


@pytest.fixture(scope="module")
def blend():
    return phonodsl.train("blend", WORDS)


def test_the_probabilities_of_all_words_sum_to_one():
    inventory = phonodsl.parse("features from hayes2009\ninventory p a").inventory
    logprobs = smoothed(["p a", "a", "p a p", "a p"] * 50, inventory)
    every = [" ".join(word) or "∅" for size in range(13) for word in product("pa", repeat=size)]
    assert np.exp(logprobs(every)).sum() == pytest.approx(1, abs=1e-3)


def test_many_words_outweigh_the_prior():
    logprobs = smoothed(["p a"] * 3000 + ["t i"] * 1000, IPA)
    np.testing.assert_allclose(np.exp(logprobs(["p a", "t i"])), [0.75, 0.25], atol=0.02)


def test_an_unseen_cluster_is_better_if_it_is_like_seen_ones(blend):
    """b and n are equally common, and neither comes before l; but b is like p, and n is not."""
    scores = blend.score(["p l a t", "b l a t", "n l a t"])
    assert scores.features_part.is_monotonic_decreasing
    assert scores.features_part[1] - scores.features_part[2] > 0.3
    assert scores.wellformedness.is_monotonic_decreasing


def test_it_is_the_documented_mean_of_its_parts(blend):
    forms = ["p a t", "l p a", "a", "s l i n k"]
    scores = blend.score(forms)
    ngram = phonodsl.train("ngram", WORDS, syllables=True).score(forms).logprob
    np.testing.assert_allclose(scores.ngram_part, ngram)
    mean = (2 * scores.features_part + scores.ngram_part + scores.grammar_part) / 4
    np.testing.assert_allclose(scores.wellformedness, mean / np.cbrt([4, 4, 2, 6]))


def test_its_file_cannot_make_it_read_another(blend, tmp_path):
    (tmp_path / "other.phon").write_bytes(blend.arrays["grammar"].tobytes())
    text = f'include "{(tmp_path / "other.phon").as_posix()}"'.encode()
    arrays = {**blend.arrays, "grammar": np.frombuffer(text, np.uint8)}
    type(blend)(blend.inventory, blend.settings, blend.origin, arrays).save(tmp_path / "m")
    with pytest.raises(phonodsl.PhonodslError, match="names another file"):
        trained_model((tmp_path / "m").read_bytes(), "m")


def test_a_network_joins_only_if_asked(blend, tmp_path):
    pytest.importorskip("torch")
    phonodsl.train("blend", WORDS[::4], network=True).save(tmp_path / "m")
    assert "network_part" in phonodsl.load(tmp_path / "m").score(["p a t"])
    assert "network_part" not in blend.score(["p a t"])
