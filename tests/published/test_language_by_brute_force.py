"""From random `.phon` text to counts and probabilities, against a second reading of the language.

Each random piece is built twice over: as text, and as its meaning under one assignment of the
variables and indices. A constraint is then the union, over every assignment, of a regular
expression for Python's `re`. None of phonodsl's resolver or engine is used for the answers.
"""

import itertools
import operator
import random
import re
from typing import NamedTuple

import numpy as np
import pytest
from scipy.special import logsumexp

import phonodsl

pytestmark = pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")

SPELLING = {"a": "p", "b": "t͡ʃ", "c": "a:", "d": "k'"}
LETTERS = "".join(SPELLING)
FEATURES = ("high", "back", "round")
NODE = ("back", "round")
STRINGS = ["".join(each) for n in range(5) for each in itertools.product(LETTERS, repeat=n)]
FORMS = [" ".join(map(SPELLING.get, string)) for string in STRINGS]
LENGTHS = np.array([len(string) for string in STRINGS])
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
OPPOSITE = {"+": "-", "-": "+"}


class Piece(NamedTuple):
    """`meaning(binding)` is a set of letters for a set, and a regular expression for a pattern."""

    text: str
    meaning: object


def listed(letters):
    return "{" + ", ".join(SPELLING[letter] for letter in sorted(letters)) + "}"


def one_of(piece):
    return Piece(piece.text, lambda b: f"[{''.join(sorted(piece.meaning(b)))}!]")


def chain(pieces):
    return Piece(
        " ".join(piece.text for piece in pieces),
        lambda b: "".join(piece.meaning(b) for piece in pieces),
    )


