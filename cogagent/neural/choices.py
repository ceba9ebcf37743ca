"""Choosing among masked logits. The noise is the policy's own stream, which is the same on any device."""

import numpy as np
import torch
from torch import Tensor

from cogagent.neural.device import send

EXCLUDED = -1e9
"""The logit of what cannot be chosen. Its probability is exactly 0, and unlike −inf it gives no NaN."""


def masked(logits: Tensor, allowed: Tensor) -> Tensor:
    """The log-probabilities of a softmax over the allowed choices of each row."""
    return torch.where(allowed, logits, EXCLUDED).log_softmax(-1)


def sample(log_probs: Tensor, rng: np.random.Generator) -> Tensor:
    """One choice for each row, on the device."""
    probs = log_probs.exp()
    totals = probs.cumsum(-1) * (probs > 0)  # A GPU's sums may rise by rounding where nothing is added.
    shares = send(1 - rng.random((len(log_probs), 1), np.float32), log_probs.device)
    return (totals >= shares * totals.amax(-1, keepdim=True)).byte().argmax(-1)


def entropy(log_probs: Tensor, among: Tensor | None = None) -> Tensor:
    """−Σ p log p for each row, over all choices or over those marked."""
    terms = log_probs.exp() * log_probs
    return -(terms if among is None else torch.where(among, terms, 0.0)).sum(-1)
