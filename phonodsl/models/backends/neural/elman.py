"""The network of `rnn-classifier`."""

import numpy as np
import torch
from torch import Tensor, nn

from phonodsl.phonology.arrays import Ints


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
