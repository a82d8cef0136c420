"""Runs each command as one protected job, and checks where its output goes before any work."""

import os
from collections.abc import Mapping
from functools import wraps
from typing import Any

import click

from phonodsl.cli.endings import OUTPUT_OPTIONS, OutputFile, check_ending, inputs_named
from phonodsl.errors import PhonodslError
lazy from phonodsl.files import check_folder, check_writable
lazy from phonodsl.models.grammar import Grammar
lazy from phonodsl.models.loading import load_grammar
lazy from phonodsl.overwriting import note_input, protecting, rewriting

_FORMATS = {"report": ["html"], "figure": ["pdf", "svg", "png"]}


def protected(command: click.Command) -> click.Command:
    """The command, with `--force` if it writes files.

    An option named in `OUTPUT_OPTIONS` is a file to write, unless its metavar says FOLDER.
    """
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            protected(subcommand)
        return command
    work = command.callback
    assert work is not None
    outputs = [each for each in command.params if each.name in OUTPUT_OPTIONS]
    adds_force = bool(outputs) and all(each.name != "force" for each in command.params)
    if adds_force:
        text = "Replace a grammar even if it has your own writing in it."
        command.params.append(click.Option(["--force"], is_flag=True, help=text))

    @wraps(work)
    def job(**arguments: Any) -> Any:
        force = arguments.pop("force") if adds_force else arguments.get("force", False)
        if inputs_named().count("-") > 1:
            raise click.UsageError("Only one file can come from standard input.")
        with protecting(_checked(outputs, arguments), force=force):
            for option in outputs:
                named = option.type.formats if isinstance(option.type, OutputFile) else None
                if formats := named or _FORMATS.get(option.name or ""):
                    check_ending(arguments.get(option.name or ""), formats)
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
