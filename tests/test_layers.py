"""Imports flow one way, in the order that docs/architecture.md gives."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_each_folder_imports_only_from_those_above_it():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    layers = re.findall(r"`(\w+)(?:/|\.py)`", "".join(re.findall(r"^\|[^|]*", page, re.MULTILINE)))
    for file in (ROOT / "phonodsl").rglob("*.py"):
        own = file.relative_to(ROOT).parts[1].removesuffix(".py")
        if not own.startswith("__"):
            text = file.read_text(encoding="utf-8")
            used = re.findall(r"^ *(?:lazy )?(?:from|import) phonodsl\.(\w+)", text, re.MULTILINE)
            assert set(used) <= set(layers[: layers.index(own) + 1]), file


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "phonodsl", "--help"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "click" in loaded
    assert not {"numpy", "scipy", "pandas", "sklearn", "torch", "matplotlib", "lark"} & set(loaded)
