"""How things look: a frozen ResNet's features of the pictures that their names retrieve."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from cogagent.neural.meanings import MINILM, Meanings
from cogagent.neural.pictures.features import RESNET, Features
from cogagent.neural.pictures.retrieval import Retriever
from cogagent.neural.vectors import Vectors

SAMPLE = 64
"""Features share a large mean, which is taken from this many of the pictures."""


class Looks:
    """A unit vector for each name, or zeros where no picture matches it."""

    def __init__(self, pictures: Path, device: str, resnet: str = RESNET, captions: str = MINILM) -> None:
        self.retriever = Retriever(pictures, meanings=Meanings(captions, device, "policy.caption_encoder"))
        self.features, pixels = Features(resnet, device, "policy.picture_encoder"), self.retriever.album.pixels
        self.mean = self.features.vectors(list(pixels[:: len(pixels) // SAMPLE + 1])).mean(axis=0)
        self._known: dict[str, Vectors] = {}

    def vectors(self, names: Sequence[str]) -> Vectors:
        """A row for each name."""
        new = [name for name in names if name not in self._known]
        for name, match in zip(new, self.retriever.find(new), strict=True):
            vector = self.features.vectors([match.pixels])[0] - self.mean if match else np.zeros_like(self.mean)
            self._known[name] = vector / (np.linalg.norm(vector) or 1)
        return np.array([self._known[name] for name in names], np.float32).reshape(len(names), len(self.mean))


looks_of = cache(Looks)
"""One for the process, since each test episode has a new agent."""
