"""Training the network of `rnn-lm`, with early stopping."""

import math
from collections.abc import Iterator

import numpy as np
import torch

from phonodsl.models.backends.backend import Arrays
from phonodsl.models.backends.kinds import RNNLMSettings
from phonodsl.models.backends.neural.lm_network import LanguageNetwork
from phonodsl.models.backends.neural.runtime import equal_batches, find_device, seeded, weights_of
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.splits import split
from phonodsl.phonology.words import Words
from phonodsl.progress import progress

# In a list as short as a language's onsets, each form held out is a fact never learned.
MIN_FORMS_TO_SPLIT = 300
_SYMBOLS_TO_SEE = 3_000_000
_EPOCHS = (5, 40)
_BATCH = (16, 256)
_BATCHES_IN_EPOCH = 64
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
    epochs = settings.epochs or int(
        np.clip(round(_SYMBOLS_TO_SEE / (words.lengths + 1).sum()), *_EPOCHS)
    )
    history: list[float] = []
    with seeded(seed, device), progress("Training rnn-lm", epochs) as advance:
        network = LanguageNetwork(inventory, settings).to(device)
        kept = LanguageNetwork(inventory, settings).to(device).eval().requires_grad_(False)
        status = ""
        for done in _updates(network, kept, words, settings, epochs, seed):
            advance(done, f"epoch {math.ceil(done)}{status}")
            if not done.is_integer() or development is None:
                continue
            history.append(_perplexity(kept, development))
            status = f", development perplexity {history[-1]:.2f}"
            since_best = len(history) - 1 - int(np.argmin(history))
            if since_best == 0:
                best = weights_of(kept)
            elif since_best >= settings.patience:
                break
    return (best if history else weights_of(kept)) | {"history": np.array(history)}


def _updates(
    network: LanguageNetwork,
    kept: LanguageNetwork,
    words: Words,
    settings: RNNLMSettings,
    epochs: int,
    seed: int,
) -> Iterator[float]:
    """Update `network`, and `kept` to follow it, yielding the epochs done after each batch."""
    random = np.random.default_rng(seed)
    size = settings.batch or int(np.clip(len(words) // _BATCHES_IN_EPOCH, *_BATCH))
    # A very frequent form is dealt out over several batches, or it would swamp the one it is in.
    weights = words.counts / words.counts.mean()
    copies = np.ceil(weights / _MAX_WEIGHT).astype(np.intp)
    rows = np.repeat(np.arange(len(words)), copies)
    # One divisor for all batches, so that a word's weight does not depend on its batch's size.
    weights = (weights / copies / (size * (words.lengths.mean() + 1))).astype(np.float32)
    learned = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(
        learned, settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    step = 0
    for epoch in range(epochs):
        rows = random.permutation(rows)
        batches = equal_batches(words.lengths[rows], size)
        for done, choice in enumerate(random.permutation(len(batches)).tolist(), 1):
            batch = rows[batches[choice]]
            logprob = network.batch_logprob(words, batch)
            optimizer.zero_grad()
            (-logprob @ torch.from_numpy(weights[batch]).to(logprob.device)).backward()
            torch.nn.utils.clip_grad_norm_(learned, _MAX_GRADIENT, foreach=True)
            optimizer.step()
            # Averaging the latest updates does the work of lowering the learning rate, and unlike
            # a schedule it need not know when training will stop.
            share = 1 / (1 + step * _AVERAGED_SHARE) if settings.averaging else 1.0
            for average, parameter in zip(kept.parameters(), network.parameters(), strict=True):
                average.lerp_(parameter.detach(), share)
            step += 1
            yield epoch + done / len(batches)


def _perplexity(network: LanguageNetwork, words: Words) -> float:
    return float(
        np.exp(-words.counts @ network.logprob(words) / (words.counts @ (words.lengths + 1)))
    )
