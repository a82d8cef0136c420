"""One model, trained once and tested. A task holds all its data, so it can run on any machine."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module, metadata
from typing import Any, NamedTuple

import numpy as np
lazy from threadpoolctl import threadpool_limits

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.likelihood import logprobs
from phonodsl.evaluation.measures import correlation
from phonodsl.language.portability import self_contained
from phonodsl.models.backends.backend import Backend
from phonodsl.models.grammar import Grammar
from phonodsl.models.model import Model
from phonodsl.models.trainer import Trainer
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.corpus import Corpus, Ratings
from phonodsl.phonology.encoding import encode, infer_inventory
from phonodsl.phonology.splits import corpus_folds
from phonodsl.phonology.words import Words
from phonodsl.reporter import no_progress, report_to
from phonodsl.reporting.comparison import Comparison
from phonodsl.version import VERSION

Row = dict[str, Any]

_ONE_AT_A_TIME = threading.Lock()


class Cosine(NamedTuple):
    column: str
    segment: str
    members: Sequence[str]


class Outcome(NamedTuple):
    """The rows of statistics, the warnings given, and the trained model's file with its suffix."""

    rows: list[Row]
    warnings: list[str]
    model: bytes
    suffix: str


@dataclass(frozen=True, eq=False)
class SingleRun:
    """`fold` counts from 1 up to `folds`. With no `corpus`, the model is tested as it is."""

    trainer: Trainer
    corpus: Corpus | None
    features: Grammar | None
    ratings: Sequence[Ratings]
    heldout: Corpus | None
    frequency: str | None
    seed: int
    fold: int | None
    folds: int | None
    options: Mapping[str, Any]
    cosines: Sequence[Cosine]
    versions: Mapping[str, str] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "versions", self.installed())

    def installed(self) -> dict[str, str]:
        """The releases here that the numbers depend on."""
        libraries = ["numpy", "scipy", "scikit-learn"]
        if self.trainer.kind.startswith("rnn"):
            libraries.append("torch")
        return {"phonodsl": VERSION} | {name: _release(name) for name in libraries}

    def split(self) -> tuple[Corpus | None, Corpus | None]:
        """The words to train on and those held out, in the folds that `compare` would draw."""
        if self.corpus is None or not (self.fold and self.folds):
            return self.corpus, self.heldout
        grammar = self.trainer.grammar or self.features
        inventory = grammar.inventory if grammar else infer_inventory(self.corpus)
        words = encode(self.corpus, inventory, self.options.get("unknown", "error"))
        fold = corpus_folds(self.corpus, words, self.folds, self.seed)[self.fold - 1]
        return fold.train, fold.heldout


class Assessment(Comparison):
    """A task's model, once trained, on one set of ratings."""

    def __init__(
        self, task: SingleRun, name: str, model: Model, ratings: Ratings | None, **more: Any
    ):
        train, heldout = task.split()
        # Given a corpus, a comparison would weight a grammar that is meant to have no weights.
        settings = {"as": "categorical"} if model.kind == "categorical" else {}
        options = {**task.options, "refit": None, "baseline": None, "seed": task.seed, **more}
        if task.frequency:
            options["frequency"] = "counts"  # The held-out words keep theirs, under any scheme.
        models: Any = {name: Trainer(model, settings)}
        super().__init__(models, ratings=ratings, heldout=heldout, train=train, **options)

    def rows(self) -> list[Row]:
        """Those of `compare`, with the figures that only experiments have."""
        table, study = self.table(), self.study
        columns = {name: np.asarray(table[name]).tolist() for name in table if name != "model"}
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        (entry,), items = study.entries, study.items
        model = entry.model
        if items:
            prediction = study.predictions[entry.name]
            padded = _padded_perplexities(model, prediction.words)
            for row in rows:
                at, responses = items.subsets[row["group"]]
                row["padded_perplexity"] = float(padded[at].mean())
                if items.rated and np.isfinite(padded[at]).all():
                    logs = -np.log(padded[at])
                    row["pearson_log_perplexity"] = correlation(logs, responses.means)
                if items.rated and prediction.accepted is not None:
                    verdicts = prediction.accepted[at].astype(float)
                    row["pearson_accepted"] = correlation(verdicts, responses.means)
        if entry.train:
            rows[0] |= model.training_figures(study.training_words(entry))
        return rows


def attempt(key: str, task: SingleRun, quiet: bool) -> tuple[str, Outcome | str]:
    """The task's outcome, or the message of the fault that stopped it."""
    told: list[str] = []
    shown = {"progress": no_progress} if quiet else {}
    try:
        with _undisturbed(), report_to(warn=told.append, note=lambda message: None, **shown):
            model, rows = _perform(task)
            suffix = ".phon" if model.grammar else ".model"
            return key, Outcome(rows, list(dict.fromkeys(told)), _file_of(model), suffix)
    except PhonodslError as error:
        return key, str(error)
    except KeyboardInterrupt:
        # The learner's own interruption holds half a grammar, which must go no further.
        raise KeyboardInterrupt from None


def _perform(task: SingleRun) -> tuple[Model, list[Row]]:
    for name, release in task.installed().items():
        if release != task.versions[name]:
            raise PhonodslError(
                f"A worker has {name} {release}, but the experiment was started with "
                f"{task.versions[name]}. Install the same release on every machine."
            )
    train, heldout = task.split()
    tested = [*(each.items for each in task.ratings), heldout]
    model = task.trainer.fit(
        train,
        features=task.features,
        frequency=task.frequency,
        seed=task.seed,
        covering=[each for each in tested if each is not None],
        **{
            key: task.options[key]
            for key in ("refit", "unknown", "onsets", "baseline")
            if key in task.options
        },
    )
    frequency = None if train is None else model.provenance.get("frequency", task.frequency)
    rows = []
    tests: Sequence[Ratings | None] = task.ratings
    for ratings in tests or [None]:
        own = Assessment(task, task.trainer.source or model.kind, model, ratings).rows()
        for column, segment, members in task.cosines:
            own[0][column] = model.cosine(segment, members)  # type: ignore[attr-defined]
        source = ratings.items.source if ratings else None
        rows += [{"frequency": frequency, "ratings": source, **row} for row in own]
    return model, rows


def _padded_perplexities(model: Model, words: Words) -> Floats:
    """As Mayer & Nelson's program has them: it counts both boundaries, though it predicts one."""
    scores = logprobs(model, words) if model.kind == "rnn-lm" else None
    return np.full(len(words), np.nan) if scores is None else np.exp(-scores / (words.lengths + 2))


@contextmanager
def _undisturbed() -> Iterator[None]:
    """The same arithmetic wherever this runs.

    A Dask worker runs tasks in threads, which would share PyTorch's random numbers. More threads
    in BLAS would add in another order, and a limit reaches only the copies that are loaded, so
    SciPy's is loaded first.
    """
    import_module("scipy.linalg")
    with _ONE_AT_A_TIME, threadpool_limits(1):
        yield


def _file_of(model: Model) -> bytes:
    """Made in memory, since a worker that is stopped could not remove a temporary file."""
    if model.grammar:
        return self_contained(model.grammar.spec).encode()
    assert isinstance(model, Backend)
    return model.to_bytes()


@cache
def _release(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "missing"
