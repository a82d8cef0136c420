"""Steps down a loss, by PyTorch's functions: its optimiser classes take seconds to load."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.optim.adamw import adamw

type Rule = Callable[[list[Tensor], list[Tensor]], None]
"""Moves the parameters, given their gradients."""


def adam(parameters: list[Tensor], rate: float, weight_decay: float = 0.0) -> Rule:
    """With AdamW's form of weight decay, and PyTorch's defaults for the rest."""
    return partial(
        adamw,
        exp_avgs=[torch.zeros_like(each) for each in parameters],
        exp_avg_sqs=[torch.zeros_like(each) for each in parameters],
        max_exp_avg_sqs=[],
        state_steps=[each.new_zeros(()) for each in parameters],
        lr=rate,
        weight_decay=weight_decay,
        beta1=0.9,
        beta2=0.999,
        eps=1e-8,
        amsgrad=False,
        maximize=False,
        fused=True,
    )


def plain_descent(rate: float) -> Rule:
    def move(parameters: list[Tensor], gradients: list[Tensor]) -> None:
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.add_(gradient, alpha=-rate)

    return move


def take_step(
    rule: Rule, parameters: list[Tensor], loss: Tensor, largest: float | None = None
) -> None:
    """`largest` bounds the length of the whole gradient."""
    for each in parameters:
        each.grad = None
    loss.backward()
    if largest is not None:
        torch.nn.utils.clip_grad_norm_(parameters, largest)
    with torch.no_grad():
        rule(parameters, [torch.zeros_like(p) if p.grad is None else p.grad for p in parameters])
