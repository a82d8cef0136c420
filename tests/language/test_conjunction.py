"""`A & B` against its definition, on every short word."""

import json
from itertools import product

import numpy as np
import pytest

import phonodsl
from phonodsl import PhonodslError

TEXT = """inventory p t a i
tier vowels = {a, i}
constraint NoCoda: *{p, t} # weight 0.5
constraint Agree(high): *a i on vowels weight 1
constraint *PP: *p p weight 0.2
constraint Has T: require t weight 0.3
constraint Edge: *# weight 0
"""
WORDS = [" ".join(each) or "∅" for size in range(6) for each in product("ptai", repeat=size)]
CASES = {
    "NoCoda & Agree(high)": {"NoCoda": 1, "Agree(high)": 1},
    '"*PP"&"Has T"': {"*PP": 1, "Has T": 1},
    '"*PP" & "*PP" & NoCoda': {"*PP": 2, "NoCoda": 1},
    "Edge & Edge & NoCoda": {"Edge": 2, "NoCoda": 1},
}


@pytest.mark.parametrize("body", CASES)
def test_the_matcher_and_the_automaton_follow_the_definition(body):
    grammar = phonodsl.parse(f"{TEXT}constraint Both: {body} weight 2  // joined\nlengths 5: 1e12")
    counts = grammar.violations(WORDS)
    broken = np.all([counts[name] >= times for name, times in CASES[body].items()], axis=0)
    assert broken.any()
    assert counts.Both.tolist() == broken.tolist()
    # The normaliser comes from the automaton, so this holds only if it counts alike.
    scores = grammar.score([word for word in WORDS if len(word.split()) == 5])
    assert np.exp(scores.logprob).sum() == pytest.approx(1, abs=1e-9)


def test_it_is_fitted_explained_checked_formatted_and_exported(run):
    grammar = phonodsl.parse(TEXT + "NoCoda&Agree(high) allow negative\n")
    grammar = grammar.fit(["a i t", "a p i t", "t a p a", "p i t a", "a t i p"])
    assert grammar.weights["NoCoda & Agree(high)"] < 0
    places = grammar.explain("a p i t").to_frame().places[0]
    assert "NoCoda & Agree(high): # ⟨a⟩ p ⟨i t #⟩" in places
    assert "NoCoda & Agree(high) allow" in run("fmt", "-", stdin=str(grammar)).stdout
    assert [each.message for each in grammar.check() if "&" in each.message] == []
    assert r"NoCoda \& Agree(high)" in grammar.export("latex")
    parts = json.loads(grammar.export("json"))["constraints"][-1]["pattern"]["conjunction"]
    assert [part["tier"] for part in parts] == [None, "vowels"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("NoCode & Edge", "did you mean `NoCoda`"),
        ("NoCoda & Later\nconstraint Later: *a", "above this line"),
        ("constraint B: NoCoda & Edge\nB & Edge", "itself a conjunction"),
    ],
)
def test_mistakes(lines, message):
    with pytest.raises(PhonodslError, match=message):
        phonodsl.parse(TEXT + lines)


def test_an_ampersand_elsewhere_means_what_it_did():
    assert phonodsl.parse("inventory & p\n").inventory.segments == ("&", "p")
    rule = phonodsl.parse("inventory p t a\nclass A = {p, t}\nclass B = {t, a}\nA & B -> p / _ #")
    assert rule.score(["a t", "a p"]).accepted.tolist() == [False, True]
