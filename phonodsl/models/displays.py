"""Results that show themselves in a notebook, which takes the exporters that analysis can't see."""

from phonodsl.analysis import difference, tableau


class Tableau(tableau.Tableau):
    """What `Grammar.explain` returns."""

    def render(self, format: str) -> str:
        """The tableau as `latex`, `markdown` or `html`."""
        from phonodsl.exchange.tableaux import render_tableau

        return render_tableau(self, format)

    def _repr_html_(self) -> str:
        return self.render("html")


class Difference(difference.Difference):
    """What `phonodsl.diff` returns."""

    def _repr_html_(self) -> str:
        from html import escape

        from phonodsl.exchange.html import tables_html

        text = " ".join([self.verdict, *self.legend])
        return f"<p>{escape(text)}</p>{tables_html(self.tables())}"
