"""Each grammar in `faulty/` gives just the messages recorded beside it.

After changing a message, run with PHONODSL_RECORD=1 and read the difference.
"""

import os
from pathlib import Path

import pytest

from phonodsl.files import read_text
from phonodsl.language.diagnostics import GrammarError, render
from phonodsl.language.reader import parse

FOLDER = Path(__file__).with_name("faulty")


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.phon")), ids=lambda path: path.stem)
def test_messages(path, monkeypatch):
    monkeypatch.chdir(FOLDER)
    if path.stem.startswith("warn-"):
        messages = "\n\n".join(map(render, parse(read_text(path), path.name).warnings))
    else:
        with pytest.raises(GrammarError) as caught:
            parse(read_text(path), path.name)
        messages = str(caught.value)
    messages = messages.replace(f"base{os.sep}", "base/") + "\n"
    record = path.with_suffix(".txt")
    if os.environ.get("PHONODSL_RECORD"):
        record.write_text(messages, encoding="utf-8", newline="\n")
    assert messages.strip()
    assert messages == record.read_text(encoding="utf-8")
