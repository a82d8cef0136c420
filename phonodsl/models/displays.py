"""Results that show themselves in a notebook, which takes the exporters that analysis can't see."""

lazy from html import escape

from phonodsl.analysis import tableau
from phonodsl.analysis.diff import difference
lazy from phonodsl.analysis.tableau_page import render_tableau
lazy from phonodsl.render.html import tables_html


class Tableau(tableau.Tableau):
    """What `Grammar.explain` returns."""

    def render(self, format: str) -> str:
        """The tableau as `latex`, `markdown` or `html`."""
        return render_tableau(self, format)

    def _repr_html_(self) -> str:
        return self.render("html")


class Difference(difference.Difference):
    """What `phonodsl.diff` returns."""

    def _repr_html_(self) -> str:
        text = " ".join([self.verdict, *self.legend])
        return f"<p>{escape(text)}</p>{tables_html(self.tables())}"
