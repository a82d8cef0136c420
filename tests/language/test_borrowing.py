from itertools import product

import pytest

import phonodsl
from phonodsl.errors import PhonodslError
from phonodsl.language.borrowing import borrowed
from phonodsl.language.reader import parse

SEGMENTS = "features from hayes2009\ninventory p t m n a i\n"
SOURCE = f"""{SEGMENTS}
class V = [+syllabic]
class C = [] except V
class N = [+nasal]
node place = labial, coronal
scale sonority = {{p, t}} < N < V
tier vowels = V
pattern Rime = V N
constraint Agree: *[N, αplace][C, -αplace] weight 1.5
constraint Rise: *# C$1 C$2 where sonority($2) - sonority($1) < 1 weight 2
constraint Harmony: *[αhigh][-αhigh] on vowels hard
constraint Heavy: *Rime C # weight 3
*VV weight 1
"""
CLASHING = """class V = {a}
class N = {m}
node place = labial
tier vowels = {a, i, n}
scale sonority = a < p
constraint Agree: *p p
"""
WORDS = [" ".join(word) for size in (2, 3) for word in product("ptmnai", repeat=size)]


@pytest.mark.parametrize("declared", ["", CLASHING], ids=["bare", "clashing"])
def test_each_constraint_keeps_its_meaning_and_changes_no_other(declared):
    source, mine = phonodsl.parse(SOURCE), phonodsl.parse(SEGMENTS + declared)
    spec = mine.spec
    for name in source.weights:
        spec = borrowed(spec, source.spec, name, weighted=True)
    grown, own = phonodsl.Grammar(spec), len(mine.constraints)
    counts = grown.violations(WORDS).to_numpy()
    assert (counts[:, own:] == source.violations(WORDS).to_numpy()).all()
    assert list(grown.weights.values())[own:] == list(source.weights.values())
    assert str(grown).startswith(str(mine))


def test_it_refuses_a_repeat_and_a_change_of_meaning():
    source = parse(SOURCE)
    with pytest.raises(PhonodslError, match="already, as `Agree`"):
        borrowed(source, source, "Agree", weighted=True)
    with pytest.raises(PhonodslError, match="would not mean the same"):
        borrowed(parse(SEGMENTS.replace(" i\n", " i u\n")), source, "Harmony", weighted=True)
