"""What a name or a constraint stands for, in Markdown."""

import re
from collections.abc import Iterable

import numpy as np
from lsprotocol import types

from phonodsl.analysis.diff.acceptors import Acceptor, shortest_words
from phonodsl.engine.compiler import compile_constraint
from phonodsl.engine.structure_compiler import well_marked
from phonodsl.errors import LimitError
from phonodsl.language.describing import describe_set, spell_bundle
from phonodsl.language.scope import Reference
from phonodsl.lsp.buffer import Buffer
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.specification import Constraint, Specification, WeightPrior
from phonodsl.phonology.structure import syllabified
from phonodsl.phonology.words import Words

WORDS_SHOWN = 8

MEANINGS = {
    "onset": "any segment before the nucleus of its syllable",
    "nucleus": "any segment in the nucleus of its syllable",
    "coda": "any segment after the nucleus of its syllable",
    "heavy": "the first segment of a heavy syllable's nucleus",
    "light": "the first segment of a light syllable's nucleus",
    ".": "the edge of a syllable, also at either end of the word",
}
BOUNDARY_MEANING = "a boundary between morphemes, which is no segment"


def hover(buffer: Buffer, offset: int) -> types.Hover | None:
    """A part for each name or matrix around the offset, then one for the constraint."""
    spec = buffer.spec
    parts = [(name.place.span, _about_name(spec, name)) for name in buffer.names_at(offset)]
    parts += [
        (constraint.span, _about_constraint(spec.inventory, constraint))
        for constraint in spec.constraints
        if constraint.span.start <= offset < constraint.span.end
    ]
    parts = [(span, paragraphs) for span, paragraphs in parts if paragraphs]
    if not parts:
        return None
    text = "\n\n---\n\n".join("\n\n".join(paragraphs) for _, paragraphs in parts)
    content = types.MarkupContent(types.MarkupKind.Markdown, text)
    return types.Hover(content, buffer.positions.range(parts[0][0]))


def _about_name(spec: Specification, reference: Reference) -> list[str]:
    """Nothing for a name whose declaration has an error."""
    inventory, name = spec.inventory, reference.name
    title = f"{reference.kind} {_code(name)}"
    tiers = {tier.name: tier.members for tier in spec.tiers}
    match reference.kind:
        case "matrix" if reference.members is not None:
            written = _code(" ".join(reference.place.text.split()))
            return [f"{written}: {_members(inventory, reference.members)}"]
        case "class" if name in spec.classes:
            return _about_set(spec, title, spec.classes[name])
        case "tier" if name in tiers:
            return _about_set(spec, title, tiers[name])
        case "structure":
            return [f"{_code(name)}: {MEANINGS.get(name, BOUNDARY_MEANING)}"]
        case "class" if name in spec.patterns:
            return [f"{title} = {_code(spec.patterns[name])}"]
        case "segment" if name in inventory.boundaries:
            return [f"{_code(name)}: {BOUNDARY_MEANING}"]
        case "segment" if inventory.features:
            row = zip(inventory.values[inventory.codes[name]], inventory.features, strict=True)
            return [title, _code(spell_bundle(tuple(pair for pair in row if pair[0] != "0")))]
        case "segment":
            return [title]
        case "feature":
            having = {value: inventory.having(name, value) for value in "+-0"}
            return [title, *(f"`{v}` {_members(inventory, s)}" for v, s in having.items() if s)]
        case "pattern" if name in spec.patterns:
            return [f"{title} = {_code(spec.patterns[name])}"]
        case "node" if name in spec.nodes:
            return [f"{title}: {_listed(spec.nodes[name])}"]
        case "scale" if name in spec.scales:
            levels = enumerate(spec.scales[name], 1)
            return [title, *(f"rank {n}, {_members(inventory, level)}" for n, level in levels)]
    return []


def _about_set(spec: Specification, title: str, members: SegmentSet) -> list[str]:
    if members and spec.inventory.features:
        title += f" = {_code(describe_set(spec, members))}"
    return [title, _members(spec.inventory, members)]


def _members(inventory: Inventory, members: SegmentSet) -> str:
    if not members:
        return "no segments"
    count = f"{len(members)} segment{'s' if len(members) > 1 else ''}"
    return f"{count}: {_code(' '.join(inventory.ordered(members)))}"


def _about_constraint(inventory: Inventory, constraint: Constraint) -> list[str]:
    title = f"constraint {_code(constraint.name)}"
    try:
        obeying = Acceptor.obeying(compile_constraint(inventory, constraint))
        found = [_shortest(inventory, obeying.complement(), "violate")]
        # The empty word violates nearly every template, which says little about it.
        if constraint.required:
            found.append(_shortest(inventory, obeying, "obey"))
    except LimitError:
        found = ["Its automaton is too large to search for words that violate it."]
    return [title, *found, *_about_prior(constraint.prior)]


def _about_prior(prior: WeightPrior) -> list[str]:
    lines = []
    if prior.mean or prior.variance:
        variance = f"{prior.variance:g}" if prior.variance else "that of the fit"
        lines.append(
            f"The prior on its weight has mean {prior.mean:g}; its variance is {variance}."
        )
    if prior.allows_negative:
        lines.append("Its weight may be negative, which makes it a reward.")
    return lines


def _shortest(inventory: Inventory, acceptor: Acceptor, verb: str) -> str:
    marked = [Acceptor.obeying(well_marked(inventory))] if inventory.boundaries else []
    words = shortest_words(acceptor, marked, WORDS_SHOWN + 1)
    if not words:
        return f"No word can {verb} it."
    codes = np.array([code for word in words for code in word], np.intp)
    found = Words.from_codes(codes, np.array(list(map(len, words))), inventory.segments)
    forms = syllabified(inventory, found)
    more = ", …" if len(forms) > WORDS_SHOWN else ""
    return f"The shortest words that {verb} it: {_listed(forms[:WORDS_SHOWN])}{more}"


def _listed(texts: Iterable[str]) -> str:
    return ", ".join(map(_code, texts))


def _code(text: str) -> str:
    """A code span. X-SAMPA writes retroflexes with backticks, which need a longer fence.

    >>> _code("*p"), _code("t` a")
    ('`*p`', '`` t` a ``')
    """
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence, gap = "`" * (longest + 1), (" " if longest else "")
    return f"{fence}{gap}{text}{gap}{fence}"
