"""DRRN (He et al., 2016): a Q-value for each valid command, from its words."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cogagent.files.paths import InputPath
from cogagent.neural.choices import EXCLUDED, sample
from cogagent.neural.device import Device, send
from cogagent.neural.policy import checked
from cogagent.neural.replay import Experience, Replaying
from cogagent.neural.standard import Standardiser
from cogagent.neural.text import TextEncoder
from cogagent.policies.shakg.encoder import Shape
from cogagent.policies.shakg.q_learning import QLearner, Reader, Seen
from cogagent.policies.shakg.senses import Code, Lexicon, ValidActions
from cogagent.skills.text import spell
from cogagent.worlds.text.game import CHOOSES_AMONG


class Relevance(Reader):
    """Q of a state, from its description, inventory and feedback, and of a command, from its words."""

    def __init__(self, lexicon: Lexicon, shape: Shape) -> None:
        super().__init__(lexicon, shape, 3, 0)
        self.lexicon, self.commands = lexicon, TextEncoder(self.words, shape.high)
        self.command = nn.Sequential(Standardiser(shape.high), nn.Linear(shape.high, shape.high, bias=False))
        self.value = nn.Linear(shape.high, 1)

    def forward(self, seen: Sequence[Seen], offered: Sequence[Sequence[Sequence[int]]]) -> Tensor:
        """States × commands, padded with ``EXCLUDED``."""
        texts, sizes = [spell(self.lexicon.skill(code)) for each in offered for code in each], list(map(len, offered))
        states = self.read(seen)
        owners = np.repeat(np.arange(len(sizes)), sizes)
        places = np.arange(len(owners)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        rows, columns = send(np.stack([owners, places]), states.device)
        values = self.value(torch.relu(states.index_select(0, rows) + self.command(self.commands(texts))))
        return states.new_full((len(sizes), max(sizes)), EXCLUDED).index_put((rows, columns), values.squeeze(1))


class DRRN(QLearner[Relevance]):
    """Chooses among the valid actions, by a softmax of their Q-values."""

    @checked
    def __init__(
        self,
        rng: np.random.Generator,
        valid_actions: ValidActions = "recalled",
        shape: Shape = Shape(),  # noqa: B008
        training: Replaying = Replaying(),  # noqa: B008
        device: Device = "auto",
        load: InputPath | None = None,
        folder: Path | None = None,
    ) -> None:
        super().__init__(rng, valid_actions, shape, training, device, load, folder)

    @classmethod
    def advantages(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        return [CHOOSES_AMONG]

    def build(self) -> Relevance:
        return Relevance(self.lexicon, self.shape)

    def choose(self, seen: Sequence[Seen]) -> list[Code]:
        picks = sample(self.network(seen, [each.valid for each in seen]).log_softmax(1), self.rng)
        return [each.valid[pick] for each, pick in zip(seen, picks.tolist(), strict=True)]

    def best(self, seen: Sequence[Seen]) -> Tensor:
        values: Tensor = self.network(seen, [each.valid for each in seen])
        return values.amax(1)

    def losses(self, batch: Sequence[Experience[Seen]], targets: Tensor) -> dict[str, Tensor]:
        values = self.network([step.before for step in batch], [[step.action] for step in batch])
        return {"value": nn.functional.smooth_l1_loss(values.squeeze(1), targets)}
