"""A project: the folder of ordinary files that a workbench may read and write."""

import hashlib
import os
import re
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path, PurePosixPath

from phonodsl.confinement import check_allowed, confined_to
from phonodsl.datasets.locate import locate_dataset, shipped_grammars
from phonodsl.datasets.registry import SHIPPED
from phonodsl.errors import PhonodslError
from phonodsl.files import decode, ending_of, read_bytes, write_file
from phonodsl.overwriting import unprotected

MAX_LISTED_FILES = 2_000

_TABLE_ENDINGS = ".csv .tsv .txt .tab .xlsx .xlsm .xls .ods .dict .dic .lex .cd"
_KINDS = {".phon": "grammar", ".model": "model"} | dict.fromkeys(_TABLE_ENDINGS.split(), "table")
_LEVELS_LISTED = 3
_FOLDERS_LISTED = 200
# What Windows refuses in a name is refused everywhere, so that a project can be passed on.
_FORBIDDEN = re.compile(r'[\x00-\x1f\ud800-\udfff<>:"\\|?*]|^[-./]|/\.')
_writing = threading.Lock()


class ChangedOutside(PhonodslError):
    """The file on disk is no longer the one that was being edited."""


@dataclass(frozen=True)
class Project:
    """Files are named by their paths from `folder`, with `/` on every system."""

    folder: Path

    def confined(self) -> AbstractContextManager[None]:
        """Within the block, only this folder's files and the shipped ones can be opened."""
        shipped = [*shipped_grammars().values(), *map(locate_dataset, SHIPPED)]
        return confined_to(self.folder, {file.parent for file in shipped})

    def path(self, name: str) -> Path:
        """Where a name from the page leads, which must be to an ordinary file in the folder."""
        if not name or _FORBIDDEN.search(name):
            raise PhonodslError(
                f"{name!r} can't be the name of a file here. A name stays inside the folder, "
                'starts with no dot or hyphen, and has none of \\ : * ? " < > |'
            )
        path = self.folder / name
        check_allowed(path, writing=True)
        if os.path.lexists(path) and not os.path.isfile(path):  # noqa: PTH113
            raise PhonodslError(f"{name} is not an ordinary file.")
        return path

    def source(self, name: str) -> str:
        """The name as the API takes it: one of the project's files, or a shipped data set."""
        if name not in SHIPPED and not self.path(name).is_file():
            raise PhonodslError(f"There is no file {name} in the folder.")
        return name

    def files(self) -> list[dict[str, str]]:
        """The grammars, tables and models. A `stamp` changes whenever its file does."""
        return list(islice(self._files(), MAX_LISTED_FILES))

    def read(self, name: str) -> dict[str, str]:
        """A grammar's text, and the version to quote when saving it."""
        data = read_bytes(self._grammar_path(name))
        return {"text": decode(data, name), "version": _version(data)}

    def save(self, name: str, text: str, version: str) -> str:
        """Replace a grammar, if it is still as it was in `version`. Returns the new version."""
        path = self._grammar_path(name)
        with _writing:
            old = read_bytes(path) if path.exists() else None
            if old is None or _version(old) != version:
                raise ChangedOutside(f"{name} has been changed outside the workbench.")
            if b"\r\n" in old:
                text = text.replace("\n", "\r\n")
            with unprotected():  # The version has shown that nothing is lost.
                write_file(path, text)
            return _version(read_bytes(path))

    def add(self, name: str, data: bytes) -> str:
        """Write a new file and return its name, which is numbered if another file has this one."""
        if ending_of(name) not in _KINDS:
            raise PhonodslError(
                f"{name} is not a kind of file that the workbench reads. Words and ratings come "
                "as .xlsx, .csv, .tsv or .txt, and a grammar as .phon."
            )
        for candidate in _numbered(name):
            path = self.path(candidate)
            try:
                _create(path, data)
            except FileExistsError:
                if path.stat().st_size != len(data) or path.read_bytes() != data:
                    continue
            except OSError as error:
                raise PhonodslError(f"Cannot write {candidate}: {error.strerror}.") from None
            break
        return candidate

    def _grammar_path(self, name: str) -> Path:
        path = self.path(name)
        if path.resolve().suffix.lower() != ".phon":
            raise PhonodslError(f"{name} is not a grammar: only .phon files can be edited here.")
        return path

    def _files(self) -> Iterator[dict[str, str]]:
        for folder, subfolders, names in islice(self.folder.walk(), _FOLDERS_LISTED):
            deeper = len(folder.relative_to(self.folder).parts) + 1 < _LEVELS_LISTED
            subfolders[:] = sorted(each for each in subfolders if deeper and each[0] != ".")
            for own in sorted(names, key=str.casefold):
                # Excel keeps a lock file, ~$words.xlsx, beside each open workbook.
                if ending_of(own) not in _KINDS or own.startswith("~$"):
                    continue
                name = (folder / own).relative_to(self.folder).as_posix()
                try:
                    status = self.path(name).stat()
                except PhonodslError, OSError:
                    continue
                stamp = f"{status.st_mtime_ns}:{status.st_size}"
                yield {"name": name, "kind": _KINDS[ending_of(own)], "stamp": stamp}


def beside(name: str, label: str) -> str:
    """The name for a grammar made from this file.

    >>> beside("data/words.csv.gz", ""), beside("mine.phon", "-fitted")
    ('data/words.phon', 'mine-fitted.phon')
    """
    stem = str(PurePosixPath(name.removesuffix(".gz")).with_suffix(""))
    return f"{stem.removesuffix(label)}{label}.phon"


def _create(path: Path, data: bytes) -> None:
    """Unlike `write_file`, this can't replace a file, even one that has only just appeared."""
    file = path.open("xb")
    try:
        with file:
            file.write(data)
    except OSError:
        path.unlink()
        raise


def _numbered(name: str) -> Iterator[str]:
    yield name
    stem = str(PurePosixPath(name.removesuffix(".gz")).with_suffix(""))
    for number in count(2):
        yield f"{stem}-{number}{name.removeprefix(stem)}"


def _version(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
