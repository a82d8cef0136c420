"""Syntax errors in plain words: what was expected, and what the author probably meant."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from phonodsl.language.diagnostics import GrammarError, fault, near_miss
from phonodsl.language.spelling import ENDS_ELEMENT
from phonodsl.language.syntax import KEYWORDS, Node

COMMENT_HINT = "`#` is the word boundary; a comment starts with `//`"

_HASH_HINT = f"{COMMENT_HINT}, and a segment with `#` needs quotes"
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_SPACED_WORD = re.compile(r" +\w")
_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|->|[^\s\[\]{}(),*#"]+|\S')

# What to call the tokens that the parser would have taken. Operators that could merely go on with
# a finished pattern are left out, since they are seldom what is missing.
_EXPECTED = {
    "VALUE": "a feature value such as `+voice`",
    "NAME": "a segment, a class",
    "SYMBOL": "a segment",
    "BASE": "a segment",
    "LABEL": "a name",
    "TITLE_TEXT": "a name",
    "AMOUNT": "a number",
    "ITEM": "a value",
    "STRING": "text in double quotes",
    "RELATION": "a comparison such as `=` or `<`",
    "INDEX": "an index such as `$1`",
    "_ARROW": "`->`",
    "_MINUS": "`-`",
    "FROM": "`from`",
    "MEAN": "`mean`",
    "VARIANCE": "`variance`",
    "NEGATIVE": "`negative`",
    "EQUAL": "`=`",
    "COLON": "`:`",
    "MORETHAN": "`>`",
    "COMMA": "`,`",
    "LSQB": "`[…]`",
    "LPAR": "`(`",
    "RSQB": "`]`",
    "RBRACE": "`}`",
    "RPAR": "`)`",
    "$END": "the end of the line",
}

_END = _EXPECTED["$END"]

_CONSTRAINT_FORM = "constraint NAME: *PATTERN on TIER where $1 != $2 weight 2"
_EXAMPLES = {
    "PHON": "phon 2",
    "TITLE": 'title "English onsets"',
    "INCLUDE": 'include "base.phon"',
    "FEATURES": 'features from "Features.txt"',
    "INVENTORY": "inventory p t k a i u",
    "FEATURE": "feature voice: + b d, - else",
    "SEGMENT": "segment pʰ = p [+spread]",
    "TRANSCRIPTION": "transcription ipa",
    "ALIAS": "alias ɾ = r",
    "NODE": "node place = labial, coronal, dorsal",
    "SCALE": "scale sonority = stop < nasal < V",
    "CLASS": "class stop = [-son, -cont]",
    "PATTERN": "pattern Syllable = (C) V (N)",
    "TIER": "tier vowels = [+syllabic] using high, back grams 3",
    "ACCEPT": 'accept "b l ɪ k"',
    "REJECT": 'reject "b n ɪ k"',
    "PREFER": 'prefer "b l ɪ k" > "b n ɪ k"',
    "_SYLLABLE": "syllable onset = {C, stop liquid}",
    "_MORPHEMES": 'boundary morpheme = "+"',
    "LENGTHS": "lengths 1: 24510, 2: 6708",
    "BASELINE": "baseline p: 0.8, t: 0, a: 0.25",
    "ESTIMATED": "estimated log_z 1: 2.3, 2: 4.1",
    "FITTED": 'fitted corpus "onsets.tsv", sigma2 1',
}


def unclosed(bracket: Node) -> GrammarError:
    return fault(
        bracket, f"this `{bracket.text}` is never closed", f"add `{_CLOSERS[bracket.text]}`"
    )


def hash_comment(boundary: Node) -> GrammarError:
    return fault(boundary, "`#` does not start a comment", COMMENT_HINT)


def syntax_error(
    rest: Node, tokens: Sequence[Node], opened: Sequence[Node], accepted: Collection[str]
) -> GrammarError:
    """The error for a statement that is fine up to the end of `tokens`, but not in `rest`."""
    word = _WORD.match(rest.text)
    culprit = replace(rest, end=rest.start + (word.end() if word else 0))
    if culprit.text == "#" and not opened:
        return fault(culprit, "unexpected `#`", _HASH_HINT)
    if comment := comment_in(tokens, culprit.start):
        return hash_comment(comment)
    if _is_no_statement(tokens, accepted):
        return _no_statement(tokens[0] if tokens else culprit)
    if culprit.text == '"':
        return fault(rest, "this quotation mark is never closed", 'add a `"`')
    found = f"`{culprit.text}`" if culprit.text else "the end of the line"
    message = f"expected {_expected(accepted)}, but found {found}"
    return fault(culprit, message, _hint(culprit.text, tokens, opened))


def comment_in(tokens: Sequence[Node], position: int) -> Node | None:
    """A `#` that seems meant as a comment, given that something at `position` makes no sense."""
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.kind != "BOUNDARY" or token.end > position:
            continue
        if before is None:
            return token
        worded = _SPACED_WORD.match(token.source.text, token.end, position + 1)
        if worded and before.end < token.start and before.kind in ENDS_ELEMENT:
            return token
    return None


def _is_no_statement(tokens: Sequence[Node], accepted: Collection[str]) -> bool:
    """Any line that starts with no keyword is read as `A -> B`, which is seldom what it is."""
    return (
        ("_ARROW" in accepted and tokens[0].kind != "CONSTRAINT") if tokens else "PHON" in accepted
    )


def _no_statement(first: Node) -> GrammarError:
    if first.text == "end":
        return fault(first, "this `end` has no `features` table to close")
    if first.text in ("on", "where", "weight", "hard", "prior", "allow"):
        message = f"`{first.text}` cannot start a statement"
        return fault(first, message, "put it on the same line as its constraint")
    if start := {"syllable": "_SYLLABLE", "boundary": "_MORPHEMES"}.get(first.text):
        message = f"expected a name and `=` after `{first.text}`"
        return fault(first, message, f"for example, `{_EXAMPLES[start]}`")
    hint = near_miss(first.text, (*KEYWORDS, "syllable", "boundary")) or (
        "a constraint is `*PATTERN`, `A -> B / L _ R` or `require PATTERN`, "
        "with `constraint NAME:` before it to name it"
    )
    return fault(first, f"expected a statement, but found `{first.text}`", hint)


def _expected(accepted: Collection[str]) -> str:
    kinds = set(accepted)
    if kinds & {"VALUE", "NAME"}:
        kinds -= {"LPAR", "INDEX"}
    if kinds & {"NAME", "SYMBOL", "BASE", "LABEL", "TITLE_TEXT", "ITEM"}:
        kinds.discard("STRING")
    if "VALUE" in kinds:
        kinds.discard("NAME")
    names = [name for kind, name in _EXPECTED.items() if kind in kinds]
    return f"{', '.join(names[:-1])} or {names[-1]}" if len(names) > 1 else "".join(names) or _END


def _hint(found: str, tokens: Sequence[Node], opened: Sequence[Node]) -> str:
    kinds = [token.kind for token in tokens] or [""]
    if found[:1] in ("“", "”", "‘", "„", "'"):
        return 'use straight double quotes: `"`'
    if found in ("*", "₀") and kinds[-1] == "_STAR":
        return "one star is enough"
    if found in ("*", "₀") and kinds[-1] not in ("_BAN", ""):
        return (
            "a star that repeats touches its operand, as in `C*`; a new constraint needs a new line"
        )
    if found[:1] == "$" and kinds[-1] == "_STAR":
        return "an index names one segment, so it cannot go with a star"
    if found[:1] == "$" and "WHERE" not in kinds:
        return "an index is a number, as in `C$1`; the word boundary is `#`"
    if found == "#":
        return "`#` is not a segment, so it goes outside square brackets, as in `{#, C}`"
    if found == "," and not opened and "_USING" not in kinds and "WHERE" not in kinds:
        if kinds[0] in ("INVENTORY", "SYMBOL"):
            return 'separate them with spaces; the segment `,` is written `","`'
        if "NAME" in kinds or "LSQB" in kinds:
            return "alternatives go in braces, as in `{p, t, k}`"
    if opened and found in (")", "}", "]", "[", "{", "->", "weight", "hard", "on", "where"):
        return f"the `{opened[-1].text}` before it is still open"
    if found in (")", "}", "]"):
        return "it closes nothing"
    if kinds[0] == "CONSTRAINT" and "COLON" not in kinds:
        return "a name ends in a colon, as in `constraint NoCoda: *C #`"
    if kinds[0] == "CONSTRAINT" and not {"_BAN", "_ARROW", "REQUIRE"} & set(kinds):
        return "after the name comes `*PATTERN`, `A -> B / L _ R` or `require PATTERN`"
    if {"WEIGHT", "HARD"} <= {*kinds, found.upper()}:
        return "a constraint has a weight or is hard, not both"
    if "HARD" in {*kinds, found.upper()} and {"PRIOR", "ALLOW"} & {*kinds, found.upper()}:
        return "a hard constraint's weight is not fitted, so it has no prior and no sign"
    if {"PRIOR", "ALLOW"} & {*kinds, found.upper()} and found not in ("on", "where"):
        return "for example, `*C # prior mean 1.5 variance 0.5 allow negative weight 2`"
    if found == "within":
        return "it comes right after the pattern, as in `*l ... l within syllable on TIER`"
    if found in ("on", "where", "weight", "hard"):
        return f"the order is `{_CONSTRAINT_FORM}`"
    if "WHERE" in kinds:
        return "for example, `where $1 != $2 and sonority($2) - sonority($1) < 2`"
    return f"for example, `{_EXAMPLES[kinds[0]]}`" if kinds[0] in _EXAMPLES else ""
