"""The `%%phon` cell magic, which `%load_ext phonodsl` adds to IPython and Jupyter."""

import keyword
import sys
import unicodedata

lazy from IPython.core.error import UsageError
lazy from IPython.core.interactiveshell import InteractiveShell

from phonodsl.analysis.checking import check
from phonodsl.errors import PhonodslError
from phonodsl.language import reader
from phonodsl.language.diagnostics import render
from phonodsl.models.grammar import Grammar


def load_ipython_extension(shell: InteractiveShell) -> None:
    """Add `%%phon`. IPython calls this for `%load_ext phonodsl`."""

    def phon(line: str, cell: str) -> Grammar | None:
        """Define a grammar in the .phon language, check it and show it.

        `%%phon NAME` keeps it in the variable NAME, and `%%phon` alone in `grammar`. A semicolon
        after the name hides the display.
        """
        try:
            name, grammar = _variable(line.rstrip().removesuffix(";")), _checked(cell)
        except PhonodslError as error:
            # IPython shows this one exception with no traceback, and still stops "Run All".
            raise UsageError(str(error)) from None
        shell.user_ns[name] = grammar
        return None if line.rstrip().endswith(";") else grammar

    shell.register_magic_function(phon, "cell")


def _variable(written: str) -> str:
    name = written.strip() or "grammar"
    if not name.isidentifier() or keyword.iskeyword(name):
        raise PhonodslError(
            f"`{name}` cannot name a Python variable. Write `%%phon NAME`, and start the grammar "
            "on the next line."
        )
    # Python reads a name in NFKC, so code that says `tʰ` looks for `th`.
    return unicodedata.normalize("NFKC", name)


def _checked(cell: str) -> Grammar:
    # In messages `%%phon` is line 1, as it is in the notebook's margin.
    for diagnostic in check(reader.parse(f"\n{cell}")):
        print(render(diagnostic), file=sys.stderr)
    return Grammar(reader.parse(cell))
