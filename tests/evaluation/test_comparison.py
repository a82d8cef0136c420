"""`compare` and `evaluate`, against figures worked out from `score` and against published ones."""

import io
import json
import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

import phonodsl
from phonodsl import Comparison, PhonodslError, PhonodslWarning
from phonodsl.models.trainer import Trainer
from phonodsl.phonology.splits import folds

pytestmark = pytest.mark.usefixtures("files")

MAIN_JOB = ["compare", "english-onsets", "learn", "--train", "cmu-onsets"]
MAIN_JOB += ["--ratings", "scholes1966"]


def overall(models, **arguments):
    table = phonodsl.compare(models, **{"draws": 200} | arguments)
    return table[table.group == "all"].set_index("model")


def scored(model="weighted.phon"):
    table = phonodsl.load(model).score("ratings.tsv")
    return table.assign(rating=table.rating.astype(float))


def test_each_group_has_scipys_correlations_inside_their_intervals():
    table, scores = phonodsl.evaluate("weighted.phon", ratings="ratings.tsv"), scored()
    assert table.group.tolist() == ["all", "legal", "illegal", "marginal"]
    assert table.n.tolist() == [10, 5, 4, 1]
    peers = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}
    for _, row in table.head(3).iterrows():
        items = scores if row.group == "all" else scores[scores.group == row.group]
        for name, peer in peers.items():
            assert row[name] == pytest.approx(peer(items.wellformedness, items.rating).statistic)
            assert row[f"{name}_low"] - 1e-9 <= row[name] <= row[f"{name}_high"] + 1e-9
    assert "fewer than 3 items" in table.note[3]


def test_the_tuned_figure_is_the_one_at_its_temperature():
    row = overall("weighted.phon", ratings="ratings.tsv").iloc[0]
    again = overall("weighted.phon", ratings="ratings.tsv", temperature=row.temperature).iloc[0]
    assert row.pearson_tuned == pytest.approx(again.pearson)
    assert row.pearson_tuned > max(row.pearson, row.pearson_cv)


def test_labels_give_scikit_learns_figures():
    comparison = Comparison("weighted.phon", ratings="ratings.tsv", draws=0)
    items = scored().query("group != 'marginal'")
    good, row = items.group == "legal", comparison.frame().iloc[0]
    assert row.auc == pytest.approx(metrics.roc_auc_score(good, items.wellformedness))
    assert row.accuracy == metrics.accuracy_score(good, items.maxent >= 0.05)
    matrix = comparison.frame("confusion").head(2)[["accepted", "rejected"]]
    peer = metrics.confusion_matrix(good, items.maxent >= 0.05, labels=[True, False])
    assert matrix.values.tolist() == peer.tolist()


def test_named_sides_and_another_column_to_group_by():
    table = phonodsl.evaluate("weighted.phon", ratings="ratings.tsv", good="legal", by="block")
    assert table.group.tolist() == ["all", "1", "2"]
    items = scored().query("block == '2'")
    peer = metrics.roc_auc_score(items.group == "legal", items.wellformedness)
    assert table.auc[2] == pytest.approx(peer)


def test_length_is_measured_and_held_constant():
    row, items = overall("weighted.phon", ratings="ratings.tsv").iloc[0], scored()
    lengths = items.form.str.split().str.len()
    rest = [
        column - np.polyval(np.polyfit(lengths, column, 1), lengths)
        for column in (items.wellformedness, items.rating)
    ]
    assert row.length_r == pytest.approx(stats.pearsonr(items.wellformedness, lengths).statistic)
    assert row.pearson_partial == pytest.approx(stats.pearsonr(*rest).statistic)


def test_a_penalty_can_stand_as_the_prediction():
    row, items = overall("weighted.phon", ratings="ratings.tsv", score="penalty").iloc[0], scored()
    assert row.pearson == pytest.approx(stats.pearsonr(-items.penalty, items.rating).statistic)
    assert math.isnan(row.pearson_tuned)


