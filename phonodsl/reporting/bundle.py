"""A comparison as a paper's supplement: its grammars, its report, and a file that repeats it."""

import hashlib
import math
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.results import FIGURES
from phonodsl.evaluation.study import Study
from phonodsl.files import make_folder, read_bytes, write_file
from phonodsl.language.portability import check_nothing_is_outside, self_contained
from phonodsl.models.backends.backend import Backend
from phonodsl.models.grammar import Grammar
from phonodsl.phonology.corpus import Corpus, Ratings
from phonodsl.phonology.table import Table, rows_of
from phonodsl.reporter import note, option, quietly
from phonodsl.reporting.file_names import file_stems
from phonodsl.tables.corpora import read_corpus
from phonodsl.tables.ratings import read_ratings
from phonodsl.tables.writing import render_table
from phonodsl.version import VERSION

EXPERIMENT, REPORT, CHECKSUMS, DATA = "experiment.toml", "report.html", "checksums.txt", "data"

MARGIN = 0.0005
"""A figure comes out if it is this near or, beyond ±1, within this share of itself."""

type Figures = dict[tuple[tuple[str, str], ...], dict[str, float]]
"""For each row, named by its model, its group and any rival, the figures by their names."""

_OPENING = f"""# A comparison made with phonodsl {VERSION}, and the figures that it gave.
# To see whether each still comes out:  phonodsl run {EXPERIMENT}
# A data file that is not where this says is looked for, by its name, in the folder {DATA}.

"""


def figures_of(tables: Mapping[str, Table]) -> Figures:
    """The finite figures in a comparison's `statistics`, `differences` and `increments`."""
    found: Figures = {}

    def keep(row: dict[str, Any], keys: tuple[str, ...], figures: dict[str, float]) -> None:
        own = found.setdefault(tuple((key, row[key]) for key in keys), {})
        own |= {name: float(value) for name, value in figures.items() if math.isfinite(value)}

    for row in rows_of(tables["statistics"]):
        keep(row, ("model", "group"), {name: row[name] for name in ("n", *FIGURES)})
    for row in rows_of(tables.get("differences", {})):
        name = row["statistic"]
        ends = {name: row["difference"], f"{name}_low": row["low"], f"{name}_high": row["high"]}
        keep(row, ("model", "versus", "group"), ends)
    for row in rows_of(tables.get("increments", {})):
        ends = {"gain": row["gain"], "gain_low": row["low"], "gain_high": row["high"]}
        keep(row, ("model", "added_to"), ends)
    return found


