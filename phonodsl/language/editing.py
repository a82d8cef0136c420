"""Edits to a grammar's text. Each keeps the author's comments, order and layout."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from phonodsl.language.fitted import fit_lines
from phonodsl.language.formatter import aligned
from phonodsl.language.reader import parse
from phonodsl.language.spelling import quote, spell_feature, spell_number, spell_symbol
from phonodsl.language.structure import boundary_lines
from phonodsl.language.syntax import (
    DECLARATIONS,
    FIT_STATEMENTS,
)
from phonodsl.language.text_edits import (
    VERSION_LINE,
    comments_start,
    document_of,
    edited,
    ended,
    line_end,
    removal,
    versioned,
)
from phonodsl.language.transcriptions import transcription_lines
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import HARD, Specification


def from_inventory(inventory: Inventory) -> Specification:
    """A grammar that declares this inventory, less any syllables, and nothing else.

    >>> print(from_inventory(Inventory(("p", "b"), ("voice",), ("-", "+"))).text)
    phon 2
    <BLANKLINE>
    features
          voice
      p   -
      b   +
    end
    <BLANKLINE>
    """
    aliases = (
        f"alias {spell_symbol(a)} = {spell_symbol(s)}\n"
        for a, s in inventory.aliases.items()
        if s in inventory.everything
    )
    lines = "".join(
        [*aliases, *transcription_lines(inventory.transcription), *boundary_lines(inventory)]
    )
    return parse(f"{VERSION_LINE}\n{declaration(inventory)}\n{lines}")


def declarations_only(specification: Specification) -> Specification:
    """Without constraints, examples, metadata and the fit, nor the comments that went with them."""
    document = document_of(specification)
    text = document.source.text
    # A comment goes with the statement below it, and the file's opening comment with the whole.
    starts = [0, *(line_end(text, statement) for statement in document.statements)]
    blocks = []
    for statement, start, end in zip(document.statements, starts, starts[1:], strict=False):
        if statement.kind == "version" or (statement.kind in DECLARATIONS and start == 0):
            blocks.append(text[comments_start(text, statement, statement.kind != "version") : end])
        elif statement.kind in DECLARATIONS:
            blocks.append(text[start:end])
        elif blocks and re.search(r"^\s*\n", text[start : statement.start], re.MULTILINE):
            blocks.append("\n")
    joined = re.sub(r"\n{3,}", "\n\n", "".join(blocks)).strip("\n")
    return parse(joined + "\n", specification.path)


def extended(specification: Specification, text: str) -> Specification:
    """With these statements added at the end, but before the lines that a fit wrote.

    >>> extended(parse("inventory p a"), "*p p").text
    'inventory p a\\n*p p\\n'
    """
    document = document_of(specification)
    old = document.source.text
    place = len(old)
    for statement in reversed(document.statements):
        if statement.kind not in FIT_STATEMENTS:
            break
        place = comments_start(old, statement)
    before, after = old[:place], old[place:]
    if after:
        before, after = before.rstrip("\n") + "\n", "\n" + after
    return parse(ended(before) + ended(text) + after, specification.path)


def with_fit(
    specification: Specification,
    weights: Sequence[float],
    lengths: Mapping[int, float],
    fitted: Mapping[str, str | float],
    baseline: Mapping[str, float] = frozendict(),
    estimated: Mapping[str, Mapping[int, float]] = frozendict(),
) -> Specification:
    """With a weight for each constraint that is not hard, and new lines about the fit.

    >>> print(with_fit(parse("inventory p a\\n*p p // geminates"), [2.5], {2: 10}, {}).text)
    phon 2
    inventory p a
    *p p weight 2.5 // geminates
    <BLANKLINE>
    lengths 2: 10
    fitted fingerprint "..."
    <BLANKLINE>
    """
    document = document_of(specification)
    text = document.source.text
    edits = versioned(document)
    constraints = []
    for line, old, given in zip(
        document.of("constraint"), specification.constraints, weights, strict=True
    ):
        weight = HARD if old.hard else float(given) + 0.0
        constraints.append(replace(old, weight=weight))
        if not old.hard:
            clause = "hard" if weight == HARD else f"weight {spell_number(weight)}"
            node = line.find("weight")
            edits.append(
                (node.start, node.end, clause) if node else (line.end, line.end, f" {clause}")
            )
    result = replace(
        specification,
        constraints=tuple(constraints),
        lengths=lengths,
        fitted=fitted,
        baseline=baseline,
        estimated=estimated,
    )
    records = fit_lines(result)
    lines = document.of(*FIT_STATEMENTS)
    for line in lines:
        # Each line is rewritten where it stands. New kinds of line go just above `fitted`.
        own = [record for record in records if record.startswith(line.kind)][:1]
        if line.kind == "fitted":
            later = tuple(each.kind for each in lines if each.start > line.start)
            own = [record for record in records if not record.startswith(later)]
        records = [record for record in records if record not in own]
        edits.append((line.start, line.end, "\n".join(own)) if own else removal(text, line))
    text = ended(edited(text, edits))
    if records:
        gap = "" if lines or text.endswith("\n\n") else "\n"
        text += gap + "".join(f"{record}\n" for record in records)
    return parse(text, specification.path)


def declaration(inventory: Inventory) -> str:
    """The inventory as a table or, with no features, as an `inventory` line."""
    symbols = [spell_symbol(segment) for segment in inventory.ordered(inventory.everything)]
    if not inventory.features:
        return f"inventory {' '.join(symbols)}"
    # Unlike a pattern, a header declares the name, so a space in it has to be kept.
    names = [
        n if n == spell_feature(n) == spell_symbol(n) != "0" else quote(n)
        for n in inventory.features
    ]
    rows = [[symbol, *values] for symbol, values in zip(symbols, inventory.values, strict=False)]
    return "\n".join(["features", *aligned([["", *names], *rows]), "end"])
