"""An Elman network that tells attested from unattested strings (Sarver 2020, §3.4)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
lazy import torch

from phonodsl.models.backends.backend import Arrays
from phonodsl.models.backends.examples import examples, on_its_examples, windows
from phonodsl.models.backends.neural.runtime import (
    NeuralBackend,
    equal_batches,
    find_device,
    one_thread,
    seeded,
    weights_of,
)
from phonodsl.models.backends.settings import (
    MAX_UNITS,
    TINY,
    ClassifierSettings,
    NeuralSettings,
)
from phonodsl.phonology.arrays import Bools, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.words import Words
from phonodsl.reporter import progress
from phonodsl.settings import setting
lazy from phonodsl.models.backends.neural.elman import ElmanNetwork, SingleSteps
lazy from phonodsl.models.backends.neural.steps import adam, plain_descent, take_step


@dataclass(frozen=True, kw_only=True)
class RNNClassifierSettings(NeuralSettings, ClassifierSettings):
    """An Elman network that tells attested from unattested strings (Sarver 2020)."""

    recipes: ClassVar[dict[str, dict[str, Any]]] = {
        "sarver": {
            **{"window": 2, "padding": "left", "balance": False},
            **{"steps": 50_000, "batch": 1, "optimizer": "sgd", "learning_rate": 0.005},
        }
    }

    hidden: int = setting(int, 128, "Hidden units.", low=1, high=MAX_UNITS)
    steps: int = setting(int, 500, "Updates of the weights.", low=1)
    batch: int = setting(int, 256, "Examples in each update.", low=1, high=8192)
    optimizer: str = setting(str, "adam", "The update rule.", choices=("adam", "sgd"))
    learning_rate: float = setting(float, 0.001, "The size of an update.", low=TINY, high=10)


class RNNClassifier(NeuralBackend[RNNClassifierSettings, "ElmanNetwork"]):
    """`wellformedness` is the network's probability that the word is attested."""

    settings_class = RNNClassifierSettings
    gives_verdicts = True

    @classmethod
    def learn(
        cls, words: Words, inventory: Inventory, settings: RNNClassifierSettings, seed: int
    ) -> Arrays:
        device = find_device(settings.device)
        segments = len(inventory.segments)
        data = examples(words, segments, settings, seed)
        numbers, sizes = windows(data.strings, segments, int(words.lengths.max()), settings)
        vocabulary, tokens = np.unique(numbers, return_inverse=True)
        random, totals = np.random.default_rng(seed), np.cumsum(data.strings.counts)
        with seeded(seed, device), progress("Training rnn-classifier", settings.steps) as advance:
            network = ElmanNetwork(len(vocabulary), settings.hidden).to(device)
            update = _updater(network, tokens, sizes, data.attested, settings)
            for step in range(1, settings.steps + 1):
                # Each example is drawn in proportion to its weight.
                update(np.searchsorted(totals, random.random(settings.batch) * totals[-1]))
                advance(step, f"step {step:,}")
        return weights_of(network) | {"vocabulary": vocabulary}

    def check(self) -> None:
        vocabulary = self.expect("vocabulary", np.int64, None)
        if not len(vocabulary) or (np.diff(vocabulary) <= 0).any():
            raise ValueError("its windows are out of order")
        # Before a network of that size is built.
        self.expect("inputs", np.float32, len(vocabulary) + 1, self.settings.hidden)
        super().check()

    def _untrained(self) -> ElmanNetwork:
        return ElmanNetwork(len(self.arrays["vocabulary"]), self.settings.hidden)

    def training_figures(self, words: Words) -> dict[str, float]:
        return on_its_examples(self, words)

    def _predict(self, words: Words) -> Arrays:
        vocabulary = self.arrays["vocabulary"]
        numbers, sizes = windows(words, len(self.inventory.segments), self.longest, self.settings)
        places = np.searchsorted(vocabulary, numbers)
        tokens = np.where(np.append(vocabulary, -1)[places] == numbers, places, len(vocabulary))
        starts = np.cumsum(sizes) - sizes
        good = np.zeros(len(words))
        with one_thread():
            for batch in equal_batches(sizes):
                good[batch] = (
                    self._network(tokens, starts[batch], sizes[batch]).softmax(1)[:, 1].numpy()
                )
        return {"wellformedness": good, "accepted": good > 0.5}


def _updater(
    network: ElmanNetwork,
    tokens: Ints,
    sizes: Ints,
    attested: Bools,
    settings: RNNClassifierSettings,
) -> Callable[[Ints], None]:
    """The function that makes one update, from the examples with the given numbers."""
    starts, labels = np.cumsum(sizes) - sizes, attested.astype(np.int64)
    device, plain = network.inputs.device, settings.optimizer == "sgd"
    if plain and settings.batch == 1 and device.type == "cpu":
        steps, sequences = (
            SingleSteps(network, settings.learning_rate),
            np.split(tokens, starts[1:]),
        )
        return lambda batch: steps.take(sequences[batch[0]], labels[batch[0]])
    learned: list[torch.Tensor] = [each for each in network.parameters() if each.requires_grad]
    rate = settings.learning_rate
    rule = plain_descent(rate) if plain else adam(learned, rate)

    def update(batch: Ints) -> None:
        outputs = network(tokens, starts[batch], sizes[batch], plain and device.type != "mps")
        wanted = torch.from_numpy(labels[batch]).to(device)
        take_step(rule, learned, torch.nn.functional.cross_entropy(outputs, wanted))

    return update
