"""The parser's tables, worked out from `phon.lark` ahead of time and kept as plain JSON.

Building them would be a quarter of a small command's time. After any edit to `phon.lark`, run

    python -m phonodsl.language.parse_tables
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark
from lark.grammar import Rule
from lark.lexer import TerminalDef

GRAMMAR = Path(__file__).with_name("phon.lark")
TABLES = Path(__file__).with_name("phon.tables.json")


@cache
def lark_parser() -> Lark:
    # Given a dict rather than a file, Lark unpickles nothing.
    parser: Lark = Lark.load(json.loads(TABLES.read_bytes(), object_hook=_with_numeric_keys))
    return parser


def _with_numeric_keys(entries: dict[str, Any]) -> dict[Any, Any]:
    """States, tokens and rules are numbered, but a key in JSON is always a string."""
    if next(iter(entries), "").isdigit():
        return {int(key): value for key, value in entries.items()}
    return entries


def write_tables() -> None:
    grammar = GRAMMAR.read_text(encoding="utf-8")
    starts = ["statement", "header", "row", "sequence"]
    parser = Lark(
        grammar, parser="lalr", start=starts, keep_all_tokens=True, maybe_placeholders=False
    )
    data, memo = parser.memo_serialize([TerminalDef, Rule])
    tables = {"made_from": grammar, "data": data, "memo": memo}
    TABLES.write_text(json.dumps(tables, separators=(",", ":")) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_tables()
