"""Text and constraints as LaTeX, each with an estimate of its width for laying out tables."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from phonodsl.language.diagnostics import display_width
from phonodsl.language.features import split_value
from phonodsl.language.parser import parse_fragment
from phonodsl.language.scope import DOMAINS
from phonodsl.language.syntax import Node
from phonodsl.render.blocks import Cell, Marked, Notation, text_of

MACROS = r"""% Rows between delimiters, with a little room above and below.
\providecommand{\phonstack}[3]{\raisebox{0pt}[\dimexpr\height+2pt][\dimexpr\depth+2pt]{%
  $\left#1\mbox{\begin{tabular}{@{}l@{}}#3\end{tabular}}\right#2$}}
\providecommand{\phonmatrix}[1]{\phonstack{[}{]}{#1}}
\providecommand{\phonchoice}[1]{\phonstack{\{}{\}}{#1}}"""

_IN_MATH = {
    **{"α": r"\alpha", "β": r"\beta", "γ": r"\gamma", "δ": r"\delta", "∅": r"\emptyset"},
    **{"→": r"\rightarrow", "∞": r"\infty", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "−": "-"},
    **{"ρ": r"\rho", "τ": r"\tau"},
}
_ESCAPES = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    # TeX would curl these, and they are segments in SAMPA and marks of ejectives.
    **{"'": r"\textquotesingle{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
    # At the start of a row, these would be read as part of the \\ before it.
    **{"[": "{[}", "]": "{]}", "*": "{*}"},
    # β is also IPA, and must be set in the text font so that it can take diacritics.
    **{mark: f"${command}$" for mark, command in _IN_MATH.items() if mark != "β"},
}
_TRANSLATION = str.maketrans(_ESCAPES)
_RELATIONS = {"!=": "≠", "<=": "≤", ">=": "≥", "==": "="}
_MOST_STACKED = 8
_EM_PER_CHARACTER = 0.51


@dataclass(frozen=True)
class Set:
    """LaTeX source, about `width` ems wide once it is set."""

    tex: str
    width: float


_SIGMA = Set(r"$_\sigma$", 0.5)


def escaped(text: str) -> Set:
    r"""
    >>> print(escaped(r"50% \input{x} --").tex)
    50\% \textbackslash{}input\{x\} -\kern0pt-
    """
    text = text_of(text)
    tex = re.sub(r"([-,])(?=\1)", r"\1\\kern0pt", text.translate(_TRANSLATION))
    wide = sum(letter.isupper() or letter in "mw+−<>=#%@→" for letter in text)
    return Set(tex, (display_width(text) + wide / 2) * _EM_PER_CHARACTER)


def typeset(cell: Cell) -> Set:
    r"""
    >>> print(typeset(Notation("*[+son, -cont] C₀ #")).tex)
    {*}\phonmatrix{$+$son\\$-$cont} C\textsubscript{0} \#
    """
    if isinstance(cell, Notation):
        return _node(_with_structure(parse_fragment(cell.text, cell.rule), cell.syllabic))
    if isinstance(cell, Marked):
        return _joined(
            _command(r"\underline", escaped(symbol)) if at in cell.positions else escaped(symbol)
            for at, symbol in enumerate(cell.symbols)
        )
    return escaped(cell)


def _joined(parts: Iterable[Set | str], gap: str = " ") -> Set:
    sets = [escaped(part) if isinstance(part, str) else part for part in parts]
    width = sum(part.width for part in sets) + 0.3 * len(gap) * (len(sets) - 1)
    return Set(gap.join(part.tex for part in sets), width)


def _command(name: str, argument: Set) -> Set:
    return Set(f"{name}{{{argument.tex}}}", argument.width)


def _stacked(macro: str, rows: list[Set]) -> Set:
    stack = Set(r"\\".join(row.tex for row in rows), max(row.width for row in rows) + 1.4)
    return _command(macro, stack)


def _with_structure(node: Node, syllabic: bool) -> Node:
    """With nodes for syllable edges and `within`, which the parser takes for names."""
    children = [_with_structure(child, syllabic) for child in node.children]
    if node.kind == "sequence":
        match [child.text for child in children[1:]]:
            case [*_, "within", domain] if domain in DOMAINS:
                body = _with_structure(replace(node, children=node.children[:-2]), syllabic)
                return replace(node, kind="within", children=(body, children[-1]))
        for at, child in enumerate(children):
            if syllabic and child.text == "." and child.kind == "NAME" and children[1:]:
                kind = {0: "OPENING", len(children) - 1: "CLOSING"}.get(at, "BREAK")
                children[at] = replace(child, kind=kind)
    if node.kind == "rule" and children[-1].kind == "within":  # Brackets would cover half of it.
        children[-1] = replace(children[-1], kind="clause")
    return replace(node, children=tuple(children))


def _node(node: Node) -> Set:
    if node.kind.isupper():
        return _token(node)
    parts = [_node(child) for child in node.children]
    match node.kind:
        case "ban":
            return _joined(["*", parts[0]], "")
        case "within":
            domain = node.children[1].text
            label = _SIGMA if domain == "syllable" else _command(r"\textsubscript", parts[1])
            return _joined(["[", parts[0], "]", label], "")
        case "clause":
            return _joined([parts[0], _keyword("within"), parts[1]])
        case "rule":
            context = [escaped("/"), parts[2]] if parts[2:] else []
            return _joined([parts[0], "→", parts[1], *context])
        case "requirement":
            return _joined([_keyword("require"), *parts])
        case "on":
            return _joined([_keyword("on"), *parts])
        case "where":
            return _joined([_keyword("where"), *_between(parts, _keyword("and"))])
        case "distance":
            return _joined([parts[0], "−", *parts[1:]])
        case "rank":
            return _joined([parts[0], "(", parts[1], ")"], "")
        case "repeat":
            return _joined([parts[0], _command(r"\textsubscript", escaped("0"))], "")
        case "indexed":
            return _joined([parts[0], _command(r"\textsubscript", _index(node.children[1]))], "")
        case "difference":
            return _joined(_between(parts, _keyword("except")))
        case "intersection" | "conjunction":
            return _joined(_between(parts, escaped("&")))
        case "option":
            return _joined(["(", parts[0], ")"], "")
        case "choice":
            return _choice(node, parts)
        case "matrix":
            return _matrix(node, parts)
    return _joined(parts)


def _token(token: Node) -> Set:
    match token.kind:
        case "VALUE":
            sign, variable, name = split_value(token)
            prefix = "0\\," if sign == "0" else f"${sign}{_IN_MATH.get(variable, '')}$"
            prefix = prefix.replace("$$", "") + ("@" if variable == "@" else "")
            feature = escaped(name.replace("_", " "))
            return Set(prefix + feature.tex, feature.width + 0.8 * len(sign + variable))
        case "OPENING":
            return _joined([_SIGMA, "["], "")
        case "CLOSING":
            return _joined(["]", _SIGMA], "")
        case "BREAK":
            return _joined(["]", _SIGMA, "["], "")
        case "GAP":
            return Set(r"\dots{}", 1.2)
        case "FOCUS":
            return Set(r"\underline{\hspace{1.2em}}", 1.2)
        case "INDEX":
            return _joined(["x", _command(r"\textsubscript", _index(token))], "")
        case "RELATION":
            return escaped(_RELATIONS.get(token.text, token.text))
    # The quotes stay, since they may be all that tells the segment "#" or "V" from the other thing.
    return escaped(token.text)


def _index(token: Node) -> Set:
    """As a letter, since a subscript 1 after a class means "one or more"."""
    number = int(token.text[1:9])
    return _command(r"\textit", escaped("ijklmn"[number - 1] if 1 <= number <= 6 else f"i{number}"))


def _keyword(word: str) -> Set:
    return _command(r"\textit", escaped(word))


def _between(parts: list[Set], separator: Set) -> list[Set]:
    return [piece for part in parts for piece in (separator, part)][1:]


def _choice(node: Node, options: list[Set]) -> Set:
    """Alternatives are stacked, as in print, unless they are a mere list of names."""
    names = all(part.kind in ("sequence", "NAME", "STRING") for part in list(node.walk())[1:])
    if names or not 1 < len(options) <= _MOST_STACKED:
        return _joined(["{", _joined(options, ", "), "}"], "")
    return _stacked(r"\phonchoice", options)


def _matrix(node: Node, rows: list[Set]) -> Set:
    if node.find("COMPLEMENT"):
        caret, first, *others = rows
        indent = _command(r"\phantom", caret)
        rows = [_joined([caret, first], ""), *(_joined([indent, row], "") for row in others)]
    return _stacked(r"\phonmatrix", rows or [Set(r"\makebox[0.8em]{}", 0.8)])
