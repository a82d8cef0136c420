"""The Data screen: how a word list or ratings file was read, and a first grammar for it."""

from contextlib import suppress
from typing import Any

import phonodsl
from phonodsl.datasets.locate import locate
from phonodsl.errors import PhonodslError
from phonodsl.files import read_bytes
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import is_spaced, split_form
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import EMPTY_WORD
from phonodsl.reporter import note, quietly
from phonodsl.tables.corpora import read_word_table, read_words
from phonodsl.tables.features import is_feature_table
from phonodsl.tables.grid import is_workbook, parse_grid
from phonodsl.tables.workbooks import sheet_names
from phonodsl.workbench.inputs import (
    ROWS_AT_ONCE,
    Answer,
    Choice,
    DataFile,
    flags,
    shown_table,
    typed_grammar,
)
from phonodsl.workbench.project import Project, beside

_OTHER_COLUMNS_SHOWN = 3
_COLUMN_NUMBERS = [str(number) for number in range(1, 21)]


def preview(project: Project, data: Choice, rated: bool) -> Answer:
    """What was read, and what else there is to choose from, even if the file can't be read."""
    file = DataFile.chosen(project, data)
    answer: Answer = {"columns": _COLUMN_NUMBERS, "sheets": []}
    with quietly(), suppress(PhonodslError):
        content = read_bytes(locate(file.name, prefer_data=True))
        if is_workbook(content):
            answer["sheets"] = sheet_names(content, file.name)
    try:
        corpus = _corpus(file, rated)
    except PhonodslError as error:
        with quietly(), suppress(PhonodslError):
            answer["columns"] = read_word_table(file.name, file.column, file.sheet)[0].names
        return answer | {"fault": str(error)}
    if layout := corpus.layout:
        answer |= {"columns": layout.columns, "column": layout.words, "rating": layout.ratings}
        if layout.chosen:
            note(f"{file.name}: {layout.described(layout.first)}")
    return answer | {"total": len(corpus)}


def role(project: Project, name: str) -> Answer:
    """Whether a table that has just been chosen holds words, ratings or features."""
    source = project.source(name)
    with suppress(PhonodslError):
        rated = read_word_table(source, None, None)[0].find("rating") is not None
        return {"role": "ratings" if rated else "words"}
    with suppress(PhonodslError):
        if is_feature_table(parse_grid(read_bytes(source), name)):
            return {"role": "features"}
    return {"role": "words"}


def rows(
    project: Project, data: Choice, rated: bool, start: int, grammar: Choice | None = None
) -> Answer:
    """Some of the rows as they were understood, with unspaced words as the grammar splits them."""
    file = DataFile.chosen(project, data)
    corpus, shown = _corpus(file, rated), slice(start, start + ROWS_AT_ONCE)
    table: Table = {"line": corpus.lines[shown], "form": corpus.forms[shown]}
    if grammar and not is_spaced(corpus.forms):
        inventory = typed_grammar(project, grammar).inventory
        table["segments"] = [_split(form, inventory) for form in corpus.forms[shown]]
    if rated:
        table["rating"] = file.ratings().values[shown]
    elif (corpus.counts != 1).any():
        table["count"] = corpus.counts[shown]
    others = [name for name in corpus.columns if name not in table]
    table |= {name: corpus.columns[name][shown] for name in others[:_OTHER_COLUMNS_SHOWN]}
    return shown_table("", table)


def init(project: Project, words: Choice, settings: dict[str, Any]) -> Answer:
    file = DataFile.chosen(project, words)
    corpus = read_words(file.name, column=file.column, sheet=file.sheet)
    return {
        "files": {beside(file.name, ""): str(phonodsl.init(corpus, **settings))},
        "command": ["init", *file.command, *flags(**settings)],
    }


def _split(form: str, inventory: Inventory) -> str:
    try:
        return " ".join(split_form(form, inventory)) or EMPTY_WORD
    except PhonodslError:
        return "(not in the grammar)"


def _corpus(file: DataFile, rated: bool) -> Corpus:
    return file.ratings().items if rated else file.corpus()
