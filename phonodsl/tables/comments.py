"""The lines of a text file that are no part of its table."""

import re

from phonodsl.tables.grid import EXCEL_ERRORS, Grid, check_lines

_MARKED = re.compile(
    r"(?m)^(?: *(?:#|//|%+ [^ ]{3}|;;;|; [^;\n]*$|```|~~~|@[A-Za-z_]{2,}:).*|[ |:]*+--[-|: ]++)$"
)
_MARKS = ("#", "//", "% ", ";;;", "; ", "```", "~~~", "@", "--")
_COLUMN_NAME = re.compile(r"# *([0-9]{1,3})\. +(.+?)\.?\s*")


def without_comments(text: str, name: str) -> tuple[str, dict[int, str]]:
    r"""The text with its comments and code fences blanked, and those lines by their numbers.

    >>> without_comments("# My words\np a\n", "words.txt")
    ('\np a\n', {1: '# My words'})
    """
    if not any(mark in text for mark in _MARKS) or not _MARKED.search(text):
        return text, {}
    check_lines(text, name)
    lines = text.split("\n")
    tabbed = "\t" in text
    comments: dict[int, str] = {}
    for at, line in enumerate(lines):
        if _MARKED.match(line) and _is_comment(line.strip(), tabbed):
            following = lines[at + 1] if at + 1 < len(lines) else ""
            if len(comments) == at and _is_header(line, following):
                lines[at] = line.lstrip("# ")
            else:
                comments[at + 1], lines[at] = line, ""
    # With only a header left, it was the rows themselves that started so, as with an ID of #17.
    left = [line for line in lines if line.strip()]
    if not left or (len(left) == 1 and _are_rows(left[0], list(comments.values()))):
        return text, {}
    return "\n".join(lines), comments


def named_by_comments(grid: Grid, comments: dict[int, str]) -> tuple[Grid, list[str], int] | None:
    """Where comments list the columns, as in `# 3. Item.`: the rows, the names and their line.

    The list may change partway, for trials of another kind, so each cell goes under its name.
    """
    listed = {
        line: (int(found[1]), found[2])
        for line, comment in comments.items()
        if (found := _COLUMN_NAME.fullmatch(comment))
    }
    if sum(line < grid.lines[0] for line in listed) != grid.widths[0] or grid.widths[0] < 2:
        return None
    first_line, rows = min(listed), []
    pending = sorted(listed, reverse=True)
    names: list[str] = []
    widest = names
    for line, cells in grid.rows():
        while pending and pending[-1] < line:
            number, name = listed[pending.pop()]
            names = [*names[: number - 1], name]
            widest = max(widest, names, key=len)
        rows.append(dict(zip(names, cells, strict=False)))
    header = list(dict.fromkeys([*widest, *(name for _, name in listed.values())]))
    columns = [[row.get(name, "") for row in rows] for name in header]
    body = Grid(grid.source, columns, grid.lines, [len(header)] * len(rows), grid.delimiter)
    return body, header, first_line


def _is_comment(line: str, tabbed: bool) -> bool:
    """`# b l` is a word with its boundary, `#NAME?` a damaged cell, and `@ba:` X-SAMPA."""
    if line.startswith("@"):
        return tabbed and "\t" not in line
    if not line.startswith("#"):
        return True
    first = re.split(r"[\t,;]", line)[0]
    if first in EXCEL_ERRORS or line.count('"') % 2 or (first == "#" and line.strip("#\t,;")):
        return False
    symbols = first.strip("# ").split()
    enclosed = first.endswith("#") and not first.endswith("##") and not first.startswith("##")
    return not symbols or not (enclosed or all(len(symbol) <= 2 for symbol in symbols))


def _are_rows(header: str, lines: list[str]) -> bool:
    return any(all(0 < line.count(m) == header.count(m) for line in lines) for m in "\t,;")


def _is_header(line: str, following: str) -> bool:
    """A comment just above the table, with a name for each column, as in `#word<TAB>count`."""
    if not line.startswith("#") or following.startswith("#"):
        return False
    return any(
        0 < line.count(mark) == following.count(mark)
        and all(len(cell.split()) == 1 for cell in line.lstrip("# ").split(mark))
        for mark in "\t,;"
    )
