"""An Elman network that tells attested from unattested strings (Sarver 2020, §3.4)."""

import numpy as np
import torch
from torch import Tensor, nn

from phonodsl.models.backends.backend import Arrays
from phonodsl.models.backends.examples import examples, windows
from phonodsl.models.backends.kinds import RNNClassifierSettings
from phonodsl.models.backends.neural.runtime import (
    NeuralBackend,
    equal_batches,
    find_device,
    one_thread,
    seeded,
    weights_of,
)
from phonodsl.phonology.arrays import Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.words import Words
from phonodsl.reporter import progress


class ElmanNetwork(nn.Module):
    """h ← tanh(W·x + U·h + b) for each one-hot window x, then two outputs: bad and good."""

    def __init__(self, vocabulary: int, hidden: int) -> None:
        super().__init__()
        # W·x is one row of this. The last row, for windows never seen in training, stays 0.
        self.inputs = nn.Parameter(torch.randn(vocabulary + 1, hidden) / hidden**0.5)
        self.inputs.data[-1] = 0
        self.recurrent = nn.Linear(hidden, hidden)
        self.output = nn.Linear(hidden, 2)

    def forward(self, tokens: Ints, starts: Ints, sizes: Ints, sparse: bool = False) -> Tensor:
        """The outputs for the sequences at these places in `tokens`."""
        steps = np.arange(sizes.max())[:, None]
        device = self.inputs.device
        padded = torch.from_numpy(tokens[starts + np.minimum(steps, sizes - 1)]).to(device)
        going = torch.from_numpy(steps < sizes).to(device)[:, :, None]
        hidden = self.inputs.new_zeros(len(sizes), self.inputs.shape[1])
        vectors = nn.functional.embedding(padded, self.inputs, sparse=sparse)
        for vector, live in zip(vectors, going, strict=True):
            hidden = torch.where(live, torch.tanh(vector + self.recurrent(hidden)), hidden)
        return self.output(hidden)


class RNNClassifier(NeuralBackend[RNNClassifierSettings, ElmanNetwork]):
    """`wellformedness` is the network's probability that the word is attested."""

    @classmethod
    def learn(
        cls, words: Words, inventory: Inventory, settings: RNNClassifierSettings, seed: int
    ) -> Arrays:
        device = find_device(settings.device)
        segments = len(inventory.segments)
        data = examples(words, segments, settings, seed)
        numbers, sizes = windows(data.strings, segments, int(words.lengths.max()), settings)
        vocabulary, tokens = np.unique(numbers, return_inverse=True)
        starts = np.cumsum(sizes) - sizes
        labels = data.attested.astype(np.int64)
        random, totals = np.random.default_rng(seed), np.cumsum(data.strings.counts)
        plain = settings.optimizer == "sgd"
        with seeded(seed, device), progress("Training rnn-classifier", settings.steps) as advance:
            network = ElmanNetwork(len(vocabulary), settings.hidden).to(device)
            optimizer = (
                torch.optim.SGD(network.parameters(), settings.learning_rate)
                if plain
                else torch.optim.Adam(network.parameters(), settings.learning_rate, fused=True)
            )
            for step in range(1, settings.steps + 1):
                # Each example is drawn in proportion to its weight.
                batch = np.searchsorted(totals, random.random(settings.batch) * totals[-1])
                outputs = network(
                    tokens, starts[batch], sizes[batch], plain and device.type != "mps"
                )
                wanted = torch.from_numpy(labels[batch]).to(device)
                optimizer.zero_grad()
                nn.functional.cross_entropy(outputs, wanted).backward()
                optimizer.step()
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
