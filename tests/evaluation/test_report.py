"""The report and its figures."""

import base64
import hashlib
import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from phonodsl import Comparison, PhonodslError, PhonodslWarning

pytestmark = pytest.mark.usefixtures("files")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_report_is_whole_and_self_contained(run):
    data = ["--train", "train.tsv", "--ratings", Path("ratings.tsv").resolve()]
    run("compare", "bare.phon", "weighted.phon", *data, "--report", "r.html", "--show=constraints")
    html = Path("r.html").read_text(encoding="utf-8")
    page = Page(html)
    pictures = [link for link in page.links if not link.startswith("#")]
    assert len(pictures) == 1 + 2 * 4
    for picture in pictures:
        svg = base64.b64decode(picture.removeprefix("data:image/svg+xml;base64,"), validate=True)
        assert ElementTree.fromstring(svg).tag.endswith("svg")
    for part in ("Pearson r", "Worst-predicted", "bare against weighted", "pearson_loss"):
        assert part in page.text
    for name in ("ratings.tsv", "train.tsv", "weighted.phon"):
        assert hashlib.sha256(Path(name).read_bytes()).hexdigest() in page.text
    assert str(Path.cwd()) not in html


def test_reports_and_figures_repeat_byte_for_byte():
    script = (
        "import sys, phonodsl; out = sys.argv[1]; "
        "c = phonodsl.Comparison('weighted.phon', ratings='ratings.tsv', draws=100); "
        "[c.save_figures(out, each) for each in ('pdf', 'svg', 'png')]; c.report(out + '/r.html')"
    )
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed, "SOURCE_DATE_EPOCH": seed * 9}
        subprocess.run([sys.executable, "-c", script, seed], env=environment, check=True)
    first, second = ({file.name: file.read_bytes() for file in Path(s).iterdir()} for s in "12")
    assert len(first) == 5 * 3 + 1
    assert first == second


def test_users_text_stays_text(files):
    name, group = "../<script>$\\frac{$", "_<img src=x>$^$"
    files("odd.tsv", f"form\trating\tgroup\np a\t1\t{group}\nt l a\t2\tlegal\np p a\t4\tillegal\n")
    comparison = Comparison({name: "weighted.phon"}, ratings="odd.tsv", draws=50)
    comparison.report("r.html")
    for html in (Path("r.html").read_text(encoding="utf-8"), comparison._repr_html_()):
        page = Page(html)
        assert name in page.text and group in page.text
        assert "script" not in page.tags and "x" not in page.links
    figures = comparison.figures()
    assert all(re.fullmatch(r"[a-z-]+", stem) for stem in figures)
    legend = figures["ratings-script-frac"].legends[0]
    assert legend.get_texts()[0].get_text() == group


@pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")
@pytest.mark.parametrize("model", ["english-onsets", "gross"])
def test_labels_stay_inside_the_plot_and_off_each_other(model):
    comparison = Comparison(model, train="cmu-onsets", ratings="scholes1966", draws=0)
    figure = comparison.figures()[f"ratings-{model}"]
    figure.set_dpi(600)
    renderer, (axes,) = FigureCanvasAgg(figure).get_renderer(), figure.axes
    boxes = [text.get_window_extent(renderer) for text in axes.texts[1:]]
    assert len(boxes) > 20
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    assert all(axes.bbox.padded(10).contains(*corner) for box in boxes for corner in box.corners())


@pytest.mark.filterwarnings("ignore:.*these look alike")
@pytest.mark.filterwarnings("error")
def test_the_font_has_the_ipa(files):
    ipa = [*map(chr, range(0x250, 0x2B0)), "t͡ʃ", "n̩", "kʼ", "aː", "a˥˩", "ɔ̃", "pʰ", "θ", "χ", "ǃ"]
    words = [" ".join(ipa[at : at + 4]) for at in range(0, len(ipa), 4)]
    files("ipa.tsv", "".join(f"{word}\t{at}\n" for at, word in enumerate(words)))
    comparison = Comparison("ngram", train=words, ratings="ipa.tsv", draws=0)
    assert all(path.stat().st_size for path in comparison.save_figures("out", "svg"))


def test_a_letter_that_the_font_lacks_is_named():
    with pytest.warns(PhonodslWarning, match="font lacks 音"):
        Comparison({"音": "weighted.phon"}, ratings="ratings.tsv", draws=0).figures()


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning:matplotlib")
def test_infinite_constant_and_lone_scores_can_be_drawn(files):
    models = ["ngram:smoothing=none", files("hard.phon", "inventory p t s l a\n*t l hard")]
    for text in ("t l a\t1\n", "t l a\t1\np p a\t1\nt a\t0\n"):
        comparison = Comparison(models, train="train.tsv", ratings=files("few.tsv", text), draws=20)
        ticks = comparison.figures()["ratings-ngram-smoothing-none"].axes[0].get_xticklabels()
        assert ticks[0].get_text() == "−∞"


def test_figures_need_a_folder():
    with pytest.raises(PhonodslError, match="Cannot make the folder"):
        Comparison("bare.phon", ratings="ratings.tsv", by="block").save_figures("train.tsv")


def test_a_forgotten_name_does_not_cost_a_grammar(run):
    before = Path("bare.phon").read_bytes()
    arguments = ["--ratings", "ratings.tsv", "--report", "bare.phon", "weighted.phon"]
    assert "bare.phon" in run("compare", *arguments, status=1).stderr
    assert Path("bare.phon").read_bytes() == before
