"""The catalogue of the grammars that come with phonodsl."""

from difflib import get_close_matches

lazy import pandas as pd

from phonodsl.datasets.locate import shipped_grammars
from phonodsl.errors import PhonodslError
from phonodsl.files import read_text
from phonodsl.language.reader import parse
from phonodsl.phonology.table import Table, to_frame


def grammars() -> pd.DataFrame:
    """The shipped grammars' names, titles and citations. `phonodsl.load` takes a name.

    >>> grammars().set_index("name").title["english-onsets"]
    'English onsets'
    """
    return to_frame(catalogue())


def catalogue() -> Table:
    """`grammars` as plain columns."""
    files = shipped_grammars()
    metadata = [parse(read_text(file), file).metadata for file in files.values()]

    def column(wanted: str) -> list[str]:
        return ["; ".join(text for key, text in each if key == wanted) for each in metadata]

    return {"name": list(files), "title": column("title"), "citation": column("cite")}


def shipped_text(name: str) -> str:
    """A shipped grammar as it is written, even if a file here has the same name.

    >>> 'title "English onsets"' in shipped_text("english-onsets")
    True
    """
    files = shipped_grammars()
    if file := files.get(name.removesuffix(".phon")):
        return read_text(file)
    near = [each for each in files if name.lower() in each] or get_close_matches(name, files, 2)
    advice = f"Did you mean {' or '.join(near)}?" if near else "`phonodsl grammars` lists them."
    raise PhonodslError(f"There is no shipped grammar '{name}'. {advice}")
