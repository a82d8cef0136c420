"""What a file's name promises. Output is written in that format, or refused."""

from collections.abc import Collection

import click

from phonodsl.errors import PhonodslError
lazy from phonodsl.files import ending_of
lazy from phonodsl.overwriting import note_input

OUTPUT_OPTIONS = ("output", "report", "figure", "figures", "bundle", "copy")
TABLE_FORMATS = ("table", "tsv", "csv", "json", "latex", "markdown", "html")

_FORMATS = {
    ".phon": "phon",
    ".model": "model",
    ".tsv": "tsv",
    ".csv": "csv",
    ".json": "json",
    ".tex": "latex",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".att": "att",
    ".pdf": "pdf",
    ".svg": "svg",
    ".png": "png",
}
_NEVER_WRITTEN = (
    *(".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".rtf", ".pages", ".pptx"),
    *(".jpg", ".jpeg", ".gif", ".eps", ".zip", ".bz2", ".xz", ".xml", ".yaml", ".yml", ".jsonl"),
    *(".parquet", ".feather", ".rds", ".rdata", ".sav", ".dta", ".pkl", ".db", ".sqlite", ".fst"),
)
_INSTEAD = {
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "Excel opens a .csv file"),
    **dict.fromkeys((".docx", ".doc", ".odt", ".rtf"), "Word opens an .html file"),
    ".pdf": "XeLaTeX makes a .pdf from a .tex file",
}


class OutputFile(click.types.StringParamType):
    """The type of an option that names a file to write in one of these formats."""

    def __init__(self, *formats: str) -> None:
        self.formats = formats


def format_named(path: str) -> str | None:
    """The format that the name asks for, if any.

    >>> format_named("Page.HTML.gz"), format_named("scores.txt")
    ('html', None)
    """
    return _FORMATS.get(ending_of(path))


def check_ending(path: str | None, formats: Collection[str]) -> None:
    """Refuse a name that asks for something other than one of these formats."""
    if not path:
        return
    ending = ending_of(path)
    if ending not in _NEVER_WRITTEN and format_named(path) in (None, *formats):
        return
    for source in inputs_named():  # To have named an input is the likelier slip.
        note_input(source)
    first_endings = {format: each for each, format in reversed(_FORMATS.items())}
    *others, last = [first_endings[each] for each in formats if each in first_endings] or [".txt"]
    choice = f"{', '.join(others)} or {last}" if others else last
    instead = f" {_INSTEAD[ending]}." if ending in _INSTEAD else ""
    raise PhonodslError(
        f"Cannot write {path}: this output is no {ending} file. End its name in {choice}.{instead}"
    )


def inputs_named() -> list[str]:
    """All of the running command's arguments that could name an input."""
    given = click.get_current_context().params
    values = [value for name, value in given.items() if name not in OUTPUT_OPTIONS]
    flat = [each for value in values for each in (value if isinstance(value, tuple) else [value])]
    return [each for each in flat if isinstance(each, str)]
