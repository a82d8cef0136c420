"""Which files a job may replace, decided from the files that it really opened.

`files.py` reports every read and asks before every write, so code that uses it needs nothing more.
Outside `protecting`, as in a plain Python call, any file may be replaced.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

lazy from platformdirs import user_cache_path

from phonodsl.errors import PhonodslError
from phonodsl.reporter import option

type Place = str | os.PathLike[str]

_MACHINE_MADE = re.compile(rb"^(fitted |// Learned by )", re.MULTILINE)
_STARTS_AS_GRAMMAR = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s++|//[^\n]*+)*+"
    rb'(?:phon \d|features(?: from |\s*\n)|inventory \S+ \S|(?:include|title) ")'
)
_START_BYTES = 20_000


@dataclass
class _Job:
    outputs: list[Place]
    force: bool
    inputs: set[Place | int] = field(default_factory=set)
    """Paths, and the descriptor of standard input, which the shell may have tied to a file."""
    rewritable: set[Place] = field(default_factory=set)
    opening_to_rewrite: Place | None = None


_job: ContextVar[_Job | None] = ContextVar("job", default=None)


@contextmanager
def protecting(outputs: Iterable[Place] = (), *, force: bool = False) -> Iterator[None]:
    """Run one job, which replaces no file that it reads, nor without `force` anyone's writing.

    Naming the `outputs` only brings the refusal forward, from the write to the read.

    >>> from phonodsl.files import read_text, write_file
    >>> write_file(words := getfixture("tmp_path") / "words.txt", "p a")
    >>> with protecting():
    ...     write_file(words, read_text(words).upper())
    Traceback (most recent call last):
    phonodsl.errors.PhonodslError: Writing ...words.txt would replace an input. Give it another...
    """
    with _job.set(_Job(list(outputs), force)):
        yield


def ensure_protection(*, force: bool = False) -> AbstractContextManager[None]:
    """The job under way or, if there is none, a new one."""
    return nullcontext() if _job.get() else protecting(force=force)


@contextmanager
def unprotected() -> Iterator[None]:
    """For files that phonodsl keeps for itself, and both reads and replaces."""
    with _job.set(None):
        yield


@contextmanager
def rewriting(path: Place) -> Iterator[None]:
    """The user asked for this file to be rewritten, so reading it here does not protect it."""
    job = _job.get() or _Job([], False)
    job.rewritable.add(path)
    job.opening_to_rewrite = path
    try:
        yield
    finally:
        job.opening_to_rewrite = None


def note_input(source: Place | int) -> None:
    job = _job.get()
    if job is None or (job.opening_to_rewrite and same_file(source, job.opening_to_rewrite)):
        return
    job.inputs.add(source)
    for output in job.outputs:
        if same_file(source, output):
            raise _replaces_input(output)


def check_not_input(path: Place) -> None:
    job = _job.get()
    if job and any(same_file(path, source) for source in job.inputs):
        raise _replaces_input(path)


def check_replaceable(path: Place, data: bytes) -> None:
    """Refuse to put `data` in the place of an input, or of someone's own writing."""
    check_not_input(path)
    if _content(path) != data:
        _check_writing_is_safe(path)


def check_before_work(path: Place) -> None:
    """Refuse now a file that a long job's grammar would certainly not be allowed to replace.

    Output from another machine has no record here, but may yet come out the same.
    """
    if _record(path) or not _MACHINE_MADE.search(_content(path)):
        _check_writing_is_safe(path)


@contextmanager
def replacing(path: Place, data: bytes, *, editable: bool = False) -> Iterator[None]:
    """Around a write: refuse it, or remember it, so that a later job can tell it is untouched."""
    job = _job.get()
    if job is None or not (editable or _STARTS_AS_GRAMMAR.match(data) or _is_grammar(path)):
        check_not_input(path)
        yield
        return
    check_replaceable(path, data)
    if _is_rewritable(job, path):
        # A grammar that was fitted in place is still the only copy of what its author wrote.
        by_hand, sources = not _is_untouched(path), _record(path).get("sources", [])
    else:
        read = [each for each in (*job.inputs, *job.rewritable) if not isinstance(each, int)]
        by_hand = False
        sources = [os.path.realpath(each) for each in read if _is_grammar(each)]
    yield
    if not by_hand:
        record = {"sha256": _digest(data), "sources": sorted(set(sources))}
        with suppress(OSError):
            _record_file(path).parent.mkdir(parents=True, exist_ok=True)
            _record_file(path).write_text(json.dumps(record), encoding="ascii")


def same_file(one: Place | int, other: Place | int) -> bool:
    """Whether both lead to one ordinary file, through any link or difference of case."""
    try:
        return os.path.isfile(one) and os.path.samefile(one, other)  # noqa: PTH113, PTH121
    except OSError, ValueError:
        return False


def cache_folder() -> Path:
    """Where phonodsl keeps its own files. It may not exist yet."""
    return Path(os.environ.get("PHONODSL_CACHE") or user_cache_path("phonodsl", False))


def _check_writing_is_safe(path: Place) -> None:
    job = _job.get()
    if job is None or job.force or _is_rewritable(job, path):
        return
    if _content(path).strip() and not _is_untouched(path):
        raise PhonodslError(
            f"{path} already exists, and may hold your own writing. Choose another name, or "
            f"replace it with {option('force', True)}."
        )


def _is_untouched(path: Place) -> bool:
    """Whether it is as a job wrote it, and the grammars whose text went into it are still there."""
    record = _record(path)
    return record.get("sha256") == _digest(_content(path)) and all(
        map(os.path.isfile, record.get("sources", []))
    )


def _is_rewritable(job: _Job, path: Place) -> bool:
    return any(same_file(path, each) for each in job.rewritable)


def _is_grammar(path: Place) -> bool:
    """`g.phon.gz` is one, and so are Notepad's `g.phon.txt` and any file that starts as one."""
    names = (os.fspath(path), os.path.realpath(path))
    named = any(".phon" in Path(name.lower()).suffixes for name in names)
    return named or bool(_STARTS_AS_GRAMMAR.match(_content(path, _START_BYTES)))


def _content(path: Place, size: int = -1) -> bytes:
    if not os.path.isfile(path):  # noqa: PTH113
        return b""
    with Path(path).open("rb") as file:
        return file.read(size)


def _record(path: Place) -> dict[str, Any]:
    try:
        return dict(json.loads(_record_file(path).read_bytes()))
    except OSError, ValueError, TypeError:
        return {}


def _record_file(path: Place) -> Path:
    """The record is kept apart, so that a grammar has the same bytes wherever it is written."""
    place = os.fsencode(os.path.normcase(os.path.realpath(path)))
    return cache_folder() / "written" / f"{_digest(place)[:32]}.json"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _replaces_input(path: Place) -> PhonodslError:
    return PhonodslError(f"Writing {path} would replace an input. Give it another name.")
