"""How two grammars differ: in their constraints, in what they accept, and in their penalties."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from phonodsl.analysis.diff.acceptors import Word
from phonodsl.analysis.diff.alignment import AlignedGrammar, line_up
from phonodsl.analysis.diff.constraint_matching import Match, Relations
from phonodsl.analysis.diff.counterexamples import counterexamples
from phonodsl.analysis.diff.difference_page import report_page, tables_page
from phonodsl.analysis.diff.penalty_search import PenaltySearch
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.language.parts import constraint_sections, detail_of
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import Specification
from phonodsl.phonology.table import Table, rows_of
from phonodsl.phonology.words import Words
from phonodsl.render.blocks import Page
from phonodsl.render.text import page_text
from phonodsl.reporter import command
lazy from phonodsl.analysis.diff.overview import overview
lazy from phonodsl.render.html import page_html

UNNAMED = ("A", "B")
DEFAULT_LENGTH = 5
MAX_LENGTH = 30
"""Segments in a word that is searched for by its penalties."""

_FEW = 12
"""Constraints in two grammars together that a reader can take in without an overview."""


@dataclass(frozen=True, eq=False, repr=False)
class Difference:
    """The result of `diff`. In every table, `a` and `b` are the grammars called `names`.

    `gaps` is None unless both grammars have all their weights. `notes` says what the tables
    leave out, and how they were searched for. `overview` says which generalisations each has,
    and is None for two small grammars. `folded` names the constraints of each that are a learned
    grammar's detail: the tables have them, but a reader is not shown them.
    """

    names: tuple[str, str]
    matches: Table
    parting: Table
    gaps: Table | None
    notes: tuple[str, ...]
    overview: Table | None
    folded: tuple[frozenset[str], frozenset[str]]

    @property
    def equivalent(self) -> bool:
        """Whether the two accept just the same words, read categorically."""
        return not len(self.parting["form"])

    @property
    def verdict(self) -> str:
        a, b = self.names
        more = set(self.parting["accepted_by"])
        if not more:
            return f"Read categorically, {a} and {b} accept the same words."
        if len(more) == 2:
            return f"Read categorically, {a} and {b} each accept words that the other rejects."
        wider, narrower = (a, b) if a in more else (b, a)
        return f"Read categorically, {wider} accepts every word that {narrower} does, and more."

    @property
    def legend(self) -> list[str]:
        """The notes to show with the tables, whose columns call the grammars `a` and `b`."""
        key = "In these tables, a is {} and b is {}.".format(*self.names)
        return [*self.notes] if self.names == UNNAMED else [key, *self.notes]

    def tables(self) -> dict[str, Table]:
        """The tables by title."""
        tables = {"Matching constraints": self.matches, "Parting words": self.parting}
        return tables if self.gaps is None else tables | {"Penalty gaps": self.gaps}

    def table(self) -> Table:
        """All the rows in one table, whose first column is the title of their own."""
        tables = self.tables()
        rows = [{"table": title} | row for title, table in tables.items() for row in rows_of(table)]
        columns = ["table", *(name for table in tables.values() for name in table)]
        return {name: [row.get(name) for row in rows] for name in columns}

    def page(self) -> Page:
        """The tables for a document, without the detail unless it was asked for."""
        return tables_page(self)

    def __str__(self) -> str:
        return page_text(report_page(self)).rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return page_html(replace(self.page(), credits=[" ".join([self.verdict, *self.legend])]))


def diff(
    a: Specification,
    b: Specification,
    *,
    names: tuple[str, str] = UNNAMED,
    n: int = 10,
    max_length: int | None = None,
    words: Corpus | None = None,
    unknown: str = "error",
    detail: bool = False,
) -> Difference:
    """Compare two grammars, listing up to `n` words of each kind in each direction.

    The penalty gaps are those among `words`, or else among all words of up to `max_length`.
    """
    if n < 1 or (max_length is not None and max_length < 1):
        raise PhonodslError("The number of words and their length must each be at least 1.")
    if (max_length or 0) > MAX_LENGTH:
        raise LimitError(f"The words searched can have at most {MAX_LENGTH} segments.")
    if names[0] == names[1]:
        names = (f"{names[0]} (A)", f"{names[1]} (B)")
    grammars = first, second = line_up(a, b, names)
    relations = Relations(first, second)
    matches = relations.matches()
    if any(each.is_reward for each in (*a.constraints, *b.constraints)):
        banning = line_up(_without_rewards(a), _without_rewards(b), names)
        parting = _parting(*banning, Relations(*banning), n)
    else:
        parting = _parting(first, second, relations, n)
    notes = [
        f"Only {side.name} has {', '.join(side.own_segments)}."
        for side in grammars
        if side.own_segments
    ]
    if notes:
        notes.append("Constraints and penalties are compared on the segments that both have.")
    gaps = None
    if unweighted := [side.name for side in grammars if np.isnan(side.weights).any()]:
        notes.append(f"To compare penalties, run {command('fit')} on {' and '.join(unweighted)}.")
        if words is not None:
            raise PhonodslError(notes[-1])
    elif words is not None:
        gaps = _gap_table(grammars, _listed(grammars, words, unknown), n)
    else:
        trained = max([*a.lengths, *b.lengths], default=0) or DEFAULT_LENGTH
        found, note = _searched(grammars, matches, n, max_length or min(trained, DEFAULT_LENGTH))
        gaps = _gap_table(grammars, [side.shared_words(found) for side in grammars], n)
        notes.append(note)
    if gaps is not None and not len(gaps["form"]):
        notes.append("No word was found whose penalties differ.")
    parting_table = _table(("form", "accepted_by", "reason"), parting)
    learned = any(each.part != "own" for spec in (a, b) for each in constraint_sections(spec))
    large = learned or len(a.constraints) + len(b.constraints) > _FEW
    return Difference(
        names,
        _match_table(a, b, matches),
        parting_table,
        gaps,
        tuple(notes),
        overview(first, second, relations) if large else None,
        (frozenset(), frozenset()) if detail else (_detail_names(a), _detail_names(b)),
    )


def _without_rewards(spec: Specification) -> Specification:
    return replace(spec, constraints=tuple(each for each in spec.constraints if not each.is_reward))


def _parting(
    first: AlignedGrammar, second: AlignedGrammar, relations: Relations, n: int
) -> list[tuple[str, str, str]]:
    return [
        (form, accepting.name, reason)
        for accepting, rejecting, covered in (
            (first, second, np.count_nonzero(relations.broader, axis=0) > 0),
            (second, first, np.count_nonzero(relations.narrower, axis=1) > 0),
        )
        for form, reason in counterexamples(accepting, rejecting, covered, n)
    ]


def _detail_names(spec: Specification) -> frozenset[str]:
    return frozenset(spec.constraints[number].name for number in detail_of(spec))


def _match_table(a: Specification, b: Specification, matches: list[Match]) -> Table:
    table: Table = {"relation": [match.relation for match in matches]}
    for side, spec in (("a", a), ("b", b)):
        numbers = [getattr(match, side) for match in matches]
        found = [None if number is None else spec.constraints[number] for number in numbers]
        table[side] = [each and each.name for each in found]
        table[f"weight_{side}"] = [each and each.weight for each in found]
    return table | {"same_counts": [match.same_counts for match in matches]}


def _searched(
    grammars: tuple[AlignedGrammar, AlignedGrammar], matches: list[Match], n: int, longest: int
) -> tuple[list[Word], str]:
    twins = [(i, j) for _, i, j, same in matches if same and i is not None and j is not None]
    found: list[Word] = []
    exact = True
    for strict, lenient, pairs in (
        (*grammars, twins),
        (*grammars[::-1], [(j, i) for i, j in twins]),
    ):
        if _never_stricter(strict, lenient, pairs):
            continue
        search = PenaltySearch(strict, lenient, pairs, longest)
        largest = search.largest()
        exact = exact and largest.exact
        if largest.word:
            found += list(dict.fromkeys([largest.word, *search.stimuli(n)]))[:n]
    how = "all words" if exact else "the most promising words, since there are too many to try all,"
    return found, f"Penalties were compared on {how} of 1 to {longest} segments."


def _never_stricter(
    strict: AlignedGrammar, lenient: AlignedGrammar, twins: list[tuple[int, int]]
) -> bool:
    """Whether each strict constraint has a twin of its own that weighs no less."""
    if (lenient.weights < 0).any():
        return False
    uses = Counter(theirs for _, theirs in twins)
    outweighed = {i for i, j in twins if uses[j] == 1 and strict.weights[i] <= lenient.weights[j]}
    return outweighed >= set(strict.weights.nonzero()[0].tolist())


def _listed(
    grammars: tuple[AlignedGrammar, AlignedGrammar], corpus: Corpus, unknown: str
) -> list[Words]:
    """The user's distinct words, in each side's codes."""
    ours = grammars[0].spec.inventory
    shared = tuple(ours.segments[code] for code in grammars[0].shared)
    aliases = {}
    for side in grammars[::-1]:
        spellings = dict(zip(side.shared.tolist(), shared, strict=True))
        for spelling, code in side.spec.inventory.codes.items():
            if code in spellings and spelling not in shared:
                aliases[spelling] = spellings[code]
    written = [side.spec.inventory.transcription for side in grammars]
    transcription = max(written, key=lambda each: bool(each.alphabet))
    words = encode(corpus, Inventory(shared, aliases=aliases, transcription=transcription), unknown)
    words = words.take(np.unique(np.array(words.forms, dtype=object), return_index=True)[1])
    return [replace(words, codes=side.shared[words.codes]) for side in grammars]


def _gap_table(
    grammars: tuple[AlignedGrammar, AlignedGrammar], words: Sequence[Words], n: int
) -> Table:
    """The `n` largest gaps in each direction."""
    a, b = (
        side.matcher.penalties(w, side.weights) for side, w in zip(grammars, words, strict=True)
    )
    differ = ~np.isclose(a, b, rtol=1e-9, atol=0)
    gaps = np.subtract(a, b, out=np.zeros(len(a)), where=differ)
    order = np.lexsort((np.minimum(a, b), -abs(gaps).astype(np.float32)))
    rows = np.concatenate([order[gaps[order] > 0][:n], order[gaps[order] < 0][:n]])
    return {
        "form": words[0].take(rows).forms,
        "worse_in": [grammars[0].name if gap > 0 else grammars[1].name for gap in gaps[rows]],
        "penalty_a": a[rows],
        "penalty_b": b[rows],
        "gap": abs(gaps[rows]),
        "violated_a": grammars[0].violated(words[0].take(rows)),
        "violated_b": grammars[1].violated(words[1].take(rows)),
    }


def _table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Table:
    return {name: [row[at] for row in rows] for at, name in enumerate(columns)}
