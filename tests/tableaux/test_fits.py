"""Fits against closed forms, logistic regression and published figures."""

import csv
import io
import math
import shutil
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2
from sklearn.linear_model import LogisticRegression

import phonodsl

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sheet(names, rows, file="t.csv"):
    lines = [f"Input,Output,Frequency,{names}", *rows.split()]
    Path(file).write_text("\n".join(lines), encoding="utf-8")
    return file


def table(result):
    return list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t"))


def told(file):
    with warnings.catch_warnings(record=True, action="always") as caught:
        phonodsl.read_tableaux(file).fit()
    return "\n".join(str(each.message) for each in caught)


@pytest.mark.parametrize(
    ("name", "loglik", "inputs"),
    [
        ("fleischhacker_global.csv", -1109.891, 71),
        ("fleischhacker_global_split.csv", -989.272, 71),
        ("sample_hu_wug.txt", -695.730, 1703),
    ],
)
def test_published_likelihoods(reference, name, loglik, inputs):
    tableaux = phonodsl.read_tableaux(reference / "tableaux" / name)
    assert len(tableaux.inputs) == inputs
    assert round(tableaux.fit(sigma2=1e6).loglik, 3) == loglik


@pytest.mark.parametrize(
    ("header", "spread"),
    [("Constraint,Mu,Sigma\n", 0.6**0.5), ("", 0.6**0.5), ("Constraint,Mu,Sigma2\n", 0.6)],
)
def test_white_2017(reference, header, spread):
    means = {"*Map(p-v)": 3.65, "Mk1": 0, "Mk2": 0, "Mp1": 1.3}
    Path("p.csv").write_text(header + "".join(f"{n},{mu},{spread}\n" for n, mu in means.items()))
    tableaux = phonodsl.read_tableaux(reference / "tableaux/sample_whiteSalt_data_file.txt")
    assert tableaux.fit(priors="p.csv").weight_vector.round(3).tolist() == [
        2.588,
        0.801,
        1.3,
        1.062,
    ]


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ("Cod,0,1", "did you mean `Coda`"),
        ("Coda,0,0", "above 0"),
        ("Coda,,1", "mean is missing"),
        ("Constraint,Spread,Mu\nCoda,1,0", "expected the headings"),
    ],
)
def test_faulty_priors(run, priors, message):
    Path("p.csv").write_text(priors)
    file = sheet("Coda", "x,a,1,1 ,b,3,0")
    assert message in run("tableaux", file, "--priors", "p.csv", status=1).stderr


def test_one_constraint_has_a_closed_form(run):
    file = sheet("A", "x,a,10,1 ,b,30,0")
    (row,) = table(run("tableaux", file))
    assert list(row) == ["constraint", "weight", "se", "low", "high", "lr", "p"]
    loglik = 10 * math.log(0.25) + 30 * math.log(0.75)
    expected = [math.log(3), math.sqrt(1 / 10 + 1 / 30), 2 * (loglik - 40 * math.log(0.5))]
    assert [float(row[name]) for name in ("weight", "se", "lr")] == pytest.approx(expected, 1e-5)
    (row,) = table(run("tableaux", file, "--show", "models"))
    assert list(row) == ["model", "loglik", "parameters", "aic", "aicc", "bic"]
    assert [float(row[name]) + 2 * loglik for name in ("aic", "aicc", "bic")] == pytest.approx(
        [2, 2 + 4 / 38, math.log(40)]
    )


def test_a_weight_may_be_large_where_violations_are_small():
    fitted = phonodsl.read_tableaux(sheet("A", "x,a,100,0.01 ,b,300,0")).fit(sigma2=1e12)
    assert fitted.weights["A"] == pytest.approx(100 * math.log(3), 1e-5)


def test_two_candidates_are_logistic_regression():
    random = np.random.default_rng(0)
    marks = random.poisson(1, (300, 2, 3))
    leads = marks[:, 1] - marks[:, 0]
    wins = random.random(300) < 1 / (1 + np.exp(-leads @ [1, 2, 0.5]))
    frame = pd.DataFrame(marks.reshape(-1, 3), columns=list("ABC"))
    frame.insert(0, "Frequency", np.column_stack([wins, ~wins]).ravel().astype(int))
    frame.insert(0, "Output", ["a", "b"] * 300)
    frame.insert(0, "Input", np.repeat(np.arange(300), 2))
    peer = LogisticRegression(alpha=1 / 2, fit_intercept=False, tol=1e-10).fit(leads, wins)
    ours = phonodsl.read_tableaux(frame).fit(sigma2=2)
    assert ours.weight_vector == pytest.approx(peer.coef_[0], abs=1e-5)