def test_differences_are_paired():
    models = {"a": "weighted.phon", "b": "weighted.phon", "c": "bare.phon"}
    comparison = Comparison(models, ratings="ratings.tsv", draws=500)
    gaps = comparison.frame("differences").query("group == 'all' and statistic == 'pearson'")
    r = comparison.frame().query("group == 'all'").pearson.tolist()
    assert gaps[["difference", "low", "high"]].values[0].tolist() == [0, 0, 0]
    assert gaps.difference.values[1] == pytest.approx(r[0] - r[2])


def test_a_models_figures_do_not_depend_on_its_rivals():
    alone = phonodsl.evaluate("weighted.phon", ratings="ratings.tsv")
    together = phonodsl.compare(["bare.phon", "weighted.phon"], ratings="ratings.tsv")
    pd.testing.assert_frame_equal(alone, together.tail(4).reset_index(drop=True), check_exact=True)


def test_likelihoods_follow_from_score():
    row = overall("bare.phon", train="train.tsv", heldout="heldout.tsv", frequency="counts").iloc[0]
    fitted = phonodsl.load("bare.phon").fit("train.tsv", frequency="counts")
    assert row.heldout_logprob == pytest.approx(fitted.score("heldout.tsv").logprob @ [3, 1, 2] / 6)
    total = fitted.score("train.tsv").logprob @ phonodsl.read_corpus("train.tsv").counts
    # Three weights, four free terms for five segments, and one free share for the two lengths.
    assert row.aic == pytest.approx(2 * 8 - 2 * total)
    assert row.bic == pytest.approx(8 * math.log(36) - 2 * total)


def test_cross_validation_retrains_on_each_fold():
    corpus, total = phonodsl.read_corpus("train.tsv"), 0
    for kept, left_out in folds(corpus, 4, seed=3):
        part = {corpus[at]: corpus.counts[at] for at in kept}
        model = phonodsl.train("ngram", part, features="weighted.phon", frequency="counts")
        total += model.score([corpus[at] for at in left_out]).logprob @ corpus.counts[left_out]
    table = overall(
        ["weighted.phon", "ngram"], train="train.tsv", folds=4, seed=3, frequency="counts"
    )
    assert table.cv_logprob["ngram"] == pytest.approx(total / 36)
    assert "not trained here" in table.note["weighted"]


def test_held_out_words_that_were_trained_on_are_pointed_out():
    with pytest.warns(PhonodslWarning, match="1 of its 2 forms are also in the training corpus"):
        overall("ngram", train="train.tsv", heldout=["p a", "a p"])


def test_infinite_and_constant_scores_have_reasons(files):
    models = ["ngram:smoothing=none", files("idle.phon", "inventory p t s l a")]
    data = {"train": "train.tsv", "ratings": "ratings.tsv", "heldout": "heldout.tsv"}
    table = overall(models, baseline="uniform", **data)
    infinite, constant = table.iloc[0], table.iloc[1]
    assert math.isnan(infinite.pearson) and not math.isnan(infinite.spearman)
    assert "of 10 scores are infinite (pearson" in infinite.note
    assert infinite.heldout_logprob == -math.inf and "probability 0 for" in infinite.note
    assert "predictions are constant (pearson, spearman, kendall" in constant.note


def test_the_worst_item_comes_first_with_its_constraints():
    table, items = phonodsl.evaluate("weighted.phon", ratings="ratings.tsv", show="worst"), scored()
    line = stats.linregress(items.wellformedness, items.rating)
    assert (table.form[0], table.violations[0]) == ("s a", "none")
    assert table.predicted[0] == pytest.approx(line.intercept + line.slope)
    assert table.set_index("form").violations["t l a t l"] == "NoTL ×2 (8.00); NoFinalL (0.50)"


@pytest.mark.parametrize("name", ["bare.phon", "weighted.phon"])
def test_a_constraints_loss_is_what_deleting_its_line_costs(name, files, tmp_path):
    data = {"train": "train.tsv", "ratings": "ratings.tsv", "heldout": "heldout.tsv"}
    lines = (tmp_path / name).read_text().splitlines()
    files("less.phon", "\n".join(line for line in lines if "NoTL" not in line))
    whole, less = (overall(each, **data).iloc[0] for each in (name, "less.phon"))
    row = phonodsl.evaluate(name, show="constraints", **data).iloc[0]
    assert (row.constraint, row.refitted) == ("NoTL", name == "bare.phon")
    for figure in ("pearson", "spearman", "auc", "train_logprob", "heldout_logprob"):
        expected = pytest.approx(whole[figure] - less[figure], abs=1e-4, nan_ok=True)
        assert row[f"{figure}_loss"] == expected


