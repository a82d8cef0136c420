import ast
from importlib import import_module
from pathlib import Path

import phonodsl


def test_editors_see_the_names_that_python_does():
    stub = ast.parse(Path(phonodsl.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    declared = {
        alias.asname: getattr(import_module(line.module), alias.name)
        for line in stub.body
        if isinstance(line, ast.ImportFrom)
        for alias in line.names
    }
    public = set(phonodsl.__all__) - {"__version__"}
    assert declared == {name: getattr(phonodsl, name) for name in public}
