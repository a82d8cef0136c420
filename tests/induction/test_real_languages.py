"""The learner on published corpora, against maxent2, human ratings and known generalisations."""

import pytest

import phonodsl
from benchmarks.reference import PEER_JOBS, finnish_harmony, loss_per_word, starting_grammar

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")


@pytest.mark.parametrize("job", PEER_JOBS)
def test_fits_better_than_maxent2_at_the_same_size(reference, job):
    _, words, size, complements = PEER_JOBS[job]
    corpus = phonodsl.read_corpus(reference / words)
    theirs = phonodsl.import_grammar(reference / "peers/maxent2" / job / "grammar.txt").fit(corpus)
    ours = phonodsl.learn(
        starting_grammar(job), corpus, max_constraints=size, complements=complements
    )
    target = {"quechua-words": 17.35, "quechua-roots": 9.55}.get(job, loss_per_word(theirs, corpus))
    assert len(ours.constraints) <= size
    assert loss_per_word(ours, corpus) < target <= loss_per_word(theirs, corpus)


def test_predicts_scholes_ratings_from_the_dictionarys_onsets():
    table = phonodsl.compare(["english-onsets", "learn"], train="cmu-onsets", ratings="scholes1966")
    assert table.query("group == 'all' and model == 'learn'").pearson.iloc[0] >= 0.91


@pytest.fixture(scope="module")
def scholes(reference):
    english = reference / "english"
    learned = phonodsl.learn(english / "hw2008_features.tsv", english / "hw2008_onsets.tsv")
    return phonodsl.evaluate(learned, ratings=english / "scholes1966_onsets.tsv").iloc[0]


def test_predicts_scholes_ratings(scholes):
    assert scholes.pearson >= 0.92


@pytest.mark.xfail(reason="With a core and a baseline, tuned r is 0.937.", strict=True)
def test_predicts_scholes_ratings_once_tuned(scholes):
    assert scholes.pearson_tuned >= 0.94


def test_oe_finds_most_of_hayes_and_wilsons_table_4(reference):
    english = reference / "english"
    features = english / "hw2008_features.tsv"
    table4 = phonodsl.import_grammar(english / "hw2008_table4_grammar.tsv", features)
    learned = phonodsl.learn(
        features, english / "hw2008_onsets.tsv", method="oe", baseline="uniform"
    )
    theirs, ours = ({each.pattern for each in grammar.constraints} for grammar in (table4, learned))
    assert len(theirs & ours) >= 16


def test_finds_finnish_backness_harmony(reference):
    folder = reference / "finnish/original"
    features = folder / "mayer_nelson_features_finnish.csv"
    learned = phonodsl.learn(features, folder / "finnish_training.txt", tiers="auto")
    assert learned.spec.tiers[0].members == {"y", "oe", "ae", "u", "o", "a"}
    shares = finnish_harmony(learned)
    assert shares.pop("all") >= 0.95
    assert min(shares.values()) >= 0.9


def test_finds_shona_height_harmony(reference):
    folder = reference / "shona/original"
    learned = phonodsl.learn(folder / "Features.txt", folder / "LearningData.txt", tiers="auto")
    assert learned.spec.tiers[0].members == set("aeiou")
    scores = learned.score(folder / "TestingData.txt")
    label = scores.iloc[:, 1]
    bad, good = (scores.penalty[label.str.match(f"Cluster_.*{end}")] for end in ("bad", "good"))
    assert bad.mean() > good.mean() + 3


def test_finds_quechuas_ban_on_an_ejective_after_another_stop(reference):
    folder = reference / "quechua/original"
    features = folder / "mayer_nelson_features_quechua.csv"
    learned = phonodsl.learn(features, folder / "quechua_training.txt", tiers="auto")
    # Across a cluster, no trigram holds both. The uvular q is a continuant, yet counts as a stop.
    words = [f"{first} a L p+ a" for first in ("s", "m", "k", "q")]
    s, m, k, q = learned.score(words).penalty
    assert min(k, q) > max(s, m) + 2
