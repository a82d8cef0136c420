"""docs/limits.md has every public `MAX_*` constant, with its present value."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
CONSTANT = re.compile(r"^(MAX_\w+) = (.*)", re.MULTILINE)
ROW = re.compile(r"^\|[^|]+\| ([\d,e]+) \|[^|]+\| `(MAX_\w+)` \|$", re.MULTILINE)


def test_the_page_agrees_with_the_source():
    source = "\n".join(path.read_text("utf-8") for path in (ROOT / "phonodsl").rglob("*.py"))
    page = (ROOT / "docs/limits.md").read_text("utf-8")
    enforced = [(name, ast.literal_eval(value)) for name, value in CONSTANT.findall(source)]
    stated = [(name, float(value.replace(",", ""))) for value, name in ROW.findall(page)]
    assert enforced
    assert sorted(stated) == sorted(enforced)
