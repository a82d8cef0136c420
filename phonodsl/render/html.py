"""Tables and grammars as HTML. The template escapes every cell."""

from collections.abc import Mapping
from functools import cache

lazy from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from phonodsl.phonology.specification import Specification
from phonodsl.phonology.table import Table
from phonodsl.render.blocks import Marked, Notation, Page, block_of, text_of
from phonodsl.render.outline import outline


def tables_html(tables: Mapping[str, Table]) -> str:
    """Titled tables as a fragment, for a notebook or a report. An empty title is not shown.

    >>> "<td>&lt;b&gt;</td>" in tables_html({"Words": {"form": ["<b>"]}})
    True
    """
    return page_html(Page([block_of(title, table) for title, table in tables.items()]))


def grammar_html(spec: Specification) -> str:
    """A grammar's features, definitions, constraints and examples as a fragment.

    >>> from phonodsl.language.reader import parse
    >>> "<code>*p p</code>" in grammar_html(parse("inventory p a\\n*p p"))
    True
    """
    return page_html(outline(spec))


def page_html(page: Page, *, fragment: bool = True) -> str:
    return _template().render(page=page, fragment=fragment)


def templates_of(package: str) -> Environment:
    """The package's templates, which escape all that is put into them."""
    environment = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["text"] = text_of
    return environment


@cache
def _template() -> Template:
    environment = templates_of("phonodsl.render")
    environment.tests["notation"] = lambda cell: isinstance(cell, Notation)
    environment.tests["marked"] = lambda cell: isinstance(cell, Marked)
    return environment.get_template("page.html")
