import itertools

import pytest

import phonodsl

GRAMMAR = phonodsl.parse("""
features
    syllabic sonorant voice labial
  p -        -        -     +
  t -        -        -     -
  b -        -        +     +
  m -        +        +     +
  n -        +        +     -
  a +        +        +     0
end
class nasal = {m, n}
tier consonants = [-syllabic]
""")


def test_every_natural_class_is_listed_once_with_its_shortest_bundle():
    inventory, shortest = GRAMMAR.inventory, {}
    for bundle in itertools.product("+-.", repeat=4):
        rows = zip(inventory.segments, inventory.values, strict=True)
        fits = [
            s for s, row in rows if all(b in (".", v) for b, v in zip(bundle, row, strict=True))
        ]
        if members := " ".join(fits):
            shortest[members] = min(shortest.get(members, 4), 4 - bundle.count("."))
    table = GRAMMAR.classes()
    sizes = table.description.str.count("[-+]")
    assert sorted(zip(table.members, sizes, strict=True)) == sorted(shortest.items())
    assert GRAMMAR.classes(*table.description).members.tolist() == table.members.tolist()


def test_every_set_reads_back_from_its_description():
    sets = [c for n in range(1, 7) for c in itertools.combinations("ptbmna", n)]
    table = GRAMMAR.classes(*("{" + ", ".join(each) + "}" for each in sets))
    assert GRAMMAR.classes(*table.description).members.tolist() == list(map(" ".join, sets))
    assert set(table.members[table.natural]) == set(GRAMMAR.classes().members)


def test_a_tier_shortens_descriptions():
    assert GRAMMAR.classes("{m, n}").description[0] == "[-syllabic, +sonorant]"
    row = GRAMMAR.classes("{m, n}", tier="consonants").iloc[0]
    assert (row.description, row["name"]) == ("[+sonorant]", "nasal")
    with pytest.raises(phonodsl.PhonodslError, match="has `consonants`"):
        GRAMMAR.classes(tier="vowels")


def test_the_command(run):
    assert run("classes", "english-onsets", "[+nas]").stdout.endswith("\t3\tM N NG\n")
    assert "continuant" in run("classes", "english-onsets", "[+contiuant]", status=1).stderr


def test_a_published_feature_table_against_closure_under_intersection(run, reference):
    path = reference / "english/hw2008_features.tsv"
    header, *rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    closure = {frozenset(row[0] for row in rows)}
    for column, value in itertools.product(range(1, len(header)), "+-"):
        closure |= {each & {row[0] for row in rows if row[column] == value} for each in closure}
    lines = run("classes", path).stdout.splitlines()[1:]
    assert {frozenset(line.split("\t")[-1].split()) for line in lines} == closure - {frozenset()}
