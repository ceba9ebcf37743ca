"""The batches of a generator's training, with the checkpoints from which a stopped training goes on."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from cogagent.files.arrays import Format, prefixed, under
from cogagent.neural.descent import Descent, as_array
from cogagent.neural.pictures.decoding import Pixels
from cogagent.neural.pictures.matcher import Captions
from cogagent.neural.pictures.tensors import as_tensor

BATCH = 32
CHECKPOINT = Format("generator checkpoint", 1)
CHECKPOINT_SECONDS = 60.0


class Lessons:
    """Pictures and their captions, in random batches for ``network``. ``advance`` is told how many are done."""

    def __init__(self, pixels: Pixels, captions: Captions, network: nn.Module, advance: Callable[[int], None]) -> None:
        self.pixels, self.captions, self.network, self.advance = pixels, captions, network, advance
        self.device = captions.sentences.device
        self._earlier = 0
        """The batches of the stages so far."""
        self._file: Path | None = None
        self._stamp: Any = None
        self._stored: Mapping[str, Any] | None = None

    def keep(self, file: Path, stamp: Any) -> None:
        """Take checkpoints in a file, and go on from one with this ``stamp`` of all that the result depends on."""
        self._file, self._stamp = file, stamp
        if file.exists() and (stored := CHECKPOINT.load(file))["stamp"] == stamp:
            self._stored = stored

    def batches(
        self, count: int, descents: Sequence[Descent], helper: nn.Module | None = None
    ) -> Iterator[tuple[Tensor, Captions]]:
        """What is left of one stage. A ``helper`` is a network that this stage alone trains."""
        networks = nn.ModuleList([self.network, *([helper] if helper else [])])
        first, end = self._earlier, self._earlier + count
        waiting: list[int] = []
        self._earlier, saved = end, time.monotonic()
        if stored := self._stored:
            if stored["done"] > end:
                return
            self._restore(stored, networks, descents, stored["done"] - first)
            first, waiting, self._stored = stored["done"], stored["waiting"], None
        for done in range(first + 1, end + 1):
            if len(waiting) < BATCH:
                waiting = torch.randperm(len(self.pixels)).tolist()
            rows = waiting[-BATCH:]
            del waiting[-BATCH:]
            yield as_tensor(self.pixels[rows], self.device), self.captions.take(torch.tensor(rows))
            self.advance(done)
            if self._file and time.monotonic() >= saved + CHECKPOINT_SECONDS:
                place = {"stamp": self._stamp, "done": done, "waiting": waiting}
                CHECKPOINT.save(self._file, place | self._state(networks, descents))
                saved = time.monotonic()

    def _state(self, networks: nn.Module, descents: Sequence[Descent]) -> dict[str, Any]:
        state = prefixed("weights", {name: as_array(value) for name, value in networks.state_dict().items()})
        for number, descent in enumerate(descents):
            state |= prefixed(f"descent {number}", descent.moments())
        if self.device.type == "cuda":
            state["cuda random"] = as_array(torch.cuda.get_rng_state(self.device))
        return state | {"random": as_array(torch.get_rng_state())}

    def _restore(self, state: Mapping[str, Any], networks: nn.Module, descents: Sequence[Descent], done: int) -> None:
        for name, value in networks.state_dict().items():
            value.copy_(torch.tensor(state[f"weights/{name}"]).view(value.shape))
        for number, descent in enumerate(descents):
            descent.resume(under(f"descent {number}", state), done)
        if self.device.type == "cuda" and "cuda random" in state:
            torch.cuda.set_rng_state(torch.tensor(state["cuda random"]), self.device)
        torch.set_rng_state(torch.tensor(state["random"]))
