"""`phonodsl classes`."""

import click

from phonodsl.cli import options
lazy from phonodsl.analysis.classes import classes
lazy from phonodsl.cli.output import print_table
lazy from phonodsl.models.loading import load_grammar


@click.command("classes")
@click.argument("grammar")
@click.argument("sets", metavar="[SET]...", nargs=-1)
@click.option("--tier", metavar="NAME", help="Consider only the segments on this tier.")
@options.table_output
def command(
    grammar: str,
    sets: tuple[str, ...],
    tier: str | None,
    table_format: str | None,
    output: str | None,
) -> None:
    """List natural classes, or describe sets of segments.

    For each SET, such as "[+son]" or "{m, n}", this gives its members and its shortest
    description. GRAMMAR may be a bare feature table.
    """
    print_table(classes(load_grammar(grammar).spec, sets, tier), table_format, output)
