"""The blend's weights and its allowance for length, each judged by leaving one study out.

    PHONODSL_REFERENCE_DATA=FOLDER python benchmarks/blend_choices.py

For each study, the choice that is best on the other five is tested on that one.
"""

import warnings
from itertools import product

import numpy as np
from scipy.stats import spearmanr
from studies import development_studies

import phonodsl

PARTS = ("features_part", "ngram_part", "grammar_part")
WEIGHTS = [each for each in product((0, 1, 2), repeat=3) if np.gcd.reduce(each) == 1]
POWERS = (0, 1 / 4, 1 / 3, 1 / 2, 1)
DEFAULT = ((2, 1, 1), 1 / 3)


def main() -> None:
    warnings.simplefilter("ignore", phonodsl.PhonodslWarning)
    choices = list(product(WEIGHTS, POWERS))
    rhos = {}
    for training in development_studies():
        model = phonodsl.train("blend", training.corpus, features=training.features)
        for name, ratings in training.studies.items():
            parts = model.score(list(ratings))[list(PARTS)].to_numpy()
            symbols = np.array([len(form.split()) + 1 for form in ratings])
            rhos[name] = [
                spearmanr(parts @ weights / symbols**power, list(ratings.values())).statistic
                for weights, power in choices
            ]
    table = np.array(list(rhos.values()))
    chosen = (table.sum(axis=0) - table).argmax(axis=1)
    print("choice", *rhos, "mean", sep="\t")
    alone = [(weights, 1 / 3) for weights in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
    rows = {str(each): table[:, choices.index(each)] for each in (DEFAULT, ((2, 1, 1), 0), *alone)}
    rows["one study left out"] = table[np.arange(len(table)), chosen]
    for name, row in rows.items():
        print(name, *(f"{rho:.3f}" for rho in (*row, row.mean())), sep="\t")
    print("Chosen without each study:", *(choices[each] for each in chosen))


if __name__ == "__main__":
    main()
