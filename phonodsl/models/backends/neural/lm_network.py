"""The network of `rnn-lm`: a vector for each symbol, a recurrent layer, and a softmax."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from phonodsl.models.backends.backend import feature_vectors
from phonodsl.models.backends.neural.runtime import equal_batches
from phonodsl.phonology.arrays import Floats, Ints
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.words import Words
lazy from phonodsl.models.kinds.rnn_lm import RNNLMSettings

_CELLS = {"lstm": nn.LSTM, "gru": nn.GRU, "rnn": nn.RNN}
_WORTH_SHARING = 128
"""Words in a batch."""


class LanguageNetwork(nn.Module):
    """The last symbol is the boundary: the start as an input, and the end as an output."""

    def __init__(self, inventory: Inventory, settings: RNNLMSettings) -> None:
        super().__init__()
        self.boundary = len(inventory.segments)
        self.tied = settings.inputs == "tied"
        self._can_share = settings.cell == "lstm" and settings.layers == 1
        if settings.inputs == "features":
            vectors = torch.tensor(feature_vectors(inventory), dtype=torch.float32)
        else:
            vectors = torch.randn(self.boundary + 1, settings.embedding)
        self.vectors = nn.Parameter(vectors, requires_grad=settings.inputs != "features")
        width, dropout = vectors.shape[1], settings.dropout or 0.0
        self.recurrent = _CELLS[settings.cell](
            width,
            settings.hidden,
            settings.layers,
            dropout=dropout if settings.layers > 1 else 0.0,
        )
        self.dropout = nn.Dropout(dropout)
        # Tied, the output is a point among the vectors, and each symbol's score its dot product.
        self.output = nn.Linear(settings.hidden, width if self.tied else self.boundary + 1)

    def forward(self, symbols: Tensor, state: Any = None) -> tuple[Tensor, Any]:
        """Log probabilities of what follows `symbols[place, word]`, and the state at the end."""
        hidden, state = self.recurrent(nn.functional.embedding(symbols, self.vectors), state)
        return self._next_symbols(hidden), state

    def _next_symbols(self, hidden: Tensor) -> Tensor:
        scores: Tensor = self.output(self.dropout(hidden))
        return (scores @ self.vectors.T if self.tied else scores).log_softmax(dim=2)

    def _sharing_openings(self, symbols: Tensor) -> Tensor:
        """An LSTM's `forward`, with the first two steps taken once for each first segment."""
        firsts, which = symbols[1].unique(return_inverse=True)
        openings = torch.stack([torch.full_like(firsts, self.boundary), firsts])
        early, state = self.recurrent(nn.functional.embedding(openings, self.vectors))
        state = tuple(part.index_select(1, which) for part in state)
        late, _ = self.recurrent(nn.functional.embedding(symbols[2:], self.vectors), state)
        return self._next_symbols(torch.cat([early.index_select(1, which), late]))

    def batch_logprob(self, words: Words, batch: Ints) -> Tensor:
        """The log probability of each of these words, which have one length."""
        length = words.lengths[batch[0]]
        padded = np.full((length + 2, len(batch)), self.boundary, dtype=np.int64)
        padded[1:-1] = words.codes[words.starts[batch] + np.arange(length)[:, None]]
        symbols = torch.from_numpy(padded).to(self.vectors.device)
        shares = self.training and self._can_share and length > 1 and len(batch) >= _WORTH_SHARING
        logs: Tensor = self._sharing_openings(symbols[:-1]) if shares else self(symbols[:-1])[0]
        return logs.gather(2, symbols[1:, :, None]).sum(dim=(0, 2))

    @torch.no_grad()
    def logprob(self, words: Words) -> Floats:
        """The log probability of each word, its end included."""
        logprob = np.zeros(len(words))
        for batch in equal_batches(words.lengths):
            logprob[batch] = self.batch_logprob(words, batch).cpu().numpy()
        return logprob
