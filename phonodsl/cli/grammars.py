"""`phonodsl grammars`: list the shipped grammars, or print or copy one."""

import click

from phonodsl.cli import options
lazy from phonodsl.api.library import catalogue, shipped_text
lazy from phonodsl.cli.output import print_table
lazy from phonodsl.files import write_file


@click.command("grammars")
@click.argument("name", required=False)
@options.output(required=False)
@options.table_format
def command(name: str | None, output: str | None, table_format: str | None) -> None:
    """List the shipped grammars, or print one.

    With a NAME, print that grammar, or with -o save a copy to edit. A name also works wherever
    a command asks for a grammar.
    """
    if name is None:
        if output:
            raise click.UsageError("--output needs the NAME of the grammar to copy.")
        print_table(catalogue(), table_format)
        return
    if table_format:
        raise click.UsageError("--format is for the list. To convert a grammar, use `export`.")
    write_file(output or "-", shipped_text(name), editable=True)
