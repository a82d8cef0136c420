"""`phonodsl run`, and the options that `replicate` shares with it."""

from pathlib import Path
from typing import Any

import click

from phonodsl.cli import options
from phonodsl.cli.options import Command
lazy from phonodsl.cli import output
lazy from phonodsl.experiments.bundles import bundle_file, verify
lazy from phonodsl.experiments.claims import VERDICT_NOTE
lazy from phonodsl.experiments.results import SUMMARY_NOTE, Results
lazy from phonodsl.experiments.running import Running, conduct
lazy from phonodsl.files import Source
lazy from phonodsl.phonology.table import Table
lazy from phonodsl.render.blocks import Page, block_of, text_of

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
@options.allow_outside
def command(experiment: str, table_format: str | None, **arguments: Any) -> None:
    """Run many models, seeds and folds at once.

    Each model of the experiment is trained on each corpus, under each frequency scheme, seed and
    fold. If it is interrupted, the same command takes up where it stopped.

    Given the experiment of a bundle from compare, it says whether each figure still comes out,
    and exits with 1 if any does not.
    """
    if bundle := bundle_file(experiment):
        _check_bundle(bundle, table_format, Running(**arguments))
        return
    results = conducted(experiment, arguments)
    summaries: list[tuple[str, Table, list[str]]] = [
        (part, table, []) for part, table in results.summaries().items()
    ]
    blocks = [*summaries, *results.published_blocks()]
    print_results(results, results.table(), blocks, [SUMMARY_NOTE], table_format)


def _check_bundle(path: Path, table_format: str | None, running: Running) -> None:
    found = verify(path, running.output, running.figure_format, running.allow_outside)
    if (table_format := output.chosen_format(table_format)) in output.READABLE:
        output.print_page(found.page(), table_format)
    else:
        output.print_table(found.table, table_format)
        click.echo(text_of(found.verdict), err=True)
    if found.failed:
        raise SystemExit(1)


def conducted(experiment: Source, arguments: dict[str, Any]) -> Results:
    def tell(line: str) -> None:
        click.echo(text_of(line), err=True)

    try:
        return conduct(experiment, Running(tell=tell, **arguments))
    except KeyboardInterrupt:
        again = "the command without --fresh" if arguments["fresh"] else "the same command"
        tell(f"Interrupted. The finished runs are kept, and {again} goes on from there.")
        raise SystemExit(130) from None


def print_results(
    results: Results,
    table: Table,
    blocks: list[tuple[str, Table, list[str]]],
    notes: list[str],
    table_format: str | None,
) -> None:
    """The table for a program, or the blocks and closing notes for a reader."""
    table_format = output.chosen_format(table_format)
    if table_format not in output.READABLE:
        output.print_table(table, table_format)
        return
    if any(claim.is_published for claim in results.experiment.claims):
        notes = [*notes, VERDICT_NOTE]
    shown = [block_of(title, part, "\n".join(own)) for title, part, own in blocks]
    output.print_page(Page(shown, note="\n".join(notes)), table_format)
