"""SceneIT's network: a stacked GRU over the text, an eye for the pictures, and a scorer of commands."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from cogagent.neural.choices import masked
from cogagent.neural.device import send
from cogagent.neural.gate import PriorGate
from cogagent.neural.meanings import Meanings
from cogagent.neural.pictures.eyes import Eye
from cogagent.neural.text import TextEncoder, WordTable
from cogagent.neural.vectors import Vectors

TEXTS = 4
_SENTENCE = re.compile(r"\w[^.!?\n]*")


class View(NamedTuple):
    """All that the network reads of one world."""

    texts: tuple[str, ...]
    """The description, the inventory, the last command and its reply."""
    commands: tuple[str, ...]
    phrases: tuple[str, ...]
    slots: NDArray[np.int64]
    """For each command, the places in ``phrases`` of its first and second object, or −1."""
    priors: NDArray[np.float32]
    """Kinds × commands."""
    before: NDArray[np.float32]
    """The upper GRU's state after the last step."""


class Scores(NamedTuple):
    """For each view: the log-probabilities of its commands, padded; its value; and the upper GRU's state."""

    log_probs: Tensor
    values: Tensor
    states: Tensor


class LargeEncoder(nn.Module):
    """A frozen sentence encoder, in place of the GRU over words.

    A text is the mean of its sentences, which recur far more often than whole descriptions do.
    """

    def __init__(self, meanings: Meanings, hidden: int) -> None:
        super().__init__()
        self.meanings, self.head = meanings, nn.Linear(meanings.size, hidden)
        self._meaning = lru_cache(1 << 14)(self._mean)

    def forward(self, texts: Sequence[str]) -> Tensor:
        vectors = send(np.array(list(map(self._meaning, texts))), self.head.weight.device)
        return torch.tanh(self.head(nn.functional.normalize(vectors) * self.meanings.size**0.5))

    def _mean(self, text: str) -> Vectors:
        mean: Vectors = self.meanings.vectors(_SENTENCE.findall(text) or [""]).mean(0)
        return mean


class Network(nn.Module):
    """One GRU reads each text, and another follows the episode. With no ``eye`` this is the text-only agent.

    The state joins the upper GRU's to the mean of the scene's pictures. A command's features are its text's, the
    pictures of its two objects, and their product.
    """

    def __init__(self, hidden: int, meanings: Meanings | None, eye: Eye | None, opening: Sequence[float]) -> None:
        super().__init__()
        seen = eye.width if eye else 0
        self.reader = LargeEncoder(meanings, hidden) if meanings else TextEncoder(WordTable(hidden), hidden)
        self.upper, self.eye = nn.GRUCell(TEXTS * hidden, hidden), eye
        self.from_state = nn.Linear(hidden + seen, 2 * hidden + 1)
        self.from_command = nn.Linear(hidden + 3 * seen, 2 * hidden, bias=False)
        self.scorer = nn.Linear(2 * hidden, 1, bias=False)
        self.gate = PriorGate(hidden + seen, opening)

    def forward(self, views: Sequence[View], pictures: Tensor | None = None) -> Scores:
        """``pictures`` stands in for the eye's features of the views' phrases."""
        device, counts = self.scorer.weight.device, np.array([len(view.commands) for view in views])
        texts = [text for view in views for text in view.texts]
        read = self.reader(texts + [command for view in views for command in view.commands])
        before = send(np.array([view.before for view in views]), device)
        states = upper = self.upper(read[: len(texts)].view(len(views), -1), before)
        commands = read[len(texts) :]
        if self.eye:
            if pictures is None:
                pictures = self.eye([phrase for view in views for phrase in view.phrases])
            means, slots = mean_weights([view.phrases for view in views], self.eye), _slots(views)
            first, second = nn.functional.pad(pictures, (0, 0, 0, 1))[send(slots, device)]
            states = torch.cat([upper, send(means, device) @ pictures], 1)
            commands = torch.cat([commands, first, second, first * second], 1)
        context = self.from_state(states)
        owners = send(np.repeat(np.arange(len(views)), counts), device)
        scores = self.scorer((context[owners, 1:] + self.from_command(commands)).relu())[:, 0]
        offered = np.arange(counts.max()) < counts[:, None]
        priors = np.zeros((len(views), len(views[0].priors), counts.max()), np.float32)
        for own, view in zip(priors, views, strict=True):
            own[:, : len(view.commands)] = view.priors
        allowed = send(offered, device)
        logits = scores.new_zeros(offered.shape).masked_scatter(allowed, scores)
        return Scores(masked(logits + self.gate(states, send(priors, device)), allowed), context[:, 0], upper)


def mean_weights(scenes: Sequence[Sequence[str]], eye: Eye) -> NDArray[np.float32]:
    """The matrix that takes the features of all the scenes' phrases to the mean of each scene's pictures."""
    starts = [0, *accumulate(map(len, scenes))]
    weights = np.zeros((len(scenes), starts[-1]), np.float32)
    for own, start, scene in zip(weights, starts, scenes, strict=False):
        own[start : start + len(scene)] = 1 / max(1, sum(map(bool, eye.find(scene))))
    return weights


def _slots(views: Sequence[View]) -> NDArray[np.int64]:
    """The places of all commands' first objects, and of their second, among all the views' phrases."""
    starts = accumulate((len(view.phrases) for view in views), initial=0)
    slots = [np.where(view.slots < 0, -1, view.slots + start) for view, start in zip(views, starts, strict=False)]
    return np.concatenate(slots).T
