"""Nonce words from any model that generates them, filtered to order."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
lazy import pandas as pd

from phonodsl.engine.compiler import compile_constraint
from phonodsl.engine.distribution import Distribution
from phonodsl.engine.matcher import Matcher
from phonodsl.errors import LimitError, PhonodslError
from phonodsl.files import Source
from phonodsl.language.templates import parse_template
from phonodsl.models.loading import load
from phonodsl.models.model import Model
from phonodsl.phonology.arrays import Bools
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.encoding import MAX_WORD_SEGMENTS, encode
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.specification import HARD, Constraint, Specification
from phonodsl.phonology.stress import Stressless
from phonodsl.phonology.table import Table, to_frame
from phonodsl.phonology.words import Words
from phonodsl.reporter import option
from phonodsl.tables.corpora import WordSource, as_corpus
lazy from phonodsl.api.stimuli import stimulus_table
lazy from phonodsl.models.trainer import ModelSource

MAX_SAMPLED_SYMBOLS = 20_000_000
"""Segments in all the samples, and one more for each word."""

MAX_DRAWS_PER_SAMPLE = 200
_SYMBOLS_ON_TRUST = 600_000
"""How much is drawn before that rate is held against the filters."""

_BATCH_SYMBOLS = 300_000
_FIRST_BATCH = 500

Length = int | range | tuple[int | None, int | None]
Penalty = tuple[float | None, float | None]
_Draw = Callable[[int, int], tuple[Words, Bools]]
"""From a number and a seed to that many words, and which of them are samples."""


def sample(
    model: Model | Source,
    n: int = 10,
    *,
    seed: int = 0,
    length: Length | None = None,
    penalty: Penalty | None = None,
    exclude: WordSource | None = None,
    unique: bool = False,
    template: str | None = None,
    pairs: str | Sequence[str] = (),
    match: ModelSource | Sequence[ModelSource] = (),
    reading: str | None = None,
    unknown: str = "error",
) -> pd.DataFrame:
    """`n` random words with their scores: exact samples, given the filters.

    `length` and `penalty` are (least, most), both included, with None for an open end; `length`
    may also be one number or a `range`. `template` is a pattern for the whole word, such as
    `C C V C`. No word of `exclude` is drawn, whatever its stress, and with `unique` none twice.
    `reading="categorical"` draws evenly from the words that violate nothing.

    With a constraint as `pairs`, each row has a `good` word and a `bad` one, which differ in one
    segment and are otherwise as alike in score as can be. With two constraints it has four words:
    `good`, and those that break the `first`, the `second` and `both`. The words of a row are also
    kept alike on the models in `match`; a kind, such as `density`, is trained on `exclude`.

    >>> import phonodsl
    >>> grammar = phonodsl.parse("inventory p a \\n *p p \\n *a a")
    >>> sorted(phonodsl.sample(grammar, 2, length=3, unique=True).form)
    ['a p a', 'p a p']
    >>> phonodsl.sample(grammar, 1, pairs="*p p", template="C []").values.tolist()
    [['p a', 'p p']]
    """
    table = sample_table(
        *(model, n, seed, length, penalty, exclude, unique, reading, unknown),
        *(template, pairs, match),
    )
    return to_frame(table)


def sample_table(
    model: Model | Source,
    n: int,
    seed: int,
    length: Length | None,
    penalty: Penalty | None,
    exclude: WordSource | None,
    unique: bool,
    reading: str | None,
    unknown: str,
    template: str | None = None,
    pairs: str | Sequence[str] = (),
    match: ModelSource | Sequence[ModelSource] = (),
) -> Table:
    """`sample` as plain columns."""
    if not (isinstance(n, Integral) and isinstance(seed, Integral) and n > 0 and seed >= 0):
        raise PhonodslError("n must be a whole number from 1 up, and the seed one from 0 up.")
    model = model if isinstance(model, Model) else load(model)
    if reading is not None:
        model = _read_as(model, reading)
    spec = model.grammar.spec if model.grammar else Specification(model.inventory)
    shape = None if template is None else parse_template(spec, template)
    lexicon = None if exclude is None else as_corpus(exclude, counts=False)
    allows = _filter(model.inventory, shape, lexicon, unknown)
    lengths = None if length is None else _lengths(length)
    if shape:
        lengths = _template_lengths(model.inventory, shape, lengths)
    draw = _drawer(model, lengths, penalty, shape)
    seeds = np.random.default_rng(seed)
    if not pairs and match:
        raise PhonodslError(f"{option('match')} goes with {option('pairs')}.")
    if not pairs:
        words = _collect(draw, n, seeds, allows, unique)
        return {"form": words.forms, **model.predict(words)}
    if not model.grammar:
        raise PhonodslError(f"A model of kind {model.kind} has no constraints to make pairs for.")

    def distinct(size: int) -> Words:
        words, passed = draw(size, int(seeds.integers(2**63)))
        rows = (passed & allows(words)).nonzero()[0].tolist()
        return words.take(np.array([*{words.forms[row]: row for row in rows}.values()], np.intp))

    return stimulus_table(
        model.grammar,
        [pairs] if isinstance(pairs, str) else pairs,
        n,
        distinct,
        allows,
        match if isinstance(match, list | tuple) else [match],
        lexicon,
    )


def _filter(
    inventory: Inventory, shape: Constraint | None, lexicon: Corpus | None, unknown: str
) -> Callable[[Words], Bools]:
    """Which words fit the template and are not in the lexicon."""
    matcher = Matcher(inventory, [shape] if shape else [])
    stressless, barred = Stressless(inventory), set()
    if lexicon is not None:
        barred = set(stressless.spell(encode(*stressless.readable(lexicon), unknown).forms))

    def allows(words: Words) -> Bools:
        fitting = np.count_nonzero(matcher.counts(words), axis=1) == 0
        if barred:
            fitting &= np.array(
                [form not in barred for form in stressless.spell(words.forms)], bool
            )
        return np.asarray(fitting)

    return allows


def _template_lengths(inventory: Inventory, shape: Constraint, lengths: range | None) -> range:
    """Those of `lengths` that the template allows, from the least to the most."""
    matching = Distribution(compile_constraint(inventory, shape), np.array([HARD]))
    possible = matching.possible_lengths(MAX_WORD_SEGMENTS).nonzero()[0].tolist()
    if not (fitting := [each for each in possible if lengths is None or each in lengths]):
        raise PhonodslError(f"No word{' of such a length' if lengths else ''} fits the template.")
    endless = fitting[-1] > MAX_WORD_SEGMENTS // 2 and len(fitting) > 1
    return range(fitting[0], (MAX_WORD_SEGMENTS if endless else fitting[-1]) + 1)


def _read_as(model: Model, reading: str) -> Model:
    # Scoring no words refuses a reading that this model doesn't have.
    model.score_table([], reading=reading)
    if model.grammar and reading == "categorical":
        return model.grammar.read_categorically()
    return model


def _lengths(length: Length) -> range:
    if isinstance(length, range) and length.step == 1:
        length = (length.start, length.stop - 1)
    ends: Sequence[Any] = length if isinstance(length, tuple | list) else (length, length)
    if len(ends) != 2 or not all(end is None or isinstance(end, Integral) for end in ends):
        raise PhonodslError(f"A length is a whole number or (least, most), not {length!r}.")
    least, most = 1 if ends[0] is None else ends[0], ends[1]
    if max(least, most or 0) > MAX_WORD_SEGMENTS:
        raise LimitError(f"A word can have at most {MAX_WORD_SEGMENTS:,} segments.")
    lengths = range(least, (MAX_WORD_SEGMENTS if most is None else most) + 1)
    if least < 0 or not lengths:
        raise PhonodslError(f"No word has a length from {least} to {most}.")
    return lengths


def _drawer(
    model: Model, lengths: range | None, penalty: Penalty | None, shape: Constraint | None
) -> _Draw:
    """A grammar draws from the template exactly. Other models' words are sifted afterwards."""
    if penalty is None and shape and model.grammar:
        fitting, segments = model.grammar.sampler(lengths, template=shape), model.inventory.segments
        return lambda n, seed: (
            Words.from_codes(*fitting.propose(n, np.random.default_rng(seed)), segments),
            np.ones(n, dtype=bool),
        )
    if penalty is None:
        return lambda n, seed: (model.draw(n, seed, lengths), np.ones(n, dtype=bool))
    if not (grammar := model.grammar) or not model.has_penalties:
        raise PhonodslError(
            f"Only a grammar with weights gives penalties, and this model's kind is {model.kind}."
        )
    if not isinstance(penalty, tuple | list) or len(penalty) != 2:
        raise PhonodslError(f"A range of penalties is (least, most), not {penalty!r}.")
    low = -math.inf if penalty[0] is None else penalty[0]
    high = math.inf if penalty[1] is None else penalty[1]
    rewarded = any(each.is_reward for each in grammar.constraints)
    if not low <= high or low == math.inf or (not rewarded and (high < 0 or -math.inf < low < 0)):
        raise PhonodslError(f"No sample can have a penalty from {low:g} to {high:g}.")
    sampler = grammar.sampler(lengths, (low, high), shape)

    def draw(n: int, seed: int) -> tuple[Words, Bools]:
        random = np.random.default_rng(seed)
        words = Words.from_codes(*sampler.propose(n, random), model.inventory.segments)
        return words, sampler.keeps(grammar.matcher.penalties(words, grammar.weight_vector), random)

    return draw


