"""A recurrent language model over segments (Mayer & Nelson 2020)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
lazy import pandas as pd
lazy import torch

from phonodsl.errors import PhonodslError
from phonodsl.models.backends.backend import Arrays, code_of
from phonodsl.models.backends.generation import Predictor, draw_words
from phonodsl.models.backends.neural.runtime import NeuralBackend, one_thread
from phonodsl.models.backends.settings import MAX_UNITS, TINY, NeuralSettings
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.words import Words
from phonodsl.settings import setting
lazy from phonodsl.models.backends.neural.lm_network import LanguageNetwork
lazy from phonodsl.models.backends.neural.lm_training import train_network

MAX_LAYERS = 4
# In a list as short as a language's onsets, each form held out is a fact never learned.
MIN_FORMS_TO_SPLIT = 300


@dataclass(frozen=True, kw_only=True)
class RNNLMSettings(NeuralSettings):
    """A recurrent language model (Mayer & Nelson 2020)."""

    recipes: ClassVar[dict[str, dict[str, Any]]] = {
        "mayer-nelson": {
            **{"cell": "rnn", "inputs": "embeddings", "embedding": 24, "hidden": 64},
            **{"epochs": 10, "batch": 64, "learning_rate": 0.005},
            **{"dropout": 0.0, "weight_decay": 0.0, "averaging": False},
        }
    }

    recipe: str | None = setting(
        str, None, "Start from the paper's settings.", choices=("mayer-nelson",)
    )
    cell: str = setting(str, "lstm", "The recurrent layer.", choices=("lstm", "gru", "rnn"))
    inputs: str = setting(
        str,
        "tied",
        "Learned vectors that the output shares, learned vectors, or fixed feature vectors.",
        choices=("tied", "embeddings", "features"),
    )
    embedding: int = setting(
        int,
        32,
        "The length of a learned vector.",
        low=1,
        high=MAX_UNITS,
        needs=("inputs", "embeddings", "tied"),
    )
    hidden: int = setting(int, 128, "Hidden units in a layer.", low=1, high=MAX_UNITS)
    layers: int = setting(int, 1, "Recurrent layers.", low=1, high=MAX_LAYERS)
    dropout: float | None = setting(
        float,
        None,
        "The share of units dropped in training. Default: by the corpus's size.",
        high=0.9,
    )
    epochs: int | None = setting(
        int, None, "The most passes over the corpus. Default: by its size.", low=1
    )
    batch: int | None = setting(
        int, None, "Words in each update. Default: by the corpus's size.", low=1, high=8192
    )
    learning_rate: float = setting(float, 0.01, "Adam's step size.", low=TINY, high=10)
    weight_decay: float = setting(float, 0.05, "AdamW's pull of weights towards 0.", high=10)
    averaging: bool = setting(bool, True, "Whether to keep a moving average of the weights.")
    development: float = setting(
        float,
        0.1,
        f"The share of forms held out for early stopping, given {MIN_FORMS_TO_SPLIT} or more.",
        high=0.9,
    )
    patience: int = setting(int, 3, "Stop after this many epochs with no gain on those.", low=1)


class RNNLanguageModel(NeuralBackend[RNNLMSettings, "LanguageNetwork"]):
    """P(word) is the product of P(symbol | all the symbols before it), the end included."""

    settings_class = RNNLMSettings
    has_probabilities = can_sample = True

    @classmethod
    def learn(
        cls, words: Words, inventory: Inventory, settings: RNNLMSettings, seed: int
    ) -> Arrays:
        return train_network(words, inventory, settings, seed)

    def check(self) -> None:
        super().check()
        self.expect("history", np.float64, None)

    def _untrained(self) -> LanguageNetwork:
        return LanguageNetwork(self.inventory, self.settings)

    def _predict(self, words: Words) -> Arrays:
        with one_thread():
            logprob = self._network.logprob(words)
        perplexity = np.exp(-logprob / (words.lengths + 1))
        return {"wellformedness": logprob, "logprob": logprob, "perplexity": perplexity}

    def draw(self, n: int, seed: int, lengths: range | None = None) -> Words:
        with one_thread():
            return draw_words(self._predictor, self.inventory, n, seed, lengths)

    def _predictor(self) -> Predictor:
        state: Any = None

        def predict(prefixes: Ints, continued: Ints) -> Floats:
            nonlocal state
            if state is None:
                last = np.full(len(prefixes), self._network.boundary)
            else:
                last, rows = prefixes[:, -1], torch.from_numpy(continued)
                is_lstm = isinstance(state, tuple)
                state = tuple(part[:, rows] for part in state) if is_lstm else state[:, rows]
            logs, state = self._network(torch.tensor(last[None]), state)
            return logs[0].exp().numpy()

        return predict

    @property
    def history(self) -> list[float]:
        """The development perplexity after each epoch. The model is that of the lowest."""
        return self.arrays["history"].tolist()

    def embeddings(self) -> pd.DataFrame:
        """Each segment's input vector, a row each: learned, or its feature values.

        >>> import phonodsl
        >>> phonodsl.train("rnn-lm", ["p a", "t a"], embedding=4, epochs=1).embeddings().shape
        (3, 4)
        """
        vectors = self.arrays["vectors"][:-1].astype(np.float64)
        index = pd.Index(self.inventory.segments, name="segment")
        if self.settings.inputs == "features":
            return pd.DataFrame(vectors[:, :-1], index, list(self.inventory.features))
        return pd.DataFrame(vectors, index)

    def cosine(self, segment: str, members: str | Iterable[str]) -> float:
        """The cosine between a segment's vector and the mean of the other members of a class.

        `members` lists segments, as in `"s ʃ x"`. The segment itself is left out of the mean,
        or it would seem to belong to whichever class it was listed in.

        >>> import phonodsl
        >>> model = phonodsl.train("rnn-lm", ["p a", "t a", "k a"], epochs=1)
        >>> -1 <= model.cosine("p", "t k") <= 1
        True
        """
        code = code_of(segment, self.inventory)
        names = members.split() if isinstance(members, str) else members
        others = sorted({code_of(name, self.inventory) for name in names} - {code})
        if not others:
            raise PhonodslError(f"The class has no member other than {segment} to compare it with.")
        vectors = self.arrays["vectors"].astype(np.float64)
        own, mean = vectors[code], vectors[others].mean(axis=0)
        return float(own @ mean / (np.linalg.norm(own) * np.linalg.norm(mean)))
