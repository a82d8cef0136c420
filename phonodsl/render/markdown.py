"""Pages as Markdown with pipe tables, as GitHub, Pandoc and Jupyter read them."""

import re
from html import escape

from phonodsl.language.diagnostics import display_width
from phonodsl.render.blocks import Block, Cell, Marked, Notation, Page, text_of

_MARKUP = re.compile(r"[\\`*_\[\]{}|~$#^@]")
_OPENS_A_BLOCK = re.compile(r"^(\w+(?=[.)](?: |$))|(?=[-+=:(]))")
_PADDED_UP_TO = 60


def page_markdown(page: Page) -> str:
    parts = [f"# {_escaped(page.title)}"] if page.title else []
    parts += map(_paragraph, page.credits)
    for block in page.blocks:
        parts += [(f"## {_escaped(block.title)}" if block.title else ""), _table(block)]
    parts.append(_paragraph(page.note))
    return "\n\n".join(filter(None, parts)) + "\n"


def _escaped(text: str) -> str:
    r"""
    >>> print(_escaped("*NC <b> a|b"))
    \*NC &lt;b&gt; a\|b
    """
    return escape(_MARKUP.sub(r"\\\g<0>", text_of(text).strip()), quote=False)


def _paragraph(text: str) -> str:
    return _OPENS_A_BLOCK.sub(r"\1\\", _escaped(text))


def _cell(cell: Cell) -> str:
    if isinstance(cell, Marked):
        return " ".join(
            f"**{_escaped(symbol)}**" if position in cell.positions else _escaped(symbol)
            for position, symbol in enumerate(cell.symbols)
        )
    text = text_of(cell)
    # Dialects disagree on these inside a table's code spans.
    if isinstance(cell, Notation) and not re.search(r"[`|]|<[^\s=]", text):
        return f"`{text}`"
    return _escaped(text)


def _table(block: Block) -> str:
    if not block.header:
        return "\n\n".join(_paragraph(str(cell)) for row in block.rows for cell in row)
    columns = []
    for align, column in zip(block.align, zip(block.header, *block.rows, strict=True), strict=True):
        texts = list(map(_cell, column))
        width = min(max(3, *map(display_width, texts)), _PADDED_UP_TO)
        rule = (":" if align == "c" else "-") + "-" * (width - 2) + ("-" if align == "l" else ":")
        gaps = (" " * (width - display_width(text)) for text in texts)
        heading, *body = (
            gap + text if align == "r" else text + gap
            for text, gap in zip(texts, gaps, strict=True)
        )
        columns.append([heading, rule, *body])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
