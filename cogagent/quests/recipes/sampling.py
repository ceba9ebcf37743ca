"""Top-k sampling, from numpy's random stream."""

import numpy as np
import torch


def top_k(logits: torch.Tensor, k: int, rng: np.random.Generator) -> torch.Tensor:
    """For each row, one of its ``k`` likeliest columns, drawn by their softmax. A logit of −inf is never drawn."""
    best, columns = logits.topk(min(k, logits.shape[1]))
    winners = (best + torch.from_numpy(rng.gumbel(size=best.shape))).argmax(1, keepdim=True)
    return columns.gather(1, winners)[:, 0]
