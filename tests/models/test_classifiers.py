"""svm and rnn-classifier, and the examples that they learn from."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import SVC, LinearSVC

import phonodsl
from phonodsl import LimitError, PhonodslError
from phonodsl.models.backends.examples import examples
from phonodsl.models.kinds.svm import SVMSettings
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.words import Words
from phonodsl.tables.corpora import as_corpus

ONSETS = {"p": 9, "t": 7, "b": 4, "l": 2, "p l": 3, "b l": 1}
STRINGS = [word for size in (1, 2) for word in product("ptblmai", repeat=size)]
ATTESTED = np.array([" ".join(word) in ONSETS for word in STRINGS])
COUNTS = np.array([ONSETS.get(" ".join(word), 1) for word in STRINGS], dtype=float)


def negatives(corpus, inventory, seed=0, **settings):
    words = encode(as_corpus(corpus), inventory).for_training()
    data = examples(words, len(inventory.segments), SVMSettings(**settings), seed)
    forms = Words.from_codes(data.strings.codes, data.strings.lengths, inventory.segments).forms
    return np.array(forms)[~data.attested].tolist()


def test_negatives_are_all_unattested_strings_up_to_the_longest(inventory):
    expected = {" ".join(word) for word in STRINGS} - set(ONSETS)
    assert sorted(negatives(ONSETS, inventory, negatives=len(expected))) == sorted(expected)


def test_too_many_negatives_are_sampled_at_the_lengths_of_the_corpus(inventory, lexicon):
    sample = negatives(lexicon, inventory, negatives=300)
    assert 150 < len(sample) == len(set(sample) - set(lexicon)) <= 300
    assert {len(form.split()) for form in sample} == {2, 3, 4}
    assert sample != negatives(lexicon, inventory, seed=1, negatives=300)
    assert len(negatives([" ".join("pa" * 50)], inventory, negatives=10)) == 10


def test_a_corpus_with_no_gaps_is_refused():
    with pytest.raises(PhonodslError, match="needs unattested strings"):
        phonodsl.train("svm", ["p", "t"])


@pytest.mark.parametrize("window", [1, 2, 3])
@pytest.mark.parametrize("inputs", ["segments", "features"])
def test_svm_matches_liblinear_on_counts_spelled_out(inventory, inputs, window):
    units = {segment: [segment] for segment in (*inventory.segments, "#")}
    if inputs == "features":
        for segment, row in zip(inventory.segments, inventory.values, strict=True):
            units[segment] = [
                v + f for v, f in zip(row, inventory.features, strict=True) if v != "0"
            ]

    def grams(word):
        edge = ("#",) * max(window - 1, 1)
        padded = [units[segment] for segment in edge + word + edge]
        places = range(len(padded) - window + 1)
        return Counter(str(gram) for i in places for gram in product(*padded[i : i + window]))

    counts = DictVectorizer(sparse=False).fit_transform(map(grams, STRINGS))
    totals = np.where(ATTESTED, COUNTS[ATTESTED].sum(), COUNTS[~ATTESTED].sum())
    peer = LinearSVC(C=0.5, tol=1e-9, max_iter=100_000)
    peer.fit(counts, ATTESTED, COUNTS / totals * len(STRINGS) / 2)
    model = phonodsl.train(
        "svm", ONSETS, features=inventory, inputs=inputs, window=window, cost=0.5
    )
    np.testing.assert_allclose(
        model.score(STRINGS).margin, peer.decision_function(counts), atol=5e-3
    )


def test_sarvers_svm_is_svc_on_padded_repeated_examples(inventory):
    counts = DictVectorizer(sparse=False).fit_transform(
        dict.fromkeys(("#", *w)[-2:], 1) for w in STRINGS
    )
    copies = COUNTS.astype(int)
    peer = SVC(kernel="linear").fit(counts.repeat(copies, axis=0), ATTESTED.repeat(copies))
    scores = phonodsl.train("svm", ONSETS, features=inventory, recipe="sarver").score(STRINGS)
    np.testing.assert_allclose(scores.margin, peer.decision_function(counts), atol=5e-3)
    assert scores.accepted.tolist() == peer.predict(counts).tolist()


def test_ignored_segments_are_as_if_they_were_not_there(inventory):
    model = phonodsl.train("svm", ONSETS, features=inventory, ignore="l m")
    margins = model.score(["p", "p l", "m p l", "p t"]).margin
    assert margins[0] == margins[1] == margins[2] != margins[3]
    with pytest.raises(PhonodslError, match="no segment 'x'"):
        phonodsl.train("svm", ONSETS, ignore="x")


def test_a_single_step_is_pytorchs_own():
    torch = pytest.importorskip("torch")
    from phonodsl.models.backends.neural.elman import ElmanNetwork, SingleSteps

    ours, theirs = ElmanNetwork(5, 8), ElmanNetwork(5, 8)
    theirs.load_state_dict(ours.state_dict())
    steps, optimizer = SingleSteps(ours, 0.5), torch.optim.SGD(theirs.parameters(), 0.5)
    for tokens, label in ([1, 3, 1], 1), ([4], 0), ([0, 2], 0):
        steps.take(np.array(tokens), label)
        optimizer.zero_grad()
        outputs = theirs(np.array(tokens), np.array([0]), np.array([len(tokens)]))
        torch.nn.functional.cross_entropy(outputs, torch.tensor([label])).backward()
        optimizer.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


def test_limits():
    many = " ".join(f"s{number}" for number in range(250))
    with pytest.raises(LimitError, match="smaller window"):
        phonodsl.train("svm", [many], window=3)
    with pytest.raises(LimitError, match="squared-hinge"):
        phonodsl.train("svm", ["s0 s1"], extra_segments=many, loss="hinge", negatives=70_000)


@pytest.mark.parametrize(
    "settings",
    [
        *({"window": window, "steps": 150} for window in (1, 2, 3)),
        {"recipe": "sarver", "steps": 1500, "batch": 1, "learning_rate": 0.1},
    ],
)
def test_the_network_learns_which_strings_are_attested(train, inventory, settings):
    scores = train("rnn-classifier", ONSETS, features=inventory, **settings).score(STRINGS)
    assert scores.accepted.tolist() == ATTESTED.tolist()
    assert scores.wellformedness.between(0, 1).all()


@pytest.mark.parametrize(("kind", "thesis"), [("svm", 0.328), ("rnn-classifier", 0.635)])
def test_the_defaults_pass_the_thesis_on_scholes(quick, kind, thesis):
    quick(kind)
    ratings = phonodsl.read_ratings("scholes1966")
    scores = phonodsl.train(kind, "cmu-onsets").score(ratings).wellformedness
    assert np.corrcoef(scores, ratings.values)[0, 1] > thesis
