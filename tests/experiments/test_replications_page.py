"""docs/replications.md against the recorded run, and that against the experiments themselves."""

import pandas as pd
import pytest

from benchmarks.replications import PAGE, PAPERS, recorded, with_tables
from phonodsl.experiments.claims import read_claims
from phonodsl.experiments.design import read_toml
from phonodsl.experiments.library import paper_file
from phonodsl.experiments.running import Running, conduct
from phonodsl.experiments.toml_table import TomlTable

STALE = "Run benchmarks/replications.py, and read the page's prose against its new tables."


def record_of(paper):
    return recorded().query("paper == @paper")


def test_the_page_has_the_recorded_tables():
    page = PAGE.read_text(encoding="utf-8")
    assert with_tables(page, recorded()) == page, STALE
    assert with_tables(page, recorded().eval("ours = ours + 0.01")) != page


@pytest.mark.parametrize("paper", PAPERS)
def test_the_record_has_the_published_figures_and_the_verdicts_that_follow(paper):
    claims = read_claims(TomlTable(read_toml(paper_file(paper)), paper))
    for claim, row in zip(claims, record_of(paper).itertuples(), strict=True):
        verdict = claim.verdict(row.ours, row.lowest_tried, row.highest_tried)
        kept = [row.source, row.figure, row.published, row.at_least, row.verdict]
        expected = [claim.source, claim.figure, claim.value, claim.at_least, verdict]
        assert [None if pd.isna(each) else each for each in kept] == expected, STALE
        assert claim.within is None


@pytest.mark.parametrize("paper", PAPERS)
def test_the_learner_is_that_of_the_papers_whatever_the_defaults(paper):
    design = read_toml(paper_file(paper))
    assert design["frequencies"]
    for part in design["parts"].values():
        for model in part["models"].values() if isinstance(part["models"], dict) else ():
            if model["model"] == "learn":
                assert (model["method"], model["baseline"]) == ("oe", "uniform")
                assert model["tiers"] in ("declared", "none")
                assert "features" in part or "declare" in part  # Or it would draft its own.


@pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")
@pytest.mark.parametrize(
    ("paper", "parts", "figures"),
    [
        ("sarver2020", ["gross", "other-svms", "maxent"], 10),
        ("hayes-wilson2008", ["english"], 4),
    ],
)
def test_the_quick_figures_still_come_out(
    paper, parts, figures, request, tmp_path, monkeypatch, no_plots
):
    if paper != "sarver2020":
        monkeypatch.setenv("PHONODSL_DATA", str(request.getfixturevalue("reference")))
        monkeypatch.setenv("PHONODSL_CACHE", str(tmp_path / "cache"))
    design = read_toml(paper_file(paper)) | {"draws": 0, "plots": []}
    design["parts"] = {name: design["parts"][name] for name in parts}
    for block in design["published"]:
        block.pop("otherwise", None)
    ours = pd.Series(conduct(design, Running(jobs=1, output=tmp_path / "out")).published["ours"])
    kept = record_of(paper).ours[ours.notna().to_numpy()]
    assert len(kept) == figures
    assert ours.dropna().tolist() == pytest.approx(kept.tolist(), rel=0.005), STALE
