"""Write, learn and compare phonotactic grammars.

Each name loads its module on first use, so that a command pays only for the libraries it needs.
"""

from phonodsl.version import VERSION as __version__
lazy from phonodsl.analysis.extraction import extract
lazy from phonodsl.api.cooccurring import cooccur
lazy from phonodsl.api.diffing import diff
lazy from phonodsl.api.drafting import init
lazy from phonodsl.api.estimators import (
    RNNLM,
    SVM,
    Blend,
    Density,
    Gross,
    Learner,
    MaxEnt,
    NGram,
    Positional,
    RNNClassifier,
)
lazy from phonodsl.api.generalisations import core, review
lazy from phonodsl.api.importing import import_grammar
lazy from phonodsl.api.library import grammars
lazy from phonodsl.api.sampling import sample
lazy from phonodsl.api.sheet import score
lazy from phonodsl.editors.magic import load_ipython_extension
lazy from phonodsl.errors import Cancelled, LimitError, PhonodslError, PhonodslWarning
lazy from phonodsl.experiments.running import replicate, run
lazy from phonodsl.models.grammar import Grammar
lazy from phonodsl.models.learning import learn
lazy from phonodsl.models.loading import load, parse
lazy from phonodsl.models.model import Model
lazy from phonodsl.models.training import train
lazy from phonodsl.phonology.corpus import Corpus, Ratings
lazy from phonodsl.reporter import report_to
lazy from phonodsl.reporting.comparison import Comparison, compare, evaluate
lazy from phonodsl.reporting.rating_fit import fit_ratings
lazy from phonodsl.tableaux.comparing import compare_tableaux
lazy from phonodsl.tableaux.reading import read_tableaux
lazy from phonodsl.tables.corpora import read_corpus
lazy from phonodsl.tables.ratings import read_ratings

__all__ = [
    "RNNLM",
    "SVM",
    "Blend",
    "Cancelled",
    "Comparison",
    "Corpus",
    "Density",
    "Grammar",
    "Gross",
    "Learner",
    "LimitError",
    "MaxEnt",
    "Model",
    "NGram",
    "PhonodslError",
    "PhonodslWarning",
    "Positional",
    "RNNClassifier",
    "Ratings",
    "__version__",
    "compare",
    "compare_tableaux",
    "cooccur",
    "core",
    "diff",
    "evaluate",
    "extract",
    "fit_ratings",
    "grammars",
    "import_grammar",
    "init",
    "learn",
    "load",
    "load_ipython_extension",
    "parse",
    "read_corpus",
    "read_ratings",
    "read_tableaux",
    "replicate",
    "report_to",
    "review",
    "run",
    "sample",
    "score",
    "train",
]
