"""The files that an experiment names, read once, and made independent of where they lie."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os.path import exists, expanduser, isfile
from pathlib import Path
from typing import Any

import numpy as np

from phonodsl.datasets.locate import locate, locate_dataset, shipped_grammars
from phonodsl.datasets.registry import PUBLISHED, SHIPPED
from phonodsl.errors import PhonodslError
from phonodsl.experiments.toml_table import TomlTable
from phonodsl.files import Source, read_bytes
from phonodsl.language.editing import extended
from phonodsl.language.portability import check_nothing_is_outside, self_contained
from phonodsl.language.reader import parse
from phonodsl.models.grammar import Grammar
from phonodsl.models.kinds import KINDS
from phonodsl.models.loading import load_grammar
from phonodsl.models.trainer import Trainer
from phonodsl.phonology.corpus import Corpus, Ratings
from phonodsl.tables.corpora import read_corpus
from phonodsl.tables.ratings import read_ratings

_LAYOUT = ("file", "name", "column", "sheet", "groups")
_BEFORE_SETTINGS = re.compile(r":(?=[a-z][\w-]*=)")


@dataclass
class Inputs:
    """Paths start at `folder`. `checksums` collects that of each file, by its name as written."""

    folder: Path
    allow_outside: bool = False
    checksums: dict[str, str] = field(default_factory=dict)

    def corpus(self, section: TomlTable, given: str | dict[str, Any]) -> Corpus:
        section = _layout(section, given, _LAYOUT)
        column, sheet = section.one("column", str), section.one("sheet", str)
        path = self._path(section, section.needed("file", str), data=True)
        corpus = read_corpus(path, column=column, sheet=sheet)
        groups = next((c for name, c in corpus.columns.items() if name.lower() == "group"), None)
        return _named(section, corpus.take(_in_groups(section, groups, len(corpus))))

    def ratings(self, section: TomlTable, given: str | dict[str, Any]) -> Ratings:
        section = _layout(section, given, (*_LAYOUT, "rating", "regroup"))
        layout = {name: section.one(name, str) for name in ("column", "sheet", "rating")}
        whole = read_ratings(self._path(section, section.needed("file", str), data=True), **layout)
        whole = _regrouped(section, whole)
        chosen = whole.take(_in_groups(section, whole.groups, len(whole.values)))
        return replace(chosen, items=_named(section, chosen.items))

    def features(self, section: TomlTable, name: str) -> Grammar:
        return self._portable(load_grammar(self._path(section, name)))

    def model(self, section: TomlTable, text: str) -> Trainer:
        name = _BEFORE_SETTINGS.split(text, maxsplit=1)[0]
        if name in ("learn", *KINDS):
            with section.blamed():
                return Trainer(name, Trainer.of(text).settings if text != name else {})
        found = Trainer.of(f"{self._path(section, name)}{text.removeprefix(name)}")
        model = self._portable(found.grammar) if found.grammar else found.model
        return Trainer(model, found.settings, name)

    def declared(self, section: TomlTable, features: Grammar | None, text: str) -> Grammar:
        """The features, if there are any, with further declarations such as a tier."""
        with section.within("declare", {}).blamed():
            return self._portable(
                Grammar(extended(features.spec, text) if features else parse(text))
            )

    def _portable(self, grammar: Grammar) -> Grammar:
        """With its includes and tables written in: a worker has none of our files."""
        if not self.allow_outside:
            check_nothing_is_outside(grammar.spec, [self.folder])
        return Grammar(parse(self_contained(grammar.spec)))

    def _path(self, section: TomlTable, name: str, *, data: bool = False) -> Source:
        """A file beside the experiment wins over a name. The current folder plays no part."""
        with section.blamed():
            path = self._find(name, data)
        self.checksums[name] = digest(read_bytes(path))
        # Messages read better with a data set's name than with the place of its download.
        return path if isfile(name) or isfile(self.folder / expanduser(name)) else name  # noqa: PTH111, PTH113

    def _find(self, name: str, data: bool) -> Path:
        if not name.isprintable():
            raise PhonodslError(f"in {name!r}, a backslash was read as an escape. Write / instead.")
        # Unlike pathlib, os.path doesn't raise for a name that no file could have.
        path, grammar = self.folder / expanduser(name), shipped_grammars().get(name)  # noqa: PTH111
        if isfile(path):  # noqa: PTH113
            return path
        if (name in SHIPPED or name in PUBLISHED) and (data or not grammar):
            return locate_dataset(name)
        if grammar:
            return grammar
        if name == "-" or exists(name):  # noqa: PTH110
            raise PhonodslError(f"there is no file {path}. Paths start at the experiment's folder.")
        return locate(path if path.suffix else name)  # This fails, with the names that come near.


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(value: Any) -> str:
    """A checksum of plain data, in which corpora, ratings and grammars stand for their contents."""
    return digest(json.dumps(value, sort_keys=True, default=_contents).encode())


def _contents(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, Corpus | Ratings):
        return vars(value)
    return list(value) if isinstance(value, range) else str(value)


def _layout(section: TomlTable, given: str | dict[str, Any], known: Sequence[str]) -> TomlTable:
    section = TomlTable({"file": given} if isinstance(given, str) else given, section.place)
    section.only(known)
    return section


def _named(section: TomlTable, corpus: Corpus) -> Corpus:
    return replace(corpus, source=section.one("name", str) or section.values["file"])


def _regrouped(section: TomlTable, ratings: Ratings) -> Ratings:
    """`regroup = { marginal = ["b w i k"] }` moves that word into that group."""
    listed = section.within("regroup", section.one("regroup", dict, default={}))
    moved = {form: group for group in listed.values for form in listed.several(group, str)}
    if not moved:
        return ratings
    forms, file = ratings.items.forms, section.values["file"]
    if ratings.groups is None:
        raise listed.fault(f"{file} has no groups.")
    if absent := [form for form in moved if form not in forms]:
        raise listed.fault(f"{file} has no word {absent[0]!r}. Spell it as the file does.")
    return replace(ratings, groups=list(map(moved.get, forms, ratings.groups, strict=True)))


def _in_groups(section: TomlTable, groups: Sequence[str] | None, size: int) -> Sequence[int]:
    wanted = section.several("groups", str)
    if not wanted:
        return range(size)
    known = list(dict.fromkeys(groups or ()))
    for name in wanted:
        if name not in known:
            others = f"Its groups are: {', '.join(known[:20])}." if known else "It has no groups."
            raise section.fault(f"{section.values['file']} has no group {name!r}. {others}")
    return [row for row, group in enumerate(groups or ()) if group in wanted]
