"""`A & B`: the local conjunction of constraints (Smolensky 1995), with the word as its domain."""

from collections import Counter
from collections.abc import Mapping

from phonodsl.language.diagnostics import each, fault, near_miss
from phonodsl.language.syntax import Node, unquoted
from phonodsl.phonology.patterns import Conjunction
from phonodsl.phonology.specification import Constraint


def read_conjunction(body: Node, named: Mapping[str, Constraint]) -> Conjunction:
    """`named` has the constraints above it."""

    def conjunct(token: Node) -> Constraint:
        quoted = token.text.startswith('"')
        name = " ".join(unquoted(token.text).split()) if quoted else token.text
        if name not in named:
            hint = near_miss(name, named) or (
                "`A & B` joins two constraints by name; to ban a set of segments, start with `*`"
            )
            raise fault(token, f"there is no constraint called `{name}` above this line", hint)
        found = named[name]
        if isinstance(found.pattern, Conjunction):
            hint = f"name its parts instead: `{found.source}`"
            raise fault(token, f"`{name}` is itself a conjunction", hint)
        return Constraint("", found.pattern, found.tier, found.required)

    return Conjunction(tuple(Counter(each(conjunct, body.children)).items()))
