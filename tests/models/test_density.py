from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phonodsl import train
from phonodsl.phonology.inventory import Inventory

PLAIN = Inventory(("p", "b", "a"))
FEATURED = Inventory(("p", "b", "a"), ("syllabic", "voice"), ("--", "-+", "++"))
WORDS = [word for size in range(5) for word in product("pba", repeat=size)]
lexicons = st.dictionaries(st.sampled_from(WORDS), st.integers(1, 9), min_size=2, max_size=25)


def edit_distance(substitution, indel):
    @cache
    def distance(a, b):
        if not a or not b:
            return indel * len(a + b)
        swap = 0 if a[0] == b[0] else substitution(a[0], b[0])
        gap = min(distance(a[1:], b), distance(a, b[1:]))
        return min(swap + distance(a[1:], b[1:]), indel + gap)

    return distance


levenshtein = edit_distance(lambda a, b: 1, 1)


@settings(max_examples=40)
@given(lexicons)
def test_neighbours_are_the_words_one_edit_away(lexicon):
    scores = train("density", lexicon, features=PLAIN, frequency="counts").score(WORDS)
    near = [[n for known, n in lexicon.items() if levenshtein(w, known) == 1] for w in WORDS]
    assert scores.neighbours.tolist() == list(map(len, near))
    np.testing.assert_allclose(scores.wellformedness, np.log1p(list(map(sum, near))))


# The classes of FEATURED are {p b a}, {p b}, {b a}, {p}, {b} and {a}.
DISSIMILARITY = {"bp": 1 - 2 / 5, "ab": 1 - 2 / 5, "ap": 1 - 1 / 5}


@pytest.mark.parametrize(
    ("inventory", "distance"),
    [
        (PLAIN, edit_distance(lambda a, b: 1, 0.7)),
        (FEATURED, edit_distance(lambda a, b: DISSIMILARITY["".join(sorted(a + b))], 0.7)),
    ],
)
@settings(max_examples=10)
@given(lexicons)
def test_gnm_sums_similarity_over_the_lexicon(inventory, distance, lexicon):
    curve = {"quadratic": -0.1, "linear": 2, "constant": 3, "sensitivity": 2}
    model = train("density", lexicon, features=inventory, measure="gnm", **curve)
    logged = {word: np.log10(count + 2) for word, count in lexicon.items()}
    expected = [
        sum((-0.1 * f**2 + 2 * f + 3) * np.exp(-2 * distance(w, x)) for x, f in logged.items())
        for w in WORDS
    ]
    np.testing.assert_allclose(model.score(WORDS).similarity, expected)
    np.testing.assert_allclose(model.score(WORDS).wellformedness, np.log(expected))
