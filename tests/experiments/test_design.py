"""A faulty experiment file is refused, with its cause, before anything is trained."""

from pathlib import Path

import pytest

from phonodsl.experiments.design import read_experiment

NGRAM = 'models = "ngram"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there are no models"),
        ("models = [ngram]", "straight quotes"),
        ("models = [“ngram”]", "straight quotes"),
        ('models = ["ngram", "ngram"]', "lists 'ngram' twice"),
        ('models = "mien.phon"', "mine.phon?"),
        ('models = "C:\\Users\\mine.phon"', "write / for each backslash"),
        ('models = "grammars\\trial.phon"', "a backslash was read as an escape"),
        ("models = 3", "models must be text in quotes"),
        ("models.ngram.ordre = 2", "model ngram: A model of kind ngram has no setting 'ordre'"),
        ("models.ngram.order = [2, 0]", "order must be a whole number from 1"),
        ("models.ngram.order = []", "order lists nothing"),
        ("models.ngram.order = 1979-05-27", "order must be"),
        ('models.learn.method = "best"', "method must be one of gain, oe, categorical"),
        ('models.learn.metod = "oe"', "learn has no setting 'metod'"),
        ("[models.ngram]\norder = 2\nfolds = 2", "folds is not for one model"),
        ('[models]\na = "ngram"\nseeds = 2', "seeds belongs above [models]"),
        ('[models]\na = "ngram"\nbaseline = "uniform"', "baseline belongs above [models]"),
        (NGRAM + "seed = 3", "Did you mean seeds?"),
        (NGRAM + "seeds = 0", "how many to run"),
        (NGRAM + "seeds = [-1]", "seed must be a whole number from 0"),
        (NGRAM + "seeds = true", "seeds must be a whole number"),
        (NGRAM + "seeds = 1_000_000_000_000", "limit of 10,000 runs"),
        (NGRAM + "seeds = 5000\nfolds = 3", "limit of 10,000 runs"),
        (NGRAM + "folds = 1", "folds must be a whole number from 2"),
        (NGRAM + 'folds = 2\nheldout = "words.tsv"', "not both"),
        (NGRAM + 'frequencies = "token"', "no frequency 'token'"),
        (NGRAM + 'good = "licit"', "no group 'licit'"),
        (NGRAM + 'heldout = { file = "ratings.csv", groups = "x" }', "Its groups are: attested"),
        (NGRAM + 'heldout = { column = "form" }', "the key file is missing"),
        (NGRAM + 'heldout = "-"', "there is no file"),
        (NGRAM + 'declare = "tier V = {a}"', "declares no segments"),
        (NGRAM + "parts.first.fold = 2", "part first: there is no key 'fold'"),
        (NGRAM + "parts.first.corpora = []", "needs words to learn from"),
        (NGRAM + "parts.first.ratings = []", "nothing to test against"),
        (NGRAM + "[[published]]\nvalue = 1", "the key statistic is missing"),
        (NGRAM + '[[plots]]\ntitle = "x"\nshow = "pie"', "show as one of"),
    ],
)
def test_faults(project, run, text, message):
    error = run("run", project(text), status=1).stderr
    assert message in error
    assert "study.toml" in error
    assert not Path("study-results").exists()


def test_paths_never_start_at_the_current_folder(project, run):
    Path("cmu-onsets").write_text("p a\n")
    Path("here.txt").write_text("p a\n")
    (only,) = read_experiment(project(NGRAM + 'heldout = "cmu-onsets"')).runs
    assert len(only.task.heldout) == 65
    error = run("run", project(NGRAM + 'heldout = "here.txt"'), status=1).stderr
    assert "Paths start at the experiment's folder" in error


def test_a_model_overrides_its_part_which_overrides_the_file(project):
    text = """
    seeds = 2
    models = "ngram"
    [parts.a]
    [parts.b]
    seeds = [7]
    models = { plain = "ngram", own = "ngram:seed=9,frequency=log" }
    """
    assert [str(each) for each in read_experiment(project(text)).runs] == [
        "a, ngram, words.tsv, seed 0",
        "a, ngram, words.tsv, seed 1",
        "b, plain, words.tsv, seed 7",
        "b, own, words.tsv, log, seed 9",
    ]


def test_a_file_from_notepad(project):
    path = project(NGRAM)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert len(read_experiment(path).runs) == 1


def test_a_model_may_be_called_baseline():
    design = {"corpora": "cmu-onsets", "ratings": "scholes1966", "models": {"baseline": "gross"}}
    assert [run.model for run in read_experiment(design).runs] == ["baseline"]