class Bundle:
    """`layout` is how the ratings were read or, without any, the held-out words.

    Its keys that start with `train_` are for the training corpus.
    """

    def __init__(self, study: Study, folder: Path, with_data: bool, layout: Mapping[str, str]):
        self.study, self.folder, self.with_data = study, folder, with_data
        self.layout = {key: each for key, each in layout.items() if not key.startswith("train_")}
        self.train_layout = {
            key.removeprefix("train_"): layout[key] for key in layout if key not in self.layout
        }
        self.checksums: dict[str, str] = {}
        self.left_out: list[str] = []

    def check_consent(self) -> None:
        """The grammars are written with the files that they name, which may be private."""
        for grammar in (self.study.features, *(e.trainer.grammar for e in self.study.entries)):
            if grammar:
                check_nothing_is_outside(grammar.spec)

    def write(self, figures: Figures, report: str) -> None:
        study = self.study
        design: dict[str, Any] = dict(self._all_data())
        if study.options.features is not None and study.features:
            design["features"] = self._grammar("models/declarations/features.phon", study.features)
        design |= self._options() | {"models": dict(self._models())}
        self._write(REPORT, report)
        lines = (f"{digest}  {name}\n" for name, digest in self.checksums.items())
        self._write(CHECKSUMS, "".join(lines))
        sections = {"comparison": design, "checksums": self.checksums}
        text = tomli_w.dumps(sections) + "".join(map(_published, figures.items()))
        self._write(EXPERIMENT, _OPENING + text)
        if self.left_out:
            note(
                f"The bundle has only the checksums of {', '.join(self.left_out)}. To put copies "
                f"in it, use {option('with_data', True)}."
            )

    def _options(self) -> dict[str, Any]:
        options = self.study.options
        declared = options.declared().items()
        chosen = {
            n: value for n, each in declared if (value := getattr(options, n)) != each.default
        }
        return chosen | {n: getattr(options, n) for n in ("good", "bad") if getattr(options, n)}

    def _models(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each as it was given, so that whatever was trained is trained again."""
        entries = self.study.entries
        stems = file_stems([entry.name for entry in entries])
        for entry in entries:
            trainer, stem = entry.trainer, f"models/{stems[entry.name]}"
            if trainer.untrained:
                source = trainer.kind
            elif trainer.grammar:
                source = self._grammar(f"{stem}.phon", trainer.grammar)
            else:
                assert isinstance(entry.model, Backend)
                source = self._put(f"{stem}.model", entry.model.to_bytes())
            trained = entry.model.grammar
            if trained and (not trainer.grammar or str(trained) != str(trainer.grammar)):
                self._grammar(f"{stem}.fitted.phon", trained)
            yield entry.name, {"model": source, **trainer.settings}

    def _grammar(self, name: str, grammar: Grammar) -> str:
        return self._put(name, self_contained(grammar.spec).encode())

    def _put(self, name: str, content: bytes) -> str:
        self._write(name, content)
        self.checksums[name] = _digest(content)
        return name

    def _write(self, name: str, content: str | bytes) -> None:
        """The user named only the folder, which may hold their own files under these names."""
        make_folder((self.folder / name).parent)
        write_file(self.folder / name, content, editable=True)

    def _all_data(self) -> Iterator[tuple[str, dict[str, str]]]:
        study = self.study
        if study.ratings:
            yield "ratings", self._data("ratings", study.ratings, self.layout)
        if study.heldout is not None:
            yield (
                "heldout",
                self._data("heldout", study.heldout, {} if study.ratings else self.layout),
            )
        if study.train is not None:
            yield "train", self._data("train", study.train, self.train_layout)

    def _data(self, use: str, data: Ratings | Corpus, layout: Mapping[str, str]) -> dict[str, str]:
        """Where a reader finds it. What no file gives, as a DataFrame, has to be written out."""
        corpus = data.items if isinstance(data, Ratings) else data
        if not _is_in_its_file(data, corpus, layout):
            note(f"No file gives {corpus.source} as it was used, so the bundle holds a copy.")
            return {
                "file": self._put(f"{DATA}/{use}.tsv", render_table(_tidy(data), "tsv").encode())
            }
        path, name = Path(corpus.source), corpus.source
        if path.is_file():  # Otherwise it is a data set's name, which works anywhere.
            if self.with_data:
                taken = self.checksums.get(name := f"{DATA}/{path.name}", corpus.sha256)
                if taken != corpus.sha256:
                    name = f"{DATA}/{use}-{path.name}"
                return {"file": self._put(name, read_bytes(path)), **layout}
            self.left_out.append(name := path.name)
            with suppress(ValueError):  # On Windows, the two may be on different drives.
                name = Path(os.path.relpath(path.resolve(), self.folder.resolve())).as_posix()
        self.checksums[name] = corpus.sha256
        return {"file": name, **layout}


def _is_in_its_file(data: Ratings | Corpus, corpus: Corpus, layout: Mapping[str, str]) -> bool:
    """Whether reading its source again, in this way, gives the same data."""
    if not corpus.sha256 or (Path(corpus.source).exists() and not Path(corpus.source).is_file()):
        return False
    read = read_ratings if isinstance(data, Ratings) else read_corpus
    with quietly(), suppress(PhonodslError):
        again = read(corpus.source, **layout)
        return render_table(_tidy(again), "tsv") == render_table(_tidy(data), "tsv")
    return False


def _tidy(data: Ratings | Corpus) -> Table:
    if isinstance(data, Corpus):
        return {"form": data.forms, "count": data.counts}
    forms = [form for form, own in zip(data.items, data.responses, strict=True) for _ in own]
    ratings = [value for own in data.responses for value in own.tolist()]
    rated: Table = {} if all(map(math.isnan, ratings)) else {"rating": ratings}
    return {"form": forms, **rated, **data.response_columns}


def _published(row: tuple[tuple[tuple[str, str], ...], dict[str, float]]) -> str:
    """A block with a line for each figure, which a TOML writer would spread over several."""
    keys, figures = row
    lines = []
    for name, value in figures.items():
        margin = f", within = {MARGIN * abs(value):.2g}" if abs(value) > 1 and value % 1 else ""
        lines.append(f'  {{ statistic = "{name}", value = {round(value, 6):.15g}{margin} }},\n')
    head = tomli_w.dumps({**dict(keys), "within": MARGIN})
    return f"\n[[published]]\n{head}figures = [\n{''.join(lines)}]\n" if lines else ""


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
