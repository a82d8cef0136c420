"""Working examples for a new user, from the shipped grammars and data."""

from functools import cache

from phonodsl.api.library import catalogue, shipped_text
from phonodsl.workbench.inputs import Answer
from phonodsl.workbench.project import Project

_DATA = {
    "english-onsets": {"words": "cmu-onsets", "ratings": "scholes1966"},
    "english-words": {"words": "cmu"},
}


@cache
def examples(project: Project) -> Answer:
    """Each shipped grammar, with the shipped data that it can read."""
    table = catalogue()
    rows = zip(table["name"], table["title"], table["citation"], strict=True)
    return {
        "examples": [
            {"name": name, "title": title, "citation": citation, **_DATA.get(name, {})}
            for name, title, citation in rows
        ]
    }


def copy_example(project: Project, name: str) -> Answer:
    text = shipped_text(name)
    return {"name": project.add(f"{name}.phon", text.encode())}
