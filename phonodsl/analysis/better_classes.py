"""For a hand-written constraint, a smaller or a larger class that would fit a word list better."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from phonodsl.analysis.glosses.class_words import ClassWords
from phonodsl.engine.compiler import compile_grammar
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.fitting import fit_weights
from phonodsl.engine.matcher import Matcher
from phonodsl.errors import PhonodslError
from phonodsl.language.describing import describe_set
from phonodsl.language.parser import parse_fragment
from phonodsl.language.reader import parse_constraint, resolver_of
from phonodsl.language.spelling import spell_segment
from phonodsl.language.syntax import Node
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.conventional import conventional_classes, qualified_classes
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.specification import Constraint, Specification
from phonodsl.phonology.words import Words

_SAMPLED_SEGMENTS = 120_000
_LEAST_GAIN = 8.0
_MOST_POSITIONS = 4
_FREE = 0.5
"""The O/E from which sequences count as free, and under which as avoided."""


@dataclass(frozen=True)
class Revision:
    """A constraint with one class changed. `gain` is the rise in log likelihood, roughly."""

    constraint: Constraint
    narrower: bool
    gain: float


@dataclass(frozen=True)
class _Position:
    """A set in a constraint's source, with the text around it and the variables in it."""

    members: SegmentSet
    before: str
    after: str
    variables: tuple[str, ...]

    def source(self, spelling: str) -> str:
        """The whole constraint, with another set here."""
        if " except " in spelling:
            spelling = f"{{{spelling}}}"
        if self.variables and spelling.startswith(("{", "[^")):
            spelling = f"{spelling} & [{', '.join(self.variables)}]"
        elif self.variables:
            spelling = f"[{', '.join(filter(None, [spelling.strip('[]'), *self.variables]))}]"
        left = (
            ""
            if self.before[-1:] in ("", " ", "*") or self.before[-1] + spelling[0] == "]["
            else " "
        )
        right = (
            "" if self.after[:1] in ("", " ", "$") or spelling[-1] + self.after[0] == "][" else " "
        )
        return self.before + left + spelling + right + self.after


def revisions(
    spec: Specification, own: Sequence[Constraint], words: Words
) -> list[Revision | None]:
    """The best change to one class of each constraint, where one is clearly better.

    The constraints are fitted on their own, so that nothing learned hides what they miss. Each
    segment that could stand in a position is then counted in the words, and in a sample from
    that fit.
    """
    inventory, random = spec.inventory, np.random.default_rng(0)
    own = [replace(each, weight=None) for each in own]
    fit = fit_weights(inventory, own, words, baseline="segments")
    size = max(int(_SAMPLED_SEGMENTS / max(words.lengths.mean(), 1)), 1)
    seen = words.take(np.sort(random.permutation(len(words))[:size]))
    total = float(seen.counts.sum())
    lengths = random.choice(seen.lengths, size, p=seen.counts / total)
    terms = 0.0 if fit.terms is None else fit.terms
    codes = Distribution(compile_grammar(inventory, own), fit.weights, terms).draw(lengths, random)
    drawn = Words((), codes, lengths, np.full(size, total / size), np.arange(size))
    search = _Search(spec, seen, drawn, float(words.counts.sum()) / total)
    return [search.best(*each) for each in zip(own, fit.weights.tolist(), strict=True)]


def poisson_gain(observed: float, expected: float) -> float:
    """What the best weight would add to the log likelihood, were violations Poisson counts."""
    if observed >= expected:
        return 0.0
    return expected - observed + (observed * math.log(observed / expected) if observed else 0.0)


