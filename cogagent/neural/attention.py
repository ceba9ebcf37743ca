"""One level of SHA-KG's stacked attention (Xu et al., 2020): equations 4 to 6, and again 7 to 9."""

import torch
from torch import Tensor, nn

TOP = 25


class GroupedAttention(nn.Module):
    """a = softmax over the channels of W_A tanh(W_I v ⊕ (W_Q q + b_Q)) + b_A, and the new query is q + Σ a ⊙ v.

    Each of the ``size`` positions has its own a. Without ``grouped``, a channel has one a for all of them. b_A is the
    same for every channel, so it cancels in the softmax and is left out.
    """

    def __init__(self, size: int, grouped: bool = True) -> None:
        super().__init__()
        self.of_channels, self.of_query = nn.Linear(size, size, bias=False), nn.Linear(size, size)
        self.of_hidden = nn.Linear(size, size if grouped else 1, bias=False)

    def forward(self, query: Tensor, channels: Tensor) -> tuple[Tensor, Tensor]:
        """From batch × size and batch × channels × size: the new query, and the attention."""
        hidden = torch.tanh(self.of_channels(channels) + self.of_query(query).unsqueeze(1))
        attention = self.of_hidden(hidden).softmax(1)
        return query + (attention * channels).sum(1), attention


def top_sums(attention: Tensor) -> Tensor:
    """The paper's summary of attention: the softmax, over channels, of the sum of each one's 25 highest values."""
    if attention.shape[-1] == 1:
        return attention.squeeze(-1)
    return attention.topk(min(TOP, attention.shape[-1])).values.sum(-1).softmax(-1)
