"""`phonodsl lsp`: the language server."""

import click

lazy from phonodsl.lsp.server import server


@click.command("lsp")
# Many editors add this flag when they start a server.
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def command() -> None:
    """Serve an editor: faults, hover, completion and formatting.

    An editor starts this command, and speaks the Language Server Protocol with it over standard
    input and output.
    """
    server.start_io()
