"""Opening a grammar, a trained model or a bare feature table."""

import re
from pathlib import Path

from phonodsl.datasets.locate import locate
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.files import Source, decode, ending_of, is_model, name_of, read_bytes
from phonodsl.models.model import Model
from phonodsl.phonology.inventory import Inventory
from phonodsl.reporter import warn
from phonodsl.tables.grid import is_workbook
lazy from phonodsl.language import reader
lazy from phonodsl.language.diagnostics import GrammarError, render
lazy from phonodsl.language.editing import from_inventory
lazy from phonodsl.models.grammar import Grammar
lazy from phonodsl.models.kinds import backend_of
lazy from phonodsl.models.storage import StoredModel, read_model
lazy from phonodsl.phonology.specification import Specification
lazy from phonodsl.tables.features import parse_features

_TABLE_SUFFIXES = (".tsv", ".csv", ".tab")
_DECLARATION = re.compile(r'^ *(phon \d|inventory |include "|features( from | *$))', re.MULTILINE)


def parse(text: str) -> Grammar:
    """The grammar in a string. Files that it names are found from the current folder.

    >>> parse('inventory p a \\n *p p').score(["p a p", "a p p"]).accepted.tolist()
    [True, False]
    """
    if not isinstance(text, str) or re.fullmatch(r"\S+\.phon", text):
        raise PhonodslError("parse takes a grammar's text. To open a file, use phonodsl.load.")
    return _with_warnings(reader.parse(text))


def load(source: Source) -> Model:
    """A `.phon` grammar or a trained model, from a path or a shipped grammar's name.

    >>> load("english-onsets").kind
    'categorical'
    """
    if isinstance(source, str) and "\n" in source:
        raise PhonodslError("load takes a file's name. For a grammar's text, use phonodsl.parse.")
    path = locate(source)
    data = read_bytes(path)
    if is_model(data):
        return trained_model(data, name_of(source))
    spec = _parse_file(data, path)
    if spec is None:
        raise PhonodslError(
            f"{name_of(source)} is neither a grammar nor a trained model. Are the arguments in "
            "the wrong order? The model comes first, then the words."
        )
    return _with_warnings(spec)


def load_grammar(source: Grammar | Source) -> Grammar:
    """A grammar. A bare feature table is a grammar with no constraints."""
    if isinstance(source, Grammar):
        return source
    if isinstance(source, Model):
        raise PhonodslError(f"This needs a grammar, not a model of kind {source.kind}.")
    path = locate(source)
    data = read_bytes(path)
    if is_model(data):
        raise PhonodslError(f"{name_of(source)} is a trained model, and this needs a grammar.")
    if spec := _parse_file(data, path):
        return _with_warnings(spec)
    try:
        table = parse_features(data, name_of(source))
    except PhonodslError as error:
        raise type(error)(
            f"{error}\nA grammar or a feature table is expected here, before any words: check "
            "the order of the arguments."
        ) from None
    return _table_grammar(table, name_of(source))


def _table_grammar(table: Inventory, name: str) -> Grammar:
    """Its faults are told in the table's name, since the user never sees the grammar's text."""
    try:
        spec = from_inventory(table)
    except GrammarError as error:
        first = error.diagnostics[0]
        if isinstance(error, LimitError):
            raise LimitError(
                f"{name}: {first.message}. Delete what you don't need, or name the table in a "
                f"grammar with `features from` and {first.hint}."
            ) from None
        raise PhonodslError(f"{name}: {first.message}.") from None
    for warning in spec.warnings:
        warn(f"{name}: {warning.message}; {warning.hint}.")
    return Grammar(spec)


def trained_model(data: bytes, name: str) -> Model:
    """The model in a file's bytes. `name` names the file in messages."""

    def restore(stored: StoredModel) -> Model:
        try:
            model = backend_of(stored.kind).restored(stored)
        except PhonodslError as error:
            raise PhonodslError(f"{name} is damaged, or from a newer phonodsl. {error}") from None
        model.check_installed()
        model.check()
        return model

    return read_model(data, name, restore)


def _parse_file(data: bytes, path: Path) -> Specification | None:
    """The grammar in a file, or None if the file is plainly something else."""
    if is_workbook(data) or ending_of(path) in _TABLE_SUFFIXES:
        return None
    text = decode(data, name_of(path))
    try:
        return reader.parse(text, None if str(path) == "-" else path)
    except GrammarError:
        if ".phon" in path.name.lower() or str(path) == "-" or _DECLARATION.search(text):
            raise
        return None


def _with_warnings(spec: Specification) -> Grammar:
    for warning in spec.warnings:
        warn(render(warning))
    return Grammar(spec)
