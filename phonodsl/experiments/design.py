"""Reading an experiment file, and crossing its factors into runs. See docs/experiments.md."""

import math
import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from phonodsl.errors import LimitError, PhonodslError
from phonodsl.evaluation.items import items_of
from phonodsl.evaluation.settings import CompareSettings
from phonodsl.experiments.claims import Claim, Plot, read_claims, read_plots
from phonodsl.experiments.inputs import Inputs, fingerprint
from phonodsl.experiments.single_run import Cosine, SingleRun
from phonodsl.experiments.toml_table import TomlTable
from phonodsl.files import Source, name_of, read_text
from phonodsl.language.reader import parse_set
from phonodsl.models.backends.backend import code_of
from phonodsl.models.grammar import Grammar
from phonodsl.models.trainer import Trainer
from phonodsl.phonology.corpus import Corpus, Ratings
from phonodsl.settings import FREQUENCIES

MAX_RUNS = 10_000


_SCORING = {
    name: each.type
    for name, each in CompareSettings.declared().items()
    if name not in ("frequency", "seed", "folds")
}
"""The keys that are `compare`'s settings. The others are factors, with keys of their own."""
_OF_MODELS = ("frequencies", "seeds", "good", "bad", "cosines", *_SCORING)
"""The keys that a model may set for itself."""
_OF_PARTS = ("models", "corpora", "ratings", "heldout", "features", "declare", "folds", *_OF_MODELS)
_OF_FILES = ("title", "parts", "published", "plots")


@dataclass(frozen=True, eq=False)
class Run:
    """A task, with the names that the table gives it. Trials with one `key` give one result."""

    part: str
    model: str
    varied: Mapping[str, Any]
    task: SingleRun
    key: str

    def __str__(self) -> str:
        task = self.task
        names = [self.part, self.model, *(f"{name}={cell}" for name, cell in self.varied.items())]
        if task.corpus is not None:
            names += [task.corpus.source, task.frequency or "", f"seed {task.seed}"]
        return ", ".join(filter(None, [*names, (f"fold {task.fold}" if task.fold else "")]))


@dataclass(frozen=True, eq=False)
class Experiment:
    """`checksums` has that of each file that it reads."""

    name: str
    title: str
    runs: Sequence[Run]
    claims: Sequence[Claim]
    plots: Sequence[Plot]
    checksums: Mapping[str, str]


def read_experiment(source: Source | Mapping[str, Any], allow_outside: bool = False) -> Experiment:
    """From a file, or from a mapping of the same shape. Every input is read and checked here.

    >>> design = {"models": "ngram", "corpora": "cmu-onsets", "seeds": 2, "folds": 3}
    >>> [str(run) for run in read_experiment(design).runs][2:4]
    ['ngram, cmu-onsets, seed 0, fold 3', 'ngram, cmu-onsets, seed 1, fold 1']
    """
    if isinstance(source, Mapping):
        name, section, folder = "experiment", TomlTable(source, "The experiment"), Path()
    else:
        name = "experiment" if os.fspath(source) == "-" else Path(source).stem
        section, folder = TomlTable(read_toml(source), name_of(source)), Path(source).parent
    inputs = Inputs(folder, allow_outside)
    section.only((*_OF_FILES, *_OF_PARTS))
    claims, plots = read_claims(section), read_plots(section)
    common = {key: value for key, value in section.values.items() if key in _OF_PARTS}
    parts = section.within("parts", section.one("parts", dict) or {"": {}})
    runs: list[Run] = []
    for part in parts.values:
        own = (
            section.within(f"part {part}", parts.one(part, dict))
            if part
            else TomlTable({}, section.place)
        )
        own.only(_OF_PARTS)
        for run in _runs(part, TomlTable({**common, **own.values}, own.place), inputs):
            runs.append(run)
            _check_size(len(runs), section)
    title = section.one("title", str, default=name)
    return Experiment(name, title, runs, claims, plots, inputs.checksums)


