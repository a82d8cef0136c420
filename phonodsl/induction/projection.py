"""One tier as the learner sees it, and a candidate constraint on it."""

from dataclasses import dataclass

from phonodsl.induction.grams import Grams
from phonodsl.induction.terms import Term, list_terms, membership
from phonodsl.induction.vocabulary import Vocabulary, joined
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.patterns import Boundary, Chain, OneOf
from phonodsl.phonology.specification import Constraint, Tier


class Projection:
    """A tier's terms and n-grams. The default tier is None."""

    def __init__(self, vocabulary: Vocabulary, tier: Tier | None, order: int, complements: bool):
        self.vocabulary, self.tier, inventory = vocabulary, tier, vocabulary.inventory
        self.members = members = tier.members if tier else inventory.everything
        self.grams = Grams(inventory, members, order)
        self.terms = list_terms(inventory, members, tier.using if tier else None, complements)
        self.matrix = membership(self.terms, inventory.ordered(members))
        # A single term counts the same on every tier, so it is left to the default one.
        self.orders = range(2 if tier else 1, order + 1)

    def spell(self, term: Term) -> str:
        return self.vocabulary.plainest(term.members, self.members) if term.members else "#"

    @property
    def name(self) -> str:
        return self.tier.name if self.tier else "the default tier"


@dataclass(frozen=True)
class Candidate:
    """A ban on a sequence of a projection's terms, given by their numbers."""

    projection: Projection
    numbers: tuple[int, ...]

    @property
    def terms(self) -> list[Term]:
        return [self.projection.terms[number] for number in self.numbers]

    def total(self, counts: list[Floats]) -> float:
        """Its violations among these n-gram counts."""
        tensor = counts[len(self.numbers) - 1]
        for number in reversed(self.numbers):
            tensor = tensor @ self.projection.matrix[number]
        return float(tensor)

    def constraint(self) -> Constraint:
        parts = (OneOf(term.members) if term.members else Boundary() for term in self.terms)
        return Constraint("candidate", Chain(tuple(parts)), self.projection.tier)

    def source(self) -> str:
        body = f"*{joined([self.projection.spell(term) for term in self.terms])}"
        return f"{body} on {tier.name}" if (tier := self.projection.tier) else body
