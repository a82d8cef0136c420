"""`phonodsl replicate`."""

from typing import Any

import click

from phonodsl.cli.run import conducted, print_results, running_options
lazy from phonodsl.cli.output import print_table
lazy from phonodsl.experiments.library import catalogue, paper_file
lazy from phonodsl.files import read_bytes, write_file


@click.command("replicate")
@click.argument("paper", required=False)
@click.option("--copy", metavar="FILE", help="Don't run: save the experiment file, or - to print.")
@running_options
def command(
    paper: str | None, copy: str | None, table_format: str | None, **arguments: Any
) -> None:
    """Print a paper's published figures beside ours.

    PAPER is sarver2020, mayer-nelson2020 or hayes-wilson2008; or judgments, for every model's
    figure on the six development studies. With none, list them.
    """
    if paper is None:
        if copy or any(arguments.values()):
            raise click.UsageError("Name the PAPER to replicate.")
        print_table(catalogue(), table_format)
    elif copy:
        write_file(copy, read_bytes(paper_file(paper)), editable=True)
    else:
        results = conducted(paper_file(paper), arguments)
        print_results(results, results.published, results.published_blocks(), [], table_format)
