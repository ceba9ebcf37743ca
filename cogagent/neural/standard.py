"""Standardises a network's state, so that the layers above it see how states differ and not what they share."""

import torch
from torch import Tensor, nn

MOMENTUM = 0.5
FLOOR = 0.01
"""Added to each variance, so that a feature that hardly varies is not blown up."""


class Standardiser(nn.Module):
    """Batch renormalisation (Ioffe, 2017), with no weights of its own.

    The result is by the running mean and variance, so it is the same in acting and in the loss. The gradient is that
    of batch normalisation. A pass with gradients moves the running figures, for the passes after it.
    """

    mean: Tensor
    variance: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("variance", torch.full((size,), 0.1))

    def forward(self, states: Tensor) -> Tensor:
        """A batch × size tensor, standardised."""
        scale = (self.variance + FLOOR).rsqrt()
        standard = (states.detach() - self.mean) * scale
        if not torch.is_grad_enabled():
            return standard
        variance, mean = torch.var_mean(states, 0, correction=0)
        by_batch = (states - mean) * ((variance.detach() + FLOOR) / (variance + FLOOR)).sqrt() * scale
        self.mean.lerp_(mean.detach(), MOMENTUM)
        self.variance.lerp_(variance.detach(), MOMENTUM)
        return standard + (by_batch - by_batch.detach())
