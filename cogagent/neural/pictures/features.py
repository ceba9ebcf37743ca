"""A frozen ResNet's features of pictures. Each is computed once and kept on disk."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cogagent.errors import require
from cogagent.neural.pictures.decoding import Pixels
from cogagent.neural.vectors import VectorCache, Vectors

RESNET = "microsoft/resnet-50"


class Features(VectorCache):
    """``model`` is a name on the Hugging Face hub or a local folder. It is loaded only for a picture in no cache."""

    def __init__(self, model: str | Path = RESNET, device: str = "auto", setting: str = "the ResNet's setting") -> None:
        super().__init__("features", model)
        self.model, self.device, self.setting = model, device, setting
        self._pictures: dict[str, Pixels] = {}

    def vectors(self, pictures: Sequence[Pixels]) -> Vectors:
        """A row for each picture. The pictures are of one size."""
        names = [hashlib.sha256(picture.tobytes()).hexdigest() for picture in pictures]
        self._pictures = dict(zip(names, pictures, strict=True))
        return self._look_up(names)

    def _encode(self, names: list[str]) -> NDArray[np.float16]:
        require("torch", "neural")
        from cogagent.neural.pictures.resnet import frozen_resnet
        from cogagent.neural.pictures.tensors import as_tensor

        resnet = frozen_resnet(self.model, self.device, self.setting)
        pictures = as_tensor(np.stack([self._pictures[name] for name in names]), next(resnet.parameters()).device)
        return np.asarray(resnet.pool(resnet(pictures)).cpu().numpy(), "<f2")
