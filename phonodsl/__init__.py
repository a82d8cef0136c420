"""Write, learn and compare phonotactic grammars.

Each name loads its module on first use, so that a command pays only for the libraries it needs.
"""

from importlib import import_module
from typing import Any

from phonodsl.version import VERSION as __version__

_MODULES = {
    "Comparison": "evaluation.comparison",
    "Corpus": "phonology.corpus",
    "Density": "models.estimators",
    "Grammar": "models.grammar",
    "Gross": "models.estimators",
    "Learner": "models.estimators",
    "LimitError": "errors",
    "MaxEnt": "models.estimators",
    "Model": "models.model",
    "NGram": "models.estimators",
    "PhonodslError": "errors",
    "PhonodslWarning": "errors",
    "Positional": "models.estimators",
    "RNNClassifier": "models.estimators",
    "RNNLM": "models.estimators",
    "Ratings": "phonology.corpus",
    "SVM": "models.estimators",
    "compare": "evaluation.comparison",
    "diff": "models.diffing",
    "evaluate": "evaluation.comparison",
    "extract": "analysis.extraction",
    "grammars": "models.library",
    "import_grammar": "models.exchanging",
    "learn": "models.learning",
    "load": "models.loading",
    "load_ipython_extension": "editors.magic",
    "parse": "models.loading",
    "read_corpus": "tables.corpora",
    "read_ratings": "tables.ratings",
    "replicate": "experiments.running",
    "run": "experiments.running",
    "sample": "models.sampling",
    "train": "models.training",
}

__all__ = ["__version__", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'phonodsl' has no attribute {name!r}")
    return getattr(import_module(f"phonodsl.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