def test_missing_weights_are_fitted_around_given_ones(files):
    files("part.phon", "inventory p t a\nconstraint P: *p weight 1.23456\nconstraint T: *t\n")
    grammar = Trainer.of("part.phon:sigma2=1e9").fit({"p": 30, "t": 10, "a": 60})
    # T's share is 10 in 100, so e^−w = (1 + e^−1.23456) / 9.
    expected = math.log(9 / (1 + math.exp(-1.23456)))
    assert grammar.weights == {"P": 1.23456, "T": pytest.approx(expected, abs=1e-4)}
    assert phonodsl.parse(str(grammar)).parameters == 1
    refitted = Trainer.of("part.phon:sigma2=1e9").fit({"p": 30, "t": 10, "a": 60}, refit=True)
    assert refitted.weights == pytest.approx({"P": math.log(2), "T": math.log(6)}, abs=1e-4)


def test_a_kept_weight_has_a_limit():
    grammar = phonodsl.parse("inventory p a\n*p weight 900\n*a a")
    with pytest.raises(phonodsl.LimitError, match="none above 50"):
        grammar.fit(["p a"], keep_weights=True)


@pytest.mark.parametrize("sigma2", [0, 1e-320, math.inf, math.nan, "1"])
@pytest.mark.parametrize("model", ["bare.phon", "learn"])
def test_the_prior_needs_a_usable_variance(model, sigma2):
    with pytest.raises(PhonodslError, match="sigma2 must be"):
        Trainer(Trainer.of(model).model, {"sigma2": sigma2}).fit("train.tsv")


def test_given_weights_stay_unless_refitted():
    assert Trainer.of("weighted.phon").fit("train.tsv") == phonodsl.load("weighted.phon")
    refitted = Trainer.of("weighted.phon").fit("train.tsv", refit=True, frequency="types")
    assert refitted == phonodsl.load("weighted.phon").fit("train.tsv", frequency="types")
    assert Trainer.of("weighted.phon:as=categorical").fit("train.tsv").kind == "categorical"


def test_learn_takes_declarations_but_no_constraints():
    models = Comparison(["weighted.phon", "learn"], train="train.tsv", ratings="ratings.tsv").models
    alone = phonodsl.learn(phonodsl.parse("inventory p t s l a"), "train.tsv")
    assert models["learn"].weights == alone.weights


def test_all_models_are_compared_on_the_same_items(files):
    models = ["weighted.phon", files("small.phon", "inventory p t l a\n*t l")]
    with pytest.raises(PhonodslError, match=r"(?s)3 of 10 words.*The model is small"):
        overall(models, ratings="ratings.tsv")
    with pytest.warns(PhonodslWarning) as caught:
        table = overall(models, ratings="ratings.tsv", unknown="skip")
    assert "compared on the 7 of 10 words" in str(caught[-1].message)
    items = scored().query("not form.str.contains('s')")
    peer = stats.pearsonr(items.wellformedness, items.rating).statistic
    assert (table.n.tolist(), table.pearson["weighted"]) == ([7, 7], pytest.approx(peer))


@pytest.mark.parametrize("kind", ["ngram", "learn"])
def test_a_segment_that_training_lacks_is_scored_as_unseen(kind, files):
    files("new.tsv", "p a\t3\nt a\t2\nk a\t1\n")
    with pytest.warns(PhonodslWarning, match="train.tsv has no k"):
        assert overall(kind, train="train.tsv", ratings="new.tsv").n.item() == 3


def test_a_respelling_is_not_taken_for_a_new_segment(files):
    with pytest.raises(PhonodslError, match="did you mean a"):
        overall("ngram", train="train.tsv", ratings=files("new.tsv", "p a\t3\nt a1\t2\n"))


@pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")
@pytest.mark.parametrize("model", ["english-onsets", "ngram"])
def test_whole_words_are_refused_by_an_onset_model_unless_cut(model):
    words = phonodsl.read_ratings("scholes1966", column="word")
    for unknown in ("error", "skip"):
        with pytest.raises(PhonodslError, match="onsets=True"):
            overall(model, train="cmu-onsets", ratings=words, unknown=unknown)
    comparison = Comparison(model, train="cmu-onsets", ratings=words, onsets=True)
    onsets = [" ".join(word.split()[:2]) for word in words.items]
    expected = comparison.models[model].score(onsets).wellformedness
    assert comparison.frame("items")[model].tolist() == expected.tolist()


def test_score_takes_just_the_onsets_when_told_to(run, files):
    files("words.txt", "B L IH K\nB N IH K\nAE N T\n")
    assert "use --onsets" in run("score", "english-onsets", "words.txt", status=1).stderr
    assert run("score", "english-onsets", "words.txt", "--onsets").stdout.splitlines() == [
        "form\tonset\twellformedness\taccepted",
        "B L IH K\tB L\t1.0\ttrue",
        "B N IH K\tB N\t0.0\tfalse",
        "AE N T\t∅\t1.0\ttrue",
    ]


def test_beside_an_onset_model_a_model_of_words_still_scores_whole_words(files):
    onsets = phonodsl.load(files("onsets.phon", "inventory p t s l\n*t l\n*l #"))
    words = phonodsl.train("ngram", ["s t a l a", "p l a p", "t a"])
    table = phonodsl.compare([onsets, words], ratings="ratings.tsv", onsets=True, show="items")
    assert table.onsets.tolist() == [0, 0, 1, 1, 1, 0, 1, 0, 0, 1]
    assert table.ngram.tolist() == words.score("ratings.tsv").wellformedness.tolist()


def test_an_onset_model_that_knows_vowels_is_not_silent_either(files):
    files("onsets.txt", "p\nt\np l\ns t\ns l\n")
    with pytest.raises(PhonodslError, match="trained on forms without vowels"):
        overall("bare.phon", train="onsets.txt", ratings="ratings.tsv")
    with pytest.warns(PhonodslWarning, match="trained on forms without vowels"):
        overall(Trainer.of("bare.phon").fit("onsets.txt"), ratings="ratings.tsv")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ngram --ratings ratings.tsv", "needs a corpus"),
        ("ngram:ordre=2 --train train.tsv --ratings ratings.tsv", "no setting 'ordre'"),
        ("ngram:order=2,k --train train.tsv --ratings ratings.tsv", "name=value"),
        ("bare.phon:sigma2=big --train train.tsv --ratings ratings.tsv", "must be a number"),
        ("weighted.phon:sigma2=2 --train train.tsv --ratings ratings.tsv", "--refit"),
        ("half.phon --ratings ratings.tsv", "some constraints but not"),
        ("bare.phon --ratings ratings.tsv --refit", "needs --train"),
        ("bare.phon --ratings ratings.tsv --good fine", "Its groups are: legal, illegal"),
        ("bare.phon --ratings ratings.tsv --by list", "no column 'list'"),
        ("bare.phon --ratings ratings.tsv --show differences", "two models"),
        ("bare.phon --heldout heldout.tsv --show worst", "needs --ratings"),
        ("gross --train train.tsv", "nothing to test against"),
        ("ngram --train train.tsv --folds 9", "9 distinct forms"),
        ("ratings.tsv --ratings bare.phon", "bare.phon"),
    ],
)
def test_faults_get_a_message(arguments, message, run, files):
    files("half.phon", "inventory p t s l a\n*t l weight 2\n*p p")
    assert message in run("compare", *arguments.split(), status=1).stderr


def test_the_command_and_python_give_the_same_table(run):
    data = {"train": "train.tsv", "ratings": "ratings.tsv", "heldout": "heldout.tsv"}
    arguments = ["compare", "bare.phon", "gross", *(f"--{k}={v}" for k, v in data.items())]
    printed = pd.read_csv(io.StringIO(run(*arguments).stdout), sep="\t").fillna({"note": ""})
    pd.testing.assert_frame_equal(printed, phonodsl.compare(["bare.phon", "gross"], **data))
    assert json.loads(run(*arguments, "--format", "json").stdout)[4]["pearson_tuned"] is None