def _collect(
    draw: _Draw, n: int, seeds: np.random.Generator, allows: Callable[[Words], Bools], unique: bool
) -> Words:
    """Throwing away what the filters refuse leaves the odds among the rest as they were."""
    barred: set[str] = set()
    batches: list[Words] = []
    found = drawn = symbols = 0
    size = _FIRST_BATCH
    while found < n:
        words, passed = draw(size, int(seeds.integers(2**63)))
        kept = []
        for row in (passed & allows(words)).nonzero()[0].tolist():
            if words.forms[row] not in barred:
                kept.append(row)
                if unique:
                    barred.add(words.forms[row])
        batches.append(words.take(np.array(kept[: n - found], dtype=np.intp)))
        found, drawn = found + len(batches[-1]), drawn + size
        symbols += len(words.codes) + size
        _check_progress(n, found, drawn, symbols / drawn, unique)
        wanted = _FIRST_BATCH + 1.1 * (n - found) * drawn / (found or 0.1)
        size = int(min(wanted, _BATCH_SYMBOLS * drawn / symbols))
    return replace(
        batches[0],
        forms=[form for batch in batches for form in batch.forms],
        codes=np.concatenate([batch.codes for batch in batches]),
        lengths=np.concatenate([batch.lengths for batch in batches]),
        counts=np.ones(n),
        rows=np.arange(n),
    )


def _check_progress(n: int, found: int, drawn: int, width: float, unique: bool) -> None:
    if n * width > MAX_SAMPLED_SYMBOLS:
        raise LimitError(
            f"{n:,} such words would pass the limit of {MAX_SAMPLED_SYMBOLS:,} symbols. Draw "
            "fewer at a time, with a different seed each time."
        )
    if found < n and drawn > _SYMBOLS_ON_TRUST / width + MAX_DRAWS_PER_SAMPLE * found:
        raise LimitError(
            f"Of {drawn:,} words drawn, {found:,} {'different ones ' if unique else ''}passed the "
            f"filters, and {n:,} were asked for. Widen the filters, or ask for fewer words."
        )
