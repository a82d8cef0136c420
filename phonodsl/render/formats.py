"""A page in any format that is meant for a reader."""

import sys
from dataclasses import replace

from phonodsl.errors import PhonodslError
from phonodsl.render.blocks import Page
lazy from phonodsl.render.html import page_html
lazy from phonodsl.render.latex import page_latex
lazy from phonodsl.render.markdown import page_markdown
lazy from phonodsl.render.text import page_text


def render_page(page: Page, format: str, width: int = sys.maxsize) -> str:
    """The page as a `table` of plain text up to `width`, or as `latex`, `markdown` or `html`.

    `latex` is a document that compiles as it is; `markdown` and `html` are fragments.
    """
    if format == "table":
        return page_text(page, width)
    noted = [block for block in page.blocks if block.note]
    remarks = [f"{block.title}: {block.note}" if block.title else block.note for block in noted]
    page = replace(page, note=" ".join([page.note, *remarks]).strip())
    match format:
        case "latex":
            return page_latex(page)
        case "markdown":
            return page_markdown(page)
        case "html":  # The encoding is for when the fragment is saved and opened by itself.
            return '<meta charset="utf-8">\n' + page_html(page)
    raise PhonodslError(f"Unknown format {format!r}: choose latex, markdown or html.")
