"""The table against `compare`, resuming, and the same bytes wherever the runs are made."""

import shutil
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import phonodsl
from phonodsl.experiments import single_run
from phonodsl.experiments.design import read_experiment
from phonodsl.models import learning

pytestmark = [
    pytest.mark.usefixtures("no_plots"),
    pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning"),
]

TWO = 'models = ["mine.phon", "ngram:order=2"]\n'


def fresh_runs(path, **options):
    """The names of the models that had to be trained."""
    lines = []
    phonodsl.run(path, jobs=1, tell=lines.append, **options)
    return [line.split()[1].rstrip(",") for line in lines if line.startswith("[")]


def test_rows_are_those_of_compare(project):
    path = project(
        'frequencies = ["counts", "types"]\nseeds = [3]\n'
        'models = ["mine.phon", "mine.phon:as=categorical", "ngram:order=2", "learn"]'
    )
    table = phonodsl.run(path, jobs=1)
    mine = str(project.folder / "mine.phon")
    for frequency in ("counts", "types"):
        expected = phonodsl.compare(
            [mine, "ngram:order=2", "learn"],
            train=project.folder / "words.tsv",
            ratings=project.folder / "ratings.csv",
            frequency=frequency,
            seed=3,
            draws=20,
        ).drop(columns="model")
        ours = table[table.frequency == frequency].reset_index()
        pd.testing.assert_frame_equal(ours[expected.columns], expected)
    # A model that is not trained runs once, and is not given weights on the way.
    once = table[table.model == "mine.phon:as=categorical"]
    assert once.group.tolist() == ["all", "attested", "unattested"]
    assert once.corpus.isna().all()
    assert once["mean"].tolist() == [0, 0, 0]


def test_factors_cross_and_saved_models_are_the_ones_tested(project):
    table = phonodsl.run(project("seeds = 2\nfolds = 2\nmodels.ngram.order = [1, 2]"), jobs=1)
    table = table[table.group == "all"]
    assert table[["order", "seed", "fold"]].values.tolist() == [
        [order, seed, fold] for order in (1, 2) for seed in (0, 1) for fold in (1, 2)
    ]
    ratings = pd.read_csv(project.folder / "ratings.csv")
    for row in table.itertuples():
        scores = phonodsl.load(Path("study-results", row.file)).score(ratings).wellformedness
        assert row.pearson == pytest.approx(np.corrcoef(scores, ratings.rating)[0, 1])


def test_folds_are_those_of_compare(project):
    (project.folder / "flat.txt").write_text("pa\nta\npat\ntap\napa\npla\nlat\nla\n")
    path = project('corpora = "flat.txt"\nfolds = 4\nmodels = "ngram"', data="")
    expected = phonodsl.compare(["ngram"], train=project.folder / "flat.txt", folds=4)
    table = phonodsl.run(path, jobs=1)
    assert table.n.tolist() == [2] * 4
    assert table.heldout_logprob.mean() == pytest.approx(expected.cv_logprob[0])


def test_a_classifier_on_its_own_examples(project):
    row = phonodsl.run(
        project('models = "svm:window=2,balance=false,cost=0.05,frequency=counts"'), jobs=1
    ).iloc[0]
    model = phonodsl.load(Path("study-results", row.file))
    words = pd.read_csv(project.folder / "words.tsv", sep="\t")
    strings = [" ".join(each) for n in (1, 2, 3) for each in product("ptla", repeat=n)]
    negatives = model.score(sorted(set(strings) - set(words.form))).accepted
    assert row.negatives_rejected == pytest.approx(1 - negatives.mean())
    accepted = model.score(words).accepted
    assert row.positives_accepted == pytest.approx(np.average(accepted, weights=words["count"]))
    ratings = pd.read_csv(project.folder / "ratings.csv")
    verdicts = model.score(ratings).accepted
    assert row.pearson_accepted == pytest.approx(np.corrcoef(verdicts, ratings.rating)[0, 1])


def test_a_network_gets_its_cosines_and_padded_perplexity(project):
    pytest.importorskip("torch")
    text = 'features = "segments.phon"\ncosines.c = { segment = "p", class = "C" }\n'
    row = phonodsl.run(project(text + 'models = "rnn-lm:epochs=1"')).iloc[0]
    model = phonodsl.load(Path("study-results", row.file))
    p, others = model.embeddings().loc["p"], model.embeddings().loc[["t", "l"]].mean()
    assert row.cosine_c == pytest.approx(p @ others / np.linalg.norm(p) / np.linalg.norm(others))
    scores = model.score(project.folder / "ratings.csv")
    symbols = scores.form.str.count(" ") + 3
    assert row.padded_perplexity == pytest.approx(np.exp(-scores.logprob / symbols).mean())


def test_a_second_run_trains_nothing_and_writes_the_same(project):
    path = project(TWO)
    assert len(fresh_runs(path)) == 2
    files = [Path("study-results", name) for name in ("results.tsv", "report.html")]
    first = [file.read_bytes() for file in files]
    moved = shutil.move(project.folder, "elsewhere")
    assert fresh_runs(Path(moved, "study.toml")) == []
    assert [file.read_bytes() for file in files] == first
    assert len(fresh_runs(Path(moved, "study.toml"), fresh=True)) == 2


