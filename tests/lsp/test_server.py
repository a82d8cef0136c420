import itertools
import re
import unicodedata

import pytest
from lsprotocol import types

HEAD = """\
features
      syllabic  voice  nasal  labial
  p   -         -      -      +
  t͡ʃ  -         -      -      0
  𝼊   -         +      -      0
  m   -         +      +      +
  a   +         +      -      0
  ã   +         +      +      0
end
node place = labial, nasal
class C = [-syllabic]
class V = [+syllabic]
pattern Syllable = (C) V
scale sonority = {p, t͡ʃ} < m < V
tier vowels = V
"""

SPELLINGS = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).replace("\n", "\r\n"),
    "invisible": lambda text: "\ufeff//\x0c\u2028" + text.replace("𝼊", "\u200b𝼊"),
}


@pytest.fixture(params=SPELLINGS)
def spell(request):
    return SPELLINGS[request.param]


def test_diagnostics_underline_the_fault(editor, spell):
    file = editor.open(spell(HEAD + "*ã 𝼊 t͡ʃ ẽ ã [+nasl]\n"))
    unknown, misspelt = file.diagnostics()
    assert file.split(unknown.range)[1] in ("ẽ", "e\u0303")
    assert file.split(misspelt.range)[1] == "+nasl"
    assert misspelt.message == "unknown feature `nasl`\nhint: did you mean `nasal`?"
    assert misspelt.severity == types.DiagnosticSeverity.Error


def test_an_editor_that_counts_bytes(utf8_editor):
    file = utf8_editor.open(HEAD + "*a\u0303 𝼊 t͡ʃ x a")
    assert [file.split(each.range, "utf-8")[1] for each in file.diagnostics()] == ["x"]


def test_diagnostics_follow_the_typing(editor):
    line = '*[+nasal] 𝼊\n*[+nasal] 𝼊\naccept "m 𝼊"\nprefer "a" > "m 𝼊"'
    file = editor.open(HEAD)
    assert file.diagnostics() == []
    for end in range(len(line) + 1):
        file.change(HEAD + line[:end])
    assert [(each.range.start.line, each.severity) for each in file.diagnostics()] == [
        (16, types.DiagnosticSeverity.Warning),
        (17, types.DiagnosticSeverity.Error),
        (18, types.DiagnosticSeverity.Information),
    ]
    editor.tell("textDocument/didClose", types.DidCloseTextDocumentParams(file.name))
    assert file.diagnostics() == []


@pytest.mark.parametrize(
    "text", ["", "\0\x1b", "phon 2", "features\n  a", "inventory p\n*[", "*p\n"]
)
def test_every_request_is_answered_in_a_broken_file(editor, text):
    file = editor.open(text)
    assert file.diagnostics()
    for cursor in (file.cursor, types.Position(0, 0), types.Position(99, 99)):
        file.cursor = cursor
        assert file.hover() is None and file.definition() is None
        assert "p" not in file.completions() or "inventory" in text


def test_an_included_file(editor, tmp_path):
    folder = tmp_path / "my grammars é #1"
    folder.mkdir()
    base = folder / "the base.phon"
    base.write_text("\ufeffinventory a\u0303 𝼊 p\nclass C = {p, x}\n", encoding="utf-8")
    file = editor.open('phon 1\ninclude "the base.phon"\n*‸p C', folder / "never saved.phon")
    (error,) = file.diagnostics()
    assert file.split(error.range)[1] == 'include "the base.phon"'
    assert error.message.startswith("in the base.phon, line 2: unknown segment or class `x`")
    assert error.related_information[0].location.uri == base.resolve().as_uri()
    found = file.definition()
    assert (found.uri, found.range.start) == (base.resolve().as_uri(), types.Position(0, 16))
    file.cursor = types.Position(1, 12)
    assert file.definition().uri == base.resolve().as_uri()

    base.write_text("inventory p a\nclass C = p\n")
    saved = types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(base.as_uri()))
    editor.tell("textDocument/didSave", saved)
    assert file.diagnostics() == []
    base.unlink()
    deleted = [types.FileEvent(base.as_uri(), types.FileChangeType.Deleted)]
    editor.tell("workspace/didChangeWatchedFiles", types.DidChangeWatchedFilesParams(deleted))
    assert "there is no file" in file.diagnostics()[0].message


