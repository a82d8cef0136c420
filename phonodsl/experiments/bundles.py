"""Making a bundle's comparison again, and saying whether each of its figures comes out."""

import math
import os
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from phonodsl.datasets.registry import PUBLISHED, SHIPPED
from phonodsl.evaluation.results import table_of
from phonodsl.evaluation.settings import CompareSettings
from phonodsl.experiments import store
from phonodsl.experiments.claims import Claim, read_claims
from phonodsl.experiments.design import read_toml
from phonodsl.experiments.inputs import Inputs
from phonodsl.experiments.toml_table import TomlTable
from phonodsl.files import Source
from phonodsl.models.trainer import Trainer
from phonodsl.phonology.table import Table, rows_of
from phonodsl.render.blocks import Page, block_of
from phonodsl.reporter import note, warn
from phonodsl.reporting.bundle import DATA, EXPERIMENT, Figures
from phonodsl.reporting.comparison import Comparison
from phonodsl.tables.writing import write_table

_DATA = ("ratings", "heldout", "train")
_JOINS = {"versus": " less {}", "added_to": " added to {}", "group": ", group {}"}


@dataclass(frozen=True)
class Verification:
    """`table` has each published figure beside ours. `changed` lists files that are not theirs."""

    table: Table
    changed: list[str]

    @property
    def failed(self) -> list[dict[str, Any]]:
        return [row for row in rows_of(self.table) if not row["reproduced"]]

    @property
    def verdict(self) -> str:
        total, failed = len(self.table["figure"]), len(self.failed)
        said = f"All {total:,} figures come out."
        if failed:
            said = f"Figures that no longer come out: {failed:,} of {total:,}."
        return f"{said} Changed since: {', '.join(self.changed)}." if self.changed else said

    def page(self) -> Page:
        totals = Counter(self.table["source"])
        failures = Counter(row["source"] for row in self.failed)
        counts = ((source, total, total - failures[source]) for source, total in totals.items())
        blocks = [block_of("", table_of(("source", "figures", "reproduced"), counts))]
        if failures:
            names = ("source", "figure", "published", "ours")
            rows = ([row[name] for name in names] for row in self.failed)
            blocks.append(block_of("Not reproduced", table_of(names, rows)))
        return Page(blocks, note=self.verdict)


def bundle_file(source: object) -> Path | None:
    """The experiment file, if this is a bundle's, or is a bundle's folder."""
    if not isinstance(source, str | os.PathLike):
        return None
    path = Path(source, EXPERIMENT) if os.path.isdir(source) else Path(source)  # noqa: PTH112
    return path if os.path.isfile(path) and "comparison" in read_toml(path) else None  # noqa: PTH113


def verify(
    path: Path, output: Source | None, figure_format: str | None = None, allow_outside: bool = False
) -> Verification:
    """Also writes the comparison's table and report as they come out now."""
    section, inputs = TomlTable(read_toml(path), str(path)), Inputs(path.parent, allow_outside)
    section.only(("title", "comparison", "checksums", "published"))
    claims, stated = read_claims(section), section.one("checksums", dict, default={})
    design = section.within("comparison", section.needed("comparison", dict))
    design.only((*_DATA, "models", "features", "good", "bad", *CompareSettings.declared()))
    arguments, moved = dict(design.values), {}
    for use in _DATA:
        if (given := design.one(use, str, dict)) is not None:
            layout = {"file": given} if isinstance(given, str) else given
            name = design.within(use, layout).needed("file", str)
            moved[name] = _found(design, name, path.parent, stated.get(name))
            read = inputs.ratings if use == "ratings" else inputs.corpus
            arguments[use] = read(design, {**layout, "file": moved[name]})
    if features := design.one("features", str):
        arguments["features"] = inputs.features(design, features)
    arguments |= {side: design.several(side, str) for side in ("good", "bad")}
    arguments["models"] = _models(design, inputs)
    changed = [
        PurePosixPath(name).name
        for name, digest in stated.items()
        if inputs.checksums.get(moved.get(name, name), digest) != digest
    ]
    for name in changed:
        warn(f"{name} is not the file that the figures were made with: its checksum differs.")

    folder = store.Store(output or f"{path.stem}-results").folder
    comparison = Comparison(**arguments)
    figures = comparison.all_figures()
    names = ("source", "figure", "published", "ours", "reproduced")
    table = table_of(names, (_beside_ours(claim, figures) for claim in claims))
    write_table(folder / store.RESULTS, comparison.table())
    write_table(folder / store.PUBLISHED, table)
    comparison.report(folder / store.REPORT)
    if figure_format:
        comparison.save_figures(folder / store.FIGURES, figure_format)
    note(f"Wrote {store.RESULTS}, {store.PUBLISHED} and {store.REPORT} in {folder}.")
    return Verification(table, changed)


def _found(section: TomlTable, name: str, folder: Path, digest: object) -> str:
    """A reader has the data somewhere else than the author had."""
    bare = PurePosixPath(name).name
    for place in (name, f"{DATA}/{bare}", bare):
        if os.path.isfile(folder / place):  # noqa: PTH113
            return place
    if name in SHIPPED or name in PUBLISHED:
        return name
    known = f" Its SHA-256 checksum is {digest}." if digest else ""
    raise section.fault(
        f"the bundle does not hold {bare}. Get it from the authors, and put it in "
        f"{folder / DATA}.{known}"
    )


def _models(design: TomlTable, inputs: Inputs) -> dict[str, Trainer]:
    listed, models = design.within("models", design.needed("models", dict)), {}
    for name in listed.values:
        own = listed.within(name, listed.one(name, dict))
        trainer = inputs.model(own, own.needed("model", str))
        settings = {key: value for key, value in own.values.items() if key != "model"}
        file = inputs.folder / (trainer.source or "")
        source = str(file) if file.is_file() else trainer.source
        models[name] = replace(trainer, settings={**trainer.settings, **settings}, source=source)
    return models


def _beside_ours(claim: Claim, figures: Figures) -> tuple[str, str, float, float, bool]:
    row = {key: " ".join(map(str, values)) for key, values in claim.rows.items()}
    own = next((each for section, each in figures.items() if dict(section) == row), {})
    ours = own.get(claim.figure, math.nan)
    if row.get("group") == "all":
        del row["group"]
    source = "".join(_JOINS.get(key, "{}").format(value) for key, value in row.items())
    published = math.nan if claim.value is None else claim.value
    return source, claim.figure, published, ours, bool(claim.holds(ours))
