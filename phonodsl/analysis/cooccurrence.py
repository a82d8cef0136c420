"""Tables of how often pairs of classes occur together, against how often they would at random."""

from collections.abc import Sequence
from typing import Any

import numpy as np
lazy from scipy.special import gammaincinv

from phonodsl.analysis.classes import tier_named
from phonodsl.engine.compiler import compile_constraint
from phonodsl.engine.matcher import Matcher
from phonodsl.errors import PhonodslError
from phonodsl.language.diagnostics import listed
from phonodsl.language.reader import parse_set
from phonodsl.language.templates import parse_template
from phonodsl.phonology.arrays import Floats, Ints, totals
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.patterns import Chain, OneOf, Pattern
from phonodsl.phonology.specification import HARD, Constraint, Specification, Tier
from phonodsl.phonology.table import Table, rows_of
from phonodsl.phonology.words import Words
from phonodsl.render.blocks import Block, Page, rounded
from phonodsl.reporter import option, warn

_TAIL = 0.025


def cooccurrence(
    spec: Specification,
    words: Words,
    sets: Sequence[str],
    tier: str | None = None,
    between: str | None = None,
) -> Table:
    """A row for each ordered pair of `sets`, or of the segments of just one set.

    E is row total × column total ÷ N, over the pairs in the table (Pierrehumbert 1993). `low` and
    `high` bound O/E by the exact 95% Poisson interval of O (Garwood 1936).
    """
    inventory, projection = spec.inventory, None if tier is None else tier_named(spec, tier)
    classes = _classes(spec, sets, projection)
    gap = parse_template(spec, between) if between else None
    if (gap and not gap.segmental) or (projection and projection.roles):
        middle = gap.pattern.parts[1:-1] if gap and isinstance(gap.pattern, Chain) else ()
        observed = _matched(inventory, words, list(classes.values()), projection, middle)
    else:
        membership = np.array(
            [[s in each for s in inventory.segments] for each in classes.values()]
        )
        observed = membership @ _segment_pairs(inventory, words, projection, gap) @ membership.T
    if not observed.any():
        raise PhonodslError(
            f"No word has such a pair. To count across other segments, give {option('tier')} or "
            f"{option('between')}."
        )
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)).ravel() / observed.sum()
    observed = observed.ravel()
    low = np.where(observed > 0, gammaincinv(observed, _TAIL), 0.0)

    def over_expected(counts: Floats) -> list[float | None]:
        return [
            o / e if e else None for o, e in zip(counts.tolist(), expected.tolist(), strict=True)
        ]

    return {
        "first": [name for name in classes for _ in classes],
        "second": [name for _ in classes for name in classes],
        "observed": observed,
        "expected": expected,
        "o_over_e": over_expected(observed),
        "low": over_expected(low),
        "high": over_expected(gammaincinv(observed + 1, 1 - _TAIL)),
    }


def _classes(spec: Specification, sets: Sequence[str], tier: Tier | None) -> dict[str, SegmentSet]:
    if not sets:
        raise PhonodslError("Give the classes for the table's rows and columns.")
    visible = tier.members if tier else spec.inventory.everything
    classes = {" ".join(text.split()): parse_set(spec, text) & visible for text in sets}
    if empty := [name for name, members in classes.items() if not members]:
        where = f" on the tier {tier.name}" if tier else ""
        raise PhonodslError(f"There is no segment in {listed(empty, 'or')}{where}.")
    if len(classes) == 1:
        return {each: frozenset([each]) for each in spec.inventory.ordered(*classes.values())}
    segments = spec.inventory.segments
    if shared := [s for s in segments if sum(s in members for members in classes.values()) > 1]:
        warn(
            f"The classes overlap in {listed(shared)}, whose pairs count in more than one cell. "
            "To count each pair once, take the overlap out of one class with `except`."
        )
    return classes


def _segment_pairs(
    inventory: Inventory, words: Words, tier: Tier | None, gap: Constraint | None
) -> Floats:
    """Segments × segments: every pair in a word with just a match of `gap` between them."""
    size = len(inventory.segments)
    visible = tier.members if tier else inventory.everything
    kept = np.array([segment in visible for segment in inventory.segments])[words.codes]
    codes = words.codes[kept].astype(np.intp)
    owners = np.append(np.arange(len(words)).repeat(words.lengths)[kept], -1)
    # State 0 has read nothing. With no gap it alone accepts, and every segment leads out of it.
    successor: Ints = np.ones((2, size), dtype=np.intp)
    accepting = np.array([True, False])
    if gap:
        automaton = compile_constraint(inventory, gap)
        successor = automaton.successor
        accepting = np.isfinite(automaton.penalties(np.array([HARD]))[:, -1])
    hopeful = accepting.copy()
    while (more := hopeful[successor].any(axis=1) & ~hopeful).any():
        hopeful |= more
    pairs = np.zeros(size * size)
    firsts, states, distance = np.arange(len(codes)), np.zeros(len(codes), dtype=np.intp), 1
    while len(firsts):
        going = hopeful[states] & (owners[firsts + distance] == owners[firsts])
        firsts, states = firsts[going], states[going]
        seconds, ends = codes[firsts + distance], accepting[states]
        cells = codes[firsts[ends]] * size + seconds[ends]
        pairs += totals(cells, words.counts[owners[firsts[ends]]], size * size)
        states, distance = successor[states, seconds], distance + 1
    return pairs.reshape(size, size)


def _matched(
    inventory: Inventory,
    words: Words,
    classes: Sequence[SegmentSet],
    tier: Tier | None,
    middle: Sequence[Pattern],
) -> Floats:
    """For pairs that depend on syllables or morphemes, which only the whole word can show."""
    patterns = (Chain((OneOf(a), *middle, OneOf(b))) for a in classes for b in classes)
    matcher = Matcher(inventory, [Constraint("", pattern, tier) for pattern in patterns])
    return matcher.observed(words).reshape(len(classes), -1)


def matrix_page(table: Table) -> Page:
    """The table as papers print it, with the first of each pair down the side."""
    cells = rows_of(table)
    names = list(dict.fromkeys(table["first"]))

    def matrix(title: str, texts: Sequence[str], align: str) -> Block:
        rows = [[name, *texts[at * len(names) :][: len(names)]] for at, name in enumerate(names)]
        return Block(title, ["", *names], rows, "l" + align * len(names))

    ratios = [rounded(c["o_over_e"], 2) + ("*" if is_significant(c) else "") for c in cells]
    counts = [f"{rounded(c['observed'], 0)} / {rounded(c['expected'], 1)}" for c in cells]
    note = (
        "Rows are the first of each pair, and columns the second.\n"
        "A star marks a 95% interval that leaves out 1."
    )
    return Page([matrix("O/E", ratios, "l"), matrix("Observed / expected", counts, "r")], note=note)


def is_significant(cell: dict[str, Any]) -> bool:
    return cell["low"] is not None and not cell["low"] <= 1 <= cell["high"]
