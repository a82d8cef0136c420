"""Grammars that name other files, among them grammars from strangers."""

import os

import pytest

from phonodsl.language.diagnostics import GrammarError
from phonodsl.language.portability import self_contained, text_for
from phonodsl.language.reader import parse

TABLE = "\tvoice\tword_boundary\np\t-\t-\nb\t+\t-\nm\t+\t-\n#\t0\t+\n"


@pytest.fixture
def home(tmp_path):
    folder = tmp_path / "my grammars é"
    (folder / "parts").mkdir(parents=True)
    (tmp_path / "out").mkdir()
    (folder / "parts/Features.txt").write_text(TABLE)
    (folder / "parts/base.phon").write_text(
        '// private remark\ntitle "Base"\nfeatures from "Features.txt"\ninventory p b\n'
        'class voiced = [+voice]\n*p\nreject "p"\n'
    )
    (folder / "parts/more.phon").write_text('include "base.phon"\ntier voicing = voiced\n')
    return folder


def load(folder, text):
    return parse(text, folder / "main.phon")


def test_include_brings_only_declarations_and_each_file_once(home):
    grammar = load(home, 'include "parts\\base.phon"\ninclude "parts/more.phon"\n*b on voicing')
    assert grammar.inventory.segments == ("p", "b")
    assert grammar.inventory.features == ("voice",)
    assert [constraint.name for constraint in grammar.constraints] == ["*b on voicing"]
    assert not grammar.examples and not grammar.metadata


def test_a_shipped_grammar_can_be_included(home):
    grammar = load(home, 'include "english-onsets"\n*S S')
    assert "CH" in grammar.inventory.segments
    assert len(grammar.constraints) == 1
    assert 'include "english-onsets"' in text_for(grammar, home.parent / "out/x.phon")
    assert parse(self_contained(grammar)) == grammar


@pytest.mark.parametrize(
    "text",
    [
        'include "parts/more.phon" // the basis\nsegment d = b [0voice]\n*voiced d on voicing\n',
        'features from "parts/Features.txt" // the basis\ninventory p\nsegment d = b [0voice]\n*d',
        "features from hayes2009 // the basis\ninventory g aː\nalias g = ɡ\nfeature odd: + g\n*g",
    ],
)
def test_a_grammar_travels(home, text):
    grammar = load(home, text)
    elsewhere = home.parent / "out/fitted.phon"
    assert parse(text_for(grammar, elsewhere), elsewhere) == grammar
    assert text_for(grammar, home / "copy.phon").splitlines() == ["phon 2", *text.splitlines()]
    alone = self_contained(grammar)
    assert parse(alone) == grammar
    assert "// the basis" in alone
    assert not any(word in alone for word in ("include", "from", "private remark"))


def test_saving_over_an_included_file_or_on_another_drive(home, monkeypatch):
    grammar = load(home, 'include "parts/more.phon"\n*voiced')
    assert parse(text_for(grammar, home / "parts/base.phon")) == grammar

    def on_another_drive(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    monkeypatch.setattr(os.path, "relpath", on_another_drive)
    assert "include" not in text_for(grammar, home.parent / "out/x.phon")


def test_a_privative_table_is_written_in_where_its_path_would_be_refused(home):
    (home / "privative.tsv").write_text("\tvoice\tnasal\np\t0\t0\nb\t+\t0\nm\t+\t+\n")
    grammar = load(home, 'features from "privative.tsv"')
    assert parse(text_for(grammar, home.parent / "out/x.phon")) == grammar


def test_saving_never_writes_in_a_file_from_outside(home):
    (home / "privative.tsv").write_text("\tvoice\tnasal\np\t0\t0\nb\t+\t0\nm\t+\t+\n")
    (home.parent / "private.phon").write_text("class HUNTER2 = {p}\n")
    grammar = load(home, 'features from "privative.tsv"\ninclude "../private.phon"')
    with pytest.warns(match="may not open"):
        assert "HUNTER2" not in text_for(grammar, home.parent / "out/x.phon")


@pytest.mark.parametrize("statement", ["include", "features from"])
@pytest.mark.parametrize("name", ["diary.txt", "diary.csv", "diary.phon"])
@pytest.mark.parametrize(
    "contents",
    [
        "token=HUNTER2\n",
        "HUNTER2\nHUNTER2b\n",
        "user,password\nalice,HUNTER2\nbob,HUNTER2\n",
        "name,paid,ill\nHUNTER2,1,0\nbob,0,1\n",
        "# notes\n* HUNTER2\nnote HUNTER2\nclass HUNTER2:\n",
    ],
)
def test_an_unrelated_file_is_not_quoted(home, statement, name, contents):
    (home.parent / name).write_text(contents)
    with pytest.raises(GrammarError) as caught:
        load(home, f'{statement} "../{name}"\n*x')
    assert "hunter" not in str(caught.value).lower()


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and named pipes")
def test_links_and_pipes_are_not_followed(home):
    (home / "notes.txt").write_text("inventory HUNTER2\n")
    (home / "link.phon").symlink_to(home / "notes.txt")
    os.mkfifo(home / "pipe.phon")
    for line in ('include "link.phon"', 'include "pipe.phon"', 'features from "pipe.phon"'):
        with pytest.raises(GrammarError, match=r"only a `.phon` file|there is no file"):
            load(home, line)


@pytest.mark.parametrize("name", ["-", "cmu", "daland2011", "", "x" * 5000, "a\0b"])
def test_only_files_are_read(home, monkeypatch, name):
    monkeypatch.chdir(home)
    for statement in ("include", "features from"):
        with pytest.raises(GrammarError, match="there is no file"):
            parse(f'{statement} "{name}"')
