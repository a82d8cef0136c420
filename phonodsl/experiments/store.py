"""The folder of results. Each finished run is a JSON file and a model, named by the run's key."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from phonodsl.errors import PhonodslError
from phonodsl.experiments.inputs import digest, fingerprint
from phonodsl.experiments.single_run import Outcome, Row
from phonodsl.files import Source, read_bytes, write_file
from phonodsl.overwriting import unprotected
from phonodsl.reporter import option

RESULTS, PUBLISHED, REPORT, FIGURES = "results.tsv", "published.tsv", "report.html", "figures"

_RUNS = "finished-runs"
# Windows takes paths of up to 260 characters, so names are short. The checksum has it all.
_NAME_LENGTH = 16


class Record(NamedTuple):
    """An outcome as it is kept. `file` is the model's, from the folder of results."""

    rows: list[Row]
    warnings: list[str]
    file: str


class Store:
    def __init__(self, folder: Source):
        self.folder = Path(folder)
        if os.fspath(folder) == "-":
            raise PhonodslError("The results go in a folder, so the output cannot be -.")
        try:
            if not (self.folder / _RUNS).is_dir():
                self._check_nothing_is_lost()
                (self.folder / _RUNS).mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise PhonodslError(f"Cannot make the folder {folder}: {reason}.") from None

    @unprotected()
    def find(self, key: str) -> Record | None:
        """The finished run, unless it is missing or either of its files has changed."""
        try:
            kept = json.loads(read_bytes(self.folder / _name(key, ".json")))
            record = Record(kept["rows"], kept["warnings"], _name(key, kept["suffix"]))
            whole = kept["checksum"] == _checksum(
                key, record, read_bytes(self.folder / record.file)
            )
        except PhonodslError, ValueError, KeyError, TypeError, RecursionError:
            return None
        return record if whole else None

    @unprotected()
    def keep(self, key: str, outcome: Outcome) -> Record:
        record = Record(outcome.rows, outcome.warnings, _name(key, outcome.suffix))
        kept = {"rows": record.rows, "warnings": record.warnings, "suffix": outcome.suffix}
        kept["checksum"] = _checksum(key, record, outcome.model)
        write_file(self.folder / record.file, outcome.model)
        write_file(self.folder / _name(key, ".json"), json.dumps(kept))
        return record

    def _check_nothing_is_lost(self) -> None:
        for name in (RESULTS, PUBLISHED, REPORT):
            if (self.folder / name).exists():
                raise PhonodslError(
                    f"{self.folder / name} would be replaced, and no experiment wrote it. "
                    f"Choose another folder with {option('output')}."
                )


def _name(key: str, suffix: str) -> str:
    if suffix not in (".json", ".phon", ".model"):
        raise ValueError(suffix)
    return f"{_RUNS}/{key[:_NAME_LENGTH]}{suffix}"


def _checksum(key: str, record: Record, model: bytes) -> str:
    return fingerprint([key, record, digest(model)])
