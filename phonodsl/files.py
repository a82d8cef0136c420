"""The one way in which every file is read, and the one way in which every file is written."""

import codecs
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from os import PathLike
from pathlib import Path
lazy import gzip
lazy import shutil

from phonodsl.confinement import check_allowed
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.overwriting import note_input, replacing

Source = str | PathLike[str]
"""A path, or `-` for standard input or output."""

MAX_FILE_BYTES = 100_000_000

_LINE_ENDS = ("\r\n", "\r", "\x85", "\u2028", "\u2029")
_ZERO_WIDTH = "\u200b\u2060\ufeff"
_CONTROL_CODES = [chr(code) for code in (*range(9), *range(14, 27), *range(28, 32))]
_SAVE_AS_UTF8 = 'Save it as UTF-8; in Excel, choose "CSV UTF-8" or .xlsx.'


def name_of(source: Source) -> str:
    """What messages call the file."""
    return "standard input" if os.fspath(source) == "-" else os.fspath(source)


def read_bytes(source: Source, limit: int = MAX_FILE_BYTES) -> bytes:
    """The file's contents, unpacked if its name ends in `.gz`."""
    path, name = os.fspath(source), name_of(source)
    check_allowed(path)
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long.
        raise PhonodslError(f"{name} is a folder, not a file.")
    with suppress(OSError, ValueError):  # Standard input may have no descriptor.
        note_input(sys.stdin.fileno() if path == "-" else path)
    opener = gzip.open if path.endswith(".gz") else open
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else opener(path, "rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise PhonodslError(f"There is no file {name}.") from None
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise PhonodslError(f"{name} is damaged, or is not a gzip file.") from None
    except (OSError, ValueError) as error:
        raise PhonodslError(f"Cannot read {name}: {_reason(error)}.") from None
    if len(data) > limit:
        raise LimitError(
            f"{name} is larger than the limit of {limit // 10**6:,} MB. "
            "Split it, or list each word once with its count."
        )
    return data


def ending_of(path: Source) -> str:
    """The ending that tells a file's format.

    >>> ending_of("Words.CSV.gz")
    '.csv'
    """
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


def is_model(data: bytes) -> bool:
    """Whether the file starts as safetensors does: a header's size in 8 bytes, then its JSON."""
    return data[4:9] == b"\0\0\0\0{"


def read_text(source: Source) -> str:
    """The file's text: see `decode`."""
    return decode(read_bytes(source), name_of(source))


def decode(data: bytes, name: str) -> str:
    r"""UTF-8, or UTF-16 with its byte-order mark, as NFC text whose lines end in `\n`.

    No other encoding is guessed at: a wrong guess would turn one IPA symbol into another.

    >>> decode("a\u0303\r\nʃ".encode("utf-16"), "words.txt")
    'ã\nʃ'
    """
    if data.startswith(b"{\\rtf"):
        raise PhonodslError(
            f"{name} is rich text (RTF). Save it as plain text; in TextEdit, choose "
            "Format > Make Plain Text."
        )
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8")
    except UnicodeDecodeError as error:
        if b"\0" in data:
            raise _not_text(name) from None
        line = len(re.findall(rb"\r\n?|\n", data[: error.start])) + 1
        raise PhonodslError(
            f"{name}, line {line}: the encoding is not UTF-8, so its symbols can't be read with "
            f"confidence. {_SAVE_AS_UTF8}"
        ) from None
    if any(code in text for code in _CONTROL_CODES):
        raise _not_text(name)
    return plain_text(text)


def plain_text(text: str) -> str:
    """The text in NFC, with one kind of line end and no zero-width spaces or byte-order marks."""
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    for character in _ZERO_WIDTH:
        text = text.replace(character, "")
    return unicodedata.normalize("NFC", text)


def write_file(path: Source, content: str | bytes, *, editable: bool = False) -> None:
    """Write the file whole or not at all. Text is UTF-8, and a `.gz` file is packed.

    An `editable` file is one that people go on to write in, and is protected as a grammar is.
    """
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    if os.fspath(path) == "-":
        sys.stdout.flush()
        # Unbuffered output may take only a part at a time.
        remaining = memoryview(data)
        while remaining:
            remaining = remaining[sys.stdout.buffer.write(remaining) :]
        sys.stdout.buffer.flush()
        return
    if os.fspath(path).endswith(".gz"):
        data = gzip.compress(data, mtime=0)
    check_writable(path)
    target = Path(path)
    with _faults_in_writing(path):
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # A device or a pipe must not be replaced by a file.
            return
        with replacing(path, data, editable=editable):
            _replace(Path(os.path.realpath(target)), data)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise PhonodslError(f"Cannot make the folder {folder}: {_reason(error)}.") from None


def check_writable(path: Source) -> None:
    """Refuse a file that plainly can't be written."""
    check_allowed(path, writing=True)
    target = Path(path)
    with _faults_in_writing(path):
        if target.is_dir():
            raise IsADirectoryError("it is a folder")
        if not target.parent.is_dir():
            raise FileNotFoundError(f"there is no folder {target.parent}")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError("it is read-only")
        if target.is_file() or not target.exists():
            _check_open(Path(os.path.realpath(target)).parent)


def check_folder(path: Source) -> None:
    """Refuse a folder that plainly can't be made, or written in."""
    with _faults_in_writing(path):
        folder = Path(path).absolute()
        _check_open(next((each for each in (folder, *folder.parents) if each.exists()), folder))


def _check_open(folder: Path) -> None:
    if not folder.is_dir():
        raise NotADirectoryError(f"{folder} is not a folder")
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"the folder {folder} is read-only")


@contextmanager
def _faults_in_writing(path: Source) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        raise PhonodslError(f"Cannot write {path}: {_reason(error)}.") from None


def _replace(target: Path, data: bytes) -> None:
    """Write a draft beside the target, then rename it, which is atomic."""
    draft = target.with_name(f".phonodsl-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _reason(error: Exception) -> str:
    reason = getattr(error, "strerror", None) or str(error)
    locked = isinstance(error, PermissionError) and os.name == "nt"
    return reason[:1].lower() + reason[1:] + (" (is it open in Excel?)" if locked else "")


def _not_text(name: str) -> PhonodslError:
    return PhonodslError(
        f"{name} is a binary file, or text in an encoding that can't be read. {_SAVE_AS_UTF8}"
    )
