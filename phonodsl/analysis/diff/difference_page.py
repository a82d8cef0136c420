"""The difference between two grammars as a reader sees it, with a learned detail folded away."""

from collections.abc import Iterator, Sequence
from typing import Any

from phonodsl.phonology.specification import HARD
from phonodsl.phonology.table import Table, rows_of
from phonodsl.render.blocks import Block, Page, block_of
from phonodsl.render.outline import folded_note
lazy from phonodsl.analysis.diff.difference import Difference
lazy from phonodsl.analysis.diff.overview import BOTH

_ROWS, _NAMES = 5, 3
_SHARES = "A percentage is the share of random strings that the constraint rules out."

_VERBS = {
    "equivalent": "bans the same words as",
    "broader": "is broader than",
    "narrower": "is narrower than",
    "overlapping": "overlaps",
}


def report_page(difference: Difference) -> Page:
    """For a terminal: the overview, if there is one, and then the exact comparison."""
    tables = shown_tables(difference)
    blocks = [*_words(tables, difference.names)]
    if not any(difference.folded):
        blocks[:0] = _constraints(difference.matches, difference.names)
    note = "\n".join([*difference.notes, *_folded_notes(difference)])
    if difference.overview is None:
        return Page(blocks, difference.verdict, note=note)
    opening = [
        *_overview(difference.overview, difference.names),
        Block(difference.verdict, [], [], ""),
    ]
    return Page([*opening, *blocks], _SHARES, note=note)


def tables_page(difference: Difference) -> Page:
    blocks = [block_of(title, table) for title, table in shown_tables(difference).items()]
    return Page(blocks, note="\n".join(_folded_notes(difference)))


def shown_tables(difference: Difference) -> dict[str, Table]:
    """The overview and the other tables, less any rows and names that are only of the detail."""
    tables = difference.tables()
    if any(difference.folded):
        del tables["Matching constraints"]
        hidden = frozenset().union(*difference.folded)
        telling = (
            row for row in rows_of(difference.parting) if set(row["reason"].split("; ")) - hidden
        )
        tables["Parting words"] = _folded(list(telling), difference.parting, hidden)
        if difference.gaps is not None:
            tables["Penalty gaps"] = _folded(rows_of(difference.gaps), difference.gaps, hidden)
    if difference.overview is None:
        return tables
    return {"Generalisations": difference.overview, **tables}


def _folded(rows: Sequence[dict[str, Any]], columns: Table, hidden: frozenset[str]) -> Table:
    def fold(cell: str) -> str:
        names = cell.split("; ")
        kept = [name for name in names if name not in hidden]
        count = len(names) - len(kept)
        return "; ".join(
            filter(None, [_some(kept, "; "), f"{count} in the detail" if count else ""])
        )

    listing = ("reason", "violated_a", "violated_b")
    return {
        name: [fold(row[name]) if name in listing else row[name] for row in rows]
        for name in columns
    }


def _folded_notes(difference: Difference) -> list[str]:
    pairs = zip(difference.names, difference.folded, strict=True)
    return [folded_note(len(hidden), name) for name, hidden in pairs if hidden]


def _overview(table: Table, names: tuple[str, str]) -> Iterator[Block]:
    """Of each kind, the few that matter most."""
    for holder in (BOTH, *names):
        side = "b" if holder == names[1] else "a"
        groups: dict[str, list[dict[str, Any]]] = {}
        for row in rows_of(table):
            if row["held_by"] == holder:
                groups.setdefault(row[side], []).append(row)
        shared = {row[side] for row in rows_of(table) if row["held_by"] == BOTH}
        cut = len(groups) if len(groups) <= _ROWS + 1 else _ROWS
        lines = [
            (_percent(rows[0]["rules_out"]), _generalisation(rows, side, shared))
            for rows in list(groups.values())[:cut]
        ]
        if rest := list(groups)[cut:]:
            lines.append(("", f"Also {_some(rest, ', ')}."))
        if holder == BOTH:
            title = f"Both have these (as in {names[0]}, then as in {names[1]}):"
            title = title if groups else "They share no generalisation."
        else:
            title = f"Only {holder} has these:" if groups else f"{holder} has none of its own."
        yield Block(title, [], lines, "rl", "prose")


def _generalisation(rows: Sequence[dict[str, Any]], side: str, shared: set[str]) -> str:
    """One constraint's gloss, or how it stands to each of its counterparts."""
    subject = _weighted(rows[0], side, 1)
    if not rows[0]["relation"]:
        return f"{'The rest of ' if rows[0][side] in shared else ''}{subject}: {rows[0]['gloss']}"
    counterparts: dict[str, list[str]] = {}
    for row in rows:
        counterparts.setdefault(row["relation"], []).append(_weighted(row, "b", 1))
    if "is mostly shared among" in counterparts:  # That says what it includes.
        counterparts = {"is mostly shared among": counterparts["is mostly shared among"]}
    clauses = (f"{relation} {_some(others, ', ')}" for relation, others in counterparts.items())
    return f"{subject} {'; '.join(clauses)}"


def _some(names: Sequence[str], separator: str) -> str:
    shown = names if len(names) <= _NAMES + 1 else [*names[:_NAMES], f"{len(names) - _NAMES} more"]
    return separator.join(shown)


def _percent(share: float) -> str:
    return f"{100 * share:.0f}%" if share >= 0.0095 else f"{100 * share:.1f}%"


def _constraints(matches: Table, names: tuple[str, str]) -> Iterator[Block]:
    rows = rows_of(matches)
    if pairs := [row for row in rows if row["relation"] != "unique"]:
        cells = [
            (
                _weighted(row, "a"),
                "counts the same as" if row["same_counts"] else _VERBS[row["relation"]],
                _weighted(row, "b"),
            )
            for row in pairs
        ]
        yield _listing("Constraints of {} and of {}:".format(*names), cells)
    for name, side, other in zip(names, "ab", "ba", strict=True):
        if unique := [(_weighted(row, side),) for row in rows if row[other] is None]:
            yield _listing(f"Only in {name}:", unique)


def _words(tables: dict[str, Table], names: tuple[str, str]) -> Iterator[Block]:
    for name, other in (names, names[::-1]):
        rows = [row for row in rows_of(tables["Parting words"]) if row["accepted_by"] == name]
        if rows:
            title = f"Shortest words that {name} accepts and {other} rejects:"
            yield _listing(title, [(row["form"], row["reason"]) for row in rows])
    for name, side, other in zip(names, "ab", "ba", strict=True):
        cells = [
            (
                row["form"],
                f"{_short(row[f'penalty_{side}'])} against {_short(row[f'penalty_{other}'])}",
                row[f"violated_{side}"],
            )
            for row in rows_of(tables.get("Penalty gaps", {}))
            if row["worse_in"] == name
        ]
        if cells:
            yield _listing(f"Words that {name} penalises more:", cells)


def _weighted(row: dict[str, Any], side: str, decimals: int = 4) -> str:
    weight = row[f"weight_{side}"]
    if weight is None:
        return str(row[side])
    return f"{row[side]} ({'hard' if weight == HARD else _short(weight, decimals)})"


def _short(number: float, decimals: int = 4) -> str:
    return "∞" if number == HARD else f"{round(number, decimals):g}"


def _listing(title: str, rows: Sequence[Sequence[str]]) -> Block:
    return Block(title, [], rows, "l" * len(rows[0]))
