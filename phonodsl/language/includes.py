"""The other files that a grammar names.

A grammar may come from a stranger, so it can include only `.phon` files, nothing is quoted from a
file that is not evidently a grammar, and no name leads to a download, a pipe or standard input.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from phonodsl.confinement import check_allowed
from phonodsl.datasets.locate import shipped_grammars
from phonodsl.errors import PhonodslError
from phonodsl.files import read_text
from phonodsl.language.diagnostics import GrammarError, Report, fault, near_miss, past_limit
from phonodsl.language.parser import MAX_TOKENS, parse_document, too_many_tokens
from phonodsl.language.syntax import DECLARATIONS, LANGUAGE_VERSION, Document, Node, Source

MAX_INCLUDES = 32


def check_version(document: Document) -> None:
    """Refuse a later version of the language, whose other errors would only mislead."""
    for statement in document.of("version"):
        number = statement.children[0]
        if number.text.removesuffix(".0") in map(str, range(1, LANGUAGE_VERSION + 1)):
            if int(number.text[0]) != document.source.version:
                raise fault(number, "an earlier `phon` line names another version")
            continue
        if number.text[0] in "123456789":
            message = f"this grammar is in version {number.text} of the language"
            raise fault(
                number, message, f"this phonodsl reads up to version {LANGUAGE_VERSION}; upgrade it"
            )
        raise fault(number, f"expected `phon {LANGUAGE_VERSION}`")


def folder_of(node: Node) -> Path:
    """Where the paths in this node's grammar start."""
    return node.source.path.parent if node.source.path else Path()


def named_file(name: Node) -> Path | None:
    """The ordinary file that a quoted path leads to, relative to the grammar that holds it."""
    written = name.value.replace("\\", "/")
    if written.startswith("//"):  # On Windows even a look at such a path contacts the server.
        raise fault(name, "a grammar cannot name a network path", "copy the file next to it")
    path = folder_of(name) / written
    try:
        check_allowed(path)
    except PhonodslError:
        message = f"{name.text} is outside the project's folder"
        raise fault(name, message, "put a copy of it there") from None
    # Unlike pathlib, os.path does not raise for a name that no file could have.
    return path if os.path.isfile(path) else None  # noqa: PTH113


def included_file(name: Node) -> Path:
    """The grammar that an `include` line means: a file, or else a shipped grammar."""
    path = named_file(name) or shipped_grammars().get(name.value)
    if path is None:
        hint = near_miss(name.value, shipped_grammars()) or "a path starts at this grammar's folder"
        raise fault(name, f"there is no file or shipped grammar {name.text}", hint)
    if path.resolve().suffix.lower() != ".phon":
        hint = f"a feature table is read with `features from {name.text}`"
        raise fault(name, "only a `.phon` file can be included", hint)
    return path


class Includes:
    """A grammar's declarations, with those of each included file in place of its `include` line.

    A file included twice counts once. `brought` lists what each of the grammar's own `include`
    lines stands for, and `files` every file that was read. `unfinished` is `Document.unfinished`
    for all the files together.
    """

    def __init__(self, document: Document, report: Report) -> None:
        self.unfinished = list(document.unfinished)
        self.brought: dict[Node, list[Node]] = {}
        self.declarations: list[Node] = []
        self._report = report
        self._token_count = document.token_count
        self.files: set[Path] = set()
        chain = [document.source.path.resolve()] if document.source.path else []
        for statement in document.of(*DECLARATIONS):
            declarations = list(self._expand(statement, chain))
            self.declarations += declarations
            if statement.kind == "include":
                self.brought[statement] = declarations

    def _expand(self, statement: Node, chain: list[Path]) -> Iterator[Node]:
        if statement.kind != "include":
            yield statement
            return
        self.unfinished.append(statement)
        with self._report.recording():
            name = statement.children[0]
            path = included_file(name)
            real = path.resolve()
            if real in chain:
                cycle = " includes ".join(file.name for file in [*chain[chain.index(real) :], real])
                raise fault(name, f"the includes go round in a circle: {cycle}")
            if real not in self.files:
                for declaration in self._read(name, path).of(*DECLARATIONS):
                    yield from self._expand(declaration, [*chain, real])
            self.unfinished.remove(statement)

    def _read(self, name: Node, path: Path) -> Document:
        if len(self.files) == MAX_INCLUDES:
            message = f"a grammar can include at most {MAX_INCLUDES} files"
            raise past_limit(name, message, "join some of them into one")
        if self._token_count > MAX_TOKENS:
            raise GrammarError
        self.files.add(path.resolve())
        try:
            document = parse_document(Source(read_text(path), path, name.source.version))
        except PhonodslError as error:
            raise fault(name, str(error).removesuffix(".")) from None
        if document.errors and not document.of("version", *DECLARATIONS):
            hint = f"`phonodsl check` on {name.text} itself will say what is wrong with it"
            raise fault(name, f"{name.text} has no declarations that can be read", hint)
        self._token_count += document.token_count
        if self._token_count > MAX_TOKENS:
            raise too_many_tokens(name)
        check_version(document)
        self._report.errors += document.errors
        self.unfinished += document.unfinished
        return document
