"""Writing what was learned into a grammar's text: a core that explains itself, then the detail."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from phonodsl.analysis.evidence import Evidence, commonness, evidence_for
from phonodsl.analysis.glosses.glossary import Glossary
from phonodsl.analysis.glosses.hedging import hedged
from phonodsl.analysis.glosses.topics import TOPICS
from phonodsl.analysis.minimal_pairs import telling_pairs
from phonodsl.engine.matcher import Matcher
from phonodsl.language import parts
from phonodsl.language.editing import extended
from phonodsl.language.reader import parse
from phonodsl.language.spelling import quote, spell_name, spell_number
from phonodsl.language.text_edits import Edit, edited
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.specification import HARD, Constraint, Example, Specification
from phonodsl.phonology.word_parts import kind_of_forms
from phonodsl.phonology.words import Words
from phonodsl.tables.corpora import as_corpus

_WIDTH = 100
_COMMENT_COLUMN = 72
_ABOUT_CORE = """\
// The main generalisations. The counts are of the words learned from, and of words as long whose
// segments are drawn by chance. Under each constraint is a pair of words that it tells apart."""
_ABOUT_DETAIL = """\
// What else the {method} method found, in order. O and E are the observed and expected
// violations, and gain the rise in log likelihood, as they stood when each was chosen."""


@dataclass(frozen=True)
class Finding:
    """A learned constraint, with its `source` and weight but no name, and how it was chosen."""

    constraint: Constraint
    core: bool
    observed: float
    expected: float
    gain: float


def write_learned(
    spec: Specification,
    declarations: Sequence[str],
    findings: Sequence[Finding],
    given_weights: Sequence[float | None],
    words: Words,
    method: str,
    corpus: Corpus | None = None,
) -> tuple[Specification, list[float | None]]:
    """The grammar with the findings in its marked parts, and all its weights in their new order.

    `declarations` are the lines that the findings need, and `given_weights` the new weights of
    the constraints that the grammar has already. A grammar that has the parts keeps them.
    `corpus` is where the `words` came from.
    """
    if not findings:
        return spec, list(given_weights)
    spec = _with_declarations(_with_parts(spec), declarations)
    given = [replace(c, weight=w) for c, w in zip(spec.constraints, given_weights, strict=True)]
    core = sorted((each for each in findings if each.core), key=lambda each: -each.gain)
    detail = [each for each in findings if not each.core]
    everything = [*given, *(each.constraint for each in (*core, *detail))]
    new = range(len(given), len(given) + len(core))
    failing = _failing_pairs(spec, everything)
    major = [*sorted(set(range(len(given))) - parts.detail_of(spec)), *new]
    common = words if corpus is None else replace(words, counts=commonness(words, corpus))
    pairs = telling_pairs(spec.inventory, everything, major, [*failing, *new], common)
    weighted = all(each.weight is not None for each in everything)
    examples = {number: _example(pair, weighted) for number, pair in pairs.items()}
    constraints = everything[new.start : new.stop]
    counts = evidence_for(spec.inventory, constraints, words, corpus)
    evidence = list(map(_with_expectation, counts, core, strict=True))
    glossary = Glossary(spec, kind_of_forms(words, spec.inventory))
    entries = _entries(glossary, constraints, evidence, [examples.get(number) for number in new])
    edits = [
        *((old.span.start, old.span.end, examples.get(n, "")) for n, old in failing.items()),
        *_core_edits(spec.text, entries),
        *_detail_edits(spec.text, detail, method),
    ]
    grown = parse(edited(spec.text, edits), spec.path)
    weights = {each.name: each.weight for each in given}
    return grown, [weights.get(each.name, each.weight) for each in grown.constraints]


def _with_parts(spec: Specification) -> Specification:
    """With a heading for the core and a mark at the end, if it lacks them."""
    found = [section.part for section in parts.sections(spec.text)]
    if "core" not in found:
        return extended(spec, f"\n{parts.CORE}\n{_ABOUT_CORE}\n\n{parts.END}")
    if "own" not in found[found.index("core") :]:
        return extended(spec, f"\n{parts.END}")
    return spec


def _learned_sections(text: str) -> list[parts.Section]:
    """From the core's heading to the mark at the end."""
    found = parts.sections(text)
    first = next(at for at, section in enumerate(found) if section.part == "core")
    last = next(at for at in range(first, len(found)) if found[at].part == "own")
    return found[first : last + 1]


def _with_declarations(spec: Specification, declarations: Sequence[str]) -> Specification:
    if not declarations:
        return spec
    start = _learned_sections(spec.text)[0].start
    return parse(edited(spec.text, [(start, start, "\n".join(declarations) + "\n\n")]), spec.path)


