"""Located errors and warnings: raising them, gathering them, and showing them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from typing import Literal, TypeVar

lazy from wcwidth import wcwidth

from phonodsl.errors import LimitError, PhonodslError
from phonodsl.language.syntax import Node
from phonodsl.phonology.specification import Diagnostic

MAX_ERRORS = 50
"""Reading stops here: a file with more errors is seldom a grammar at all."""

MAX_WARNINGS = 1_000

_CANDIDATES = 2_000  # Among how many names a near miss is sought.
_CONTEXT = 100  # How much of a long line is shown on each side of the fault.

Item = TypeVar("Item")
Result = TypeVar("Result")


class GrammarError(PhonodslError):
    """Faults in a grammar. The message shows them all, and `diagnostics` lists them.

    With no diagnostics, it stands for a fault that follows from one already reported.
    """

    def __init__(self, diagnostics: Sequence[Diagnostic] = ()) -> None:
        super().__init__(tuple(diagnostics))
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        shown = [render(diagnostic) for diagnostic in self.diagnostics[:MAX_ERRORS]]
        if len(self.diagnostics) >= MAX_ERRORS:
            shown.append(f"Stopped after {MAX_ERRORS} errors.")
        return "\n\n".join(shown)


class GrammarLimitError(GrammarError, LimitError):
    """Faults in a grammar, among them that it is past a limit."""


@dataclass(frozen=True)
class _PastLimit(Diagnostic):
    pass


def at(
    node: Node, message: str, hint: str = "", severity: Literal["error", "warning"] = "error"
) -> Diagnostic:
    return Diagnostic(severity, message, node.span, node.source.text, node.source.path, hint)


def fault(node: Node, message: str, hint: str = "") -> GrammarError:
    return GrammarError([at(node, message, hint)])


def past_limit(node: Node, message: str, hint: str) -> GrammarError:
    source = node.source
    return together([_PastLimit("error", message, node.span, source.text, source.path, hint)])


def together(errors: Sequence[Diagnostic]) -> GrammarError:
    """One exception for all these errors, which is a `LimitError` if any is about a limit."""
    limited = any(isinstance(error, _PastLimit) for error in errors)
    return GrammarLimitError(errors) if limited else GrammarError(errors)


def distinct(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each once, though a fault in a definition is met again at each of its uses."""
    return list({(each.path, each.span, each.message): each for each in diagnostics}.values())


def each[Item, Result](read: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Read every item, and only then raise, so that independent errors come together."""
    results = []
    failed = False
    errors: list[Diagnostic] = []
    for item in items:
        try:
            results.append(read(item))
        except GrammarError as error:
            if isinstance(error, LimitError):
                raise
            failed = True
            errors = distinct([*errors, *error.diagnostics])
            if len(errors) >= MAX_ERRORS:
                break
    if failed:
        raise GrammarError(errors)
    return results


class Report:
    """What has been found wrong so far."""

    def __init__(self) -> None:
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.failed = False

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Note a fault in the block and carry on after it, unless there have been too many."""
        try:
            yield
        except GrammarError as error:
            self.record(error)

    def record(self, error: GrammarError) -> None:
        self.failed = True
        self.errors = distinct([*self.errors, *error.diagnostics])
        if len(self.errors) >= MAX_ERRORS:
            errors, self.errors = self.errors, []
            raise together(errors) from None

    def warn(self, node: Node, message: str, hint: str = "") -> None:
        if len(self.warnings) < MAX_WARNINGS:
            self.warnings.append(at(node, message, hint, "warning"))


def listed(names: Iterable[str], last: str = "and", most: int = 12) -> str:
    """Names for a message.

    >>> listed(["p", "t", "k"], "or")
    '`p`, `t` or `k`'
    """
    shown = [f"`{name}`" for name in names]
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1} more"]
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def near_miss(name: str, candidates: Iterable[str], letters: int | None = None) -> str:
    """A hint with the candidate probably meant, judging by its first `letters`, or nothing."""
    folded = {full.casefold()[:letters]: full for full in islice(candidates, _CANDIDATES)}
    close = get_close_matches(name[:_CONTEXT].casefold(), folded, n=1, cutoff=0.7)
    return f"did you mean `{folded[close[0]]}`?" if close else ""


def display_width(text: str) -> int:
    """Columns on a terminal, where a combining diacritic takes none.

    >>> display_width("t͡ʃ")
    2
    """
    if text.isascii():
        return len(text)
    return sum(max(wcwidth(character), 0) for character in text)


def render(diagnostic: Diagnostic) -> str:
    """`FILE:LINE:COL: error: message`, the line with the span underlined, and the hint."""
    text, span = diagnostic.text, diagnostic.span
    line_start = text.rfind("\n", 0, span.start) + 1
    number = text.count("\n", 0, line_start) + 1
    before = text[line_start : span.start]
    rest = text[span.start : span.start + 2 * _CONTEXT].partition("\n")[0]
    place = f"{diagnostic.path or '<text>'}:{number}:{len(before) + 1}"
    if len(before) > _CONTEXT:
        before = "…" + before[-_CONTEXT:]
    before, marked = _printable(before), _printable(rest[: span.end - span.start])
    margin = " " * len(str(number))
    lines = [
        f"{place}: {diagnostic.severity}: {_printable(diagnostic.message)}",
        f"  {number} | {before}{_printable(rest)}".rstrip(),
        f"  {margin} | {' ' * display_width(before)}{'^' * max(display_width(marked), 1)}",
    ]
    if diagnostic.hint:
        lines.append(f"  hint: {_printable(diagnostic.hint)}")
    return "\n".join(lines)


def _printable(text: str) -> str:
    """One line, without the control characters that a terminal would act on."""
    spaced = re.sub(r"\s", " ", text)
    return "".join("\ufffd" if unicodedata.category(c) in ("Cc", "Cs") else c for c in spaced)