class _Search:
    """`seen` is part of a word list, which is `scale` times as large."""

    def __init__(self, spec: Specification, seen: Words, drawn: Words, scale: float):
        self.spec, self.seen, self.drawn, self.scale = spec, seen, drawn, scale
        self.inventory, self.words = spec.inventory, ClassWords(spec)
        named = (*conventional_classes(self.inventory), *qualified_classes(self.inventory))
        self.named = [*spec.classes.values(), *(each.members for each in named)]
        having = self.inventory.having
        self.valued = [having(f, value) for f in self.inventory.features for value in "+-"]

    def best(self, constraint: Constraint, weight: float) -> Revision | None:
        found = [
            (gain, position, members)
            for position in self._positions(constraint)
            for gain, members in self._changes(position, constraint, weight)
        ]
        if not found:
            return None
        # Of the classes that do about as well as the best, the first is the plainest.
        most = max(gain for gain, _, _ in found)
        gain, position, members = next(each for each in found if each[0] >= 0.9 * most)
        revised = parse_constraint(self.spec, position.source(self._spelled(members, constraint)))
        return Revision(revised, members < position.members, gain * self.scale)

    def _positions(self, constraint: Constraint) -> list[_Position]:
        resolver = resolver_of(self.spec)
        body = parse_fragment(constraint.source, "statement").find("ban", "rule")
        if body is None:
            return []
        nodes = resolver.elements(body.children[0])
        if body.kind == "rule":
            nodes += resolver.elements(body.children[2]) if body.children[2:] else []
        nodes = [node for node in nodes if node.kind != "FOCUS"]
        if not 1 < len(nodes) <= _MOST_POSITIONS + 2:
            return []
        visible = constraint.tier.members if constraint.tier else self.inventory.everything
        found = []
        for node in (node.children[0] if node.kind == "indexed" else node for node in nodes):
            parts = node.children if node.kind == "matrix" and resolver.term(node).uses else (node,)
            fixed = [part for part in parts if not _is_variable(part)]
            if any(part.kind == "COMPLEMENT" for part in fixed):
                continue
            terms = [resolver.term(part) for part in fixed]
            if all(term.single and not term.uses for term in terms):
                members = visible.intersection(*(term.members({}) for term in terms))
                variables = tuple(part.text for part in parts if _is_variable(part))
                text = constraint.source
                found.append(_Position(members, text[: node.start], text[node.end :], variables))
        return found

    def _changes(
        self, position: _Position, constraint: Constraint, weight: float
    ) -> Iterator[tuple[float, SegmentSet]]:
        """Each clearly better class for the position, with its gain, the plainest first."""
        now = position.members
        visible = constraint.tier.members if constraint.tier else self.inventory.everything
        kinds = (self.words.vowels, self.words.consonants, visible)
        segments = self.inventory.ordered(next(kind for kind in kinds if now <= kind) & visible)
        try:
            observed, expected = self._counts(position, segments)
        except PhonodslError:
            return
        inside = np.array([segment in now for segment in segments])
        # Without the constraint, its class would be e^w times as common as it is in the fit, where
        # the prior leaves it w above what is observed.
        freed = (observed[inside].sum() + weight / self.scale) * math.exp(weight)
        shares = expected[inside] + 1e-9
        expected[inside] = freed * shares / shares.sum()

        def counts(members: SegmentSet) -> tuple[float, float]:
            chosen = [segment in members for segment in segments]
            return float(observed[chosen].sum()), float(expected[chosen].sum())

        def ratio(members: SegmentSet) -> float:
            found, wanted = counts(members)
            return found / wanted if wanted else math.inf

        present = poisson_gain(*counts(now))
        for members in self._rivals(now, frozenset(segments)):
            gain = poisson_gain(*counts(members)) - present
            if members < now:
                apt = ratio(now - members) >= _FREE and ratio(members) <= _FREE * min(
                    ratio(now), _FREE
                )
            else:
                apt = ratio(now) < _FREE and ratio(members - now) <= max(ratio(now), 0.1)
            if apt and gain >= max(_LEAST_GAIN, 0.1 * present):
                yield gain, members

    def _counts(self, position: _Position, segments: Sequence[str]) -> tuple[Floats, Floats]:
        spelled = (position.source(spell_segment(segment, self.spec)) for segment in segments)
        matcher = Matcher(self.inventory, [parse_constraint(self.spec, each) for each in spelled])
        return matcher.observed(self.seen), matcher.observed(self.drawn)

    def _rivals(self, now: SegmentSet, possible: SegmentSet) -> list[SegmentSet]:
        """The classes inside this one and around it: named ones, then those of one more feature."""
        rivals = [members & possible for members in self.named]
        rivals += [whole & part for whole in (now, possible) for part in self.valued]
        rivals += [frozenset([segment]) for segment in self.inventory.ordered(now)]
        rivals += [now - members for members in self.named]
        rivals += [now - {segment} for segment in self.inventory.ordered(now)]
        return [each for each in dict.fromkeys(rivals) if each and (each < now or each > now)]

    def _spelled(self, members: SegmentSet, constraint: Constraint) -> str:
        visible = constraint.tier.members if constraint.tier else self.inventory.everything
        names = {found & visible: name for name, found in reversed([*self.spec.classes.items()])}
        if len(members) == 1:
            return spell_segment(min(members), self.spec)
        if members in names:
            return names[members]
        options = [describe_set(self.spec, members, visible)]
        for whole, name in names.items():
            if members < whole:
                rest = names.get(whole - members) or describe_set(self.spec, whole - members, whole)
                options.append(f"{name} except {rest}")
        return min(options, key=lambda text: (text.startswith("[^"), len(text.split())))


def _is_variable(node: Node) -> bool:
    return node.kind == "VALUE" and node.text.lstrip("+-−–")[:1] in "αβγδ@"
