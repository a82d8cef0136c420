"""Constraints paste as Hayes & Wilson (2008) print them."""

import csv

import pytest

from phonodsl.language.reader import parse
from phonodsl.language.spelling import quote
from phonodsl.tables.features import read_features

WARGAMAY = """
class C = [-syllabic]
class V = [+syllabic]
tier Main = [+main]
tier Stress = [+stress]
tier Weight = [+syllabic]
"""
STRESS = """
features
     stress  main
  0  -       -
  1  +       +
  2  +       -
end
tier Main = [+main]
tier Stress = [+stress]
"""
GRAMMARS = {
    "english/hw2008_table4_grammar.tsv": ("english/hw2008_features.tsv", ""),
    "english/clements_keyser1983_constraints.tsv": ("english/hw2008_features.tsv", ""),
    "shona/hw2008_table8_grammar.tsv": ("shona/original/Features.txt", "tier Vowel = [+syl]\n"),
    "wargamay/hw2008_grammar.tsv": ("wargamay/original/Features.txt", WARGAMAY),
    "stress/hw2008_grammars.tsv": (None, STRESS),
}


@pytest.mark.parametrize("name", GRAMMARS)
def test_pasted_as_printed(reference, name):
    table, text = GRAMMARS[name]
    if table:
        text += f"features from {quote(str(reference / table))}\n"
    with (reference / name).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    sources = [
        row["constraint"] + f" on {row.get('projection', 'Default')}".removesuffix(" on Default")
        for row in rows
    ]
    grammar = parse(text + "\n".join(sources))
    assert [constraint.source for constraint in grammar.constraints] == sources
    assert all("no feature tells" in warning.message for warning in grammar.warnings)
    if table:
        assert grammar.inventory == read_features(reference / table)
