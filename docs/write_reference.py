"""Write docs/reference.md from the commands themselves: `python docs/write_reference.py`."""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import click

from phonodsl.cli.main import TASKS, cli

OPENING = """\
# Command reference

Written from the commands' own `--help` by `python docs/write_reference.py`.
[Commands](commands.md) says what they all share: input, output and exit status."""


def reference() -> str:
    context = click.Context(cli, info_name="phonodsl")
    parts = [OPENING]
    for task, names in TASKS.items():
        parts.append(f"## {task}")
        for name in names:
            parts += _described(name, cli.get_command(context, name), context)
    return "\n\n".join(parts) + "\n"


def _described(name: str, command: click.Command, parent: click.Context) -> Iterator[str]:
    context = click.Context(command, parent, name)
    usage = " ".join([context.command_path, *command.collect_usage_pieces(context)])
    yield f"### {context.command_path.removeprefix('phonodsl ')}"
    yield f"`{usage.replace(' [OPTIONS]', '')}`"
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        verbatim = paragraph.startswith("\b")
        yield f"```text{paragraph[1:]}\n```" if verbatim else _escaped(paragraph)
    records = filter(None, (each.get_help_record(context) for each in command.params))
    rows = [f"| `{flag.replace('|', r'\|')}` | {_escaped(text)} |" for flag, text in records]
    if rows:
        yield "\n".join(["| Option | Meaning |", "| --- | --- |", *rows])
    if isinstance(command, click.Group):
        for each in command.list_commands(context):
            yield from _described(each, command.get_command(context, each), context)


def _escaped(text: str) -> str:
    return re.sub(r"[*|<$]", r"\\\g<0>", " ".join(text.split()))


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), "utf-8", newline="\n")
