"""Hand-written constraints, reviewed on words sampled from a grammar that is known."""

import pytest

import phonodsl
from phonodsl.analysis.summary import summary_page
from phonodsl.api.generalisations import as_in_training
from phonodsl.render.text import page_text

DECLARATIONS = """
features from hayes2009
inventory p t k b d ɡ f s v z m n ŋ l a i u
class V = [+syllabic]
class C = [-syllabic]
class obstruent = [-sonorant]
class stop = [-sonorant, -continuant]
"""
TRUTH = phonodsl.parse(
    DECLARATIONS
    + """
*[obstruent, +voice] # weight 6
*# ŋ weight 6
*C$1 C$1 weight 6
*V V weight 6
*l [+nasal] weight 6
"""
)
WORDS = phonodsl.sample(TRUTH, 5000, length=5).form.tolist()


@pytest.mark.parametrize(
    ("mine", "verdict", "instead"),
    [
        ("*V V", "sound", None),
        ("*obstruent #", "too broad", "*[-sonorant, +voice] #"),
        ("*[stop, +voice] #", "too narrow", "*[-sonorant, +voice] #"),
        ("*# [+nasal]", "too broad", "*# ŋ"),
        ("*stop$1 stop$1", "too narrow", "*C$1 C$1"),
        ("*# l [+nasal]", "too narrow", "*l [+nasal]"),
        ("*V V #", "too narrow", "*V V"),
        ("*s a", "not needed", None),
    ],
)
def test_the_true_constraint_is_proposed(mine, verdict, instead):
    (row,) = phonodsl.review(phonodsl.parse(DECLARATIONS + mine).fit(WORDS), WORDS).itertuples()
    assert (row.verdict, row.instead) == (verdict, instead)


def test_the_summary_answers_each_question():
    text = """
constraint NoPP: *p p
constraint Coda: *obstruent #
constraint Hiatus: *V V
// == Core ==
constraint NoGeminate: *C$1 C$1
// == Detail ==
*l m
"""
    spec = phonodsl.parse(DECLARATIONS + text).fit(WORDS).spec
    summary = " ".join(
        page_text(summary_page(spec, as_in_training(spec, WORDS, None, "error"))).split()
    )
    assert summary.startswith("What your grammar missed Identity:")
    assert "Coda: *obstruent # Better: *[-sonorant, +voice] #" in summary
    assert "Yours that earn their place: Hiatus. Not shown: the detail, 1 more" in summary
    assert "NoGeminate bans all that it does." in summary
