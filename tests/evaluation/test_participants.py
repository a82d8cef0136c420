"""Ratings that say who gave them, against pandas, SciPy, scikit-learn and simulation."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression

import phonodsl
from phonodsl import PhonodslError, PhonodslWarning
from phonodsl.evaluation.temperature import cross_validated, tuned_temperature
from phonodsl.phonology.splits import folds

P = phonodsl.parse("inventory p t a\n*p weight 1")
T = phonodsl.parse("inventory p t a\n*t weight 1")
COUNTS = [(p, t) for p in range(8) for t in range(6)]
FORMS = [" ".join("p" * p + "t" * t + "a") for p, t in COUNTS]
PS, TS = (each.score(FORMS).wellformedness.to_numpy() for each in (P, T))


def study(truth, people=12, noise=0.1, seed=0, column="participant"):
    """`truth` is the same for all, or has a row for each participant."""
    ratings = truth + np.random.default_rng(seed).normal(0, noise, (people, len(FORMS)))
    who = np.arange(1, people + 1).repeat(len(FORMS))
    return pd.DataFrame({column: who, "form": FORMS * people, "rating": ratings.ravel()})


def test_by_divides_the_rows_before_they_are_averaged():
    ratings = study(np.array([PS, -PS / 2]), people=2, noise=0.02)
    ratings["block"] = np.random.default_rng(0).choice(["x", "y"], len(ratings))
    for column in ("participant", "block"):
        table = phonodsl.evaluate(P, ratings=ratings, by=column, draws=0).set_index("group")
        for name, rows in ratings.groupby(column):
            means = rows.groupby("form").rating.mean()
            expected = stats.pearsonr(P.score(means.index).wellformedness, means)[0]
            assert table.pearson[str(name)] == pytest.approx(expected)
            assert table.n[str(name)] == len(means)


def test_cross_validated_folds_share_one_scale():
    # Penalties so small that every high T fits alike, so the folds choose very different ones.
    random = np.random.default_rng(0)
    penalties, forms = random.uniform(0, 8, 100), list(map(str, range(100)))
    ratings = -penalties - 0.01 * (penalties - 4) ** 2 * -1 + random.normal(0, 1, 100)
    chosen = [tuned_temperature(penalties[rest], ratings[rest]) for rest, _ in folds(forms, 10)]
    assert max(chosen) > 1.5 * min(chosen)
    r = stats.pearsonr(cross_validated(penalties, ratings, forms, 0), ratings)[0]
    assert r == pytest.approx(stats.pearsonr(-penalties, ratings)[0], abs=0.005)


def test_intervals_cover_the_population_where_participants_differ():
    """Each attends to t in their own way, and on average not at all."""
    covered = {"participant": 0, "nobody": 0}
    truth = stats.pearsonr(TS, PS)[0]
    for seed in range(20):
        slopes = np.random.default_rng(100 + seed).normal(0, 3, (12, 1))
        for column in covered:
            ratings = study(PS + slopes * TS, seed=seed, column=column)
            row = phonodsl.evaluate(T, ratings=ratings, draws=100, score="maxent").iloc[0]
            covered[column] += row.spearman_low < truth < row.spearman_high
    assert covered["participant"] >= 17
    assert covered["nobody"] <= 12


def test_noisy_ratings_leave_the_estimate_inside_its_interval():
    row = phonodsl.evaluate(P, ratings=study(PS, people=4, noise=0.5), draws=400).iloc[0]
    assert row.pearson_low < row.pearson < row.pearson_high
    assert row.participants == 4


def test_the_split_half_ceiling_is_what_the_true_means_reach():
    lenience = np.random.default_rng(1).normal(0, 2, (20, 1))
    ratings = study(PS + lenience, people=20, noise=0.6, column="Subject")
    row = phonodsl.evaluate(P, ratings=ratings, draws=0).iloc[0]
    reliability = PS.var() / (PS.var() + 0.6**2 / 20)
    assert row.ceiling_split_half == pytest.approx(np.sqrt(reliability), abs=0.05)


def test_standardizing_is_by_participant_and_drops_those_who_never_vary():
    ratings = study(PS, noise=0.3).sample(frac=0.7, random_state=0)
    ratings["rating"] = (ratings.rating + 1) * (ratings.participant - 1) ** 2
    z = ratings[ratings.participant > 1].copy()
    z["rating"] = z.groupby("participant").rating.transform(stats.zscore, ddof=1)
    with pytest.warns(PhonodslWarning, match="left out 1 of 12 participants"):
        items = phonodsl.evaluate(P, ratings=ratings, standardize=True, show="items")
    np.testing.assert_allclose(items.rating, z.groupby("form").rating.mean()[items.form])
    with pytest.raises(PhonodslError, match="no column 'participant'"):
        phonodsl.evaluate(P, ratings=z.drop(columns="participant"), standardize=True)


def test_each_participants_fit():
    ratings = study(PS, people=4, noise=0.3, column="worker")
    comparison = phonodsl.Comparison(
        {"p": P, "t": T}, ratings=ratings, participant="worker", draws=0
    )
    table = comparison.frame("participants").set_index(["participant", "model"])
    own, rest = ratings[ratings.worker == 3], ratings[ratings.worker != 3]
    assert table.spearman["3", "t"] == pytest.approx(stats.spearmanr(TS, own.rating)[0])
    others = rest.groupby("form").rating.mean()[FORMS]
    expected = stats.pearsonr(others, own.rating)[0]
    assert table.pearson["3", "the other participants"] == pytest.approx(expected)
    dots = comparison.figures()["participants"].axes[0].lines[-1].get_ydata()
    assert sorted(dots) == sorted(table.spearman[:, "t"])


def test_a_model_adds_to_another_only_if_it_knows_something_else():
    models = {"p": P, "t": T}
    ratings = study(PS + TS / 2)
    both = phonodsl.compare(models, ratings=ratings, show="increments", draws=200)
    both = both.set_index("model")
    y, scores = ratings.groupby("form").rating.mean()[FORMS], np.column_stack([PS, TS])
    x, y, errors = np.hstack([scores, stats.rankdata(scores, axis=0)]), y.to_numpy(), []
    for rest, fold in (each for seed in range(5) for each in folds(FORMS, 10, seed)):
        within = x[fold].clip(x[rest].min(axis=0), x[rest].max(axis=0))
        predicted = LinearRegression().fit(x[rest], y[rest]).predict(within)
        errors += list(y[fold] - predicted)
    assert both.r2_after["t"] == pytest.approx(1 - np.mean(np.square(errors)) / np.var(y))
    assert (both.low > 0).all()
    one = phonodsl.compare(models, ratings=study(PS), show="increments", draws=200)
    assert one.set_index("model").low.gt(0).to_dict() == {"p": True, "t": False}
    rescaled = {"p": P, "steeper": phonodsl.parse("inventory p t a\n*p weight 9")}
    twins = phonodsl.compare(
        rescaled, ratings=study(-np.array(COUNTS)[:, 0]), show="increments", draws=0
    )
    assert twins.gain.abs().max() < 0.005


def test_piped_output_has_the_verdict_on_standard_error(run, files):
    done = run(
        "compare", "weighted.phon", "ngram", "--train", "train.tsv", "--ratings", "ratings.tsv"
    )
    assert done.stdout.startswith("model\tgroup")
    assert "weighted: Pearson r" in done.stderr
    assert " leads " in done.stderr
    assert "Not fitted to train.tsv, having weights already: weighted." in done.stderr


def test_a_model_of_onsets_that_knows_vowels_objects_to_words():
    features, onsets = phonodsl.parse("inventory p t l a\n*t l"), ["p", "t", "p l", "t p l p t"]
    for model in (features.fit(onsets), phonodsl.train("ngram", onsets, features=features)):
        with pytest.warns(PhonodslWarning, match="trained on forms without vowels"):
            model.score(["p a"])
