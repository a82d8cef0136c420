import csv
import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phonodsl import PhonodslError, read_corpus
from phonodsl.cli.output import print_table
from phonodsl.tables.writing import render_table, write_table

TABLE = {
    "form": ['" a', "NA", "t͡ʃ"],
    "h": np.array([0.1 + 0.2, np.inf, np.nan]),
    "ok": np.array([True, False, True]),
    "n": [np.int64(3), None, -0.0],
}


def test_tsv_is_exact():
    assert render_table(TABLE, "tsv") == (
        'form\th\tok\tn\n" a\t0.30000000000000004\ttrue\t3\nNA\tinf\tfalse\t\nt͡ʃ\t\ttrue\t0.0\n'
    )


def test_any_float_reads_back_exactly():
    floats = np.random.default_rng(0).integers(-(2**63), 2**63, 5000).view(float)
    floats = np.append(floats[~np.isnan(floats)], [np.inf, -np.inf, 1e-5, 1e16])
    cells = render_table({"x": floats}, "tsv").split()[1:]
    assert list(map(float, cells)) == floats.tolist()


def test_json_is_valid():
    assert json.loads(render_table(TABLE, "json"), parse_constant=pytest.fail) == [
        {"form": '" a', "h": 0.1 + 0.2, "ok": True, "n": 3},
        {"form": "NA", "h": "Infinity", "ok": False, "n": None},
        {"form": "t͡ʃ", "h": None, "ok": True, "n": 0},
    ]


def test_no_rows_and_many_rows():
    assert render_table({"form": []}, "tsv") == "form\n"
    assert json.loads(render_table({"form": []}, "json")) == []
    many = {"n": np.arange(45_000)}
    assert render_table(many, "csv").split() == ["n", *map(str, range(45_000))]
    assert json.loads(render_table(many, "json")) == [{"n": n} for n in range(45_000)]


@given(st.lists(st.tuples(st.text('ã,"\t\n\r '), st.floats(allow_nan=False))))
def test_the_csv_module_reads_back_what_was_written(rows):
    table = {"text": ["a" + text for text, _ in rows], "x": np.array([x for _, x in rows])}
    _, *read = csv.reader(io.StringIO(render_table(table, "csv"), newline=""))
    assert [(text[1:], float(x)) for text, x in read] == rows


def test_spreadsheets_run_no_formula():
    table = {"=h": ["+son", "=x", "-1+2", "@ n", " =x", "+", "-", "-1.5", -2.0]}
    guarded = ["'=h", "'+son", "'=x", "'-1+2", "'@ n", "' =x", "+", "-", "-1.5", "-2.0"]
    assert render_table(table, "csv").splitlines() == guarded
    assert render_table(table, "tsv", spreadsheet=True).splitlines() == guarded
    assert render_table(table, "tsv").splitlines() == [cell.lstrip("'") for cell in guarded]


def test_a_files_suffix_picks_its_format(tmp_path):
    for name, start in [("a.csv", "\ufeffform,h"), ("a.txt", "form\th"), ("a.json", "[\n")]:
        write_table(tmp_path / name, TABLE)
        assert (tmp_path / name).read_text("utf-8").startswith(start)
    assert list(read_corpus(tmp_path / "a.csv")) == TABLE["form"]
    assert list(read_corpus(tmp_path / "a.txt")) == TABLE["form"]
    with pytest.raises(PhonodslError, match="tables are written as"):
        write_table(tmp_path / "a.xlsx", TABLE)


def test_the_readable_table(capsys):
    table = {
        "form": ["t͡ʃ a̰", "[bold]\x1b", "語"],
        "p": np.array([1 / 3, 2e-7, np.inf]),
        "count": np.array([1200.0, 3.0, np.nan]),
        "ok": [True, False, None],
    }
    print_table(table, "table")
    assert capsys.readouterr().out.splitlines() == [
        "form           p  count  ok",
        "───────  ───────  ─────  ─────",
        "t͡ʃ a̰       0.333   1200  true",
        "[bold]   2.0e-07      3  false",
        "語             ∞",
    ]


def test_the_default_depends_on_who_is_reading(capsys, monkeypatch):
    print_table({"a": [1], "b": [2]}, None)
    assert capsys.readouterr().out == "a\tb\n1\t2\n"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_table({"a": [1], "b": [2]}, None)
    assert capsys.readouterr().out == "a  b\n─  ─\n1  2\n"


def test_ipa_survives_an_ascii_console_and_a_closed_pipe_ends_quietly(save):
    words = save("".join(f"ʃ {n % 300} {n // 300}\n" for n in range(40_000)))
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    with subprocess.Popen(
        [sys.executable, "-m", "phonodsl", "data", "extract", words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | ascii_only,
    ) as process:
        lines = [process.stdout.readline().decode() for _ in range(2)]
        process.stdout.close()
        assert process.stderr.read() == b""
    assert lines == ["form\tcount\n", "ʃ 0 0\t1\n"]


def test_a_long_column_of_floats_is_spelled_as_python_spells_each():
    random = np.random.default_rng(0)
    values = random.normal(size=30_000) * 10.0 ** random.integers(-30, 30, 30_000)
    edges = [-0.0, 5e-324, 1.7e308, *10.0 ** np.arange(-12, 23), *2.0 ** np.arange(-40, 60)]
    values = np.concatenate([edges, np.nextafter(edges, 0), [np.inf, -np.inf, np.nan], values])
    table = {"x": values, "big": values > 1, "word": ["ʃa"] * len(values), "n": values.argsort()}
    for format in "tsv", "csv":
        plain = {name: list(cells) for name, cells in table.items()}
        assert render_table(table, format).splitlines() == render_table(plain, format).splitlines()
