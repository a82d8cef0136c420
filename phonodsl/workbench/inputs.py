"""From the page's choices to the API's objects, and to the words of the equivalent command."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, wraps
from pathlib import Path
from threading import RLock
from typing import Any, Self

from phonodsl.datasets.locate import locate
from phonodsl.errors import PhonodslError
from phonodsl.language import reader
from phonodsl.models.grammar import Grammar
from phonodsl.phonology.corpus import Corpus, Ratings
from phonodsl.phonology.table import Table
from phonodsl.render.blocks import Block, Cell, Marked, block_of, text_of
from phonodsl.reporter import note, report_to, warn
from phonodsl.tables.corpora import read_corpus
from phonodsl.tables.ratings import read_ratings
from phonodsl.workbench.project import Project

type Choice = Mapping[str, Any]
type Answer = dict[str, Any]

ROWS_AT_ONCE = 200


def remembered[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Keep the last few results, and repeat their warnings and notes each time they are used."""
    lock = RLock()  # Requests that come together would each read a long list afresh.

    @lru_cache(maxsize=4)
    def heard(*arguments: Any) -> tuple[T, list[str], list[str]]:
        warnings: list[str] = []
        notes: list[str] = []
        with report_to(warn=warnings.append, note=notes.append):
            return function(*arguments), warnings, notes  # type: ignore[call-arg]

    @wraps(function)
    def recall(*arguments: P.args, **_: P.kwargs) -> T:
        with lock:
            result, warnings, notes = heard(*arguments)
        for message in warnings:
            warn(message)
        for message in notes:
            note(message)
        return result

    return recall


@dataclass(frozen=True)
class DataFile:
    """A word list or ratings, and how to read it. `stamp` tells one version from the next."""

    name: str
    stamp: tuple[int, int]
    column: str | None
    sheet: str | None
    rating: str | None

    @classmethod
    def chosen(cls, project: Project, choice: Choice) -> Self:
        name = project.source(choice["name"])
        status = locate(name, prefer_data=True).stat()
        layout = (choice.get(key) or None for key in ("column", "sheet", "rating"))
        return cls(name, (status.st_mtime_ns, status.st_size), *layout)

    @remembered
    def corpus(self) -> Corpus:
        return read_corpus(self.name, column=self.column, sheet=self.sheet)

    @remembered
    def ratings(self) -> Ratings:
        return read_ratings(self.name, column=self.column, sheet=self.sheet, rating=self.rating)

    @property
    def command(self) -> list[str]:
        return [self.name, *flags(column=self.column, sheet=self.sheet, rating=self.rating)]


def typed_grammar(project: Project, grammar: Choice) -> Grammar:
    """The grammar as it stands in the editor, which may be ahead of its file."""
    project.path(grammar["name"])
    reading = reader.read(grammar["text"], Path(grammar["name"]))
    if reading.errors:
        raise PhonodslError(f"{grammar['name']} has an error: {reading.errors[0].message}.")
    return Grammar(reading.specification)


def flags(**settings: object) -> list[str]:
    """Keywords as a command's options.

    >>> flags(max_gram=2, core=True, complements=False, sheet=None)
    ['--max-gram', '2', '--core', '--no-complements']
    """
    words = []
    for name, value in settings.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif value is not None:
            words += [f"--{flag}", str(value)]
    return words


def shown_table(title: str, table: Table) -> Answer:
    """A table as the page shows it: text, rounded as in every other format."""
    return shown_block(block_of(title, table))


def shown_block(block: Block) -> Answer:
    def texts(cells: Sequence[Cell]) -> list[str]:
        return [" ".join(c.symbols) if isinstance(c, Marked) else text_of(c) for c in cells]

    return {**vars(block), "header": texts(block.header), "rows": list(map(texts, block.rows))}
