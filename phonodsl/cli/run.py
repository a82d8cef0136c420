"""`phonodsl run`, and the options that `replicate` shares with it."""

import sys
import textwrap
from typing import TYPE_CHECKING, Any

import click

from phonodsl.cli import options
from phonodsl.cli.options import Command

if TYPE_CHECKING:
    from phonodsl.experiments.results import Results
    from phonodsl.tables.files import Source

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
    from phonodsl.cli.output import print_table
    from phonodsl.experiments.results import SUMMARY_NOTE

    results = conducted(experiment, arguments)
    if not is_readable(table_format):
        print_table(results.table(), table_format)
        return
    for part, table in results.summaries().items():
        if part:
            _print_text(part)
        print_table(table, "table")
        click.echo()
    _print_text(SUMMARY_NOTE)
    print_published(results)


def conducted(experiment: "Source", arguments: dict[str, Any]) -> "Results":
    from phonodsl.experiments.running import Running, conduct

    def tell(line: str) -> None:
        click.echo(_printable(line), err=True)

    try:
        return conduct(experiment, Running(tell=tell, **arguments))
    except KeyboardInterrupt:
        again = "the command without --fresh" if arguments["fresh"] else "the same command"
        tell(f"Interrupted. The finished runs are kept, and {again} goes on from there.")
        raise SystemExit(130) from None


def is_readable(table_format: str | None) -> bool:
    return table_format == "table" or (table_format is None and sys.stdout.isatty())


def print_published(results: "Results") -> None:
    from phonodsl.cli.output import print_table
    from phonodsl.experiments.claims import VERDICT_NOTE

    if results.experiment.claims:
        _print_text(VERDICT_NOTE)
    for source, table, notes in results.published_blocks():
        click.echo()
        _print_text(source)
        print_table(table, "table")
        for note in notes:
            _print_text(note)


def _print_text(text: str) -> None:
    click.echo(textwrap.fill(_printable(text), _WIDTH, break_on_hyphens=False))


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else " " for each in text)
