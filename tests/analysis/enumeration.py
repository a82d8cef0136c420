"""Small random grammars, and every word that they could be asked about."""

import itertools
import random

import phonodsl


def forms(segments, longest, shortest=0):
    lengths = range(shortest, longest + 1)
    return [" ".join(w) or "∅" for n in lengths for w in itertools.product(segments, repeat=n)]


def random_constraint(chance, segments):
    def some():
        return "{" + ", ".join(chance.sample(segments, chance.randint(1, 2))) + "}"

    parts = [some() for _ in range(chance.choice([1, 2, 2]))]
    body = chance.choice([" ", " ", " ... "]).join(parts)
    body = chance.choice(["{}", "{}", "{}", "# {}", "{} #"]).format(body)
    return chance.choice(["*"] * 7 + ["require "]) + body + chance.choice(["", "", " on T"])


def random_grammar(seed, segments="abc", size=3, weights=("weight 0.5", "weight 2", "weight 3.25")):
    chance = random.Random(seed)
    lines = [f"inventory {' '.join(segments)}", "tier T = {a, b}"]
    for number in range(size):
        body = random_constraint(chance, sorted(segments))
        lines.append(f"constraint C{number}: {body} {chance.choice(weights)}")
    return phonodsl.parse("\n".join(lines))
