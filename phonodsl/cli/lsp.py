"""`phonodsl lsp`: the language server."""

import signal

import click

from phonodsl.cli.process import STOP_SIGNALS
lazy from phonodsl.lsp.server import server


@click.command("lsp")
# Many editors add this flag when they start a server.
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def command() -> None:
    """Serve an editor: faults, hover, completion and formatting.

    An editor starts this command, and speaks the Language Server Protocol with it over standard
    input and output.
    """
    # It has nothing to tidy, and an orderly exit would wait for the editor's next message.
    for each in STOP_SIGNALS:
        signal.signal(each, signal.SIG_DFL)
    server.start_io()
    raise SystemExit(server.exit_status)
