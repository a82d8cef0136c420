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


class SingleSteps:
    """Gradient descent on the cross-entropy of one example at a time, in the network's own memory.

    On so little arithmetic, PyTorch spends nine tenths of its time keeping records.
    """

    def __init__(self, network: ElmanNetwork, learning_rate: float) -> None:
        self._weights = [each.detach().numpy() for each in network.parameters()]
        self._learning_rate = learning_rate

    def take(self, tokens: Ints, label: int) -> None:
        inputs, recurrent, bias, output, output_bias = self._weights
        states = np.zeros((len(tokens) + 1, len(bias)), dtype=np.float32)
        for at, token in enumerate(tokens):
            states[at + 1] = np.tanh(inputs[token] + recurrent @ states[at] + bias)
        # Each error is the slope of the loss, times the learning rate.
        scores = output @ states[-1] + output_bias
        error = np.exp(scores - np.logaddexp(*scores))
        error[label] -= 1
        error *= self._learning_rate
        errors, passed = 1 - states[1:] ** 2, error @ output
        for at in reversed(range(len(tokens))):
            errors[at] *= passed
            inputs[tokens[at]] -= errors[at]
            passed = errors[at] @ recurrent
        recurrent -= errors.T @ states[:-1]
        bias -= errors.sum(axis=0)
        output -= error[:, None] * states[-1]
        output_bias -= error
