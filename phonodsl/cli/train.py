"""`phonodsl train KIND`: a subcommand for each kind, whose options are that kind's settings."""

from typing import Any

import click

from phonodsl.cli import options
from phonodsl.cli.protection import protected
from phonodsl.models.backends.settings import TrainSettings
lazy from phonodsl.models.kinds import KINDS, backend_of
lazy from phonodsl.models.training import train
lazy from phonodsl.tables.corpora import read_corpus


class _Kinds(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(KINDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command_for(cmd_name) if cmd_name in KINDS else None

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in KINDS and not ctx.resilient_parsing:
            ctx.fail(f"KIND comes first, and is one of {', '.join(KINDS)}; not {args[0]!r}.")
        return super().resolve_command(ctx, args)


@click.group("train", cls=_Kinds, subcommand_metavar="KIND CORPUS -o MODEL")
def command() -> None:
    """Train a model other than a grammar.

    Every kind takes --features, --frequency and --seed. For a kind's own settings, ask it:
    phonodsl train ngram --help
    """


def _command_for(name: str) -> click.Command:
    kind = backend_of(name).settings_class
    summary = kind.__doc__
    if kind.default_frequency:
        summary = f"{summary}\n\nThe default --frequency is {kind.default_frequency}."

    @click.command(name, help=summary)
    @click.argument("corpus")
    @options.output(holds="model")
    @click.option(
        "--features",
        metavar="GRAMMAR",
        help="A grammar or feature table that gives the segments. Default: those of the corpus.",
    )
    @options.of(TrainSettings)
    @options.word_file
    @options.of(kind)
    def train_kind(
        corpus: str, output: str, column: str | None, sheet: str | None, **settings: Any
    ) -> None:
        model = train(name, read_corpus(corpus, column=column, sheet=sheet), **settings)
        model.save(output)
        click.echo(f"Wrote {output}, a model of kind {model.kind}.", err=True)

    return protected(train_kind)
