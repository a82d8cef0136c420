"""The reference data, and the jobs and measures that the benchmarks and tests share."""

import os
import sys
from pathlib import Path

import numpy as np

import phonodsl
from phonodsl.engine.compiler import compile_grammar
from phonodsl.engine.distribution import Distribution
from phonodsl.models.loading import load_grammar
from phonodsl.phonology.encoding import encode

_QUECHUA, _SHONA = "quechua/original/gouskova_gallagher", "shona/original/gouskova_gallagher"

PEER_JOBS = {
    "quechua-words": (
        f"{_QUECHUA}_words_Features.txt",
        f"{_QUECHUA}_words_LearningData.txt",
        89,
        False,
    ),
    "quechua-roots": (
        f"{_QUECHUA}_roots_Features.txt",
        f"{_QUECHUA}_roots_LearningData.txt",
        40,
        False,
    ),
    "shona-verbs": (f"{_SHONA}_verbs_Features.txt", f"{_SHONA}_verbs_LearningData.txt", 45, False),
    "english-onsets": (
        "english/hw2008_features.tsv",
        "english/original/dai2025_EnglishLearningData.txt",
        79,
        True,
    ),
}
"""The jobs that maxent2 was run on: features, words, constraints, whether with complements."""


def reference(name: str) -> Path:
    folder = os.environ.get("PHONODSL_REFERENCE_DATA")
    if not folder:
        sys.exit("Set PHONODSL_REFERENCE_DATA to the folder of reference data.")
    return Path(folder, name).resolve()


def starting_grammar(job: str) -> phonodsl.Grammar:
    """A job's features, with the vowel tier that maxent2 had for Shona."""
    tier = "tier vowels = [+syll] using high, low, back" if job == "shona-verbs" else ""
    return phonodsl.parse(f"{load_grammar(reference(PEER_JOBS[job][0]))}\n{tier}")


def loss_per_word(grammar: phonodsl.Grammar, corpus: phonodsl.Corpus) -> float:
    """The mean of −log P(word | its length)."""
    words = encode(corpus, grammar.inventory)
    automaton = compile_grammar(grammar.inventory, grammar.constraints)
    terms = np.array([grammar.spec.baseline.get(s, 0.0) for s in grammar.inventory.segments])
    distribution = Distribution(automaton, grammar.weight_vector, terms)
    losses = grammar.matcher.penalties(words, grammar.weight_vector)
    losses += np.bincount(np.arange(len(words)).repeat(words.lengths), terms[words.codes])
    losses += distribution.log_normalisers(words.lengths.max())[words.lengths]
    return float(np.average(losses, weights=words.counts))


def finnish_harmony(grammar: phonodsl.Grammar) -> dict[str, float]:
    """How often a disharmonic nonce word scores worse than its two harmonic versions' mean."""
    front = {"u": "y", "o": "oe", "a": "ae"}
    back = {value: key for key, value in front.items()}
    scored = grammar.score(reference("finnish/test.tsv")).query("group == 'disharmonic'")
    versions = [
        grammar.score([[swap.get(s, s) for s in form.split()] for form in scored.form]).penalty
        for swap in (front, back)
    ]
    worse = scored.penalty.to_numpy() > np.mean(versions, axis=0)

    def nearest_clash(form: str) -> int:
        """The fewest transparent vowels between a front vowel and a back one."""
        vowels = [s for s in form.split() if s in {*front, *back, "i", "e"}]
        places = [[n for n, vowel in enumerate(vowels) if vowel in side] for side in (front, back)]
        return int(np.abs(np.subtract.outer(*places)).min()) - 1

    spans = scored.form.map(nearest_clash).to_numpy()
    across = {f"across {span} transparent": worse[spans == span].mean() for span in (1, 2)}
    return {"all": worse.mean(), **across}
