"""Pages as LaTeX for XeLaTeX and LuaLaTeX, with tables cut or wrapped to the page's width."""

from collections.abc import Iterator

from phonodsl.render.blocks import Block, Page
from phonodsl.render.latex_notation import MACROS, Set, escaped, typeset

_LINE_WIDTH = 44.0
"""In ems: A4 or letter paper with margins of an inch, at 10 points."""

_MOST_ROWS_UNBROKEN = 10
_COLUMN_GAPS = {"plain": 1.2, "paired": 1.2, "chart": 0.4, "tableau": 1.2}
_TURNED_WIDTH = 1.0

_NEEDS = r"""% Needs XeLaTeX or LuaLaTeX, a font with IPA, and
% \usepackage{array, booktabs, graphicx, longtable}"""

_OPENING = r"""% !TEX program = xelatex
% Compile with XeLaTeX or LuaLaTeX. On Overleaf, choose the compiler in the project's settings.
\documentclass{article}
\usepackage[margin=1in]{geometry}
\usepackage{array, booktabs, graphicx, longtable}
\usepackage{fontspec}
% The first of these fonts with IPA that is installed. A symbol that it lacks is an error.
\IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{%
\IfFontExistsTF{CharisSIL-Regular.ttf}{\setmainfont{CharisSIL-Regular.ttf}[
  BoldFont=CharisSIL-Bold.ttf, ItalicFont=CharisSIL-Italic.ttf]}{%
\IfFontExistsTF{Doulos SIL}{\setmainfont{Doulos SIL}}{%
\IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}[Scale=0.9]}{%
\IfFontExistsTF{Times New Roman}{\setmainfont{Times New Roman}}{}}}}}
\tracinglostchars=3
\begin{document}
% To paste into a paper: the packages and a font from above, and what follows."""

_HEADING = r"""
% A heading that is not left alone at the foot of a page.
\providecommand{\phonheading}[1]{\par\penalty0
  \ifdim\dimexpr\pagegoal-\pagetotal\relax<12\baselineskip\newpage\fi\subsection*{#1}}"""

_Column = list[Set]
"""A heading, then the cells."""


def page_latex(page: Page, *, fragment: bool = False) -> str:
    parts = [
        _NEEDS if fragment else _OPENING,
        MACROS + (_HEADING if any(block.title for block in page.blocks) else ""),
    ]
    if page.title:
        parts.append(rf"\section*{{{escaped(page.title).tex}}}")
    parts += [rf"\noindent {escaped(credit).tex}" for credit in page.credits]
    for block in page.blocks:
        if block.title:
            parts.append(rf"\phonheading{{{escaped(block.title).tex}}}")
        parts += _tables(block)
    if page.note:
        parts.append(rf"\noindent {escaped(page.note).tex}")
    return "\n\n".join(parts if fragment else [*parts, r"\end{document}"]) + "\n"


def _tables(block: Block) -> Iterator[str]:
    if not block.header:
        yield from (rf"\noindent {typeset(cell).tex}" for row in block.rows for cell in row)
        return
    columns = [list(map(typeset, cells)) for cells in zip(block.header, *block.rows, strict=True)]
    if block.style == "chart":
        for column in columns[1:]:
            column[0] = Set(rf"\rotatebox{{90}}{{\vphantom{{lp}}{column[0].tex}}}", _TURNED_WIDTH)
    gap = _COLUMN_GAPS[block.style]
    widths = [max(cell.width for cell in column) + gap for column in columns]
    long = len(block.rows) > _MOST_ROWS_UNBROKEN
    # Text can wrap, but figures and one-word headings cannot.
    least = sum(
        width if align == "r" else min(width, column[0].width + gap)
        for align, width, column in zip(block.align, widths, columns, strict=True)
    )
    whole = block.style in ("plain", "paired") and least <= _LINE_WIDTH
    for chosen in [list(range(len(columns)))] if whole else _cut(widths):
        specifiers = _specifiers([(block.align[at], widths[at]) for at in chosen], gap, fixed=long)
        yield _table(block, [columns[at] for at in chosen], specifiers)


def _cut(widths: list[float]) -> Iterator[list[int]]:
    """Runs of columns that fit a line, each with the first column before it."""
    chosen = [0]
    for at in range(1, len(widths)):
        if len(chosen) > 1 and sum(widths[each] for each in chosen) + widths[at] > _LINE_WIDTH:
            # The last column is not left by itself.
            carried = [chosen.pop()] if at == len(widths) - 1 and len(chosen) > 3 else []
            yield chosen
            chosen = [0, *carried]
        chosen.append(at)
    yield chosen


def _specifiers(columns: list[tuple[str, float]], gap: float, *, fixed: bool) -> list[str]:
    """Each column as wide as it needs, but that the widest wrap to share what is left.

    A `longtable` needs `fixed` widths, or its headings miss their columns on a first run.
    """
    room, count = _LINE_WIDTH, len(columns)
    specifiers = {}
    for at, (align, width) in sorted(enumerate(columns), key=lambda each: each[1][1]):
        share = room / count
        if width > share:
            length = rf"\dimexpr{share / _LINE_WIDTH:.3f}\linewidth-{gap:g}em\relax"
            specifiers[at] = rf">{{\raggedright\arraybackslash}}p{{{length}}}"
        else:
            specifiers[at] = f"w{{{align}}}{{{width - gap:.1f}em}}" if fixed else align
        room, count = room - min(share, width), count - 1
    return [specifiers[at] for at in range(len(columns))]


def _table(block: Block, columns: list[_Column], specifiers: list[str]) -> str:
    """A short table is a plain `tabular`, which can go into a float or a numbered example."""
    header, *rows = (
        " & ".join(cell.tex for cell in row) + r" \\" for row in zip(*columns, strict=True)
    )
    if block.style == "tableau":
        layout = f"|{'|'.join(specifiers)}|"
        top = [r"\hline", rf"{header} \hline"]
        rows, bottom = [rf"{row} \hline" for row in rows], []
    else:
        layout = "".join(specifiers)
        top, bottom = [r"\toprule", header, r"\midrule"], [r"\bottomrule"]
    if block.style == "paired":
        rows = [row + (r" \addlinespace" if at % 2 else "*") for at, row in enumerate(rows)]
    if len(rows) <= _MOST_ROWS_UNBROKEN:
        opening = rf"\noindent\begin{{tabular}}{{{layout}}}"
        lines = [opening, *top, *rows, *bottom, r"\end{tabular}\par\medskip"]
    else:
        opening = rf"\begin{{longtable}}[l]{{{layout}}}"
        lines = [opening, *top, r"\endhead", *bottom, r"\endfoot", *rows, r"\end{longtable}"]
    spacing = rf"\begingroup\setlength{{\tabcolsep}}{{{_COLUMN_GAPS[block.style] / 2:g}em}}"
    if block.style == "tableau":  # Or the rules touch the tops of the letters.
        spacing += r"\setlength{\extrarowheight}{2pt}"
    return "\n".join([spacing, *lines, r"\endgroup"])