def _failing_pairs(spec: Specification, everything: Sequence[Constraint]) -> dict[int, Example]:
    """The `prefer` lines of an earlier core that the new weights upset, by their constraints."""
    in_core = [section.part == "core" for section in parts.constraint_sections(spec)]
    pairs = {
        number: example
        for number, example in parts.pairs_below(spec).items()
        if in_core[number] and example.kind == "prefer"
    }
    if not pairs or any(each.weight is None for each in everything):
        return {}
    forms = as_corpus([form for example in pairs.values() for form in example.forms], counts=False)
    weights = np.array([each.weight for each in everything])
    penalties = Matcher(spec.inventory, everything).penalties(
        encode(forms, spec.inventory), weights
    )
    upset = penalties[::2] >= penalties[1::2] - 1e-9
    return {number: pairs[number] for number, fails in zip(pairs, upset, strict=True) if fails}


def _example(pair: tuple[str, str], weighted: bool) -> str:
    """Without weights, `check` would skip a `prefer` line."""
    better, worse = map(quote, pair)
    return f"prefer {better} > {worse}" if weighted else f"accept {better}\nreject {worse}"


def _with_expectation(evidence: Evidence, finding: Finding) -> Evidence:
    """Other constraints can make a sequence likelier than chance does, and its gap the deeper."""
    chance = evidence.chance or 0.0
    if evidence.observed > chance / 3 and finding.expected > 1.5 * chance > 0:
        return replace(evidence, otherwise=finding.expected)
    return evidence


def _entries(
    glossary: Glossary,
    core: Sequence[Constraint],
    evidence: Sequence[Evidence],
    examples: Sequence[str | None],
) -> dict[str, list[str]]:
    """Each topic's constraints, with their comments and examples, and those on word ends last."""
    taken = {each.name for each in glossary.words.spec.constraints}
    entries: dict[str, list[tuple[bool, str]]] = {}
    for constraint, counts, example in zip(core, evidence, examples, strict=True):
        gloss = glossary.gloss(constraint)
        taken.add(name := gloss.free_name(taken))
        sentence = hedged(gloss.sentence, counts.observed, counts.otherwise or counts.chance)
        lines = [
            *textwrap.wrap(sentence, _WIDTH - len("// "), break_on_hyphens=False),
            str(_shortened(counts)),
        ]
        lines = [f"// {line}" for line in lines]
        lines.append(f"constraint {spell_name(name)}: {_statement(constraint)}")
        if example:
            lines.append(example)
        final = "Final" in name or "Last" in name
        entries.setdefault(gloss.topic, []).append((final, "\n".join(lines) + "\n\n"))
    return {
        topic: [text for _, text in sorted(found, key=lambda entry: entry[0])]
        for topic, found in entries.items()
    }


def _shortened(evidence: Evidence) -> Evidence:
    """With as many exceptions as fit on a line, and at least one."""
    while len(evidence.exceptions) > 1 and len(f"// {evidence}") > _WIDTH:
        evidence = replace(evidence, exceptions=evidence.exceptions[:-1])
    return evidence


def _core_edits(text: str, entries: Mapping[str, Sequence[str]]) -> Iterator[Edit]:
    """A topic's entries go after those that it has, or under a new heading in its usual place."""
    sections = _learned_sections(text)[1:]
    topics = [section.topic for section in sections]
    for topic in sorted(entries, key=TOPICS.index):
        if topic in topics:
            start, heading = sections[topics.index(topic) + 1].start, ""
        else:
            later = ("", *TOPICS[TOPICS.index(topic) :])
            start = next(section.start for section in sections if section.topic in later)
            heading = f"{parts.topic_heading(topic)}\n\n"
        yield start, start, heading + "".join(entries[topic])


def _detail_edits(text: str, detail: Sequence[Finding], method: str) -> Iterator[Edit]:
    if not detail:
        return
    *sections, end = _learned_sections(text)
    statements = [_statement(each.constraint) for each in detail]
    width = min(max(map(len, statements)), _COMMENT_COLUMN)
    lines = [
        f"{line:{width}}  // O {each.observed:.10g}, E {each.expected:.1f}, gain {each.gain:.1f}"
        for line, each in zip(statements, detail, strict=True)
    ]
    if sections[-1].part != "detail":
        lines[:0] = parts.DETAIL, _ABOUT_DETAIL.format(method=method)
    yield end.start, end.start, "\n".join(lines) + "\n\n"


def _statement(constraint: Constraint) -> str:
    if constraint.weight is None:
        return constraint.source
    if constraint.weight == HARD:
        return f"{constraint.source} hard"
    return f"{constraint.source} weight {spell_number(constraint.weight)}"
