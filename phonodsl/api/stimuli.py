"""Minimal pairs and 2 × 2 sets from a grammar: the part of `sample` that designs an experiment."""

from collections.abc import Callable, Sequence
from pathlib import PurePath

import numpy as np

from phonodsl.analysis.stimuli import Candidate, Design, chosen_sets
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.language.diagnostics import listed, near_miss
from phonodsl.language.reader import parse_constraint
from phonodsl.models.grammar import Grammar
from phonodsl.models.model import Model
from phonodsl.models.trainer import ModelSource, Trainer
from phonodsl.phonology.arrays import Bools, Floats
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.specification import Constraint
from phonodsl.phonology.table import Table
from phonodsl.phonology.words import Words
from phonodsl.reporter import option, progress, quietly, warn

MAX_STIMULUS_SETS = 2_000

_CONDITIONS = {1: ("good", "bad"), 2: ("good", "first", "second", "both")}
_NEIGHBOURS = 300_000
"""How many changed words one round looks at."""

_ROUNDS = 8
_LEAST_POOL, _POOL_A_SET = 600, 12


def stimulus_table(
    grammar: Grammar,
    tested: Sequence[str],
    n: int,
    draw: Callable[[int], Words],
    allows: Callable[[Words], Bools],
    match: Sequence[ModelSource],
    lexicon: Corpus | None,
) -> Table:
    """`draw` tries so many more words as the good ones. See `phonodsl.sample`."""
    if len(tested) not in _CONDITIONS:
        raise PhonodslError(f"{option('pairs')} takes one constraint, or two for a 2 × 2 design.")
    if n > MAX_STIMULUS_SETS:
        raise LimitError(f"At most {MAX_STIMULUS_SETS:,} sets of stimuli can be made at a time.")
    targets = [_constraint(grammar, text) for text in tested]
    models = _matched_models(match, grammar, lexicon)
    others = [
        each
        for each in grammar.constraints
        if all((each.pattern, each.tier) != (one.pattern, one.tier) for one in targets)
    ]
    terms = np.array([grammar.spec.baseline.get(each, 0.0) for each in grammar.inventory.segments])
    pool = _pool(Design(grammar.inventory, targets, others, terms, allows), n, draw)
    if not pool:
        raise PhonodslError(
            f"No word was found in which changing one segment breaks {listed(tested)}"
            f"{' in turn and together' if len(tested) > 1 else ''}. Try another "
            f"{option('template')} or {option('length')}: every word of a set must fit it."
        )
    sets = chosen_sets(
        pool, n, [_scores(model, pool, "wellformedness") for model in models.values()]
    )
    if len(sets) < n:
        warn(f"Only {len(sets)} of the {n} sets could be made without using a word twice.")
    conditions = _CONDITIONS[len(tested)]
    table: Table = {name: [each.forms[at] for each in sets] for at, name in enumerate(conditions)}
    own = ["penalty", "wellformedness"] if grammar.has_penalties else []
    scored: list[tuple[str, Model, str]] = [(name, grammar, name) for name in own]
    scored += [(name, model, "wellformedness") for name, model in models.items()]
    for name, model, column in scored:
        scores = _scores(model, sets, column)
        table |= {f"{name}_{each}": scores[:, at] for at, each in enumerate(conditions)}
    return table


def _constraint(grammar: Grammar, text: str) -> Constraint:
    """One of the grammar's, by its name, or else one that is written out."""
    named = {each.name: each for each in grammar.constraints}
    if text in named:
        return named[text]
    if text.lstrip().startswith(("*", "require ")) or "->" in text or "→" in text:
        return parse_constraint(grammar.spec, text)
    hint = near_miss(text, named) or f"it has {listed(named) or 'none'}."
    raise PhonodslError(
        f"The grammar has no constraint called `{text}`: {hint} One can also be written out, as in "
        '"*C C #".'
    )


def _matched_models(
    match: Sequence[ModelSource], grammar: Grammar, lexicon: Corpus | None
) -> dict[str, Model]:
    """By name. A kind, such as `density`, is trained on the lexicon."""
    models: dict[str, Model] = {}
    for given in match:
        trainer = Trainer.of(given)
        if isinstance(trainer.model, str) and lexicon is None:
            raise PhonodslError(
                f"To match on {trainer.model}, give the lexicon to train it on with "
                f"{option('exclude')}, or give a trained model's file."
            )
        model = trainer.fit(lexicon, features=grammar)
        name = PurePath(trainer.source).stem if trainer.source else model.kind
        while name in (*models, "penalty", "wellformedness"):
            name += "_2"
        models[name] = model
    return models


def _pool(design: Design, n: int, draw: Callable[[int], Words]) -> list[Candidate]:
    """Several times as many candidates as are wanted, if they can be had."""
    wanted, size = max(_LEAST_POOL, _POOL_A_SET * n), 200
    found: dict[tuple[str, ...], Candidate] = {}
    with progress("Pairing", wanted) as advance:
        for _ in range(_ROUNDS + n // 100):
            words = draw(size)
            if not len(words):
                continue
            known = len(found)
            found |= {each.forms: each for each in design.candidates(words, wanted)}
            advance(len(found), "")
            if size > 200 and (len(found) >= wanted or 0 < known == len(found)):
                break
            neighbours = len(design.inventory.segments) * max(float(words.lengths.mean()), 1)
            size = max(int(_NEIGHBOURS / neighbours), 201)
    return sorted(found.values(), key=lambda each: each.cost)[:wanted]


def _scores(model: Model, sets: Sequence[Candidate], column: str) -> Floats:
    """Sets × conditions."""
    with quietly():
        table = model.score_table([form for each in sets for form in each.forms])
    return np.array(table[column], dtype=float).reshape(len(sets), -1)
