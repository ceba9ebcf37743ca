"""The settings that say where a policy's pictures come from, and the sources, which a process builds once."""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal, Protocol

import numpy as np
from pydantic import Field

from cogagent import data
from cogagent.data import DataPath
from cogagent.errors import InputError
from cogagent.files.paths import InputPath
from cogagent.files.validation import Settings, Share
from cogagent.neural.meanings import MINILM, Meanings
from cogagent.neural.pictures.album import Album, read_album
from cogagent.neural.pictures.features import RESNET
from cogagent.neural.pictures.imagination import Imagination, cached_generator
from cogagent.neural.pictures.retrieval import THRESHOLD, Match, Retriever
from cogagent.neural.pictures.web import ADDRESS, Openverse


class Pictures(Settings):
    """A phrase's picture is ``retrieved`` from the ``album`` (Mulberry by default), or ``imagined`` by a generator.

    ``tuned`` lets reward train the ResNet, or the generator and its own encoder. ``shuffled`` is the control: each
    phrase gets an unrelated picture of the album, or is replaced by an unrelated caption before it is imagined.
    The ``source`` "none" gives a text-only condition among others that share these settings.
    """

    source: Literal["retrieved", "imagined", "none"] = "retrieved"
    tuned: bool = False
    shuffled: bool = False
    album: DataPath | None = None
    size: Annotated[int, Field(ge=32, le=256)] = 64
    threshold: Share = THRESHOLD
    web: bool = False
    web_address: str = ADDRESS
    generator: InputPath | None = None
    encoder: str = RESNET
    meanings: str = MINILM
    pace: Annotated[float, Field(gt=0, le=1)] = 0.01
    """The learning rate of what is tuned, as a share of the policy's."""

    def folder(self) -> Path:
        return self.album or data.find("mulberry")

    def sentence_encoder(self, device: str) -> Meanings:
        return Meanings(self.meanings, device, "policy.pictures.meanings")


class Source(Protocol):
    """Gives each phrase its picture, or None."""

    def find(self, phrases: Sequence[str]) -> list[Match | None]: ...


class Shuffled:
    """Gives each phrase one of an album's pictures, always the same, whatever the phrase means."""

    def __init__(self, source: Path, size: int) -> None:
        self.source, self.album = source, read_album(source, size)

    def find(self, phrases: Sequence[str]) -> list[Match | None]:
        files, captions, pixels, _ = self.album
        rows = [_unrelated(phrase, self.album) for phrase in phrases]
        return [Match(pixels[row], captions[row], 0.0, str(self.source / files[row])) for row in rows]


class Imagined:
    """Draws with a frozen generator. ``decoys`` has the captions that replace phrases, if they are shuffled."""

    def __init__(self, path: Path, meanings: Meanings, device: str, decoys: Album | None) -> None:
        self.imagination, self.decoys = Imagination.load(path, meanings, device), decoys
        self.checksum = zlib.crc32(path.read_bytes())
        self._drawn = lru_cache(4096)(self._draw)

    def prompt(self, phrase: str) -> str:
        """What the generator is asked to draw for a phrase."""
        return self.decoys.captions[_unrelated(phrase, self.decoys)] if self.decoys else phrase

    def find(self, phrases: Sequence[str]) -> list[Match | None]:
        return [self._drawn(self.prompt(phrase)) for phrase in phrases]

    def _draw(self, prompt: str) -> Match:
        """One at a time, so that no pixel's rounding depends on what else was in a batch."""
        return Match(self.imagination.draw([prompt])[0], prompt, 1.0, "imagined")


class Prompts:
    """Leaves the drawing to a generator that is being tuned: a match has its prompt, and no pixels."""

    def __init__(self, imagined: Imagined) -> None:
        self.prompt = imagined.prompt

    def find(self, phrases: Sequence[str]) -> list[Match | None]:
        return [Match(np.zeros((0, 0, 3), np.uint8), self.prompt(phrase), 1.0, "imagined") for phrase in phrases]


def retrieved(pictures: Pictures, device: str) -> Retriever | Shuffled:
    """The album's source."""
    folder = pictures.folder()
    return _retrieved(pictures, device, folder, read_album(folder, pictures.size).digest())


def imagined(pictures: Pictures, device: str) -> Imagined:
    """The generator's source. With none named, it is the album's, which is trained first if it is not cached."""
    path = pictures.generator or cached_generator(
        read_album(pictures.folder(), pictures.size), pictures.sentence_encoder(device), device
    )
    return _imagined(pictures, device, path, path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _retrieved(pictures: Pictures, device: str, folder: Path, stamp: str) -> Retriever | Shuffled:
    if pictures.shuffled:
        return Shuffled(folder, pictures.size)
    web = Openverse(pictures.web_address) if pictures.web else None
    return Retriever(folder, pictures.size, pictures.threshold, pictures.sentence_encoder(device), web)


@lru_cache(maxsize=4)
def _imagined(pictures: Pictures, device: str, path: Path, stamp: int) -> Imagined:
    decoys = read_album(pictures.folder(), pictures.size) if pictures.shuffled else None
    source = Imagined(path, pictures.sentence_encoder(device), device, decoys)
    if (size := source.imagination.size) != pictures.size:
        raise InputError(f"{path} draws {size} pixels a side: set policy.pictures.size={size}")
    return source


def _unrelated(phrase: str, album: Album) -> int:
    return zlib.crc32(phrase.encode(errors="replace")) % len(album.files)
