"""A learned grammar at a glance: its core by topic, and what it says of the author's own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from phonodsl.analysis.core import generalisations
from phonodsl.analysis.evidence import Evidence
from phonodsl.analysis.glosses.nouns import joined
from phonodsl.analysis.review import Remark, review
from phonodsl.language.parts import constraint_sections, detail_of
from phonodsl.phonology.specification import Constraint, Specification
from phonodsl.phonology.words import Words
from phonodsl.render.blocks import Block, Page
from phonodsl.render.outline import folded_note, is_named, weight_cell

_TITLES = {
    "too broad": "Yours that are too broad:",
    "too narrow": "Yours that are too narrow:",
    "not needed": "Yours that are no longer needed:",
}


def summary_page(spec: Specification, words: Words | None, detail: bool = False) -> Page:
    """With the `words` that it was learned from, the author's constraints are reviewed too."""
    own = any(section.part == "own" for section in constraint_sections(spec))
    core = [each for each in generalisations(spec) if each.learned]
    blocks = [
        _listing(
            f"{topic}:",
            [row for each in run for row in _entry(each.constraint, each.gloss, each.evidence)],
        )
        for topic, run in groupby(core, key=lambda each: each.topic)
    ]
    title = "The core, with each constraint's weight" if core else "There is no core."
    notes = []
    if own:
        title = "What your grammar missed" if core else "Your grammar missed nothing broad."
    if own and words is not None:
        remarks = review(spec, words)
        blocks += review_blocks(remarks)
        if sound := [each.constraint.name for each in remarks if each.verdict == "sound"]:
            notes.append(f"Yours that earn their place: {joined(sound, 'and')}.")
    folded = [spec.constraints[number] for number in sorted(detail_of(spec))]
    if folded and detail:
        blocks.append(_listing("The detail:", [_heading(each) for each in folded]))
    elif folded:
        notes.append(folded_note(len(folded)))
    return Page(blocks, title, note="\n".join(notes))


def review_blocks(remarks: Sequence[Remark]) -> Iterator[Block]:
    for verdict, title in _TITLES.items():
        rows = []
        for each in (each for each in remarks if each.verdict == verdict):
            rows.append(_heading(each.constraint))
            if each.better:
                rows += [("", f"Better: {each.better.source}"), _prose(each.gloss, each.evidence)]
            else:
                rows.append(_prose(each.reason, each.evidence))
        if rows:
            yield _listing(title, rows)


def _entry(constraint: Constraint, gloss: str, evidence: Evidence | None) -> list[tuple[str, str]]:
    return [_heading(constraint), _prose(gloss, evidence)]


def _heading(constraint: Constraint) -> tuple[str, str]:
    name, source = constraint.name, constraint.source
    return weight_cell(constraint.weight, 1), f"{name}: {source}" if is_named(
        name, source
    ) else source


def _prose(text: str, evidence: Evidence | None) -> tuple[str, str]:
    return "", f"{text} {replace(evidence, exceptions=())}" if evidence else text


def _listing(title: str, rows: Sequence[Sequence[str]]) -> Block:
    return Block(title, [], rows, "rl", "prose")
