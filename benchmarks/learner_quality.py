"""Measure the grammars that `learn` finds, against maxent2's, human ratings and known patterns.

    PHONODSL_REFERENCE_DATA=FOLDER python benchmarks/learner_quality.py [SECTION…]

The sections are loss, ratings and tiers; with none named, all run. docs/benchmarks.md reports the
results.
"""

import sys
import warnings

import numpy as np
from reference import PEER_JOBS, finnish_harmony, loss_per_word, reference, starting_grammar

import phonodsl


def loss() -> None:
    """−log P(word | its length) for grammars of the same size, maxent2's refitted by us."""
    for name, (_, words, size, complements) in PEER_JOBS.items():
        corpus = phonodsl.read_corpus(reference(words))
        theirs = phonodsl.import_grammar(reference(f"peers/maxent2/{name}/grammar.txt")).fit(corpus)
        start = starting_grammar(name)
        ours = phonodsl.learn(start, corpus, max_constraints=size, complements=complements)
        for who, grammar in ("maxent2", theirs), ("phonodsl", ours):
            value = loss_per_word(grammar, corpus)
            print(f"{name}\t{who}\t{len(grammar.constraints)} constraints\t{value:.4f}")


def ratings() -> None:
    """Trained on Hayes & Wilson's onsets. Scholes and Daland are both development studies."""
    features, onsets = (
        reference("english/hw2008_features.tsv"),
        reference("english/hw2008_onsets.tsv"),
    )
    table4 = reference("english/hw2008_table4_grammar.tsv")
    models = {
        "Table 4": phonodsl.import_grammar(table4, features),
        "gain": phonodsl.learn(features, onsets),
        "oe": phonodsl.learn(features, onsets, method="oe"),
    }
    daland = phonodsl.read_corpus(reference("english/daland2011.tsv"))
    studies = {
        "Scholes": phonodsl.read_ratings(reference("english/scholes1966_onsets.tsv")),
        "Daland by onset": phonodsl.read_ratings(
            reference("english/daland2011.tsv"), column="onset"
        ),
    }
    shown = [f"{name}{end}" for name in ("pearson", "spearman") for end in ("", "_low", "_high")]
    for study, judged in studies.items():
        table = phonodsl.compare(models, ratings=judged).query("group == 'all'")
        print(study, table[["model", "n", *shown, "pearson_tuned"]].round(3).to_string(), sep="\n")
    from scipy.stats import bootstrap, spearmanr

    judged = np.array(daland.columns["rating"], dtype=float)
    for name, model in models.items():
        predicted = model.score(daland.columns["onset"]).wellformedness.to_numpy()
        rho = lambda x, y: spearmanr(x, y).statistic  # noqa: E731
        low, high = bootstrap(
            (predicted, judged), rho, paired=True, method="percentile", rng=0
        ).confidence_interval
        print(f"Daland's 96 items\t{name}\tρ {rho(predicted, judged):.3f} [{low:.3f}, {high:.3f}]")


def tiers() -> None:
    """Finnish harmony, with no hint."""
    features = reference("finnish/original/mayer_nelson_features_finnish.csv")
    grammar = phonodsl.learn(
        features, reference("finnish/original/finnish_training.txt"), tiers="auto"
    )
    print(*(line for line in str(grammar).splitlines() if line.startswith("tier")), sep="\n")
    for span, share in finnish_harmony(grammar).items():
        print(f"disharmonic words scored worse, {span}\t{share:.3f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", phonodsl.PhonodslWarning)
    for section in loss, ratings, tiers:
        if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
            section()
