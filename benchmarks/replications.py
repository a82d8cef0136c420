"""Run the replications in full, record their figures, and put them in docs/replications.md.

`python benchmarks/replications.py [PAPER...]`. Runs in the current folder's PAPER-results are
reused. The page's prose is written by hand, so read it against the new tables.
"""

import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

import phonodsl
from phonodsl.experiments.claims import VERDICTS

PAPERS = {
    "sarver2020": "Sarver",
    "mayer-nelson2020": "Mayer & Nelson",
    "hayes-wilson2008": "Hayes & Wilson",
}
RECORD = Path(__file__).with_suffix(".tsv")
PAGE = Path(__file__).parent.parent / "docs" / "replications.md"
FIGURES = ["published", "at_least", "ours", "lowest_tried", "highest_tried"]
_MARKS = dict(
    zip(VERDICTS, ["✓ reproduced", "≈ setting", "∅ no data", "✗ unexplained"], strict=True)
)


def recorded() -> pd.DataFrame:
    return pd.read_csv(RECORD, sep="\t")


def with_tables(page: str, record: pd.DataFrame) -> str:
    """The page, with the table of each source under the heading that names it."""
    counts = pd.crosstab(record.paper, record.verdict).reindex(columns=VERDICTS, fill_value=0)
    totals = [(name, *counts.loc[paper]) for paper, name in PAPERS.items()]
    tables = {"At a glance": _table(["Paper", *_MARKS.values()], totals)}
    for source, own in record.groupby("source", sort=False):
        header = ["Figure", "Published", "Ours", "Our range", "Verdict"]
        tables[str(source)] = _table(header, (_cells(row) for _, row in own.iterrows()))
    for heading, table in tables.items():
        place = rf"(?m)(^#+ {re.escape(heading)}\n\n)(?:\|.*\n)+"
        page, found = re.subn(place, rf"\g<1>{table}", page)
        if found != 1:
            raise ValueError(f"{PAGE.name} needs one heading {heading!r}, with a table under it.")
    return page


def _cells(row: pd.Series) -> list[str]:
    published = f"≥ {row.at_least:g}" if pd.notna(row.at_least) else f"{row.published:g}"
    ends = [_number(row.lowest_tried), _number(row.highest_tried)]
    return [
        row.figure,
        published if row[["published", "at_least"]].notna().any() else "",
        _number(row.ours),
        " to ".join(ends) if ends[0] != ends[1] else "",
        _MARKS.get(row.verdict, ""),
    ]


def _number(value: float) -> str:
    return "none" if pd.isna(value) else f"{value:z.{2 if abs(value) > 1 else 3}f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def main(papers: Sequence[str]) -> None:
    tables = dict(list(recorded().groupby("paper"))) if RECORD.exists() else {}
    for paper in papers or PAPERS:
        table = phonodsl.replicate(paper, jobs=1, tell=print).assign(paper=paper)
        tables[paper] = table[["paper", "source", "figure", *FIGURES, "verdict"]].round(5)
    pd.concat(tables[paper] for paper in PAPERS).to_csv(RECORD, sep="\t", index=False)
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8"), recorded()), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
