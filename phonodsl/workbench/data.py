"""The Data screen: how a word list or ratings file was read, and a first grammar for it."""

from contextlib import suppress

import phonodsl
from phonodsl.datasets.locate import locate
from phonodsl.errors import PhonodslError
from phonodsl.files import read_bytes
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.table import Table
from phonodsl.reporter import quietly
from phonodsl.tables.corpora import read_word_table, read_words
from phonodsl.tables.grid import is_workbook
from phonodsl.tables.workbooks import sheet_names
from phonodsl.workbench.inputs import ROWS_AT_ONCE, Answer, Choice, DataFile, shown_table
from phonodsl.workbench.project import Project, beside

_OTHER_COLUMNS_SHOWN = 6


def preview(project: Project, data: Choice, rated: bool) -> Answer:
    """What there is to choose from, even if the file can't be read as it is chosen now."""
    file = DataFile.chosen(project, data)
    answer: Answer = {"columns": [], "sheets": [], "column": None, "looksRated": False}
    with quietly(), suppress(PhonodslError):
        content = read_bytes(locate(file.name, prefer_data=True))
        if is_workbook(content):
            answer["sheets"] = sheet_names(content, file.name)
        table = read_word_table(file.name, file.column, file.sheet)[0]
        answer |= {"columns": table.names, "column": table.names[table.words]}
        answer["looksRated"] = table.find("rating") is not None
    try:
        return answer | {"total": len(_corpus(file, rated))}
    except PhonodslError as error:
        return answer | {"fault": str(error)}


def rows(project: Project, data: Choice, rated: bool, start: int) -> Answer:
    """Some of the rows, as they were understood."""
    file = DataFile.chosen(project, data)
    corpus, shown = _corpus(file, rated), slice(start, start + ROWS_AT_ONCE)
    table: Table = {"line": corpus.lines[shown], "form": corpus.forms[shown]}
    if rated:
        table["rating"] = file.ratings().values[shown]
    else:
        table["count"] = corpus.counts[shown]
    others = [name for name in corpus.columns if name not in table]
    table |= {name: corpus.columns[name][shown] for name in others[:_OTHER_COLUMNS_SHOWN]}
    return shown_table("", table)


def init(project: Project, words: Choice) -> Answer:
    file = DataFile.chosen(project, words)
    grammar = phonodsl.init(read_words(file.name, column=file.column, sheet=file.sheet))
    return {"files": {beside(file.name, ""): str(grammar)}, "command": ["init", *file.command]}


def _corpus(file: DataFile, rated: bool) -> Corpus:
    return file.ratings().items if rated else file.corpus()