def test_long_names_keep_the_terminal_narrow_and_tuned_beside_untuned(run, files, tmp_path):
    name = files("a-grammar-with-a-very-long-name.phon", (tmp_path / "weighted.phon").read_text())
    result = run("compare", name, "bare.phon", "--ratings", "ratings.tsv", "--format", "table")
    lines = result.stdout.splitlines()
    assert max(map(len, lines)) <= 100
    assert "Pearson r" in next(line for line in lines if "tuned r" in line)
    assert "Kendall τ" in result.stdout


def test_the_main_job_passes_the_baseline_without_heavy_libraries():
    script = (
        "import sys; from phonodsl.cli.main import cli; cli(sys.argv[1:], standalone_mode=False); "
        "assert not {'pandas', 'scipy.stats', 'sklearn', 'matplotlib'} & sys.modules.keys()"
    )
    done = subprocess.run([sys.executable, "-c", script, *MAIN_JOB], capture_output=True)
    assert done.returncode == 0, done.stderr
    table = pd.read_csv(io.BytesIO(done.stdout), sep="\t").query("group == 'all'")
    assert table.model.tolist() == ["english-onsets", "learn"]
    assert (table.pearson > 0.803).all()


def test_hayes_and_wilsons_published_figures(reference):
    english = reference / "english"
    table = pd.read_csv(english / "hw2008_table4_grammar.tsv", sep="\t")
    lines = [f"{row.constraint} weight {row.weight_tableau}" for row in table.itertuples()]
    features = (english / "hw2008_features.tsv").as_posix()
    grammar = phonodsl.parse("\n".join([f'features from "{features}"', *lines]))

    scholes = phonodsl.evaluate(grammar, ratings=english / "scholes1966_onsets.tsv", temperature=1)
    row = scholes.iloc[0]
    assert [row.pearson_tuned, row.pearson, row.spearman] == pytest.approx(
        [0.946, 0.874, 0.889], abs=5e-4
    )
    assert round(row.temperature, 1) == 7.4
    assert [row.pearson_tuned_low, row.pearson_tuned_high] == pytest.approx([0.91, 0.97], abs=0.01)

    daland = phonodsl.read_ratings(english / "daland2011.tsv", column="arpabet")
    row = overall(grammar, ratings=daland, onsets=True).iloc[0]
    assert (row.n, round(row.spearman, 2), round(row.kendall, 2)) == (96, 0.90, 0.74)


def test_a_grammar_of_the_labelling_rule_separates_finnish_perfectly(reference):
    test = reference / "finnish" / "test.tsv"
    segments = " ".join(sorted(set(" ".join(phonodsl.read_corpus(test)).split())))
    grammar = phonodsl.parse(
        f"inventory {segments}\n*{{y, oe, ae}} []* {{u, o, a}}\n*{{u, o, a}} []* {{y, oe, ae}}"
    )
    row = overall(grammar, ratings=test).iloc[0]
    assert (row.auc, row.accuracy, row.gradience) == (1, 1, 0)
    assert "don't vary within" in row.note


def test_penalties_that_differ_only_by_rounding_are_tied():
    text = "inventory p t k a \n *p weight 1.1 \n *t weight 2.2 \n *k weight 3.3"
    ratings = pd.DataFrame({"form": ["a a", "p a", "k a", "p t"], "rating": [4, 3, 2, 1]})
    row = overall([phonodsl.parse(text)], ratings=ratings, temperature=1).iloc[0]
    assert row.spearman == pytest.approx(stats.spearmanr([3, 2, 1, 1], ratings.rating)[0])


def test_a_grammar_with_no_constraints_is_fitted_as_a_baseline():
    empty = phonodsl.parse("inventory p t s l a")
    row = overall(
        [empty], baseline="uniform", train="train.tsv", heldout="heldout.tsv", frequency="counts"
    ).iloc[0]
    # The held-out words have 3 segments, as 17 of the 36 training words do.
    assert row.heldout_logprob == pytest.approx(math.log(17 / 36 / 5**3), abs=0.03)


def test_one_word_has_no_interval():
    row = overall(["bare.phon"], train="train.tsv", heldout=["s p a"]).iloc[0]
    assert row.heldout_logprob < 0 and math.isnan(row.heldout_logprob_low)
