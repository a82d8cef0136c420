"""The pairs that illustrate a learned constraint."""

import phonodsl
from phonodsl.analysis.minimal_pairs import telling_pairs
from phonodsl.phonology.encoding import encode
from phonodsl.tables.corpora import as_corpus


def pairs_for(text):
    spec = phonodsl.parse(text).spec
    words = encode(as_corpus(["t a", "s a"]), spec.inventory)
    return telling_pairs(spec.inventory, spec.constraints, [0], [0], words)


def test_no_pair_is_given_that_would_be_read_as_other_words():
    grammar = "inventory t s c a\n*t s\n"
    assert "t s" in pairs_for(grammar)[0][1]
    assert pairs_for(f'{grammar}alias "t s" = c') == {}
