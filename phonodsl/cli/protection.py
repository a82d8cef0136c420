"""Runs each command as one protected job, and checks where its output goes before any work."""

import os
from collections.abc import Mapping
from functools import wraps
from typing import Any

import click

from phonodsl.cli.endings import OutputFile, check_ending
from phonodsl.errors import PhonodslError
lazy from phonodsl.files import check_folder, check_writable
lazy from phonodsl.models.grammar import Grammar
lazy from phonodsl.models.loading import load_grammar
lazy from phonodsl.overwriting import note_input, protecting, rewriting

_OUTPUTS = ("output", "report", "figure", "figures", "bundle", "copy")
_FORMATS = {"report": ["html"], "figure": ["pdf", "svg", "png"]}


def protected(command: click.Command) -> click.Command:
    """The command, with `--force` if it writes files.

    An option named in `_OUTPUTS` is a file to write, unless its metavar says FOLDER.
    """
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            protected(subcommand)
        return command
    work = command.callback
    assert work is not None
    outputs = [each for each in command.params if each.name in _OUTPUTS]
    adds_force = bool(outputs) and all(each.name != "force" for each in command.params)
    if adds_force:
        text = "Replace a grammar even if it has your own writing in it."
        command.params.append(click.Option(["--force"], is_flag=True, help=text))

    @wraps(work)
    def job(**arguments: Any) -> Any:
        force = arguments.pop("force") if adds_force else arguments.get("force", False)
        given = _given(arguments)
        if given.count("-") > 1:
            raise click.UsageError("Only one file can come from standard input.")
        with protecting(_checked(outputs, arguments), force=force):
            for option in outputs:
                _check_format(option, arguments.get(option.name or ""), given)
            return work(**arguments)

    command.callback = job
    return command


def grammar_to_rewrite(source: str) -> Grammar:
    """Load a grammar that the command's output may replace with a later state of itself."""
    with rewriting(source):
        grammar = load_grammar(source)
    if grammar.spec.path is None and source != "-":  # It was a feature table.
        note_input(source)
    return grammar


def _given(arguments: Mapping[str, Any]) -> list[str]:
    """All the text that could name an input."""
    values = [value for name, value in arguments.items() if name not in _OUTPUTS]
    flat = [each for value in values for each in (value if isinstance(value, tuple) else [value])]
    return [each for each in flat if isinstance(each, str)]


def _check_format(option: click.Parameter, path: str | None, given: list[str]) -> None:
    named = option.type.formats if isinstance(option.type, OutputFile) else None
    if formats := named or _FORMATS.get(option.name or ""):
        try:
            check_ending(path, formats)
        except PhonodslError:
            for source in given:  # To have named an input is the likelier slip.
                note_input(source)
            raise


def _checked(outputs: list[click.Parameter], arguments: Mapping[str, Any]) -> list[str]:
    paths: dict[str, str] = {}
    for option in outputs:
        path = arguments.get(option.name or "")
        if not path or os.fspath(path) == "-":
            continue
        if option.metavar == "FOLDER" or (option.metavar == "FILE|FOLDER" and os.path.isdir(path)):  # noqa: PTH112
            check_folder(path)
        else:
            check_writable(path)
            if os.path.realpath(path) in paths:
                raise PhonodslError(f"Two outputs would go to {path}. Give each its own name.")
        paths[os.path.realpath(path)] = path
    return list(paths.values())
