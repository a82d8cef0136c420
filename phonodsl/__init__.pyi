# The names that __init__.py loads on first use, for editors and type checkers.

from phonodsl.analysis.extraction import extract as extract
from phonodsl.editors.magic import load_ipython_extension as load_ipython_extension
from phonodsl.errors import LimitError as LimitError
from phonodsl.errors import PhonodslError as PhonodslError
from phonodsl.errors import PhonodslWarning as PhonodslWarning
from phonodsl.evaluation.comparison import Comparison as Comparison
from phonodsl.evaluation.comparison import compare as compare
from phonodsl.evaluation.comparison import evaluate as evaluate
from phonodsl.experiments.running import replicate as replicate
from phonodsl.experiments.running import run as run
from phonodsl.models.diffing import diff as diff
from phonodsl.models.estimators import RNNLM as RNNLM
from phonodsl.models.estimators import SVM as SVM
from phonodsl.models.estimators import Density as Density
from phonodsl.models.estimators import Gross as Gross
from phonodsl.models.estimators import Learner as Learner
from phonodsl.models.estimators import MaxEnt as MaxEnt
from phonodsl.models.estimators import NGram as NGram
from phonodsl.models.estimators import Positional as Positional
from phonodsl.models.estimators import RNNClassifier as RNNClassifier
from phonodsl.models.exchanging import import_grammar as import_grammar
from phonodsl.models.grammar import Grammar as Grammar
from phonodsl.models.learning import learn as learn
from phonodsl.models.library import grammars as grammars
from phonodsl.models.loading import load as load
from phonodsl.models.loading import parse as parse
from phonodsl.models.model import Model as Model
from phonodsl.models.sampling import sample as sample
from phonodsl.models.training import train as train
from phonodsl.phonology.corpus import Corpus as Corpus
from phonodsl.phonology.corpus import Ratings as Ratings
from phonodsl.tables.corpora import read_corpus as read_corpus
from phonodsl.tables.ratings import read_ratings as read_ratings

__version__: str
