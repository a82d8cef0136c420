"""The statistics, against SciPy and scikit-learn on resamples that are written out in full."""

import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.metrics import roc_auc_score

from phonodsl.evaluation import measures
from phonodsl.evaluation.bootstrap import estimates, resamples
from phonodsl.evaluation.ceiling import ceiling
from phonodsl.evaluation.measures import Resampled, Variable
from phonodsl.evaluation.responses import Responses
from phonodsl.evaluation.temperature import cross_validated, tuned_temperature
from phonodsl.tables.ratings import read_ratings

PEERS = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}


def related(n, decimals):
    random = np.random.default_rng(n)
    x = random.normal(size=n)
    return x.round(decimals), (x + random.normal(size=n)).round(decimals)


def measured(name, x, y, counts):
    return getattr(measures, name)(Resampled(Variable(x), counts), Resampled(Variable(y), counts))


@pytest.mark.parametrize("name", PEERS)
@pytest.mark.parametrize(("n", "decimals"), [(12, 0), (60, 1), (257, 9), (1500, 0), (1500, 2)])
def test_correlations_equal_scipys_in_every_resample(name, n, decimals):
    x, y = related(n, decimals)
    counts = next(resamples(n, 5, seed=1))
    rows = [np.repeat(np.arange(n), column.astype(int)) for column in counts.T]
    expected = [PEERS[name](x[each], y[each]).statistic for each in rows]
    assert measured(name, x, y, counts) == pytest.approx(expected, abs=1e-12)


def test_auc_and_d_equal_those_of_the_written_out_resample():
    x, y = related(80, 1)
    good, counts = y > 0.3, next(resamples(80, 5, seed=2))
    resampled = Resampled(Variable(x), counts)
    for at, column in enumerate(counts.T.astype(int)):
        scores, labels = np.repeat(x, column), np.repeat(good, column)
        t = stats.ttest_ind(scores[labels], scores[~labels]).statistic
        d = t * np.sqrt(1 / labels.sum() + 1 / (~labels).sum())
        assert measures.auc(resampled, good)[at] == pytest.approx(roc_auc_score(labels, scores))
        assert measures.cohens_d(resampled, good)[at] == pytest.approx(d)


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_pearson_survives_extreme_scales(scale):
    x, y = related(30, 3)
    assert measures.correlation(x * scale, y) == pytest.approx(stats.pearsonr(x, y).statistic)


@pytest.mark.parametrize("name", PEERS)
def test_a_resample_of_equal_values_has_no_correlation(name):
    x, y = np.array([0.1, 0.1, 0.1, 0.7]), np.arange(4.0)
    assert np.isnan(measured(name, x, y, np.array([[1.0], [2], [4], [0]]))).all()


def test_the_interval_is_scipys_percentile_interval():
    x, y = related(60, 2)
    found = estimates(lambda counts: {"r": measured("pearson", x, y, counts)}, 60, 10_000, 0)["r"]
    peer = stats.bootstrap(
        (x, y),
        lambda a, b, axis: stats.pearsonr(a, b, axis=axis).statistic,
        paired=True,
        method="percentile",
        random_state=0,
    )
    assert len(found.draws) == 10_000
    assert found.interval() == pytest.approx(tuple(peer.confidence_interval), abs=0.01)


def test_the_temperature_is_the_optimum():
    random = np.random.default_rng(0)
    penalties = np.append(random.exponential(6, 50), np.inf)
    ratings = np.exp(-penalties / 4) + random.normal(0, 0.1, 51)
    peer = optimize.minimize_scalar(
        lambda t: -stats.pearsonr(np.exp(-penalties / t), ratings).statistic, bounds=(0.5, 50)
    )
    assert tuned_temperature(penalties, ratings) == pytest.approx(peer.x, rel=1e-3)


def test_a_cross_validated_prediction_never_sees_its_own_rating():
    random = np.random.default_rng(0)
    penalties, forms = random.exponential(6, 40), list(map(str, range(40)))
    ratings = np.exp(-penalties / 4) + random.normal(0, 0.1, 40)
    changed = ratings + 3 * (np.arange(40) == 7)
    before, after = (cross_validated(penalties, each, forms, 0) for each in (ratings, changed))
    assert before[7] == after[7]
    assert (before != after).sum() > 30


@pytest.mark.parametrize("layout", ["responses", "proportions"])
def test_the_ceiling_is_the_correlation_that_the_truth_reaches(layout, tmp_path):
    random = np.random.default_rng(0)
    truth = random.uniform(0.2, 0.8, 2000)
    answers = random.random((2000, 6)) < truth[:, None]
    if layout == "responses":
        lines = [f"w {at}\t{int(each)}" for at, row in enumerate(answers) for each in row]
    else:
        lines = [f"w {at}\t{row.mean():.2f}\t6" for at, row in enumerate(answers)]
    header = "form\trating" + "\tn" * (layout == "proportions")
    (tmp_path / "r.tsv").write_text("\n".join([header, *lines]))
    ratings = read_ratings(tmp_path / "r.tsv")
    reached = stats.pearsonr(truth, ratings.values).statistic
    assert ceiling(ratings.values, Responses.of(ratings).variances) == pytest.approx(
        reached, abs=0.03
    )