class Language:
    """A random inventory with a class, a node, a scale and a tier, and constraints over it."""

    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.values = {s: {f: chance.choice("++--0") for f in FEATURES} for s in LETTERS}
        self.named = set(chance.sample(LETTERS, 2))
        self.tier = set(chance.sample(LETTERS, chance.randint(2, 3)))
        low, low_too, middle, last = chance.sample(LETTERS, 4)
        self.ranks = {low: 1, middle: 2, last: 3} | chance.choice([{}, {low_too: 1}])
        steps = [{s for s, rank in self.ranks.items() if rank == n} for n in (1, 2, 3)]
        self.declarations = [
            "features",
            " ".join(FEATURES),
            *(" ".join([SPELLING[s], *self.values[s].values()]) for s in LETTERS),
            "end",
            f"class K = {listed(self.named)}",
            *(f"class step{n} = {listed(step)}" for n, step in enumerate(steps, 1)),
            "scale sonority = step1 < step2 < step3",
            f"node place = {', '.join(NODE)}",
            f"tier T = {listed(self.tier)}",
        ]

    def having(self, feature, value):
        return {s for s in LETTERS if self.values[s][feature] == value}

    def place(self, letter):
        return "".join(self.values[letter][feature] for feature in NODE)

    def on_node(self, same):
        def members(b):
            placed = (s for s in LETTERS if self.place(s) != "00")
            return {s for s in placed if (self.place(s) == b["β"]) == same}

        return Piece("βplace" if same else "-βplace", members)

    def term(self, feature):
        """One entry of a matrix."""
        if self.variable == "β" and self.chance.random() < 0.6:
            return self.on_node(self.chance.random() < 0.5)
        if self.variable in ("α", "@") and self.chance.random() < 0.6:
            key = "α" if self.variable == "α" else feature
            flip = self.chance.random() < 0.4
            return Piece(
                "-" * flip + self.variable + feature,
                lambda b: self.having(feature, OPPOSITE[b[key]] if flip else b[key]),
            )
        value = self.chance.choice("++--0")
        return Piece(value + feature, lambda b: self.having(feature, value))

    def matrix(self):
        features = self.chance.sample(self.features, self.chance.randint(1, len(self.features)))
        terms = [self.term(feature) for feature in features]
        if self.chance.random() < 0.2:
            terms.insert(0, Piece("K", lambda b: self.named))
        inside = self.chance.choice([", ", ","]).join(term.text for term in terms)

        def members(b):
            return set.intersection(*(term.meaning(b) for term in terms))

        if self.chance.random() < 0.2:
            return Piece(f"[^{inside}]", lambda b: set(LETTERS) - members(b))
        return Piece(f"[{inside}]", members)

    def segment_set(self, depth=1):
        kinds = ["matrix"] * 4 + ["segment", "class", "any", "any", "rank"]
        match self.chance.choice(kinds + ["union", "&", "except"] * depth):
            case "matrix":
                return self.matrix()
            case "segment":
                letter = self.chance.choice(LETTERS)
                return Piece(SPELLING[letter], lambda b: {letter})
            case "class":
                return Piece("K", lambda b: self.named)
            case "any":
                return Piece(self.chance.choice(["[]", "[ ]"]), lambda b: set(LETTERS))
            case "rank":
                sign, step = self.chance.choice(list(ORDERS)), self.chance.randint(1, 3)
                ranked = {s for s, rank in self.ranks.items() if ORDERS[sign](rank, step)}
                return Piece(f"[sonority {sign} step{step}]", lambda b: ranked)
            case kind:
                left, right = self.segment_set(0), self.segment_set(0)
                join = {"union": operator.or_, "&": operator.and_, "except": operator.sub}[kind]
                between = ", " if kind == "union" else f" {kind} "
                text = f"{{{left.text}{between}{right.text}}}"
                return Piece(text, lambda b: join(left.meaning(b), right.meaning(b)))

    def solid(self):
        """An element that reads at least one symbol."""
        if self.chance.random() < 0.8:
            return one_of(self.segment_set())
        pair = chain([one_of(self.segment_set(0)) for _ in range(2)])
        options = [self.chance.choice([BOUNDARY, pair]), one_of(self.segment_set(0))]
        text = "{" + ", ".join(option.text for option in options) + "}"
        return Piece(text, lambda b: f"(?:{'|'.join(option.meaning(b) for option in options)})")

    def loose(self):
        """An element that may read nothing."""
        body = chain([one_of(self.segment_set(0)) for _ in range(self.chance.randint(1, 2))])
        single = one_of(self.segment_set())
        return self.chance.choice(
            [
                Piece(f"({body.text})", lambda b: f"(?:{body.meaning(b)})?"),
                Piece(f"({body.text})*", lambda b: f"(?:{body.meaning(b)})*"),
                Piece(single.text + self.chance.choice("*₀"), lambda b: single.meaning(b) + "*"),
                Piece(self.chance.choice(["...", "…"]), lambda b: f"[{LETTERS}]*"),
            ]
        )

    def indexed(self, index):
        base = self.segment_set()
        return one_of(Piece(base.text + index, lambda b: base.meaning(b) & {b[index]}))

    def condition(self):
        if self.chance.random() < 0.5:
            sign, test = self.chance.choice([("=", operator.eq), ("!=", operator.ne)])
            return Piece(f"$1 {sign} $2", lambda b: test(b["$1"], b["$2"]))
        sign, bound = self.chance.choice(list(ORDERS)), self.chance.randint(-1, 2)

        def holds(b):
            ranked = b["$1"] in self.ranks and b["$2"] in self.ranks
            return ranked and ORDERS[sign](self.ranks[b["$2"]] - self.ranks[b["$1"]], bound)

        return Piece(f"sonority($2) - sonority($1) {sign} {bound}", holds)

    def opener(self):
        """The first element, which gives the variables their values."""
        if self.variable == "β":
            return one_of(Piece("[βplace]", self.on_node(True).meaning))
        if not self.variable:
            return self.solid()
        (feature,) = self.features = self.features[:1]
        key = "α" if self.variable == "α" else feature
        if self.variable == "α":
            self.features = self.chance.sample(FEATURES, 2)
        return one_of(Piece(f"[{self.variable}{feature}]", lambda b: self.having(feature, b[key])))

    def constraint(self):
        """The text, and the count for each of the strings."""
        chance = self.chance
        self.variable = chance.choice(["", "", "α", "@", "β"])
        self.features = chance.sample(FEATURES, 2)
        indices = chance.choice([(), (), (), ("$1", "$1"), ("$1", "$2"), ("$1", "$2")])
        parts = [self.opener()] if self.variable or not indices else []
        for element in [*map(self.indexed, indices)] or [self.solid()][: chance.randint(0, 1)]:
            parts += [self.loose(), element] if parts and chance.random() < 0.4 else [element]
        parts = [BOUNDARY] * (chance.random() < 0.2) + parts
        closing = [BOUNDARY] * (chance.random() < 0.2)
        kind = chance.choice(["ban", "ban", "rule", "require"])
        if kind == "rule":
            target, demand = self.segment_set(), self.segment_set()
            focus = one_of(Piece("", lambda b: target.meaning(b) - demand.meaning(b)))
            cut = chance.randint(0, len(parts)) if not self.variable else len(parts)
            left, right = chain(parts[:cut]), chain(parts[cut:] + closing)
            pattern = chain([left, focus, right])
            text = f"{target.text} -> {demand.text} / {left.text} _ {right.text}"
        else:
            pattern = chain(parts + closing)
            text = ("*" if kind == "ban" else "require ") + pattern.text
        on_tier = chance.random() < 0.3
        conditions = [self.condition() for _ in range(chance.randint(0, 2) * ("$2" in indices))]
        text += " on T" * on_tier
        text += (" where " + " and ".join(each.text for each in conditions)) * bool(conditions)

        domains = (
            dict.fromkeys(indices, LETTERS)
            | {
                "": {},
                "α": {"α": "+-"},
                "@": dict.fromkeys(self.features, "+-"),
                "β": {"β": {self.place(s) for s in LETTERS}},
            }[self.variable]
        )
        choices = itertools.product(*domains.values())
        bindings = [dict(zip(domains, values, strict=True)) for values in choices]
        options = {pattern.meaning(b) for b in bindings if all(c.meaning(b) for c in conditions)}
        ending = re.compile(f"(?:{'|'.join(options) or '!'})$")
        counts = []
        for string in STRINGS:
            line = "#" + "".join(s for s in string if s in self.tier or not on_tier) + "#"
            ends = sum(bool(ending.search(line[:end])) for end in range(1, len(line) + 1))
            counts.append(int(not ends) if kind == "require" else ends)
        return text, counts


