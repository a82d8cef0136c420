"""Training the network of `rnn-lm`, with early stopping."""

from dataclasses import replace

import numpy as np
import torch

from phonodsl.models.backends.backend import Arrays
from phonodsl.models.backends.neural.lm_network import LanguageNetwork
from phonodsl.models.backends.neural.runtime import equal_batches, find_device, seeded, weights_of
from phonodsl.models.backends.neural.steps import adam, take_step
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.splits import split
from phonodsl.phonology.words import Words
from phonodsl.reporter import progress
lazy from phonodsl.models.kinds.rnn_lm import MIN_FORMS_TO_SPLIT, RNNLMSettings

_MAX_WEIGHT = 4
_MAX_GRADIENT = 1.0
_AVERAGED_SHARE = 0.1


def train_network(words: Words, inventory: Inventory, settings: RNNLMSettings, seed: int) -> Arrays:
    """The weights after the best epoch, and the development perplexity after each."""
    device = find_device(settings.device)
    development = None
    if settings.development and len(words) >= MIN_FORMS_TO_SPLIT:
        parts = split(words, (1 - settings.development, settings.development), seed)
        words, development = map(words.take, parts)
    epochs, batch, dropout = _schedule(words, settings)
    history: list[float] = []
    with seeded(seed, device), progress("Training rnn-lm", epochs) as advance:
        network = LanguageNetwork(inventory, replace(settings, dropout=dropout)).to(device)
        kept = LanguageNetwork(inventory, settings).to(device).eval().requires_grad_(False)
        update = _Update(network, kept, settings)
        random = np.random.default_rng(seed)
        status = ""
        for epoch in range(epochs):
            batches = _batches(words, batch, random)
            for done, (rows, weights) in enumerate(batches, 1):
                update(-network.batch_logprob(words, rows) @ torch.from_numpy(weights).to(device))
                advance(epoch + done / len(batches), f"epoch {epoch + 1}{status}")
            if development is None:
                continue
            history.append(_perplexity(kept, development))
            status = f", development perplexity {history[-1]:.2f}"
            since_best = epoch - int(np.argmin(history))
            if since_best == 0:
                best = weights_of(kept)
            elif since_best >= settings.patience:
                break
    return (best if history else weights_of(kept)) | {"history": np.array(history)}


def _schedule(words: Words, settings: RNNLMSettings) -> tuple[int, int, float]:
    """Epochs, batch size and dropout. A small corpus gets more epochs, so it needs the dropout."""
    symbols = int((words.lengths + 1).sum())
    epochs = settings.epochs or min(max(round(2_500_000 / symbols), 5), 40)
    batch = settings.batch or min(max(len(words) // 64, 16), 256)
    if settings.dropout is not None:
        return epochs, batch, settings.dropout
    return epochs, batch, 0.3 if symbols < 250_000 else 0.0


def _batches(words: Words, size: int, random: np.random.Generator) -> list[tuple[Ints, Floats]]:
    """One epoch in random order: each batch's words, and their weights in the loss."""
    weights = words.counts / words.counts.mean()
    # A very frequent form is dealt out over several batches, or it would swamp the one it is in.
    copies = np.ceil(weights / _MAX_WEIGHT).astype(np.intp)
    rows = random.permutation(np.repeat(np.arange(len(words)), copies))
    # One divisor for all batches, so that a word's weight does not depend on its batch's size.
    weights = (weights / copies / (size * (words.lengths.mean() + 1))).astype(np.float32)
    batches = [rows[batch] for batch in equal_batches(words.lengths[rows], size)]
    return [(batches[n], weights[batches[n]]) for n in random.permutation(len(batches))]


class _Update:
    """One step of AdamW on `network`, which `kept` then follows.

    Averaging the latest weights does the work of lowering the learning rate, and unlike a
    schedule it need not know when training will stop.
    """

    def __init__(self, network: LanguageNetwork, kept: LanguageNetwork, settings: RNNLMSettings):
        self._pairs = list(zip(kept.parameters(), network.parameters(), strict=True))
        self._learned: list[torch.Tensor] = [
            each for each in network.parameters() if each.requires_grad
        ]
        self._rule = adam(self._learned, settings.learning_rate, settings.weight_decay)
        self._memory = _AVERAGED_SHARE if settings.averaging else 0.0
        self._steps = 0

    def __call__(self, loss: torch.Tensor) -> None:
        take_step(self._rule, self._learned, loss, _MAX_GRADIENT)
        for average, latest in self._pairs:
            average.lerp_(latest.detach(), 1 / (1 + self._steps * self._memory))
        self._steps += 1


def _perplexity(network: LanguageNetwork, words: Words) -> float:
    total = words.counts @ network.logprob(words)
    return float(np.exp(-total / (words.counts @ (words.lengths + 1))))
