"""The `lengths` and `fitted` lines, and whether the constraints have changed since."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from phonodsl.language.constraints import number
from phonodsl.language.diagnostics import fault, past_limit
from phonodsl.language.syntax import Node
from phonodsl.phonology.encoding import MAX_WORD_SEGMENTS
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.patterns import Chain, Choice, OneOf, Pattern, Repeat
from phonodsl.phonology.specification import Constraint

FINGERPRINT = "fingerprint"


def read_lengths(line: Node) -> dict[int, float]:
    lengths: dict[int, float] = {}
    for length, count in (entry.children for entry in line.children):
        if not re.fullmatch("[0-9]+", length.text):
            raise fault(length, f"expected a length in segments, but found `{length.text}`")
        if len(length.text) > 9 or int(length.text) > MAX_WORD_SEGMENTS:
            raise past_limit(length, f"a word can have at most {MAX_WORD_SEGMENTS:,} segments", "")
        if int(length.text) in lengths:
            raise fault(length, f"the length {length.text} is listed twice")
        lengths[int(length.text)] = number(count, "count")
    if not any(lengths.values()):
        raise fault(line, "at least one length needs a count above 0")
    return lengths


def read_settings(line: Node) -> dict[str, str | float]:
    settings: dict[str, str | float] = {}
    for key, value in (entry.children for entry in line.children):
        if key.text in settings:
            raise fault(key, f"`{key.text}` is listed twice")
        try:
            settings[key.text] = value.value if value.kind == "STRING" else float(value.text)
        except ValueError:
            message = f"expected a number or text in double quotes, but found `{value.text}`"
            raise fault(value, message) from None
    return settings


def is_stale(settings: Mapping[str, str | float], constraints: Sequence[Constraint]) -> bool:
    if FINGERPRINT in settings:
        return settings[FINGERPRINT] != fingerprint(constraints)
    return any(constraint.weight is None for constraint in constraints)


def fingerprint(constraints: Iterable[Constraint]) -> str:
    """A digest of what the constraints match and weigh, whatever their names, spelling or order."""

    @cache
    def of_set(members: SegmentSet) -> str:
        return _digest(" ".join(sorted(members)))

    def of_pattern(pattern: Pattern) -> str:
        match pattern:
            case OneOf(members):
                return of_set(members)
            case Chain(parts):
                return f"({' '.join(map(of_pattern, parts))})"
            case Choice(options):
                return f"{{{' '.join(sorted(map(of_pattern, options)))}}}"
            case Repeat(body):
                return f"{of_pattern(body)}*"
        return "#"

    lines = (
        f"{of_pattern(c.pattern)} {c.tier and of_set(c.tier.members)} {c.required} {c.weight!r}"
        for c in constraints
    )
    return _digest("\n".join(sorted(lines)))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "backslashreplace")).hexdigest()[:12]
