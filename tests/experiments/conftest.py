import pytest

WORDS = """\
form\tcount
p a\t9
t a\t7
p a t\t3
t a p\t4
a p a\t2
p l a\t3
l a t\t1
l a\t5
"""
RATINGS = """\
form,rating,group
p a l,6,attested
t a t,6.5,attested
l a p,5,attested
t l a,2,unattested
p t a,1.5,unattested
l p a a,1,unattested
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A user's folder, which is not the current one. `project(text)` writes its experiment."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(tmp_path)
    files = {
        "words.tsv": WORDS,
        "ratings.csv": RATINGS,
        "segments.phon": "inventory p t l a\nclass C = {p, t, l}\n",
        "mine.phon": 'include "segments.phon"\n*C C\n*a a\n*C #\n',
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")

    def write(text, *, data='corpora = "words.tsv"\nratings = "ratings.csv"\ndraws = 20\n'):
        (folder / "study.toml").write_text(data + text, encoding="utf-8")
        return folder / "study.toml"

    write.folder = folder
    return write


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing takes longer than all the rest."""
    monkeypatch.setattr("phonodsl.experiments.running.draw_plots", lambda results, folder: [])
