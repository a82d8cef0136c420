import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import phonodsl

GRAMMAR = "inventory p t a <b>\n*p p weight 2\n*<b> # weight 1\n"


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    config = Config({"HistoryManager": {"enabled": False}})
    folder = str(tmp_path_factory.mktemp("ipython"))
    shell = InteractiveShell.instance(config=config, ipython_dir=folder)
    shell.run_cell("%load_ext phonodsl\nimport phonodsl").raise_error()
    yield shell
    shell.cleanup()
    InteractiveShell.clear_instance()


def test_a_cell_defines_a_grammar(shell):
    shown = shell.run_cell(f"%%phon mine\n{GRAMMAR}").result
    assert shown is shell.user_ns["mine"]
    assert shown == phonodsl.parse(GRAMMAR)
    assert str(shown) == GRAMMAR
    assert shell.run_cell('mine.score(["a p p"]).penalty[0]').result == 2


@pytest.mark.parametrize(("line", "name"), [(";", "grammar"), ("tʰ;", "tʰ")])
def test_names_and_a_hidden_display(shell, line, name):
    assert shell.run_cell(f"%%phon {line}\n{GRAMMAR}").result is None
    assert shell.run_cell(name).result == phonodsl.parse(GRAMMAR)


def test_python_variables_are_not_put_into_the_cell(shell):
    shell.run_cell("p = 'oops'")
    shown = shell.run_cell("%%phon\ninventory p a\n*{p}$1 a {p}$1").result
    assert shown.constraints[0].source == "*{p}$1 a {p}$1"


def test_an_error_stops_the_notebook_with_no_traceback(shell, capsys):
    outcome = shell.run_cell("%%phon broken\ninventory p a\n*p x")
    out, err = capsys.readouterr()
    assert not outcome.success and "broken" not in shell.user_ns
    assert ":3:4: error: unknown segment or class `x`" in err
    assert "Traceback" not in out + err


@pytest.mark.parametrize("line", ["inventory p a", "class", "my-grammar"])
def test_a_bad_name(shell, capsys, line):
    assert not shell.run_cell(f"%%phon {line}\n{GRAMMAR}").success
    assert f"`{line}` cannot name a Python variable" in capsys.readouterr().err


def test_a_failed_example_is_told_and_can_be_explained(shell, capsys):
    assert shell.run_cell(f'%%phon failing\n{GRAMMAR}accept "p p a"').success
    assert ":5:1: error: `p p a` should be accepted" in capsys.readouterr().err
    assert "failing" in shell.user_ns


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("a", "<code>*&lt;b&gt; #</code>"),
        ("a.explain(['p p <b>'])", "&lt;b&gt;"),
        ("phonodsl.diff(a, b)", "&lt;b&gt;"),
        ("phonodsl.compare({'<b>': a, 'b': b}, ratings=ratings)", "&lt;b&gt;"),
        ("phonodsl.Comparison({'<b>': a, 'b': b}, ratings=ratings)", "&lt;b&gt;"),
    ],
)
def test_results_display_as_html(shell, tmp_path, code, shown):
    ratings = tmp_path / "ratings.tsv"
    ratings.write_text("form\trating\np a\t5\np p a\t1\nt t a\t2\na <b>\t3\nt a\t6\n")
    shell.push({"ratings": phonodsl.read_ratings(ratings)})
    shell.run_cell(f"%%phon a\n{GRAMMAR}")
    shell.run_cell("%%phon b\ninventory p t a <b>\n*t t weight 1")
    formats, _ = shell.display_formatter.format(shell.run_cell(code).result)
    assert "<table" in formats["text/html"] and shown in formats["text/html"]
    assert "<b>" not in formats["text/html"]
