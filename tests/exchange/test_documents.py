"""LaTeX, HTML and Markdown, read back by other programs: the user's text must stay text."""

import shutil
import subprocess
from html.parser import HTMLParser

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import phonodsl
from phonodsl.language.spelling import quote
from phonodsl.render.html import tables_html

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")

MARKUP = [
    *("<script>alert(1)</script>", "</td>", "&amp;", "{{7*7}}", "**a**", "_a_", "`a`", "a|b"),
    *("[a](b)", "![a](b)", "~~a~~", "$a$", r"\input{x}", r"\\", "^^5c", "50%", "#1", "}", "'"),
    *('"', "--", "1.", "-", "+", ">", "===", "[x]", "*", "t͡ʃ"),
]
LAYOUT = {
    *("html", "head", "meta", "title", "style", "body", "div", "p", "h1", "h2", "h3", "table"),
    *("thead", "tbody", "tr", "th", "td", "span", "code"),
}

EVERYTHING = """
features from hayes2009
inventory p pʰ b t t͡ʃ kʼ ʔ β θ s ʃ χ m ŋ l ɬ ɾ j i ɪ ø aː ã ə ʊ ɯ
class C = [-syllabic]
class V = [+syllabic]
node place = labial, coronal, dorsal
scale sonority = [-son] < [+son, -syl] < V
pattern Syllable = (C) V
tier vowels = V
constraint Agree(voice): *[-son, αvoice][-son, -αvoice] weight 2
constraint StopLiquid: C -> {l, ɾ} / # [-cont] _ hard
V -> [βback] / [V, βback] C₀ _ weight 1.25
*[+nasal, αplace][-son, -αplace, -delayed_release] weight 1
*C$1 C$2 where sonority($2) - sonority($1) < 2 and $1 != $2 weight 0.1
*s ... ʃ weight 4
*{#, C, s t}[^+approx, +cor] [] # weight 0
*[+high, @round][-high, -@round] on vowels weight 2
require # Syllable Syllable* # weight 1
*{C except l} & [+voice] [sonority >= V] [0tense] t͡ʃ weight 1
prefer "p ə" > "b ŋ ɪ t"
"""