@pytest.mark.parametrize(
    ("file", "old", "new", "again"),
    [
        ("words.tsv", "p a\t9", "p a\t8", ["mine.phon", "ngram:order=2"]),
        ("ratings.csv", "6.5", "6.4", ["mine.phon", "ngram:order=2"]),
        ("segments.phon", "t, l}", "t}", ["mine.phon", "ngram:order=2"]),
        ("study.toml", "order=2", "order=1", ["ngram:order=1"]),
        ("study.toml", "draws = 20", "draws = 21", ["mine.phon", "ngram:order=2"]),
        ("study.toml", "draws = 20", "draws = 20\nseeds = 2", ["mine.phon", "ngram:order=2"]),
        ("study.toml", "draws = 20", 'draws = 20\ntitle = "Renamed"', []),
    ],
)
def test_a_change_reruns_what_depends_on_it(project, file, old, new, again):
    path, file = project(TWO), project.folder / file
    fresh_runs(path)
    file.write_text(file.read_text().replace(old, new))
    assert fresh_runs(path) == again


def test_a_retrained_model_file_or_another_version_is_not_reused(project, monkeypatch):
    path = project('models = "given.model"')
    for order in (1, 2):
        model = phonodsl.train("ngram", project.folder / "words.tsv", order=order)
        model.save(project.folder / "given.model")
        assert fresh_runs(path) == ["given.model"]
    monkeypatch.setattr(single_run, "VERSION", "99")
    assert fresh_runs(path) == ["given.model"]


@pytest.mark.parametrize("pattern", ["*.json", "*.model"])
@pytest.mark.parametrize("damage", [lambda b: b[:40], lambda b: b.replace(b"1", b"2")])
def test_a_damaged_run_is_made_again(project, pattern, damage):
    path = project('models = "ngram"')
    fresh_runs(path)
    (file,) = Path("study-results/finished-runs").glob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert fresh_runs(path) == ["ngram"]


def test_an_interrupted_learner_is_not_kept(project, run, monkeypatch):
    path, induce = project('models = ["ngram", "learn"]'), learning.induce

    def interrupted(*arguments):
        return replace(induce(*arguments), interrupted=True)

    with monkeypatch.context() as patch:
        patch.setattr(learning, "induce", interrupted)
        assert "finished runs are kept" in run("run", path, "-j1", status=130).stderr
    assert not Path("study-results/results.tsv").exists()
    assert fresh_runs(path) == ["learn"]


def test_a_failed_run_costs_no_other(project, run):
    (project.folder / "narrow.phon").write_text("inventory p t a\n*p p\n")
    path = project('features = "segments.phon"\nmodels = ["narrow.phon", "ngram"]')
    assert "1 of 2 runs failed" in run("run", path, "-j1", status=1).stderr
    (project.folder / "narrow.phon").write_text("inventory p t l a\n*p p\n")
    assert fresh_runs(path) == ["narrow.phon"]


def test_warnings_outlast_the_run_that_gave_them(project, run):
    with (project.folder / "ratings.csv").open("a") as file:
        file.write("k a,3,unattested\n")
    path = project('models = "ngram"')
    for _ in range(2):
        assert "warning: ngram: words.tsv has no k." in run("run", path, "-j1").stderr


def test_files_that_are_not_ours_are_left_alone(project, run):
    Path("results.tsv").write_text("my own")
    assert "would be replaced" in run("run", project(TWO), "-o", ".", status=1).stderr
    assert Path("results.tsv").read_text() == "my own"


def test_a_task_needs_none_of_the_users_files(project):
    runs = read_experiment(project('models = ["mine.phon", "learn"]')).runs
    shutil.rmtree(project.folder)
    for each in runs:
        outcome = single_run.attempt(each.key, each.task, True)[1]
        assert phonodsl.parse(outcome.model.decode()).kind == "maxent"


def test_a_worker_with_another_version_refuses(project, monkeypatch):
    (only,) = read_experiment(project('models = "ngram"')).runs
    monkeypatch.setattr(single_run, "VERSION", "99")
    assert "A worker has phonodsl 99" in single_run.attempt(only.key, only.task, True)[1]


def test_a_malformed_scheduler_address(project, run):
    pytest.importorskip("distributed")
    error = run("run", project(TWO), "--scheduler", "htp://", status=1).stderr
    assert "like tcp://HOST:8786" in error


def test_one_job_two_jobs_and_a_cluster_write_the_same_bytes(project, run):
    distributed = pytest.importorskip("distributed")
    pytest.importorskip("torch")
    path = project('seeds = 2\nmodels = ["rnn-lm:epochs=8,hidden=8", "mine.phon", "learn", "svm"]')
    run("run", path, "-o", "one", "--jobs", 1)
    run("run", path, "-o", "two", "--jobs", 2)
    # Two threads in one worker would share PyTorch's random numbers, if nothing prevented it.
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        run("run", path, "-o", "cluster", "--scheduler", cluster.scheduler_address)
    one, two, cluster = (
        {file.name: file.read_bytes() for file in Path(folder).rglob("*.*")}
        for folder in ("one", "two", "cluster")
    )
    assert len(one) == 2 + 2 * 8
    assert one == two == cluster
