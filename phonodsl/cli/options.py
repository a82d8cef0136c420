"""Options that several commands share."""

import os
import re
from collections.abc import Callable
from glob import glob
from typing import Any

import click

from phonodsl.cli.endings import TABLE_FORMATS, OutputFile
from phonodsl.errors import PhonodslError
from phonodsl.settings import CorpusSettings, SeedSettings, Setting, Settings, WordSettings

type Command = Callable[..., Any]


def wildcards(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    """A callback that expands `*.phon` in a list of files, which Windows's shells leave to us."""
    expanded: list[str] = []
    for name in names:
        is_pattern = re.search(r"[*?]", name) and not os.path.lexists(name)
        expanded += sorted(glob(name) if is_pattern else []) or [name]  # noqa: PTH207
    return tuple(expanded)


table_format = click.option(
    "--format",
    "table_format",
    type=click.Choice(TABLE_FORMATS),
    help="Default: a table on a terminal, TSV when piped.",
)

allow_outside = click.option(
    "--allow-outside",
    is_flag=True,
    help="Copy from tables and grammars that a grammar names outside its own folder.",
)
detail = click.option(
    "--detail", is_flag=True, help="Show a learned grammar's detail too, as well as its core."
)

table_file = click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=OutputFile(*TABLE_FORMATS),
    help="Write it to a file instead: .csv for Excel, .tsv, .json, .tex, .md or .html.",
)


def of(settings: type[Settings], *names: str) -> Callable[[Command], Command]:
    """An option for each of these declared settings, or for all. Each is None unless given."""

    def decorate(command: Command) -> Command:
        declared = settings.declared()
        for name in reversed(names or declared):
            command = _option(name, declared[name], None)(command)
        return command

    return decorate


def _option(name: str, setting: Setting, default: Any) -> Callable[[Command], Command]:
    def checked(_: click.Context, __: click.Parameter, value: Any) -> Any:
        try:
            return None if value is None else setting.checked(name, value)
        except PhonodslError as error:
            raise click.UsageError(str(error)) from None

    spelled = flag(name, None)
    if setting.type is bool:
        negated = flag(name, False)
        shown = f"  [default: {spelled[2:]}]" if setting.default else ""
        switch = f"{spelled}/{negated}"
        return click.option(switch, name, default=default, help=setting.help + shown)
    shown = "" if setting.default is None else f"  [default: {setting.default}]"
    return click.option(
        spelled,
        name,
        type=click.Choice(setting.choices) if setting.choices else setting.type,
        default=default,
        callback=checked,
        metavar=setting.metavar,
        help=setting.help + shown,
    )


def flag(name: str, value: object) -> str:
    """A Python keyword as an option, for messages.

    >>> flag("max_gram", 2), flag("onsets", True), flag("vowels", "a i")
    ('--max-gram 2', '--onsets', '--vowels "a i"')
    """
    name = "as" if name == "reading" else name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return f"--no-{name}" if value is False else f"--{name}"
    plain = re.fullmatch(r"[\w.:/-]+", str(value))
    return f"--{name} {value}" if plain else f'--{name} "{value}"'


unknown = _option("unknown", WordSettings.declared()["unknown"], WordSettings.unknown)
seed = _option("seed", SeedSettings.declared()["seed"], SeedSettings.seed)
frequency = of(CorpusSettings, "frequency")

reading = click.option(
    "--as",
    "reading",
    type=click.Choice(["maxent", "categorical"]),
    help="How to read a grammar. Default: maxent if it has weights.",
)


def word_file(command: Command) -> Command:
    """`--column` and `--sheet`, for a command that reads words."""
    column = click.option("--column", help="The column that holds the words.")
    sheet = click.option("--sheet", help="The sheet to read from an Excel workbook.")
    return column(sheet(command))


def table_output(command: Command) -> Command:
    """`--format` and `-o`. Windows PowerShell's `>` garbles IPA, so a table needs its own `-o`."""
    return table_format(table_file(command))


def output(*, required: bool = True, holds: str = "phon") -> Callable[[Command], Command]:
    return click.option(
        "-o",
        "--output",
        required=required,
        type=OutputFile(holds),
        metavar="FILE",
        help="The file to write." if required else "The file to write. Default: print.",
    )