class Reader(HTMLParser):
    """The tags of a page, and the text of its headings, paragraphs and cells."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), [""]
        self.feed(html)
        self.texts = [text.strip() for text in self.texts]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag not in ("span", "code", "mark", "strong"):
            self.texts.append("")

    def handle_data(self, data):
        self.texts[-1] += data


def read(text, to):
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return Reader(markdown.render(text) if to == "markdown" else text)


def grammar_around(text, symbol):
    """The text as title, author and name; the symbol as a segment, a feature and a tier."""
    text, symbol = quote(text), quote(symbol)
    return phonodsl.parse(
        f"title {text}\nauthor {text}\ninventory z {symbol}\nfeature {symbol}: + z\n"
        f"tier {symbol} = []\nconstraint {text}: *z z weight 1\n"
        f"*{symbol} [+{symbol}] on {symbol} weight 2\n"
    )


@settings(max_examples=60)
@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=3))
def test_text_stays_text(pieces):
    text, symbol = " ".join(pieces), "".join(pieces)
    grammar = grammar_around(text, symbol)
    source = grammar.constraints[1].source
    tableau = grammar.explain([f"{symbol} z z"])
    for to in ("html", "markdown"):
        page = read(grammar.export(to), to)
        assert page.tags <= LAYOUT
        assert page.texts.count(text) >= 3
        assert symbol in page.texts
        assert source.rpartition(" on ")[0] in page.texts
        page = read(tableau.render(to), to)
        assert page.tags <= LAYOUT | {"mark", "strong"}
        assert {text, source, f"{symbol} z z"} <= set(page.texts)


def test_tables_html():
    table = {
        "<i>": ["<b>", None],
        "n": np.array([1, 20]),
        "h": [1 / 3, np.nan],
        "ok": [True, False],
    }
    page = Reader(tables_html({"<u>": table, "": {"empty": []}}))
    assert page.tags <= LAYOUT
    shown = [text for text in page.texts if text and not text.startswith(".phonodsl")]
    assert shown == [
        "<u>",
        "<i>",
        "n",
        "h",
        "ok",
        "<b>",
        "1",
        "0.333",
        "true",
        "20",
        "false",
        "empty",
    ]


def test_tableau():
    grammar = phonodsl.parse(
        "inventory p a\nconstraint Onset: *# a weight 2\n*p p weight 0.25\n*a a hard"
    )
    assert grammar.explain(["a p p p", "p a"]).render("markdown").splitlines() == [
        "|         | Onset | `*p p` | penalty | maxent |",
        "| ------- | :---: | :----: | ------: | -----: |",
        "| weight  | 2.00  | 0.25   |         |        |",
        "| a p p p | 1     | 2      |   2.500 |  0.082 |",
        "| p a     |       |        |   0.000 |  1.000 |",
        "",
        "| Violation             | Constraint |",
        "| --------------------- | ---------- |",
        r"| **\#** **a** p p p \# | Onset      |",
        r"| \# a **p** **p** p \# | `*p p`     |",
        r"| \# a p **p** **p** \# | `*p p`     |",
        "",
        "Not shown: 1 constraint that no word here violates.",
    ]


def test_latex_sets_real_matrices():
    tex = phonodsl.parse(EVERYTHING).export("latex", fragment=True)
    assert r"{*}\phonmatrix{$-$son\\$\alpha$voice} \phonmatrix{$-$son\\$-\alpha$voice}" in tex
    assert r"\documentclass" not in tex


@pytest.fixture
def compiled(tmp_path):
    """The text of the PDF, and TeX's log."""

    def compiled(tex, engine="xelatex"):
        if not (shutil.which(engine) and shutil.which("pdftotext")):
            pytest.skip(f"needs {engine} and pdftotext")
        if engine == "lualatex" and subprocess.call(["kpsewhich", "luaotfload.sty"]):
            pytest.skip("lualatex needs the luaotfload package")
        (tmp_path / "page.tex").write_text(tex, encoding="utf-8")
        flags = ["-interaction=batchmode", "-halt-on-error", "-no-shell-escape"]
        status = subprocess.call([engine, *flags, "page.tex"], cwd=tmp_path)
        log = (tmp_path / "page.log").read_text(encoding="utf-8", errors="replace")
        assert status == 0, log[-2000:]
        text = subprocess.check_output(["pdftotext", "page.pdf", "-"], cwd=tmp_path)
        return "".join(text.decode().split()), log

    return compiled


@pytest.mark.parametrize("engine", ["xelatex", "lualatex"])
def test_latex_compiles_with_its_ipa(compiled, engine):
    many = "".join(f"*[+son, -cont] {'C ' * (n % 9)} ʃ weight {n}.5\n" for n in range(100))
    text, log = compiled(phonodsl.parse(EVERYTHING + many).export("latex"), engine)
    assert all(part in text for part in ["pʰ", "ʔβθsʃχmŋlɬɾj", "StopLiquid", "99.50"])
    assert "Missing character" not in log
    assert "Overfull" not in log


def test_latex_tableau_compiles_and_a_fragment_can_be_pasted_after_it(compiled):
    grammar = phonodsl.parse(EVERYTHING)
    tex = grammar.explain(["b ŋ ɪ t", "t͡ʃ ə s i ʃ", "pʰ ã m t ʊ"]).render("latex")
    end = r"\end{document}"
    text, log = compiled(tex.replace(end, grammar.export("latex", fragment=True) + end))
    assert all(part in text for part in ["bŋɪt", "penalty", "Definitions"])
    assert "Overfull" not in log


def test_text_stays_text_in_latex(compiled):
    markup = [piece for piece in MARKUP if piece.isascii()]
    segments = "\n".join(f"inventory {quote(piece)}" for piece in markup)
    constraints = "\n".join(f"constraint {quote(each)}: *{quote(each)}" for each in markup)
    title = " ".join(markup)
    grammar = phonodsl.parse(f"title {quote(title)}\n{segments}\nfeature f_%: + '\n{constraints}")
    text, _ = compiled(grammar.export("latex"))
    assert "".join(markup) in text
