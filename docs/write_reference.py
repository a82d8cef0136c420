"""Write docs/reference.md from the commands themselves: `python docs/write_reference.py`."""

import inspect
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from phonodsl.cli.main import TASKS, cli

OPENING = """\
# Command reference

Written from the commands' own `--help` by `python docs/write_reference.py`.
[Using the commands](commands.md) explains input, output and exit status."""

_LEAST_SHARERS = 6
"""An option that so many commands have is described once, at the end."""

type Option = tuple[str, str]


def reference() -> str:
    root = click.Context(cli, info_name="phonodsl")
    tasks = {
        task: [context for name in names for context in _contexts(name, root)]
        for task, names in TASKS.items()
    }
    uses = Counter(
        option for contexts in tasks.values() for each in contexts for option in _options(each)
    )
    shared = sorted(option for option, count in uses.items() if count >= _LEAST_SHARERS)
    parts = [OPENING]
    for task, contexts in tasks.items():
        parts.append(f"## {task}")
        for context in contexts:
            parts += _described(context, shared)
    return "\n\n".join([*parts, "## Shared options", _table(shared)]) + "\n"


def _contexts(name: str, parent: click.Context) -> Iterator[click.Context]:
    """Those of the command and of its subcommands."""
    context = click.Context(parent.command.get_command(parent, name), parent, name)
    yield context
    if isinstance(context.command, click.Group):
        for each in context.command.list_commands(context):
            yield from _contexts(each, context)


def _options(context: click.Context) -> list[Option]:
    options = (each for each in context.command.params if isinstance(each, click.Option))
    return list(filter(None, (each.get_help_record(context) for each in options)))


def _described(context: click.Context, shared: list[Option]) -> Iterator[str]:
    command = context.command
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    yield f"### {context.command_path.removeprefix('phonodsl ')}"
    yield f"`{usage.replace(' [OPTIONS]', '')}`"
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        verbatim = paragraph.startswith("\b")
        yield f"```text{paragraph[1:]}\n```" if verbatim else _escaped(paragraph)
    options = _options(context)
    if own := [option for option in options if option not in shared]:
        yield _table(own)
    if flags := [
        f"`{flag.split()[0].rstrip(',')}`" for flag, text in options if (flag, text) in shared
    ]:
        yield f"[Shared options](#shared-options): {', '.join(flags)}."


def _table(options: list[Option]) -> str:
    rows = [f"| `{flag.replace('|', r'\|')}` | {_escaped(text)} |" for flag, text in options]
    return "\n".join(["| Option | Meaning |", "| --- | --- |", *rows])


def _escaped(text: str) -> str:
    return re.sub(r"[*|<$]", r"\\\g<0>", " ".join(text.split()))


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), "utf-8", newline="\n")
