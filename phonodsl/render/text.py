"""Pages as plain text for a terminal, with text to the left and numbers to the right."""

import sys
import textwrap
from collections.abc import Iterator, Sequence

from phonodsl.language.diagnostics import display_width
from phonodsl.render.blocks import Block, Cell, Marked, Page, text_of

PROSE_WIDTH = 100

_GAP = "  "
_LEAST_ROOM = 30


def page_text(page: Page, width: int = sys.maxsize) -> str:
    """No cell is ever cut. Columns past `width` go on below, beside the first column again.

    >>> from phonodsl.render.blocks import block_of
    >>> print(page_text(Page([block_of("", {"form": ["t͡ʃ a", "p"], "penalty": [1 / 3, 12.0]})])))
    form  penalty
    ────  ───────
    t͡ʃ a    0.333
    p      12.000
    <BLANKLINE>
    """
    paragraphs = [list(_wrapped("\n".join([page.title, *page.credits]), width))]
    for block in page.blocks:
        table = _table(block, width) if block.header else _listing(block, width)
        paragraphs.append([*_wrapped(block.title, width), *table, *_wrapped(block.note, width)])
    paragraphs.append(list(_wrapped(page.note, width)))
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _wrapped(text: str, width: int) -> Iterator[str]:
    for line in filter(None, text.split("\n")):
        yield textwrap.fill(
            text_of(line), min(width, PROSE_WIDTH), subsequent_indent="  ", break_on_hyphens=False
        )


def _listing(block: Block, width: int) -> Iterator[str]:
    """Rows with no header are indented under their title."""
    columns = map(_padded, zip(*block.rows, strict=True), block.align, strict=False)
    for row in zip(*(cells for cells, _ in columns), strict=True):
        if block.style != "prose":
            yield _GAP.join(["", *row]).rstrip()
            continue
        lead = _GAP.join(["", *row[:-1], ""])
        room = max(min(width, PROSE_WIDTH) - display_width(lead), _LEAST_ROOM)
        lines = textwrap.wrap(row[-1], room, break_long_words=False, break_on_hyphens=False)
        yield lead + f"\n{' ' * display_width(lead)}".join(lines)


def _table(block: Block, width: int) -> Iterator[str]:
    columns = list(
        map(_padded, zip(block.header, *block.rows, strict=True), block.align, strict=True)
    )
    parts = [columns[:2]]
    for column in columns[2:]:
        if sum(size + len(_GAP) for _, size in parts[-1]) + column[1] > width:
            parts.append(columns[:1])
        parts[-1].append(column)
    for part in parts:
        if part is not parts[0]:
            yield ""
        header, *body = zip(*(cells for cells, _ in part), strict=True)
        yield _GAP.join(header).rstrip()
        yield _GAP.join("─" * size for _, size in part)[:width]
        yield from (_GAP.join(row).rstrip() for row in body)


def _padded(cells: Sequence[Cell], align: str) -> tuple[list[str], int]:
    """The column's cells, all of one width, and that width."""
    texts = [
        " ".join(cell.symbols) if isinstance(cell, Marked) else text_of(cell) for cell in cells
    ]
    widths = list(map(display_width, texts))
    full = max(widths)
    gaps = (" " * (full - width) for width in widths)
    pairs = zip(texts, gaps, strict=True)
    return [text + gap if align == "l" else gap + text for text, gap in pairs], full
