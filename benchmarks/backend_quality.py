"""Measure how well the back ends predict held-out words and human ratings.

    PHONODSL_REFERENCE_DATA=FOLDER python benchmarks/backend_quality.py [SECTION…]

The sections are scholes, heldout, albright and daland; with none named, all run, which takes a few
minutes. docs/methods/models.md reports the results.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import pearsonr, spearmanr

import phonodsl
from phonodsl.models.kinds import KINDS
from phonodsl.phonology.splits import split

SEEDS = range(5)
SMALL_CORPUS = 2500
BIGRAM: dict[str, Any] = {"order": 2, "smoothing": "add-k"}

# As Mayer & Nelson's copy of the CMU dictionary spells ARPAbet. The rest is in lower case.
IPA = {
    **{"AA": "ɑ", "AE": "æ", "AH": "ʌ", "AO": "ɔ", "AW": "a ʊ", "AY": "a ɪ", "EH": "ɛ", "ER": "ɝ"},
    **{"EY": "e ɪ", "IH": "ɪ", "IY": "i", "OW": "o", "OY": "ɔ ɪ", "UH": "ʊ", "UW": "u"},
    **{"CH": "tʃ", "DH": "ð", "HH": "h", "JH": "dʒ", "NG": "ŋ", "R": "ɹ", "SH": "ʃ", "TH": "θ"},
    **{"Y": "j", "ZH": "ʒ"},
}


def english(name: str) -> Path:
    folder = os.environ.get("PHONODSL_REFERENCE_DATA")
    if not folder:
        sys.exit("Set PHONODSL_REFERENCE_DATA to the folder of reference data.")
    return Path(folder, "english", name)


def dictionary() -> list[str]:
    return list(phonodsl.read_corpus(english("original/CMU_dict_IPA.txt")))


def features() -> Path:
    return english("original/mayer_nelson_features_english.csv")


def parts(words: list[str], *fractions: float) -> list[list[str]]:
    return [[words[row] for row in rows] for rows in split(words, fractions, seed=0)]


def small_and_rest() -> list[list[str]]:
    forms = sorted(set(dictionary()))
    return parts(forms, SMALL_CORPUS / len(forms), 1 - SMALL_CORPUS / len(forms))


def scores(kind: str, corpus: Any, words: Any, seeds: Sequence[int] = (0,), **settings: Any) -> Any:
    """The words' wellformedness, a row for each seed."""
    models = (phonodsl.train(kind, corpus, seed=seed, **settings) for seed in seeds)
    return np.array([model.score(words).wellformedness for model in models])


def report(label: str, rows: Any, ratings: Any) -> None:
    """Each statistic's mean over the seeds, with its range."""
    cells = []
    for name, statistic in (("pearson", pearsonr), ("spearman", spearmanr)):
        values = [statistic(row, ratings).statistic for row in rows]
        spread = f" ({min(values):.3f} to {max(values):.3f})" if len(rows) > 1 else ""
        cells.append(f"{name} {np.mean(values):.3f}{spread}")
    print(f"  {label:48}", *cells, flush=True)


def scholes() -> None:
    print("Scholes (1966), trained on cmu-onsets. Sarver: svm 0.328, rnn-classifier 0.635")
    ratings = phonodsl.read_ratings("scholes1966")
    for kind in ("gross", "ngram", "positional", "density", "svm"):
        report(kind, scores(kind, "cmu-onsets", ratings), ratings.values)
    for kind in ("rnn-classifier", "rnn-lm"):
        report(kind, scores(kind, "cmu-onsets", ratings, SEEDS), ratings.values)
    for kind in ("svm", "rnn-classifier"):
        rows = scores(kind, "cmu-onsets", ratings, recipe="sarver")
        report(f"{kind} --recipe sarver", rows, ratings.values)
        report("  its yes or no alone", rows > 0.5, ratings.values)


def heldout() -> None:
    print("Perplexity for each predicted symbol, on the rest of the CMU dictionary")
    corpora = {"60%": parts(dictionary(), 0.6, 0.4), f"{SMALL_CORPUS} words": small_and_rest()}
    for name, (seen, unseen) in corpora.items():
        symbols = sum(len(word.split()) + 1 for word in unseen)
        for kind, settings in (
            ("ngram", BIGRAM),
            ("ngram", {}),
            ("rnn-lm", {"recipe": "mayer-nelson"}),
            ("rnn-lm", {"inputs": "features"}),
            ("rnn-lm", {}),
        ):
            model = phonodsl.train(kind, seen, features=features(), **settings)
            perplexity = np.exp(-model.score(unseen).logprob.sum() / symbols)
            print(f"  {f'{name}: {kind} {settings}':60} {perplexity:.2f}", flush=True)


def albright() -> None:
    print("Albright & Hayes (2003): the development ratings, on which defaults were chosen")
    ratings = phonodsl.read_ratings(english("albright_hayes2003.tsv"))
    unstressed = [[segment.rstrip("012") for segment in form.split()] for form in ratings.items]
    words = [" ".join(IPA.get(each, each.lower()) for each in word) for word in unstressed]
    models: list[tuple[str, dict[str, Any]]] = [("ngram", BIGRAM), ("density", {"measure": "gnm"})]
    models += [(kind, {}) for kind in KINDS]
    for name, corpus in (("all", dictionary()), (f"{SMALL_CORPUS} words", small_and_rest()[0])):
        for kind, settings in models:
            rows = scores(kind, corpus, words, features=features(), **settings)
            report(f"{name}: {kind} {settings}", rows, ratings.values)


def daland() -> None:
    print("Daland et al. (2011), rnn-lm on the CMU dictionary, 5 seeds. Mayer & Nelson: 0.868")
    items = phonodsl.read_corpus(english("daland2011.tsv"))
    groups = np.array(items.columns["group"])
    variants: list[dict[str, Any]] = [{}, {"inputs": "features", "features": features()}]
    for settings in variants:
        rows = scores("rnn-lm", dictionary(), items, SEEDS, **settings)
        inputs = settings.get("inputs", "default")
        for column in ("rating", "head_to_head"):
            ratings = np.array(items.columns[column], dtype=float)
            report(f"{inputs}, {column}, all", rows, ratings)
            report(f"{inputs}, {column}, all, scores averaged", [rows.mean(axis=0)], ratings)
            for group in dict.fromkeys(groups):
                chosen = groups == group
                report(f"{inputs}, {column}, {group}", rows[:, chosen], ratings[chosen])


if __name__ == "__main__":
    sections = {section.__name__: section for section in (scholes, heldout, albright, daland)}
    if not sections.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    for chosen in sys.argv[1:] or sections:
        sections[chosen]()
