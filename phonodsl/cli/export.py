"""`phonodsl export`."""

from typing import Any

import click

import phonodsl
from phonodsl.cli import options
from phonodsl.cli.endings import check_ending, format_named
lazy from phonodsl.cli.output import print_message
lazy from phonodsl.exchange.exporting import PARTS, symbols_path
lazy from phonodsl.models.loading import load_grammar

_FORMATS = ("phon", "latex", "markdown", "html", "tsv", "csv", "json", "ucla", "otsoft", "att")


@click.command("export")
@click.argument("grammar")
@click.option("--to", type=click.Choice(_FORMATS), help="The format. Default: as -o ends.")
@click.option("-o", "--output", metavar="FILE|FOLDER", help="Where to write. Default: print.")
@click.option("--fragment", is_flag=True, help="latex, html: just what goes inside a document.")
@options.detail
@click.option(
    "--part",
    metavar="NAME",
    help="Just one file. ucla: grammar, features, projections, key or words. "
    "att: automaton or symbols.",
)
@click.option("--force", is_flag=True, help="Replace files even if they have your own writing.")
@options.allow_outside
@click.option("--words", metavar="WORDS", help="otsoft: the candidates. ucla: the learning data.")
@click.option(
    "--corpus",
    metavar="WORDS",
    help="latex, markdown, html: the training words, to add each weight's standard error, "
    "interval and test.",
)
@options.unknown
@options.word_file
def command(
    grammar: str,
    to: str | None,
    output: str | None,
    words: str | None,
    corpus: str | None,
    column: str | None,
    sheet: str | None,
    **settings: Any,
) -> None:
    """Write a grammar for a paper, a reader or another program.

    \b
    phon                   one file that needs no other
    latex, markdown, html  the feature chart and the constraints, for reading
    tsv, csv               a row for each constraint
    json                   everything, with each class spelled out
    ucla                   the UCLA learner's files, in the folder -o
    otsoft                 violations in --words, for OTSoft and maxent.ot
    att                    the automaton for OpenFst, and its .syms beside -o
    """
    to = to or format_named(output or "")
    if to is None or to not in _FORMATS:
        check_ending(output, _FORMATS)
        raise click.UsageError(f"Give the format with --to: {', '.join(_FORMATS)}.")
    loaded = load_grammar(grammar)
    check_ending(output, [to, "tsv"] if to in ("otsoft", "ucla") else [to])
    for name, source in ("words", words), ("corpus", corpus):
        if source:
            settings[name] = phonodsl.read_corpus(source, column=column, sheet=sheet)
    loaded.export(to, output=output or "-", **settings)
    if to not in PARTS or settings["part"]:
        return
    first, *others = PARTS[to][:3]
    if output in (None, "-"):
        note = f"That is the {first}. -o also writes the {' and '.join(others)}; --part prints one."
    elif to == "att":
        note = f"Wrote {output} and {symbols_path(output)}"
    else:
        note = f"Wrote the {first}, {' and '.join(others)} in {output}"
    print_message(note)
