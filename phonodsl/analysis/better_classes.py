"""For a hand-written constraint, a smaller or a larger class that would fit a word list better."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from phonodsl.analysis.glosses.class_words import ClassWords
from phonodsl.analysis.respelling import Respelling
from phonodsl.engine.compiler import compile_grammar
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.fitting import fit_weights
from phonodsl.engine.matcher import Matcher
from phonodsl.language.reader import parse_constraint
from phonodsl.phonology.conventional import conventional_classes, qualified_classes
from phonodsl.phonology.inventory import SegmentSet
from phonodsl.phonology.specification import Constraint, Specification
from phonodsl.phonology.words import Words

_SAMPLED_SEGMENTS = 120_000
_LEAST_GAIN = 8.0
_FREE, _RARE = 0.5, 0.1
"""The O/E from which sequences count as free, and up to which they are as good as banned."""


@dataclass(frozen=True)
class Revision:
    """A constraint with one class changed, or a word edge."""

    constraint: Constraint
    narrower: bool


@dataclass(frozen=True)
class _Rival:
    """A changed constraint, spelled only if it wins, with its observed and sampled violations."""

    spell: Callable[[], str]
    narrower: bool
    observed: float
    sampled: float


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
        respelling = Respelling(self.spec, constraint)
        rivals = [*self._in_one_place(respelling), *self._as_a_whole(respelling)]
        (observed,), (sampled,) = self._counts([constraint])
        # Without the constraint, what it bans would be e^w times as common as in the fit, where
        # the prior leaves it w above what is observed.
        expected = (observed + weight / self.scale) * math.exp(weight)
        present, ratio = poisson_gain(observed, expected), _ratio(observed, expected)
        found = []
        for rival in rivals:
            if rival.narrower:
                wanted = expected * rival.sampled / (sampled or 1)
                spared = _ratio(observed - rival.observed, expected - wanted)
                apt = spared >= _FREE and _ratio(rival.observed, wanted) <= _FREE * min(
                    ratio, _FREE
                )
                # A sliver of a false constraint may be empty for some other reason.
                apt = apt and wanted >= _RARE * expected
            else:
                wanted = expected + rival.sampled - sampled
                added = _ratio(rival.observed - observed, wanted - expected)
                apt = ratio < _FREE and added <= max(ratio, _RARE)
            gain = poisson_gain(rival.observed, wanted) - present
            if apt and gain >= max(_LEAST_GAIN, 0.1 * present):
                found.append((gain, rival))
        if not found:
            return None
        # Of the rivals that do about as well as the best, the first is the plainest.
        most = max(gain for gain, _ in found)
        rival = next(rival for gain, rival in found if gain >= 0.9 * most)
        return Revision(parse_constraint(self.spec, rival.spell()), rival.narrower)

    def _counts(self, constraints: Sequence[Constraint]) -> tuple[list[float], list[float]]:
        matcher = Matcher(self.inventory, constraints)
        return matcher.observed(self.seen).tolist(), matcher.observed(self.drawn).tolist()

    def _read(self, sources: Iterable[str]) -> tuple[list[float], list[float]]:
        return self._counts([parse_constraint(self.spec, source) for source in sources])

    def _in_one_place(self, respelling: Respelling) -> Iterator[_Rival]:
        """A class's counts are the sums of its segments', so these cost little."""
        for position in respelling.positions:
            now = position.members
            segments = self.inventory.ordered(self._kind(now, respelling.visible))
            alone = (respelling.with_set([position], frozenset([each])) for each in segments)
            observed, sampled = map(np.array, self._read(alone))
            classes = [members.intersection(segments) for members in self.named]
            classes += [
                part & whole for whole in (now, frozenset(segments)) for part in self.valued
            ]
            classes += [frozenset([segment]) for segment in self.inventory.ordered(now)]
            classes += [now - members for members in self.named]
            classes += [now - {segment} for segment in self.inventory.ordered(now)]
            for members in _nested(classes, now):
                inside = [segment in members for segment in segments]
                spell = partial(respelling.with_set, [position], members)
                yield _Rival(spell, members < now, observed[inside].sum(), sampled[inside].sum())

    def _as_a_whole(self, respelling: Respelling) -> Iterator[_Rival]:
        """With other edges, or with one class changed everywhere, as in `stop$1 stop$1`."""
        sources = dict(respelling.with_edges())
        for now, count in Counter(each.members for each in respelling.positions).items():
            twins = [each for each in respelling.positions if each.members == now]
            kind = self._kind(now, respelling.visible)
            for members in _nested([each & kind for each in self.named], now) if count > 1 else ():
                sources[respelling.with_set(twins, members)] = members < now
        for (source, narrower), *counts in zip(sources.items(), *self._read(sources), strict=True):
            yield _Rival(partial(str, source), narrower, *counts)

    def _kind(self, members: SegmentSet, visible: SegmentSet) -> SegmentSet:
        """A class of vowels is tried against vowels only, and likewise consonants."""
        kinds = (self.words.vowels, self.words.consonants, visible)
        return next(kind for kind in kinds if members <= kind) & visible


def _nested(classes: Iterable[SegmentSet], now: SegmentSet) -> list[SegmentSet]:
    return [each for each in dict.fromkeys(classes) if each and (each < now or each > now)]


def _ratio(observed: float, expected: float) -> float:
    return observed / expected if expected > 1e-9 else math.inf
