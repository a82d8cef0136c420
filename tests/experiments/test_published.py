"""Published figures beside ours, the plots, and the shipped experiments at small settings."""

import re
from pathlib import Path

import pandas as pd
import pytest

import phonodsl
from phonodsl.experiments.design import read_toml
from phonodsl.experiments.library import paper_file, papers
from phonodsl.experiments.running import Running, conduct

CLAIMS = """
seeds = 2
folds = 2
models.ngram.order = [1, 2]

[[published]]
source = "Table 1"
statistic = "pearson"
order = 2
figures = [
  { figure = "far", value = -1 },
  { figure = "near", value = -1, within = 2 },
  { figure = "groups", statistic = "-mean", group = ["attested", "unattested"], at_least = 0 },
  { figure = "difference", less = { order = 1 } },
]
"""


def test_ours_is_the_mean_of_the_rows_selected(project, no_plots):
    table = phonodsl.run(project(CLAIMS), jobs=1)
    published = pd.read_csv("study-results/published.tsv", sep="\t", index_col="figure")
    first, second = (table.query(f"group == 'all' and order == {n}").pearson for n in (1, 2))
    assert published.loc["far", ["ours", "lowest", "highest"]].tolist() == pytest.approx(
        [second.mean(), second.min(), second.max()]
    )
    grouped = table.query("group != 'all' and order == 2")["mean"]
    assert published.ours["groups"] == pytest.approx(-grouped.mean())
    assert published.lowest["difference"] == pytest.approx(min(second.values - first.values))
    assert published.reproduced.dropna().tolist() == [False, True, True]


VERDICTS = """
models.ngram.order = [1, 2, 3]

[[published]]
statistic = "pearson"
order = 2
figures = [
  { figure = "near", value = %(2)f },
  { figure = "another order", value = %(1)f, otherwise = { order = [1, 3] } },
  { figure = "any order", at_least = %(1)f, otherwise = { order = [] } },
  { figure = "other data", value = -1, no_data = true, otherwise = { order = [] } },
  { figure = "not tried", value = %(1)f },
  { figure = "ours alone" },
]
"""


def test_a_miss_is_put_down_to_a_setting_only_if_the_range_reaches_it(project, run, no_plots):
    table = phonodsl.run(project("models.ngram.order = [1, 2, 3]"), jobs=1).query("group == 'all'")
    r = dict(zip("123", table.pearson - 1e-6, strict=True))
    assert r["1"] - r["2"] > 0.03
    shown = run("run", project(VERDICTS % r), "-j1", "--format", "table").stdout
    published = pd.read_csv("study-results/published.tsv", sep="\t")
    assert published.verdict.fillna("").tolist() == [
        *(
            "reproduced",
            "depends on a setting",
            "depends on a setting",
            "no data",
            "unexplained",
            "",
        )
    ]
    assert published.ours.nunique() == 1
    assert published.highest_tried[1] == pytest.approx(table.pearson.max())
    assert re.search(r"depends on a setting +2\n", shown)


def test_regrouping_moves_words_between_groups(tmp_path, no_plots):
    def sizes(**regroup):
        ratings = {"file": "scholes1966", "regroup": regroup}
        design = {"models": "ngram", "corpora": "cmu-onsets", "ratings": ratings, "draws": 0}
        results = conduct(design, Running(jobs=1, output=tmp_path))
        return {row["group"]: row["n"] for row in results.rows}

    assert sizes(attested=["SH L", "V R"]) == {"all": 60, "attested": 22, "unattested": 38}
    with pytest.raises(phonodsl.PhonodslError, match="has no word 'SHL'"):
        sizes(attested="SHL")


@pytest.mark.parametrize(
    ("selection", "reason"),
    [("", "Say which order"), ("order = 3", "No row"), ("ordre = 1", "no such column")],
)
def test_an_unclear_selection_gives_no_figure(project, run, no_plots, selection, reason):
    text = f'models.ngram.order = [1, 2]\n[[published]]\nstatistic = "pearson"\n{selection}'
    assert reason in run("run", project(text), "-j1").stderr
    assert pd.read_csv("study-results/published.tsv", sep="\t").ours.isna().all()


