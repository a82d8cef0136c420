"""`phonodsl run`, and the options that `replicate` shares with it."""

import textwrap
from typing import Any

import click

from phonodsl.cli import options
from phonodsl.cli.options import Command
lazy from phonodsl.cli import output
lazy from phonodsl.experiments.claims import VERDICT_NOTE
lazy from phonodsl.experiments.results import SUMMARY_NOTE, Results
lazy from phonodsl.experiments.running import Running, conduct
lazy from phonodsl.files import Source
lazy from phonodsl.phonology.table import Table

Block = tuple[str, "Table", list[str]]
"""A title, a table and its notes."""

_WIDTH = 100
_OPTIONS = (
    click.option(
        "-o",
        "--output",
        metavar="FOLDER",
        help="Where the results, the report and finished runs go. Default: NAME-results.",
    ),
    click.option(
        "-j",
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        help="How many runs go at once. Default: one for each core.",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster instead."),
    click.option("--fresh", is_flag=True, help="Reuse nothing from an earlier run."),
    click.option(
        "--figure-format",
        type=click.Choice(["pdf", "svg", "png"]),
        help="Also save the report's figures as files, in this format.",
    ),
    options.table_format,
)


def running_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command("run")
@click.argument("experiment", metavar="EXPERIMENT.toml")
@running_options
def command(experiment: str, table_format: str | None, **arguments: Any) -> None:
    """Run many models, seeds and folds at once.

    Each model of the experiment is trained on each corpus, under each frequency scheme, seed and
    fold. If it is interrupted, the same command takes up where it stopped.
    """
    results = conducted(experiment, arguments)
    summaries: list[Block] = [(part, table, []) for part, table in results.summaries().items()]
    blocks = [*summaries, *results.published_blocks()]
    print_results(results, results.table(), blocks, [SUMMARY_NOTE], table_format)


def conducted(experiment: Source, arguments: dict[str, Any]) -> Results:
    def tell(line: str) -> None:
        click.echo(_printable(line), err=True)

    try:
        return conduct(experiment, Running(tell=tell, **arguments))
    except KeyboardInterrupt:
        again = "the command without --fresh" if arguments["fresh"] else "the same command"
        tell(f"Interrupted. The finished runs are kept, and {again} goes on from there.")
        raise SystemExit(130) from None


def print_results(
    results: Results,
    table: Table,
    blocks: list[Block],
    notes: list[str],
    table_format: str | None,
) -> None:
    """The table for a program, or the blocks and closing notes for a reader."""

    def print_wrapped(texts: list[str]) -> None:
        width = min(_WIDTH, output.terminal_width())
        for text in filter(None, texts):
            click.echo(textwrap.fill(_printable(text), width, break_on_hyphens=False))

    table_format = output.chosen_format(table_format)
    notes = notes + [VERDICT_NOTE] * bool(results.experiment.claims)
    if table_format in output.DOCUMENTS:
        remarks = [f"{title}: {note}" for title, _, own in blocks for note in own]
        tables = [(title, shown) for title, shown, _ in blocks]
        output.print_document(tables, table_format, None, " ".join(notes + remarks))
    elif table_format == "table":
        for title, shown, own in blocks:
            print_wrapped([title])
            output.print_table(shown, "table")
            print_wrapped(own)
            click.echo()
        print_wrapped(notes)
    else:
        output.print_table(table, table_format)


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)
