import json

from phonodsl.language.parse_tables import GRAMMAR, TABLES


def test_the_tables_are_of_the_present_grammar():
    made_from = json.loads(TABLES.read_bytes())["made_from"]
    advice = "run: python -m phonodsl.language.parse_tables"
    assert made_from == GRAMMAR.read_text(encoding="utf-8"), advice
