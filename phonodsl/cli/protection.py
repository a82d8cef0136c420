"""Runs each command as one protected job, and checks where its output goes before any work."""

import os
from collections.abc import Mapping
from functools import wraps
from typing import Any

import click

from phonodsl.errors import PhonodslError
lazy from phonodsl.files import check_folder, check_writable, ending_of
lazy from phonodsl.models.grammar import Grammar
lazy from phonodsl.models.loading import load_grammar
lazy from phonodsl.overwriting import note_input, protecting, rewriting

_OUTPUTS = ("output", "report", "figure", "figures", "bundle", "copy")
_INSTEAD = {
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "Excel opens a .csv file"),
    **dict.fromkeys((".docx", ".doc"), "Word opens an .html file, and takes tables from Excel"),
    ".pdf": "XeLaTeX makes one from a .tex file",
}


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
        _check_standard_input(arguments)
        with protecting(_checked(outputs, arguments), force=force):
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


def _check_standard_input(arguments: Mapping[str, Any]) -> None:
    values = [value for name, value in arguments.items() if name not in _OUTPUTS]
    words = [each for value in values for each in (value if isinstance(value, tuple) else [value])]
    if words.count("-") > 1:
        raise click.UsageError("Only one file can come from standard input.")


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
        if option.name != "figure" and (instead := _INSTEAD.get(suffix := ending_of(path))):
            raise PhonodslError(f"Cannot write {path}: phonodsl writes no {suffix}. {instead}.")
        paths[os.path.realpath(path)] = path
    return list(paths.values())
