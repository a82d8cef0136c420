"""The marked parts of a learned grammar: the core, by topic, and the detail.

The marks are comments. They change what is shown to a reader, and never what a grammar means.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Literal

from phonodsl.phonology.specification import Example, Specification

CORE, DETAIL, END = "// == Core ==", "// == Detail ==", "// == End of what was learned =="

type Part = Literal["own", "core", "detail"]

_PARTS: dict[str, Part] = {CORE: "core", DETAIL: "detail", END: "own"}
_HEADING = re.compile(
    rf"^[^\S\n]*(?:({'|'.join(_PARTS)})|// -- (.+) --)[^\S\n]*$", flags=re.MULTILINE
)


@dataclass(frozen=True)
class Section:
    """The text from a heading, at `start`, up to the next heading."""

    part: Part
    topic: str
    start: int


def topic_heading(topic: str) -> str:
    return f"// -- {topic} --"


def sections(text: str) -> list[Section]:
    """Every section in order. The first is the author's own, and has no heading."""
    found = [Section("own", "", -1)]
    for heading in _HEADING.finditer(text):
        if heading[1]:
            found.append(Section(_PARTS[heading[1]], "", heading.start()))
        elif found[-1].part == "core":
            found.append(Section("core", heading[2], heading.start()))
    return found


def constraint_sections(spec: Specification) -> list[Section]:
    """The section that each constraint stands in."""
    found = sections(spec.text)
    starts = [section.start for section in found]
    return [found[bisect_left(starts, each.span.start) - 1] for each in spec.constraints]


def detail_of(spec: Specification) -> frozenset[int]:
    r"""The positions of the constraints that are detail.

    >>> from phonodsl.language.reader import parse
    >>> detail_of(parse("inventory p a\n*p p\n// == Detail ==\n*a a p"))
    frozenset({1})
    """
    placed = enumerate(constraint_sections(spec))
    return frozenset(number for number, section in placed if section.part == "detail")


def pairs_below(spec: Specification) -> dict[int, Example]:
    """The `prefer` line right under each constraint that has one.

    An `accept` line and then a `reject` line count as such a pair, of the kind `accept`.
    """
    starts = [each.span.start for each in spec.constraints]
    found = {}
    for example, following in zip(spec.examples, [*spec.examples[1:], None], strict=False):
        number = bisect_left(starts, example.span.start) - 1
        if (
            number < 0
            or spec.text.count("\n", spec.constraints[number].span.end, example.span.start) > 1
        ):
            continue
        if example.kind == "prefer":
            found[number] = example
        elif example.kind == "accept" and following and following.kind == "reject":
            found[number] = replace(example, forms=example.forms + following.forms)
    return found


def comment_above(text: str, start: int) -> list[str]:
    """The comment lines right above the statement at `start`, without their slashes."""
    lines: list[str] = []
    end = text.rfind("\n", 0, start)
    while end > 0:
        above = text.rfind("\n", 0, end)
        line = text[above + 1 : end].strip()
        if not line.startswith("//") or _HEADING.match(line):
            break
        lines.append(line.removeprefix("//").strip())
        end = above
    return lines[::-1]
