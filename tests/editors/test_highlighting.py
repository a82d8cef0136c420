"""The highlighter against the parser, which knows what each token really is."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename

from phonodsl.datasets.locate import shipped_grammars
from phonodsl.editors.lexer import PhonLexer
from phonodsl.editors.textmate import textmate_grammar
from phonodsl.language.parser import lark_parser, parse_document
from phonodsl.language.syntax import Source
from phonodsl.version import VERSION

EXTENSION = Path(__file__).parents[2] / "editors" / "vscode"
SAMPLE = Path(__file__).with_name("every-token.phon").read_text(encoding="utf-8") + (
    'include "base.phon"\nfeatures from hayes2009\nfeatures from "table.txt"\n'
    'syllable onset = {C, p n}\nboundary root = "√" else first\n*[coda, +voice] . within root\n'
    "constraint Both: Template & Template weight 1\n"
)
TEXTS = {"sample": SAMPLE} | {
    name: path.read_text(encoding="utf-8") for name, path in shipped_grammars().items()
}
NAMES = {"Name", "Name.Class", "Name.Function", "Name.Attribute"}
KEYWORDS = {each.name for each in lark_parser().terminals if each.pattern.value.isalpha()}
EXPECTED = {
    **{kind: {"Keyword"} for kind in (*KEYWORDS, "END", "_SYLLABLE", "_MORPHEMES")},
    **{kind: {"Literal.Number"} for kind in ("AMOUNT", "CELLS")},
    **dict.fromkeys(("LABEL", "TITLE_TEXT"), NAMES),
    **{kind: {"Name"} for kind in ("NAME", "BASE", "SCALE_NAME", "CONJUNCT", "CONJOINED")},
    **{kind: {"Punctuation"} for kind in ("LSQB", "RSQB", "LBRACE", "RBRACE", "LPAR", "RPAR")},
    **{kind: {"Punctuation"} for kind in ("COMMA", "COLON")},
    "COMMENT": {"Comment.Single"},
    "STRING": {"Literal.String", *NAMES},
    "SYMBOL": {"Name", "Name.Attribute"},
    "ITEM": {"Name", "Literal.Number"},
    "VALUE": {"Name.Attribute", "Name.Variable"},
    "INDEX": {"Name.Variable"},
    "BOUNDARY": {"Name.Constant"},
}
ALSO_NAMES = {".": {"Name.Constant"}, "within": {"Keyword"}, "root": {"Keyword"}}
IN_DECLARATIONS = {"+": {"Operator"}, "-": {"Operator"}, "else": {"Keyword"}}


def parsed(text):
    document = parse_document(Source(text))
    assert not document.errors
    nodes = (node for statement in document.statements for node in statement.walk())
    return [*document.comments, *(token for node in nodes for token in node.tokens)]


def lexed(text):
    tokens = PhonLexer().get_tokens_unprocessed(text)
    return [(value, str(kind).removeprefix("Token.")) for _, kind, value in tokens]


@pytest.mark.parametrize("name", TEXTS)
def test_each_token_has_the_colour_of_what_the_parser_takes_it_for(name):
    styles = [kind for value, kind in lexed(TEXTS[name]) for _ in value]
    for token in parsed(TEXTS[name]):
        expected = EXPECTED.get(token.kind, {"Operator"})
        if token.kind == "SYMBOL":
            expected = IN_DECLARATIONS.get(token.text, expected)
        if token.kind == "NAME":
            expected = ALSO_NAMES.get(token.text, expected)
        found = set(styles[token.start : token.start + len(token.text.rstrip())])
        assert len(found) == 1 and found <= expected, (token.kind, token.text, found)


def test_the_sample_has_every_kind_of_token():
    kinds = {each.name for each in lark_parser().terminals if not each.name.startswith("__")}
    assert kinds <= {token.kind for token in parsed(SAMPLE)}


@pytest.mark.parametrize(
    ("text", "token"),
    [
        ("constraint *NC: *N C", ("*NC", "Name.Function")),
        ("class stop = p", ("stop", "Name.Class")),
        ("*[-αback]", ("-αback", "Name.Variable")),
        ("*[0back]", ("0back", "Name.Attribute")),
        ("inventory on ( a", ("on", "Name")),
        ("*[+voice\nclass C = p", ("class", "Keyword")),
        ('accept "p [a', ('"p [a', "Literal.String")),
        ('title "open\n*p weight 2 // "', ("weight", "Keyword")),
    ],
)
def test_styles(text, token):
    assert token in lexed(text)


@given(st.lists(st.sampled_from([*SAMPLE.split(), " ", "\n", "\r", '"', "\x0c"])).map("".join))
def test_no_text_is_lost_or_marked_as_an_error(text):
    tokens = lexed(text)
    assert "".join(value for value, _ in tokens) == text
    assert all(kind != "Error" for _, kind in tokens)


def test_pygments_finds_the_lexer():
    assert type(get_lexer_by_name("phon")) is type(get_lexer_for_filename("a.phon")) is PhonLexer


def test_the_textmate_grammar_is_up_to_date():
    kept = (EXTENSION / "phon.tmLanguage.json").read_text(encoding="utf-8")
    assert json.loads(kept) == json.loads(textmate_grammar()), "see phonodsl/editors/textmate.py"


def test_the_extension_has_the_files_it_names():
    manifest = json.loads((EXTENSION / "package.json").read_text(encoding="utf-8"))
    (language,), (grammar,) = (manifest["contributes"][key] for key in ("languages", "grammars"))
    assert manifest["version"] == VERSION
    assert grammar["scopeName"] == json.loads(textmate_grammar())["scopeName"]
    for name in (manifest["main"], language["configuration"], grammar["path"]):
        assert (EXTENSION / name).is_file()