BOUNDARY = Piece("#", lambda b: "#")


def random_grammar(seed, size):
    language = Language(seed)
    texts, counts = zip(*(language.constraint() for _ in range(size)), strict=True)
    return language.declarations, texts, np.array(counts).T


@pytest.mark.parametrize("seed", range(60))
def test_violation_counts(seed):
    declarations, texts, counts = random_grammar(seed, 12)
    assert counts.any()
    found = phonodsl.parse("\n".join([*declarations, *texts])).violations(FORMS).to_numpy()
    for text, ours, theirs in zip(texts, found.T, counts.T, strict=True):
        wrong = [FORMS[row] for row in (ours != theirs).nonzero()[0][:3]]
        assert not wrong, "\n".join([*declarations, text])


@pytest.mark.parametrize("seed", range(100, 120))
def test_normalisers_and_the_fitted_gradient(seed):
    declarations, texts, counts = random_grammar(seed, 4)
    seen = np.random.default_rng(seed).poisson(20 * np.exp(-counts.sum(axis=1))) + 1
    grammar = phonodsl.parse("\n".join([*declarations, *texts]))
    fitted = grammar.fit(
        dict(zip(FORMS, seen.tolist(), strict=True)), frequency="counts", baseline="uniform"
    )
    weights = np.array(list(fitted.weights.values()))
    harmonies = -counts @ weights
    given_length = harmonies - [logsumexp(harmonies[length == LENGTHS]) for length in LENGTHS]
    length_terms = fitted.score(FORMS).logprob - given_length
    assert max(np.ptp(length_terms[length == LENGTHS]) for length in range(5)) < 1e-9

    expected = np.bincount(LENGTHS, seen)[LENGTHS] * np.exp(given_length)
    gradient = (seen - expected) @ counts + weights
    # Constraints that length alone decides are weighted by another objective.
    varies = sum(np.ptp(counts[length == LENGTHS], axis=0) for length in range(5)) > 0
    # Weights are rounded to 4 decimals, and the curvature is at most Σ count².
    slack = 1e-4 * (expected * counts.sum(axis=1)) @ counts + 1e-3
    assert (gradient > -slack)[varies].all()
    assert (gradient < slack)[varies & (weights > 0)].all()
