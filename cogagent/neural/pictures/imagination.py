"""A trained AttnGAN: how one is made from an album, stored, and asked for pictures."""

import sys
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress
from torch import Tensor, nn

from cogagent.errors import InputError
from cogagent.files.arrays import Format
from cogagent.files.atomic import discard_partials, lock_of
from cogagent.neural.device import choose_device, fast
from cogagent.neural.meanings import MINILM, Meanings
from cogagent.neural.pictures import training
from cogagent.neural.pictures.album import Album, cache_path
from cogagent.neural.pictures.attngan import Generator
from cogagent.neural.pictures.decoding import Pixels
from cogagent.neural.pictures.lessons import BATCH, Lessons
from cogagent.neural.pictures.matcher import Captions, Matcher
from cogagent.neural.pictures.tensors import as_pixels, channels_last

STEPS = 8000
SIZES = (32, 64, 128, 256)
MAX_WORDS = 12
"""The generator attends to this many of a caption's words. The meaning of the whole is of them all."""
MIN_HELD_OUT = 10
_SHARES = (0.2, 0.6, 0.2)
"""The steps that go to the matcher, to likeness, and to adversarial training."""
_PROBE = "a red apple on a table"
"""Its stored meaning tells whether a sentence encoder is the one of the training."""
_STORED = Format("generator", 1)


class Imagination(nn.Module):
    """A generator and its matcher. Both read captions through the frozen sentence encoder ``meanings``."""

    def __init__(self, size: int, meanings: Meanings) -> None:
        super().__init__()
        if size not in SIZES:
            raise InputError(f"imagined pictures are {', '.join(map(str, SIZES))} pixels a side, not {size}")
        self.size, self.meanings = size, meanings
        self.generator, self.matcher = Generator(size, meanings.size), Matcher(size, meanings.size)
        self.held_out: list[str] = []
        """The album's captions that training never saw."""
        channels_last(self.eval())

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @classmethod
    def learn(
        cls,
        album: Album,
        steps: int = STEPS,
        seed: int = 0,
        meanings: Meanings | None = None,
        device: str = "auto",
        out: Path | None = None,
    ) -> Self:
        """Train on an album, but for a tenth of its captions if that makes at least ``MIN_HELD_OUT``.

        With ``out``, the result is saved there, and a training that was stopped goes on from a checkpoint beside it.
        """
        if len(set(album.captions)) < 2:
            raise InputError("training needs pictures with at least two different captions")
        console = Console(stderr=True)
        with torch.random.fork_rng(), Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            torch.manual_seed(seed)
            self = cls(album.pixels.shape[1], meanings or Meanings(device=device)).to(choose_device(device))
            tenth = sorted({caption for caption in album.captions if zlib.crc32(caption.encode()) % 10 == 0})
            self.held_out = tenth if MIN_HELD_OUT <= len(tenth) <= len(set(album.captions)) - 2 else []
            rows, task = self.trained_rows(album), bar.add_task("training the generator", total=steps)
            captions = self.read([album.captions[row] for row in rows])
            lessons = Lessons(album.pixels[rows], captions, self, lambda done: bar.update(task, completed=done))
            if out:
                lessons.keep(_checkpoint_of(out), [album.digest(), steps, seed, str(self.meanings.model)])
            matching, likeness, adversarial = (max(1, round(steps * share)) for share in _SHARES)
            training.train_matcher(self.matcher, lessons, matching)
            training.train_likeness(self.generator, lessons, likeness)
            training.train_adversarially(self.generator, self.matcher, lessons, adversarial)
        if out:
            self.save(out)
            _checkpoint_of(out).unlink(missing_ok=True)
            for file in (out, _checkpoint_of(out)):
                discard_partials(file)
        return self

    def trained_rows(self, album: Album) -> list[int]:
        """The album's pictures whose captions are not held out."""
        held_out = set(self.held_out)
        return [row for row, caption in enumerate(album.captions) if caption not in held_out]

    def read(self, phrases: Sequence[str]) -> Captions:
        """Phrases as the networks take them."""
        split = [phrase.split()[:MAX_WORDS] or [""] for phrase in phrases]
        vectors = self.meanings.vectors([*phrases, *(word for words in split for word in words)])
        lengths = np.array([len(words) for words in split])
        present = np.arange(lengths.max()) < lengths[:, None]
        words = np.zeros((*present.shape, vectors.shape[1]), np.float32)
        words[present] = vectors[len(phrases) :]
        return Captions(*(torch.from_numpy(part).to(self.device) for part in (vectors[: len(phrases)], words, present)))

    def forward(self, phrases: Sequence[str]) -> Tensor:
        """The last stage's pictures, through which a gradient can flow."""
        with fast(self.device):
            stages, _ = self.generator(self.read(phrases))
        pictures: Tensor = stages[-1]
        return pictures.contiguous(memory_format=torch.channels_last)

    def draw(self, phrases: Sequence[str]) -> Pixels:
        """A picture for each phrase."""
        pixels = np.empty((len(phrases), self.size, self.size, 3), np.uint8)
        with torch.no_grad():
            for start in range(0, len(phrases), BATCH):
                pixels[start : start + BATCH] = as_pixels(self(phrases[start : start + BATCH]))
        return pixels

    def save(self, path: str | Path) -> None:
        weights = {f"weights/{name}": value.cpu().numpy().reshape(-1) for name, value in self.state_dict().items()}
        about = {"size": self.size, "meanings": str(self.meanings.model), "held_out": self.held_out}
        _STORED.save(Path(path), about | weights | {"probe": self.meanings.vectors([_PROBE])[0]})

    @classmethod
    def load(cls, path: str | Path, meanings: Meanings | None = None, device: str = "auto") -> Self:
        """``meanings`` must be the sentence encoder of the training, which is the default, or a copy of it."""
        stored: dict[str, Any] = _STORED.load(Path(path))
        meanings = meanings or Meanings(stored["meanings"], device, "--meanings")
        (probe,) = meanings.vectors([_PROBE])
        if probe.shape != stored["probe"].shape or probe @ stored["probe"] < 0.99:
            raise InputError(f"{path} was trained with {stored['meanings']}: give that as {meanings.setting}")
        with torch.random.fork_rng():
            self = cls(stored["size"], meanings)
        self.held_out, shapes = stored["held_out"], {name: value.shape for name, value in self.state_dict().items()}
        self.load_state_dict({name: torch.tensor(stored[f"weights/{name}"]).view(shapes[name]) for name in shapes})
        return self.to(choose_device(device))


def _checkpoint_of(out: Path) -> Path:
    return out.with_name(f"{out.name}.checkpoint")


def default_path(album: Album, meanings: Meanings) -> Path:
    """Where the generator of an album is cached."""
    encoder = "" if meanings.model == MINILM else f"-{meanings.path.stem[:8]}"
    return cache_path(f"generator-{album.digest()}{encoder}.safetensors")


def cached_generator(album: Album, meanings: Meanings, device: str = "auto") -> Path:
    """The file of an album's generator, which is trained first if there is none."""
    path = default_path(album, meanings)
    with lock_of(path):
        if not path.exists():
            news = f"No generator is cached for these {len(album.files):,} pictures, so one is trained first, once."
            print(f"{news} That takes 5 to 20 CPU-minutes, and it will be kept at {path}", file=sys.stderr, flush=True)
            Imagination.learn(album, STEPS, meanings=meanings, device=device, out=path)
    return path