def test_hover_and_definition_find_their_place(editor, spell):
    file = editor.open(spell(HEAD + "*ã ã 𝼊 t͡ʃ ‸C a"))
    hover = file.hover()
    assert file.split(hover.range)[1] == "C"
    assert hover.contents.value.startswith("class `C` = `[-syllabic]`\n\n4 segments: `p t͡ʃ 𝼊 m`")
    before, name, _ = file.split(file.definition().range)
    assert before.endswith("class ") and name == "C"


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("*[+vo‸i, -syll]", "`[+voi, -syll]`: 2 segments: `𝼊 m`"),
        ("*[+vo‸i, -syll]", "feature `voice`\n\n`+` 4 segments: `𝼊 m a ã`\n\n`-` 2 segments"),
        ("*a ‸t͡ʃ", "segment `t͡ʃ`\n\n`[-syllabic, -voice, -nasal]`"),
        ("*C‸V", "class `V`"),
        ("*‸Syllable", "pattern `Syllable` = `(C) V`"),
        ("*[α‸place][αplace]", "node `place`: `labial`, `nasal`"),
        ("*[‸sonority > m]", "rank 2, 1 segment: `m`"),
        ("*a ã on ‸vowels", "tier `vowels` = `[+syllabic]`\n\n2 segments: `a ã`"),
        ("tier t = C using ‸lab", "feature `labial`"),
        ("alias M = ‸m", "segment `m`"),
        ("class ‸odd = {p, a}\n*[", "2 segments: `p a`"),
        ("‸*[+nasal, -voice]", "No word can violate it."),
        ("‸require # m V #", "violate it: `∅`\n\nThe shortest words that obey it: `m a`, `m ã`"),
        ("‸*C C", "`t͡ʃ m`, …"),
        ("‸*a" + " []" * 20, "too large"),
    ],
)
def test_hover(editor, line, shown):
    assert shown in editor.open(HEAD + line).hover().contents.value


@pytest.mark.parametrize(
    ("constraint", "regex"),
    [
        ("*a b ... a", "ab.*a"),
        ("a -> b / # b _", "^ba"),
        ("*a a b #", "aab$"),
        ("*[] c []", ".c.$"),
    ],
)
def test_the_shortest_violating_words_are_those_of_enumeration(editor, constraint, regex):
    words = (word for n in range(5) for word in itertools.product("abc", repeat=n))
    violating = [word for word in words if re.search(regex, "".join(word))]
    shortest = [" ".join(word) for word in violating if len(word) == len(violating[0])]
    shown = editor.open(f"inventory a b c\n{constraint} ‸weight 1").hover().contents.value
    assert re.findall("`(.*?)`", shown.partition("violate it:")[2]) == shortest[:8]


@pytest.mark.parametrize("line", ["// ‸C", "class ‸broken = [+x]", "‸"])
def test_nothing_to_hover_on(editor, line):
    assert editor.open(HEAD + line).hover() is None


@pytest.mark.parametrize(
    ("line", "declared"),
    [
        ("*[+‸nas]", "nasal"),
        ("*a 𝼊‸", "𝼊"),
        ("*a on v‸owels", "vowels"),
        ("node n = ‸place", "place"),
    ],
)
def test_definition(editor, line, declared):
    file = editor.open(HEAD + line)
    before, name, _ = file.split(file.definition().range)
    assert (len(before), name) == (HEAD.index(declared), declared)


@pytest.mark.parametrize(
    ("line", "offered", "withheld"),
    [
        ("‸", {"class", "constraint", "require", "V"}, {"weight", "voice"}),
        ("*‸", {"C", "Syllable", "t͡ʃ", "𝼊"}, {"class", "weight", "voice"}),
        ("*C ‸", {"V", "weight", "hard", "on", "where", "except"}, {"class", "using"}),
        ("*[‸]", {"+voice", "-voice", "V", "sonority"}, {"voice", "Syllable"}),
        ("*[+syll, -‸", {"voice", "nasal"}, {"place", "C", "-voice"}),
        ("*[-α‸", {"voice", "place"}, {"C"}),
        ("*[+syll,  // more\n  +‸", {"voice"}, {"C"}),
        ("*{p,\n  ‸", {"m"}, {"class"}),
        ("*V V on ‸", {"vowels"}, {"V"}),
        ("*C$1 C$2 where ‸", {"sonority"}, {"C"}),
        ("tier t = C using ‸", {"voice", "place"}, {"C"}),
        ("feature long: + ‸", {"a"}, {"V"}),
        ("features from ‸", {"hayes2009"}, {"a"}),
        ('prefer "a" > "p ‸"', {"t͡ʃ"}, {"C"}),
        ('include "‸', {"english-onsets"}, {"a"}),
        ("class p = m\n*‸", {"p", '"p"'}, set()),
    ],
)
def test_completion(editor, line, offered, withheld):
    labels = editor.open(HEAD + line).completions().keys()
    assert offered <= labels and not withheld & labels


@pytest.mark.parametrize(
    "line", ["*p // ‸", 'title "a ‸', "class ‸", "*p weight ‸", "V -‸", "features\n  x\n  p ‸"]
)
def test_nothing_to_complete(editor, line):
    assert editor.open(HEAD + line).completions() == {}


def test_a_completion_replaces_the_word_begun(editor, spell):
    file = editor.open(spell(HEAD + "*ã 𝼊 [+vo‸] #"))
    item = file.completions()["voice"]
    assert file.edited(item.text_edit) == spell(HEAD + "*ã 𝼊 [+voice] #")
    assert item.detail == "𝼊 m a ã"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_formatting(editor, end):
    file = editor.open(f"inventory  a\u0303 𝼊{end}{end}{end}*a\u0303   𝼊")
    (edit,) = file.formatting()
    assert file.edited(edit) == f"inventory ã 𝼊{end}{end}*ã 𝼊{end}"
    file.change(file.edited(edit))
    assert file.formatting() == []
    file.change("class  C = [")
    assert file.formatting() == []
