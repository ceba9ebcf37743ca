"""A pretrained ResNet as an encoder of pictures."""

from functools import lru_cache
from pathlib import Path

import torch
from torch import Tensor, nn

from cogagent.errors import InputError
from cogagent.neural.device import choose_device
from cogagent.neural.pictures.tensors import channels_last
from cogagent.neural.pretrained import load_model

_IMAGENET = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[:, :, None, None]
"""The mean and spread of each colour."""
_EARLY = 2
"""After this many stages a region is 8 pixels wide, which is fine enough for an activation map."""


class ResNet(nn.Module):
    """Calling it gives features for regions of the pictures, and ``pool`` goes on from those to ``width`` a picture."""

    def __init__(self, model: str | Path, setting: str) -> None:
        super().__init__()
        network = load_model(model, setting=setting)
        if network.config.model_type != "resnet":
            raise InputError(f"{model} is a {network.config.model_type} model, and {setting} must be a ResNet")
        self.width: int = network.config.hidden_sizes[-1]
        self.early = nn.Sequential(network.embedder, *network.encoder.stages[:_EARLY])
        self.late = nn.Sequential(*network.encoder.stages[_EARLY:])
        channels_last(self.eval())

    def forward(self, pictures: Tensor) -> Tensor:
        mean, spread = _IMAGENET.to(pictures.device)
        regions: Tensor = self.early(((pictures + 1) / 2 - mean) / spread)
        return regions

    def pool(self, regions: Tensor) -> Tensor:
        features: Tensor = self.late(regions)
        return features.float().mean((2, 3))


@lru_cache(maxsize=2)
def frozen_resnet(model: str | Path, device: str, setting: str) -> ResNet:
    """The process's one copy, which nothing trains."""
    return ResNet(model, setting).requires_grad_(False).to(choose_device(device))
