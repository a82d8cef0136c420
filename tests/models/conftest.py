import pytest

import phonodsl
from phonodsl.phonology.inventory import Inventory

# Small enough that a network trains in a moment.
QUICK = {
    "rnn-classifier": {"hidden": 8, "steps": 60, "batch": 32, "learning_rate": 0.05},
    "rnn-lm": {"hidden": 8, "epochs": 8, "learning_rate": 0.05},
    "svm": {"negatives": 500},
}


@pytest.fixture(scope="session")
def inventory():
    """The corpus never uses `m`."""
    rows = {"p": "---+0", "t": "----0", "b": "--++0", "l": "-++-0", "m": "-+++0"}
    rows |= {"a": "+++0-", "i": "+++0+"}
    features = ("syllabic", "sonorant", "voice", "labial", "high")
    return Inventory(tuple(rows), features, tuple(rows.values()), {"r": "l"})


@pytest.fixture(scope="session")
def lexicon():
    """Words of the shape C (l) V (t), with their counts."""
    forms = [
        f"{onset} {vowel}{coda}"
        for onset in ("p", "t", "b", "l", "p l", "b l")
        for vowel in "ai"
        for coda in ("", " t")
    ]
    return {form: 1 + number % 5 for number, form in enumerate(forms)}


@pytest.fixture(scope="session")
def quick():
    """The settings that train a kind quickly. Skips the neural kinds where PyTorch is absent."""

    def quick(kind):
        if kind.startswith("rnn"):
            pytest.importorskip("torch")
        return QUICK.get(kind, {})

    return quick


@pytest.fixture(scope="session")
def train(quick):
    return lambda kind, corpus, **settings: phonodsl.train(kind, corpus, **quick(kind) | settings)