def read_toml(source: Source) -> dict[str, Any]:
    text = read_text(source)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = " In a path, write / for each backslash." if "\\" in text else ""
        hint += (
            ' Text goes in straight quotes, as in "ngram".' if "Invalid value" in str(error) else ""
        )
        raise PhonodslError(f"{name_of(source)} is not valid TOML: {error}.{hint}") from None


def _runs(part: str, section: TomlTable, inputs: Inputs) -> Iterator[Run]:
    corpora = [inputs.corpus(section, each) for each in section.several("corpora", str, dict)]
    ratings = [inputs.ratings(section, each) for each in section.several("ratings", str, dict)]
    _check_names(section, corpora)
    _check_names(section, [each.items for each in ratings])
    given = section.one("heldout", str, dict)
    heldout = None if given is None else inputs.corpus(section, given)
    folds = section.one("folds", int)
    if not ratings and heldout is None and folds is None:
        raise section.fault("there is nothing to test against. Give ratings, heldout or folds.")
    if heldout is not None and folds is not None:
        raise section.fault("give heldout or folds, not both: each says which words are held out.")
    models = dict(_models(section, inputs))
    features = _features(section, inputs, [trainer for trainer, _ in models.values()])

    # Large corpora are fingerprinted once, and not for every run.
    tests = fingerprint([ratings, heldout, features])
    prints = {id(corpus): fingerprint(corpus) for corpus in corpora}
    for name, (trainer, own) in models.items():
        options, cosines = _options(own, ratings, folds), _cosines(own, trainer, features)
        trains = trainer.trains(options.get("refit", False))
        if trainer.untrained and not corpora:
            raise own.fault(f"{trainer.model} needs words to learn from. Give corpora.")
        if not (trains and corpora) and not ratings and heldout is None:
            raise own.fault("folds are for models that are trained. Give corpora, or refit = true.")
        factors: list[Sequence[Any]] = [[None], [None], [0], [None]]
        if trains and corpora:
            factors = [
                corpora,
                _frequencies(own),
                _seeds(own),
                range(1, (folds or 0) + 1) or [None],
            ]
        identity = _identity(trainer, inputs)
        for varied, variant in _variants(own, trainer):
            for corpus, frequency, seed, fold in product(*factors):
                chosen = (frequency, seed, fold, fold and folds, options, cosines)
                task = SingleRun(variant, corpus, features, ratings, heldout, *chosen)
                data = [identity, variant.settings, prints.get(id(corpus)), tests]
                yield Run(part, name, varied, task, fingerprint([*data, *chosen, task.versions]))


def _names_a_model(key: str, value: object) -> bool:
    """`baseline = "gross"` does, though `baseline = "uniform"` would be the setting."""
    setting = CompareSettings.declared().get(key)
    return setting is not None and bool(setting.choices) and value not in setting.choices


def _models(section: TomlTable, inputs: Inputs) -> Iterator[tuple[str, tuple[Trainer, TomlTable]]]:
    """Each model with all its settings, and the part's keys as it overrides them."""
    listed = section.values.get("models")
    if not isinstance(listed, dict):
        listed = {text: text for text in section.several("models", str)}
    if not listed:
        raise section.fault('there are no models. List some, as in models = ["gross", "ngram"].')
    for name in listed:
        if name in _OF_PARTS and not _names_a_model(name, listed[name]):
            raise section.fault(f"{name} belongs above [models], since all below it are models.")
        given = TomlTable(listed, section.place).one(name, str, dict)
        given = {"model": given} if isinstance(given, str) else given
        own = section.within(f"model {name}", {k.replace("-", "_"): v for k, v in given.items()})
        trainer = inputs.model(own, own.one("model", str, default=name))
        settings = {**trainer.settings, **own.values}
        for setting, factor in (("frequency", "frequencies"), ("seed", "seeds")):
            if setting in settings:
                value = settings.pop(setting)
                settings[factor] = value if isinstance(value, list) else [value]
        if misplaced := [key for key in settings if key in _OF_PARTS and key not in _OF_MODELS]:
            raise own.fault(
                f"{misplaced[0]} is not for one model. Put it above the models, or give this "
                "model a part of its own."
            )
        overrides = {key: settings.pop(key) for key in _OF_MODELS if key in settings}
        settings.pop("model", None)
        own = TomlTable({**section.values, **overrides}, own.place)
        yield name, (replace(trainer, settings=settings), own)


