"""Words typed on the command line, where a file of words could also stand."""

import os
from collections.abc import Sequence
from glob import escape
from pathlib import Path

from phonodsl.datasets.locate import names_a_file
from phonodsl.phonology.corpus import Corpus
from phonodsl.reporter import warn
from phonodsl.tables.corpora import read_words


def words_given(
    arguments: Sequence[str], column: str | None, sheet: str | None
) -> Corpus | Sequence[str]:
    """The file's words, if a single argument names a file, and otherwise the arguments."""
    if len(arguments) != 1:
        return arguments
    text = arguments[0]
    is_path = "/" in text.strip("/") or text in (os.curdir, os.pardir)
    if text == "-" or column or sheet or names_a_file(text) or (is_path and " " not in text):
        return read_words(text, column=column, sheet=sheet)
    # Windows and macOS hide the endings of names.
    if text.isalnum() and (near := sorted(Path().glob(f"{escape(text)}.[ctx][sxl]*"))):
        warn(f"{text} is taken as a word. If you meant the file, give its whole name: {near[0]}")
    return arguments
