"""`phonodsl import`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options


@click.command("import")
@click.argument("file")
@click.option(
    "--features",
    metavar="TABLE",
    help="A feature table, or a grammar's declarations. Default: features.txt beside FILE.",
)
@click.option(
    "--projections",
    metavar="FILE",
    help="The learner's projections. Default: projections.txt beside FILE or the feature table.",
)
@options.output(required=False)
@click.option("--language", help="Which grammar to take from a table with a `language` column.")
@click.option("--weight-column", metavar="NAME", help="The column of weights, if not `weight`.")
@click.option("--sheet", help="The sheet to read from an Excel workbook.")
@options.allow_outside
def command(file: str, output: str | None, **settings: Any) -> None:
    """Turn another program's grammar into a .phon file.

    FILE is a grammar from the UCLA Phonotactic Learner or maxent2, or any table with `constraint`,
    `weight` and `projection` columns.
    """
    grammar = phonodsl.import_grammar(file, **settings)
    grammar.save(output or "-")
    if output:
        unweighted = sum(weight is None for weight in grammar.weights.values())
        note = f", {unweighted} with no weight" if unweighted else ""
        click.echo(f"Imported {len(grammar.constraints)} constraints{note}: {output}", err=True)
