"""How to write a segment, a feature, a name or a number so that it reads back the same."""

import re
from collections.abc import Sequence

from phonodsl.language.syntax import KEYWORDS, Node
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Specification, WeightPrior

RESERVED_IN_DECLARATIONS = frozenset({"+", "-", "−", "–", "=", "else", "end"})
RESERVED_IN_PATTERNS = frozenset({"on", "where", "except", "weight", "hard"})

_SYMBOL = re.compile(r'(?:(?!//)[^\s,"#])+')
_NAME = re.compile(r'(?:(?!\.\.\.|->)[^\s\[\]{}()*/_$&,"#…→₀])+')
# These are fine in most places, but not first in a statement, a tier, a scale or square brackets.
_RESERVED_SOMEWHERE = frozenset({*KEYWORDS, "using", "grams", "<"})
_FEATURE = re.compile(r'(?![-+−–αβγδ@])(?:(?!//)[^\s\[\],"#=()$])+')

_TOUCH_NEXT = frozenset({"LSQB", "LBRACE", "LPAR", "COMPLEMENT", "_BAN"})
_TOUCH_PREVIOUS = frozenset({"RSQB", "RBRACE", "RPAR", "COMMA", "COLON", "_STAR"})
_ELEMENTS = frozenset({"NAME", "STRING", "BOUNDARY"})
_STARTS_ELEMENT = _ELEMENTS | {"LSQB", "LBRACE", "LPAR"}
ENDS_ELEMENT = _ELEMENTS | {"RSQB", "RBRACE", "RPAR", "INDEX", "_STAR"}


def quote(text: str) -> str:
    r"""Text as a quoted string, on one line.

    >>> print(quote('say "ah"'))
    "say \"ah\""
    """
    return '"' + " ".join(re.sub(r'(["\\])', r"\\\1", text).splitlines()) + '"'


def spell_symbol(segment: str) -> str:
    """A segment as a declaration writes it.

    >>> spell_symbol("{"), spell_symbol("+")
    ('{', '"+"')
    """
    plain = _SYMBOL.fullmatch(segment) and segment not in {*RESERVED_IN_DECLARATIONS, "feature"}
    return segment if plain else quote(segment)


def spell_segment(segment: str, declared: Specification | Inventory | None = None) -> str:
    """A segment as a pattern writes it. Give the specification, since a class may shadow it.

    >>> spell_segment("t͡ʃ"), spell_segment("{"), spell_segment("on")
    ('t͡ʃ', '"{"', '"on"')
    """
    shadowed = isinstance(declared, Specification) and (
        segment in declared.classes or segment in declared.patterns
    )
    # Quotes tell a reader, and the check for undeclared classes, that `C` or `V` is a segment.
    inventory = declared.inventory if isinstance(declared, Specification) else declared
    mistakable = inventory is not None and looks_like_class(segment, inventory)
    reserved = segment in RESERVED_IN_PATTERNS | RESERVED_IN_DECLARATIONS | _RESERVED_SOMEWHERE
    plain = _NAME.fullmatch(segment) and not (shadowed or mistakable or reserved)
    return segment if plain else quote(segment)


def spell_feature(name: str) -> str:
    """A feature as it is written after a sign, or in a `node`, `using` or `alias` list.

    >>> spell_feature("delayed release"), spell_feature("RTR"), spell_feature("a,b")
    ('delayed_release', 'RTR', '"a,b"')
    """
    joined = name.replace(" ", "_")
    return joined if _FEATURE.fullmatch(joined) and joined != "grams" else quote(name)


def spell_name(name: str) -> str:
    """A constraint's name as it is written between `constraint` and the colon.

    >>> spell_name("Agree(voice)"), spell_name("*a:")
    ('Agree(voice)', '"*a:"')
    """
    return name if re.fullmatch(r'(?![\s"])(?:(?!//)[^:\r\n])+(?<!\s)', name) else quote(name)


def spell_number(number: float) -> str:
    """The shortest digits that read back as this number.

    >>> spell_number(2.0), spell_number(0.1), spell_number(1e-7)
    ('2', '0.1', '1e-07')
    """
    return repr(float(number) + 0.0).removesuffix(".0")  # Adding 0 turns -0.0 into 0.0.


def spell_prior(prior: WeightPrior) -> str:
    """The clauses that state a constraint's prior, if it has one of its own.

    >>> spell_prior(WeightPrior(variance=0.5, allows_negative=True))
    'prior variance 0.5 allow negative'
    """
    words: list[str] = []
    if prior.mean:
        words += "mean", spell_number(prior.mean)
    if prior.variance is not None:
        words += "variance", spell_number(prior.variance)
    if words:
        words.insert(0, "prior")
    if prior.allows_negative:
        words.append("allow negative")
    return " ".join(words)


def looks_like_class(segment: str, inventory: Inventory) -> bool:
    """Whether a reader would take this segment for the class of consonants or of vowels."""
    return segment in ("C", "V") and any(other != other.upper() for other in inventory.segments)


def is_name(text: str) -> bool:
    """Whether a pattern reads this as one name. Only a class's name may count on `_`."""
    return all(_NAME.fullmatch(part) for part in text.split("_"))


def spell_tokens(tokens: Sequence[Node]) -> str:
    """Part of a statement on one line, spaced as `fmt` spaces it."""
    return "".join(
        space_between(before, token) + token.text if before else token.text
        for before, token in zip([None, *tokens], tokens, strict=False)
    )


def space_between(before: Node, after: Node) -> str:
    """One space or none. Where papers differ (`*CC#`, `[+son,-cont]`), it is as written."""
    as_written = " " if before.end < after.start else ""
    if before.kind == "LSQB" and after.kind == "RSQB":
        return as_written
    if before.kind in _TOUCH_NEXT or after.kind in _TOUCH_PREVIOUS:
        return ""
    if after.kind == "INDEX":
        return " " if before.kind in ("WHERE", "AND", "RELATION") else ""
    if before.kind == "COMMA":
        return as_written if after.kind == "VALUE" else " "
    if before.kind == "LABEL" and after.kind == "LPAR":
        return ""
    if before.kind in ENDS_ELEMENT and after.kind in _STARTS_ELEMENT:
        return as_written
    return " "
