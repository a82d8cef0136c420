"""The TextMate grammar. To bring the VS Code extension's copy up to date:

python -m phonodsl.editors.textmate > editors/vscode/phon.tmLanguage.json
"""

import json
from typing import Any

from phonodsl.editors.highlighting import CONTEXTS, Rule


def textmate_grammar() -> str:
    """The grammar as JSON.

    >>> json.loads(textmate_grammar())["scopeName"]
    'source.phon'
    """
    grammar = {
        "comment": "Written by `python -m phonodsl.editors.textmate`. Do not edit.",
        "name": "Phon",
        "scopeName": "source.phon",
        "fileTypes": ["phon"],
        "patterns": [{"include": "#root"}],
        "repository": {
            name: {"patterns": list(map(_pattern, context.rules))}
            for name, context in CONTEXTS.items()
        },
    }
    return json.dumps(grammar, indent=1)


def _pattern(rule: Rule) -> dict[str, Any]:
    end = CONTEXTS[rule.opens].end if rule.opens else None
    if end is None:
        return {"match": rule.regex, "captures": _captures(rule)}
    return {
        "begin": rule.regex,
        "beginCaptures": _captures(rule),
        "end": end.regex,
        "endCaptures": _captures(end),
        "patterns": [{"include": f"#{rule.opens}"}],
    }


def _captures(rule: Rule) -> dict[int, dict[str, str]]:
    scopes = enumerate((style.value[1] for _, style in rule.parts), 1)
    return {group: {"name": f"{scope}.phon"} for group, scope in scopes if scope}


if __name__ == "__main__":
    print(textmate_grammar())
