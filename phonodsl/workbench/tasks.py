"""All that the page can ask for. A query is answered at once; a job gets a process of its own.

A task is a function of the project and the page's keywords, and returns a dict for JSON. Its
`command` is the words that follow `phonodsl` to repeat it, and its `files` are grammars to save.
"""

import inspect
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

from phonodsl.errors import PhonodslError
from phonodsl.reporter import report_to
from phonodsl.workbench.project import Project

QUERIES = {
    "examples": "examples:examples",
    "example": "examples:copy_example",
    "preview": "data:preview",
    "role": "data:role",
    "rows": "data:rows",
    "syntax": "writing:syntax",
    "charts": "writing:charts",
    "natural-class": "writing:natural_class",
    "exceptions": "writing:exceptions",
    "explain": "writing:explain",
    "settings": "training:settings",
    "borrow": "training:borrow",
}
JOBS = {
    "init": "data:init",
    "fit": "training:fit",
    "learn": "training:learn",
    "compare": "comparing:compare",
    "diff": "comparing:diff",
    "export": "sharing:export",
    "scores": "sharing:scores",
    "tableau": "sharing:tableau",
    "report": "sharing:report",
}

_CONTROLS = {"column": "Words in", "rating": "Ratings in", "onsets": "Score only the onsets"}
_COMMANDS = {"fit": "Fit weights", "learn": "Learn constraints", "init": "Draft a grammar"}


def perform(project: Project, tasks: Mapping[str, str], name: str, arguments: bytes) -> Any:
    """The task's result, with the `warnings` and `notes` that it gave on the way."""
    if name not in tasks:
        raise PhonodslError(f"There is no task '{name}'.")
    task = resolve_name(f"{__package__}.{tasks[name]}")
    try:
        bound = inspect.signature(task).bind(project, **json.loads(arguments))
    except (ValueError, TypeError) as error:
        raise PhonodslError(f"The request for '{name}' is malformed: {error}.") from None
    try:
        with listening() as heard:
            result = task(*bound.args, **bound.kwargs)
    except MemoryError:
        raise PhonodslError("Out of memory. Try fewer words, tiers or constraints.") from None
    return result | {kind: list(dict.fromkeys(messages)) for kind, messages in heard.items()}


@contextmanager
def listening() -> Iterator[dict[str, list[str]]]:
    """Collect what the block reports, with remedies worded as the page's controls are."""
    heard: dict[str, list[str]] = {"warnings": [], "notes": []}
    with report_to(
        warn=heard["warnings"].append,
        note=heard["notes"].append,
        option=_control,
        command=lambda name: f"“{_COMMANDS[name]}”" if name in _COMMANDS else f"`phonodsl {name}`",
    ):
        yield heard


def _control(name: str, value: object) -> str:
    if (name, value) == ("unknown", "skip"):
        return "“Leave out words with unknown segments”"
    label = _CONTROLS.get(name) or name.replace("_", " ").capitalize()
    return f"“{label}”" if value is None or value is True else f"“{label}: {value}”"
