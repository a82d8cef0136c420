"""`score`: several models' scores for the same words, side by side."""

from dataclasses import replace
from typing import Any

import numpy as np
lazy import pandas as pd

from phonodsl.errors import PhonodslError
from phonodsl.evaluation.names import Models, named
from phonodsl.evaluation.onsets import may_model_onsets
from phonodsl.models.model import Model
from phonodsl.phonology.arrays import Floats
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.table import Table, to_frame
from phonodsl.reporter import command, note, option, report_to, warn
from phonodsl.tables.corpora import WordSource, as_corpus


def score(models: Models, words: WordSource, **options: Any) -> pd.DataFrame:
    """The words with their own columns, and each model's `wellformedness` under the model's name.

    `models` is a list, or a mapping from names to models. `options` are those of `sheet`.

    >>> score(["english-onsets", "sonority"], ["B L", "B N"]).columns.tolist()
    ['form', 'english-onsets', 'sonority']
    """
    frame = to_frame(sheet(models, words, **options))
    given: Any = words
    if hasattr(given, "iloc") and len(given) == len(frame):
        frame.index = given.index
    return frame


def sheet(
    models: Models,
    words: WordSource,
    *,
    unknown: str = "error",
    onsets: bool = False,
    reading: str | None = None,
    temperature: float | None = None,
) -> Table:
    """`score` as plain columns. Every row stays, with an empty cell where a model skipped it.

    `onsets` applies to the models of onsets, and `reading` and `temperature` to the grammars.
    """
    trainers = named(models)
    if kinds := [name for name, each in trainers.items() if each.untrained]:
        raise PhonodslError(f"{kinds[0]} is a kind of model. Make one with {command('train')}.")
    loaded = {name: trainer.fit() for name, trainer in trainers.items()}
    cut = [name for name, model in loaded.items() if onsets and may_model_onsets(model, None)]
    if onsets and not cut:
        raise PhonodslError(f"{option('onsets', True)} is for models of onsets, and none is here.")
    if cut:
        note(f"Only the onsets are scored by {', '.join(cut)}.")
    corpus, scores = as_corpus(words, counts=False), {}
    for name, model in loaded.items():
        own: dict[str, Any] = {"unknown": unknown, "onsets": name in cut}
        if model.grammar:
            own["reading"] = reading
            if (reading or model.kind) == "maxent":
                own["temperature"] = temperature
        scores["form (model)" if name == "form" else name] = _scores(name, model, corpus, own)
    table: Table = {"form": corpus.forms}
    for name, cells in corpus.columns.items():
        while name in scores or name in table:
            name += "_input"
        table[name] = cells
    return table | scores


def _scores(name: str, model: Model, corpus: Corpus, options: dict[str, Any]) -> Floats:
    """With the model's name on whatever it has to say."""
    numbered = replace(corpus, columns={"row": list(map(str, range(len(corpus))))})
    said: list[str] = []
    try:
        with report_to(warn=said.append):
            table = model.score_table(numbered, **options)
    except PhonodslError as error:
        raise type(error)(f"{error}\nThe model is {name}.") from None
    for message in said:
        warn(f"{name}: {message}")
    scores = np.full(len(corpus), np.nan)
    scores[list(map(int, table["row"]))] = table["wellformedness"]
    return scores
