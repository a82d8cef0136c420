"""The `phonodsl` command: finds the subcommand, and turns faults into messages and exit codes."""

from functools import cache
from importlib import import_module
from typing import Any
lazy from difflib import get_close_matches

import click

from phonodsl.cli.options import flag
from phonodsl.cli.process import exit_after, prepare
from phonodsl.cli.protection import protected
from phonodsl.errors import PhonodslError
from phonodsl.reporter import report_to
from phonodsl.version import VERSION
lazy from phonodsl.cli.output import print_message

# Each command is the function `command` of the module of its name.
TASKS = {
    "Start": ("workbench", "init", "grammars", "data"),
    "Write and study a grammar": ("check", "explain", "classes", "audit", "cooccur", "fmt", "lsp"),
    "Fit and learn": ("fit", "learn", "train", "tableaux"),
    "Score and make words": ("score", "sample"),
    "Compare": ("evaluate", "compare", "diff", "run", "replicate"),
    "Share": ("export", "import"),
}
COMMANDS = tuple(name for names in TASKS.values() for name in names)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        longest = max(map(len, COMMANDS))
        room = formatter.width - longest - 4
        for task, names in TASKS.items():
            with formatter.section(task):
                formatter.write_dl(
                    [
                        (name.ljust(longest), _command(name).get_short_help_str(room))
                        for name in names
                    ]
                )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        # click suggests only among loaded commands, and these load one at a time.
        if args[0] not in COMMANDS and (near := get_close_matches(args[0], COMMANDS, 1)):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {near[0]!r}?")
        return super().resolve_command(ctx, args)

    def main(self, *arguments: Any, **settings: Any) -> Any:
        try:
            return super().main(*arguments, **settings)
        except OSError as error:
            exit_after(error)

    def invoke(self, ctx: click.Context) -> Any:
        # `cache` says each thing once, however often a job meets it.
        with report_to(
            warn=cache(lambda message: print_message(_labelled("warning", message))),
            note=cache(print_message),
            option=flag,
            command="`phonodsl {}`".format,
        ):
            try:
                return super().invoke(ctx)
            except PhonodslError as error:
                print_message(_labelled("error", str(error)))
                ctx.exit(1)
            except MemoryError:
                click.echo("error: out of memory. Try fewer words, tiers or constraints.", err=True)
                ctx.exit(1)


@cache
def _command(name: str) -> click.Command:
    module = "import_" if name == "import" else name
    return protected(import_module(f"phonodsl.cli.{module}").command)


def _labelled(severity: str, message: str) -> str:
    """A located diagnostic already says what it is."""
    return message if f" {severity}: " in message.partition("\n")[0] else f"{severity}: {message}"


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="phonodsl")
def cli() -> None:
    """Write, learn and compare phonotactic grammars.

    Wherever a file is asked for, the name of a shipped grammar or a known data set works too,
    and - is standard input.
    """


def main() -> None:
    prepare()
    # On Windows, click would take a constraint such as *[+nasal] for a pattern of file names.
    cli(prog_name="phonodsl", windows_expand_args=False)
