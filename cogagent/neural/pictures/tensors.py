"""Pixels as the convolutional networks take them."""

import torch
from torch import Tensor, nn

from cogagent.neural.pictures.decoding import Pixels


def as_tensor(pixels: Pixels, device: torch.device) -> Tensor:
    """(pictures, 3, rows, columns) in -1..1, with the channels last in memory."""
    return torch.tensor(pixels, device=device).permute(0, 3, 1, 2) / 127.5 - 1


def as_pixels(pictures: Tensor) -> Pixels:
    """The reverse of ``as_tensor``."""
    return ((pictures.detach().clamp(-1, 1) + 1) * 127.5).round().byte().permute(0, 2, 3, 1).contiguous().cpu().numpy()


def channels_last(network: nn.Module) -> None:
    """Lay a network's kernels out as its pictures are, which is the faster way."""
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
