"""From what the user typed to a file: a path, a shipped grammar or corpus, or a known data set."""

import os
import re
from difflib import get_close_matches
from pathlib import Path

from phonodsl.datasets.registry import PUBLISHED, SHIPPED
from phonodsl.errors import PhonodslError
from phonodsl.files import Source
lazy from phonodsl.datasets.fetching import fetch

_FILE_NAME = re.compile(r".\.(?:txt|tsv|csv|tab|xlsx?|ods|dict|gz|phon)$", re.IGNORECASE)


def locate(source: Source, *, prefer_data: bool = False) -> Path:
    """The file that the user means. An existing file wins over a name, and `-` stays as it is.

    A published data set is downloaded on first use. Where a shipped grammar and a data set share
    a name, it means the grammar, unless `prefer_data`.

    >>> locate("scholes1966").name
    'scholes1966.tsv'
    """
    if not isinstance(source, str | os.PathLike):
        raise PhonodslError(
            f"Expected the name of a file, but got {type(source).__name__}. Are the arguments in "
            "the wrong order? The grammar or model comes first."
        )
    name = os.fspath(source)
    if name == "-" or _is_file(name):
        return Path(name)
    grammar = shipped_grammars().get(name)
    if (name in SHIPPED or name in PUBLISHED) and (prefer_data or not grammar):
        return locate_dataset(name)
    if grammar:
        return grammar
    if os.path.isdir(name):  # noqa: PTH112
        raise PhonodslError(f"{name} is a folder, not a file.")
    near = _near_misses(name)
    if _FILE_NAME.search(name) or Path(name).name != name:
        raise PhonodslError(f"There is no file {name}." + (f" {_advice(near)}" if near else ""))
    raise PhonodslError(f"There is no file, shipped grammar or data set '{name}'. {_advice(near)}")


def locate_dataset(name: str, *, cite: bool = True) -> Path:
    """A data set's file. With `cite`, a download prints the citation to standard error."""
    if name in SHIPPED:
        return _shipped_folder("corpora") / SHIPPED[name].file
    if name not in PUBLISHED:
        near = get_close_matches(name, [*SHIPPED, *PUBLISHED], 2)
        raise PhonodslError(f"There is no data set '{name}'. {_advice(near)}")

    return fetch(name, cite)


def shipped_grammars() -> dict[str, Path]:
    """The grammars that come with phonodsl, by name."""
    files = _shipped_folder("grammars").glob("*.phon")
    return {file.stem: file for file in sorted(files, key=lambda file: file.stem)}


def names_a_file(text: str) -> bool:
    """Whether a string that could also be a word is meant as a file or a data set."""
    if text in SHIPPED or text in PUBLISHED or _FILE_NAME.search(text) or _is_file(text):
        return True
    # `cmu-onset` is a slip, but `finish` is a word.
    return bool(re.fullmatch(r"[a-z]{3,}(?:-[a-z-]{3,}|\d{2,})", text) and _near_misses(text))


def names_shipped_data(source: Source) -> bool:
    """Whether this is the name of a shipped data set, and of no file of the user's.

    >>> names_shipped_data("cmu"), names_shipped_data("cmu.txt")
    (True, False)
    """
    name = os.fspath(source)
    return name in SHIPPED and not _is_file(name)


def _is_file(name: str) -> bool:
    """Pipes count. Unlike pathlib, os.path doesn't raise for a name that no file could have."""
    return os.path.exists(name) and not os.path.isdir(name)  # noqa: PTH110, PTH112


def _shipped_folder(name: str) -> Path:
    """A wheel has the folder inside this package, and a checkout has it at the top."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent.parent / name


def _advice(near: list[str]) -> str:
    return f"Did you mean {' or '.join(near)}?" if near else "See `phonodsl data list`."


def _near_misses(name: str) -> list[str]:
    path = Path(name)
    try:
        neighbours = {file.name: str(file) for file in sorted(path.parent.iterdir())}
    except OSError, ValueError:
        neighbours = {}
    # Windows and macOS hide the endings of names.
    if hidden := [file for own, file in neighbours.items() if own.startswith(f"{path.name}.")]:
        return hidden[:2]
    if path.name == name:
        neighbours |= {known: known for known in [*shipped_grammars(), *SHIPPED, *PUBLISHED]}
    return [neighbours[near] for near in get_close_matches(path.name, neighbours, 2, cutoff=0.75)]