def _variants(section: TomlTable, trainer: Trainer) -> Iterator[tuple[dict[str, Any], Trainer]]:
    """A setting given as a list is a factor too."""
    settings = TomlTable(trainer.settings, section.place)
    levels = {name: settings.several(name, str, float, bool) for name in settings.values}
    if empty := [name for name in levels if not levels[name]]:
        raise section.fault(f"{empty[0]} lists nothing.")
    _check_size(math.prod(map(len, levels.values())), section)
    for values in product(*levels.values()):
        chosen = dict(zip(levels, values, strict=True))
        with section.blamed():
            replace(trainer, settings=chosen).check()
        varied = {name: chosen[name] for name in chosen if isinstance(settings.values[name], list)}
        yield varied, replace(trainer, settings=chosen)


def _identity(trainer: Trainer, inputs: Inputs) -> str:
    """A kind's name, a grammar's whole text, or the checksum of a trained model's file."""
    if trainer.grammar or trainer.untrained:
        return str(trainer.model)
    return inputs.checksums[trainer.source or ""]


def _features(section: TomlTable, inputs: Inputs, trainers: Sequence[Trainer]) -> Grammar | None:
    grammars = (each.grammar for each in trainers if each.grammar)
    name, text = section.one("features", str), section.one("declare", str)
    features = inputs.features(section, name) if name else next(grammars, None)
    return inputs.declared(section, features, text) if text else features


def _options(section: TomlTable, ratings: Sequence[Ratings], folds: int | None) -> dict[str, Any]:
    options = {
        name: section.one(name, kind) for name, kind in _SCORING.items() if name in section.values
    }
    options |= {
        name: section.several(name, str) for name in ("good", "bad") if name in section.values
    }
    with section.blamed():
        checked = CompareSettings.resolve({**options, "folds": folds})
        for each in ratings:
            items_of(each, checked.good, checked.bad, checked.by, checked.participant)
    return options


def _frequencies(section: TomlTable) -> Sequence[str | None]:
    for name in section.several("frequencies", str):
        if name not in FREQUENCIES:
            raise section.fault(f"there is no frequency {name!r}. Use {', '.join(FREQUENCIES)}.")
    return section.several("frequencies", str) or [None]


def _seeds(section: TomlTable) -> Sequence[int]:
    seeds = section.several("seeds", int)
    if isinstance(section.values.get("seeds"), int):
        if seeds[0] < 1:
            raise section.fault("seeds is how many to run, from 1, or else a list such as [0].")
        _check_size(seeds[0], section)
        return range(seeds[0])
    with section.blamed():
        return [CompareSettings.resolve({"seed": seed}).seed for seed in seeds] or [0]


def _cosines(section: TomlTable, trainer: Trainer, features: Grammar | None) -> list[Cosine]:
    listed = section.within("cosines", section.one("cosines", dict, default={}))
    if not listed.values or trainer.model != "rnn-lm":
        return []
    if features is None:
        raise listed.fault("classes are described by their features, so this needs features.")
    cosines, inventory = [], features.inventory
    for name in listed.values:
        pair = listed.within(name, listed.one(name, dict))
        pair.only(("segment", "class"))
        segment, description = pair.needed("segment", str), pair.needed("class", str)
        with pair.blamed():
            code_of(segment, inventory)
            members = parse_set(features.spec, description)
        cosines.append(Cosine(f"cosine_{name}", segment, sorted(members)))
    return cosines


def _check_names(section: TomlTable, corpora: Sequence[Corpus]) -> None:
    names = [each.source for each in corpora]
    if twice := [name for name in names if names.count(name) > 1]:
        raise section.fault(f'two lists are called {twice[0]}. Give each its own name = "…".')


def _check_size(runs: int, section: TomlTable) -> None:
    if runs > MAX_RUNS:
        raise LimitError(
            f"{section.place}: this makes more than the limit of {MAX_RUNS:,} runs. Use fewer "
            "seeds, folds or settings, or split the experiment."
        )
