"""The one way in which the memory's priors enter a network."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class PriorGate(nn.Module):
    """Gives what to add to the logits: Σ_k g_k(state) · prior_k, for priors of several kinds k.

    g_k = 2 · opening_k · sigmoid(w_k · state + b_k), where the state is normalised, and w and b start at 0. So the gate
    starts open, and a loaded memory acts from the first step; learning can shut it or double it, state by state.
    """

    opening: Tensor

    def __init__(self, features: int, opening: Sequence[float]) -> None:
        super().__init__()
        self.register_buffer("opening", torch.tensor(opening, dtype=torch.float32), persistent=False)
        self.weight = nn.Parameter(torch.zeros(len(opening), features))
        self.bias = nn.Parameter(torch.zeros(len(opening)))

    def gains(self, states: Tensor) -> Tensor:
        """The g_k of each state."""
        directions = nn.functional.normalize(states.detach(), dim=-1)
        return 2 * self.opening * torch.sigmoid(nn.functional.linear(directions, self.weight, self.bias))

    def forward(self, states: Tensor, priors: Tensor) -> Tensor:
        """From batch × features and batch × kinds × choices, the biases: batch × choices."""
        return torch.bmm(self.gains(states).unsqueeze(1), priors).squeeze(1)
