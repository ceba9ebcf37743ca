"""The part of a network that turns phrases into the features of their pictures."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from cogagent.neural.device import fast, send
from cogagent.neural.pictures import sources
from cogagent.neural.pictures.album import read_album
from cogagent.neural.pictures.decoding import Pixels
from cogagent.neural.pictures.features import Features
from cogagent.neural.pictures.imagination import Imagination
from cogagent.neural.pictures.matcher import ImageEncoder
from cogagent.neural.pictures.resnet import ResNet, frozen_resnet
from cogagent.neural.pictures.retrieval import Match
from cogagent.neural.pictures.sources import Pictures, Prompts, Source
from cogagent.neural.pictures.tensors import as_pixels, as_tensor

_SETTING = "policy.pictures.encoder"
_SAMPLE = 32
_THINGS = "animal book car cloud coin face fire fish flower fruit hand house map road tool tree".split()  # noqa: SIM905
"""A generator's pictures of these give the mean of its pictures' features."""


class Activation(NamedTuple):
    """A phrase's picture, and how much each region of it adds to a score."""

    phrase: str
    match: Match
    regions: NDArray[np.float32]


class Eye(nn.Module, ABC):
    """Calling it gives ``width`` features for each phrase, which are 0 for one without a picture.

    A distinct picture is encoded once a call; without gradients, once an update. Call ``open`` before anything else.
    """

    centre: Tensor
    source: Source

    def __init__(self, pictures: Pictures, features: int, width: int, device: str) -> None:
        super().__init__()
        self.pictures, self.width, self.place, self.opened = pictures, width, device, False
        self.head = nn.Linear(features, width)
        self.register_buffer("centre", torch.zeros(features), persistent=False)
        self._matches: dict[str, Match | None] = {}
        self._identity: dict[str, Any] = {}
        self.forget()

    @abstractmethod
    def _features(self, matches: Sequence[Match]) -> Tensor:
        """The encoder's features of some pictures."""

    @abstractmethod
    def _encoder(self) -> ResNet | ImageEncoder: ...

    def _tensor(self, matches: Sequence[Match]) -> Tensor:
        return as_tensor(np.stack([match.pixels for match in matches]), self.centre.device)

    def check(self) -> None:
        """Refuse an album or a generator that cannot be used. This trains nothing."""
        if self.pictures.source == "imagined" and self.pictures.generator:
            sources.imagined(self.pictures, self.place)
        else:
            read_album(self.pictures.folder(), self.pictures.size, quiet=True)

    def open(self) -> None:
        """Get the source ready, which may mean training a generator."""
        if not self.opened:
            sample = self._open()
            with torch.no_grad():
                self.centre = self._features(sample).mean(0)
            self.opened = True

    def _open(self) -> list[Match]:
        """Set the source, and give a sample of its pictures. Drawings share most of their features."""
        if self.pictures.source == "imagined":
            self.source = imagined = sources.imagined(self.pictures, self.place)
            self._identity = {"generator": imagined.checksum}
            return [match for match in imagined.find(_THINGS) if match]
        self.source = retrieved = sources.retrieved(self.pictures, self.place)
        album = retrieved.album
        self._identity = {"album": album.digest()}
        rows = range(0, len(album.files), -(-len(album.files) // _SAMPLE))
        return [Match(album.pixels[row], album.captions[row], 0.0, album.files[row]) for row in rows]

    def identity(self) -> dict[str, Any]:
        """What stored weights depend on."""
        self.open()
        settings = {"source", "tuned", "shuffled", "size", "threshold", "encoder", "meanings"}
        return self.pictures.model_dump(include=settings) | self._identity

    def forget(self) -> None:
        """Drop the kept features. The ``Trainer`` calls this whenever the weights change."""
        self._rows: dict[tuple[str, str] | None, int] = {None: 0}
        self._kept: Tensor | None = None

    def find(self, phrases: Sequence[str]) -> list[Match | None]:
        """Each phrase's picture."""
        matches = self._matches
        if new := [phrase for phrase in phrases if phrase not in matches]:
            matches.update(zip(new, self.source.find(new), strict=True))
        return [matches[phrase] for phrase in phrases]

    def forward(self, phrases: Sequence[str]) -> Tensor:
        if torch.is_grad_enabled():
            self.forget()
        matches, rows = self.find(phrases), self._rows
        keys = [(match.credit, match.caption) if match else None for match in matches]
        kept = self.centre.new_zeros(1, self.width) if self._kept is None else self._kept
        if new := {key: match for key, match in zip(keys, matches, strict=True) if match and key not in rows}:
            rows.update(zip(new, range(len(rows), len(rows) + len(new)), strict=True))
            kept = torch.cat([kept, self._project(self._features(list(new.values())))])
        self._kept = kept
        if torch.is_grad_enabled():
            self.forget()
        return kept.index_select(0, send(np.array([rows[key] for key in keys], np.int64), kept.device))

    def _project(self, features: Tensor) -> Tensor:
        return torch.tanh(self.head(nn.functional.normalize(features - self.centre)) * 0.25 * len(self.centre) ** 0.5)

    def activations(self, phrases: Sequence[str], score: Callable[[Tensor], Tensor], most: int) -> list[Activation]:
        """The pictures that add most to a ``score`` of the phrases' features, each with its map.

        A region's activation is the sum of its features times the score's gradient, where that is positive.
        """
        with torch.no_grad():
            features = self(phrases)
        with torch.enable_grad():
            (slopes,) = torch.autograd.grad(score(features.requires_grad_()), features)
            shares, found = (slopes * features).sum(1).tolist(), self.find(phrases)
            order = sorted(range(len(phrases)), key=lambda row: -shares[row])
            chosen = [(row, match) for row in order if (match := found[row])][:most]
            if not chosen:
                return []
            encoder = self._encoder()
            with torch.no_grad():
                pictures = self._tensor([match for _, match in chosen])
                regions = encoder(pictures).float()
            seen = self._project(encoder.pool(regions.requires_grad_()))
            (slopes,) = torch.autograd.grad(seen, regions, slopes[[row for row, _ in chosen]])
        maps: NDArray[np.float32] = (slopes * regions.detach()).sum(1).relu().cpu().numpy()
        pixels: Pixels = as_pixels(pictures)
        return [
            Activation(phrases[row], match._replace(pixels=picture), own)
            for (row, match), picture, own in zip(chosen, pixels, maps, strict=True)
        ]


class FrozenEye(Eye):
    """Through a frozen ResNet, whose features come from a cache."""

    def __init__(self, pictures: Pictures, width: int, device: str) -> None:
        self._cache = _features(pictures.encoder, device)
        blank = np.zeros((pictures.size, pictures.size, 3), np.uint8)
        super().__init__(pictures, self._cache.vectors([blank]).shape[1], width, device)
        self._known: dict[tuple[str, str], NDArray[np.float32]] = {}

    def _features(self, matches: Sequence[Match]) -> Tensor:
        keys = [(match.credit, match.caption) for match in matches]
        if new := {key: match.pixels for key, match in zip(keys, matches, strict=True) if key not in self._known}:
            self._known.update(zip(new, self._cache.vectors(list(new.values())), strict=True))
        return send(np.stack([self._known[key] for key in keys]), self.centre.device)

    def _encoder(self) -> ResNet:
        return frozen_resnet(self.pictures.encoder, self.place, _SETTING)


class TunedEye(Eye):
    """Through a ResNet that reward trains. Its batch statistics stay ImageNet's."""

    def __init__(self, pictures: Pictures, width: int, device: str) -> None:
        resnet = deepcopy(frozen_resnet(pictures.encoder, device, _SETTING)).requires_grad_()
        super().__init__(pictures, resnet.width, width, device)
        self.resnet: ResNet = _paced(resnet, pictures.pace)

    def _features(self, matches: Sequence[Match]) -> Tensor:
        with fast(self.centre.device):
            return self._encoder().pool(self.resnet(self._tensor(matches)))

    def _encoder(self) -> ResNet:
        return self.resnet


class ImaginingEye(Eye):
    """SceneIT proper: reward trains the generator, and its matcher's image encoder, through the pictures."""

    def __init__(self, pictures: Pictures, width: int, device: str) -> None:
        super().__init__(pictures, ImageEncoder.width, width, device)
        untrained = Imagination(pictures.size, pictures.sentence_encoder(device))
        self.imagination: Imagination = _paced(untrained, pictures.pace)

    def _open(self) -> list[Match]:
        imagined = sources.imagined(self.pictures, self.place)
        self.imagination.load_state_dict(imagined.imagination.state_dict())
        self.source, self._identity = Prompts(imagined), {"generator": imagined.checksum}
        return [match for match in self.source.find(_THINGS) if match]

    def _tensor(self, matches: Sequence[Match]) -> Tensor:
        pictures: Tensor = self.imagination([match.caption for match in matches])
        return pictures

    def _features(self, matches: Sequence[Match]) -> Tensor:
        with fast(self.centre.device):
            return self._encoder().pool(self._encoder()(self._tensor(matches)))

    def _encoder(self) -> ImageEncoder:
        return self.imagination.matcher.image


def make_eye(pictures: Pictures, width: int, device: str = "auto") -> Eye:
    """The eye that the settings ask for."""
    if not pictures.tuned:
        return FrozenEye(pictures, width, device)
    return (ImaginingEye if pictures.source == "imagined" else TunedEye)(pictures, width, device)


def _paced(module: Any, pace: float) -> Any:
    module.pace = pace
    return module


@lru_cache(maxsize=2)
def _features(model: str, device: str) -> Features:
    return Features(model, device, _SETTING)