def test_the_report_has_its_plots_and_keeps_text_as_text(project, run):
    path = project('title = "<script>"\nmodels = { "<b>$mine$" = "mine.phon" }')
    result = run("run", path, "--figure-format", "svg", "--format", "table")
    assert "<b>$mine$" in result.stdout
    page = Path("study-results/report.html").read_text(encoding="utf-8")
    assert "<script>" not in page
    assert "<b>$mine" not in page
    assert page.count("<img") == len(list(Path("study-results/figures").glob("*.svg"))) == 3
    assert not re.search(r'(src|href)="http', page)


def test_listing_and_copying(run, tmp_path):
    assert [line.split("\t")[0] for line in run("replicate").stdout.splitlines()[1:]] == [
        *("hayes-wilson2008", "judgments", "mayer-nelson2020", "sarver2020")
    ]
    copy = tmp_path / "mine.toml"
    run("replicate", "sarver2020", "--copy", copy)
    assert copy.read_bytes() == paper_file("sarver2020").read_bytes()
    copy.write_text(copy.read_text("utf-8") + "# My edit.\n", "utf-8")
    assert "already exists" in run("replicate", "mayer-nelson2020", "--copy", copy, status=1).stderr
    assert "Choose from hayes-wilson2008" in run("replicate", "sarver", status=1).stderr


SMALL = {
    "learn": {"max_constraints": 6},
    "rnn-classifier": {"steps": 10, "hidden": 4, "negatives": 100, "seeds": 1},
    "rnn-lm": {"epochs": 1, "batch": 512, "hidden": 4, "seeds": 1},
    "svm": {"negatives": 100, "cost": 0.001},
}


def shrunk(paper):
    """The shipped experiment, with its models cut down to a moment's training."""
    design = read_toml(paper_file(paper)) | {"draws": 0}
    for part in design["parts"].values():
        for model in part["models"].values() if isinstance(part["models"], dict) else ():
            for name, value in SMALL[model["model"]].items():
                model[name] = [1, value] if isinstance(model.get(name), list) else value
    return design


@pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")
@pytest.mark.parametrize("paper", [name for name in papers() if name != "judgments"])
def test_every_shipped_figure_and_plot_finds_its_rows(paper, request, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    design = shrunk(paper)
    if paper != "sarver2020":
        monkeypatch.setenv("PHONODSL_DATA", str(request.getfixturevalue("reference")))
        monkeypatch.setenv("PHONODSL_CACHE", str(tmp_path / "cache"))
    if paper == "mayer-nelson2020":
        for name in ("english", "finnish"):
            words = phonodsl.read_corpus(design["parts"][name]["corpora"]).forms[::200]
            Path(name + ".txt").write_text("\n".join(words), encoding="utf-8")
            design["parts"][name]["corpora"] = name + ".txt"
    monkeypatch.setattr("phonodsl.experiments.plots._picture", lambda *_: None)
    drawn = []
    monkeypatch.setattr(
        "phonodsl.experiments.running.report_html", lambda _, plots, __: drawn.extend(plots) or ""
    )
    results = conduct(design, Running(jobs=1))
    assert len(drawn) == len(design["plots"])
    for claim in results.experiment.claims:
        rows = results.select(claim.rows)
        assert set(results.differing(rows)) <= set(claim.rows), claim
        for each in claim, *claim.otherwise:
            assert results.select(each.rows), each
            assert each.less is None or results.select(each.less), each
            assert {name.removeprefix("-") for name in each.statistics} <= set(results.statistics)
    if paper == "sarver2020":
        assert round(results.published["ours"][0], 3) == results.published["published"][0] == 0.803


@pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")
def test_judgments_gives_the_bigram_its_known_figures(reference, tmp_path, monkeypatch):
    monkeypatch.setenv("PHONODSL_DATA", str(reference))
    monkeypatch.setenv("PHONODSL_CACHE", str(tmp_path / "cache"))
    design = read_toml(paper_file("judgments"))
    design["models"] = {"bigram": design["models"]["bigram"]}
    design["frequencies"] = "counts"
    for block in design["published"]:
        assert set(block["models"]) == set(read_toml(paper_file("judgments"))["models"])
        block["models"] = ["bigram"]
    results = conduct(design, Running(jobs=1, output=tmp_path / "results"))
    known = [0.815, 0.831, 0.402, 0.578, 0.648, 0.721, 0.666]
    assert results.published["ours"] == pytest.approx(known, abs=0.001)
    ((title, table, _),) = results.published_blocks()
    assert title.startswith("Development figures") and list(table)[-1] == "Mean"
