"""The language server, confined to the project, with one more request: the live tableau.

The tableau is made here so that it shares one reading of the grammar with the diagnostics.
"""

import signal
from pathlib import Path
from typing import Any

from phonodsl.lsp.server import server
from phonodsl.models.grammar import Grammar
from phonodsl.workbench.project import Project
from phonodsl.workbench.tasks import listening
from phonodsl.workbench.writing import constraint_rows, tableau_of


@server.feature("phonodsl/tableau")
def _tableau(params: Any) -> dict[str, Any] | None:
    """None while the grammar has errors, which would make any verdict misleading."""
    buffer = server.buffer(params.textDocument.uri)
    if buffer.reading.errors:
        return None
    grammar = Grammar(buffer.spec)
    rows = constraint_rows(grammar)
    for row, constraint in zip(rows, grammar.constraints, strict=True):
        row["line"] = buffer.positions.position(constraint.span.start).line + 1
    examples = dict.fromkeys(form for each in buffer.spec.examples for form in each.forms)
    words = list(examples) if params.words is None else params.words
    if params.extra:
        words = [params.extra, *words]
    with listening():
        return {"constraints": rows, "examples": list(examples)} | tableau_of(
            grammar, params.name, words
        )


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends this.
    with Project(Path.cwd().resolve()).confined():
        server.start_io()