def test_a_split_constraint_is_nested_whatever_the_names_and_order(run):
    whole = sheet("A", "x,a,10,1 ,b,30,0 y,a,5,1 ,b,35,0", "whole.csv")
    split = sheet("B,C", "y,a,5,0,1 ,b,35,0,0 x,a,10,1,0 ,b,30,0,0", "split.csv")
    opposed = sheet("B,C", "x,a,10,0,0 ,b,30,1,0 y,a,5,0,0 ,b,35,0,1", "opposed.csv")
    rows = table(run("tableaux", split, whole, opposed))
    assert [(row["model"], row["against"], row["df"]) for row in rows] == [
        ("split", "whole", "1"),
        ("whole", "", ""),
        ("opposed", "", ""),
    ]
    cells = [(10, 7.5), (30, 32.5), (5, 7.5), (35, 32.5)]
    g = 2 * sum(observed * math.log(observed / expected) for observed, expected in cells)
    assert [float(rows[0]["lr"]), float(rows[0]["p"])] == pytest.approx([g, chi2.sf(g, 1)])
    other = sheet("B,C", "x,a,11,1,0 ,b,30,0,0 y,a,5,0,1 ,b,35,0,0", "other.csv")
    result = run("tableaux", whole, other)
    assert "can't be compared" in result.stderr
    assert "against" not in result.stdout


def test_each_fold_is_predicted_from_the_other_tableaux(run):
    file = sheet("A", "x,a,10,1 ,b,30,0 y,a,5,1 ,b,35,0")
    (row,) = table(run("tableaux", file, "--folds", "2"))
    expected = np.log([1 / 8, 7 / 8, 1 / 4, 3 / 4]) @ [10, 30, 5, 35]
    assert float(row["loglik_cv"]) == pytest.approx(expected, 1e-5)
    assert "3 folds need" in run("tableaux", file, "--folds", "3", status=1).stderr


def test_predictions_for_another_sheet(run):
    file = sheet("A,B", "x,a,10,1,0 ,b,30,0,0 y,a,10,0,1 ,b,20,0,0")
    wugs = sheet("B,A", "z,a,,1,1 ,b,,0,0 w,a,1,2,0 ,b,1,0,0", "wugs.csv")
    rows = table(run("tableaux", file, "--predict", wugs, "--figure", "f.svg"))
    assert [float(row["predicted"]) for row in rows] == pytest.approx(
        [1 / 7, 6 / 7, 0.2, 0.8], 1e-5
    )
    assert [row["observed"] for row in rows] == ["", "", "0.5", "0.5"]
    assert "w → a" in Path("f.svg").read_text(encoding="utf-8")
    assert (
        "replace an input" in run("tableaux", file, "--predict", wugs, "-o", wugs, status=1).stderr
    )


@pytest.mark.parametrize(
    ("rows", "bounded"),
    [
        ("x,a,5,1,0 ,b,1,1,1 ,c,5,0,1", "x → b, by "),
        ("x,a,5,3,0 ,b,1,2,2 ,c,5,0,3", "x → b, by a and c"),
        ("x,a,5,3,0 ,b,1,1,1 ,c,5,0,3", None),
        ("x,a,5,1,0 ,b,0,1,1 ,c,5,0,1", None),
        ("x,a,5,1,0 ,b,1,1,0 ,c,9,0,1", None),
    ],
)
def test_harmonic_bounding(rows, bounded):
    message = told(sheet("A,B", rows))
    assert bounded in message if bounded else "bounded" not in message


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("x,a,0,1,0 ,b,9,0,0 y,a,1,0,1 ,b,9,0,0", "no finite best weight for `A`."),
        ("x,a,0,1,0 ,b,9,0,1 y,a,0,0,1 ,b,9,0,0", "no finite best weight for `A` and `B`."),
        ("x,a,3,1,0 ,b,9,0,1", "no upper limit on the weight of `A` and `B`"),
        ("x,a,3,1,1 ,b,9,0,1", "no candidate differs from its rivals on `B`"),
        ("x,a,0,1,0 ,b,9,0,0 y,a,1,1,0 ,b,9,0,0 z,a,1,0,1 ,b,2,0,0", None),
    ],
)
def test_weights_that_the_counts_do_not_settle(rows, expected):
    message = told(sheet("A,B", rows))
    assert expected in message if expected else "weight for" not in message


def test_an_endless_weight_has_an_open_interval():
    row = phonodsl.read_tableaux(sheet("A", "x,a,0,1 ,b,20,0")).fit().statistics().iloc[0]
    low = -math.log(math.exp(chi2.ppf(0.95, 1) / 2 / 20) - 1)
    assert (row.low, row.high) == (pytest.approx(low, abs=0.01), math.inf)


def test_typesetting_keeps_text_as_text(run):
    file = sheet("<b>_&,Idle", "%x,$a,10,1,0 ,ʃ,30,0,0")
    assert run("tableaux", file, "--show", "tableaux", "--format", "markdown").stdout == (
        "| %x     | &lt;b&gt;\\_&amp; | harmony | observed | predicted |\n"
        "| ------ | :--------------: | ------: | -------: | --------: |\n"
        "| weight | 1.10             |         |          |           |\n"
        "| \\$a    | 1                |    1.10 |    0.250 |     0.250 |\n"
        "| ʃ      |                  |    0.00 |    0.750 |     0.750 |\n"
    )
    if shutil.which("xelatex"):
        run("tableaux", file, "--show", "tableaux", "-o", "o.tex")
        subprocess.run(
            ["xelatex", "-interaction=batchmode", "o.tex"], check=True, capture_output=True
        )
