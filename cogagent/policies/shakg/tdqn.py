"""TDQN (Hausknecht et al., 2020): Q-values for the template and for each object."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from cogagent.files.paths import InputPath
from cogagent.files.validation import Share
from cogagent.neural.choices import sample
from cogagent.neural.device import Device, send
from cogagent.neural.policy import checked
from cogagent.neural.replay import Experience, Replaying
from cogagent.policies.shakg.decoder import valid_marks
from cogagent.policies.shakg.encoder import Shape
from cogagent.policies.shakg.q_learning import QLearner, Reader, Seen
from cogagent.policies.shakg.senses import SLOTS, Code, Lexicon, ValidActions


class Heads(Reader):
    """Q of each template, of each first object and of each second, from all four texts."""

    def __init__(self, lexicon: Lexicon, shape: Shape) -> None:
        super().__init__(lexicon, shape, 4, shape.high + 1)

    def forward(self, seen: Sequence[Seen]) -> list[Tensor]:
        """States × choices, for each of the three."""
        hidden = nn.functional.pad(torch.relu(self.read(seen)), (0, 1), value=1.0)
        return [hidden @ rows.t() for rows in (self.templates.rows(), *self.objects.rows().chunk(SLOTS, 1))]


class TDQN(QLearner[Heads]):
    """Takes the best template and the best objects; or with the chance ``epsilon``, draws each by a softmax.

    ``supervision`` is the share of the loss that goes to predicting the valid templates and objects.
    """

    @checked
    def __init__(
        self,
        rng: np.random.Generator,
        epsilon: Share = 0.5,
        supervision: Share = 0.5,
        valid_actions: ValidActions = "recalled",
        shape: Shape = Shape(),  # noqa: B008
        training: Replaying = Replaying(),  # noqa: B008
        device: Device = "auto",
        load: InputPath | None = None,
        folder: Path | None = None,
    ) -> None:
        self.epsilon, self.supervision = epsilon, supervision
        super().__init__(rng, valid_actions, shape, training, device, load, folder)

    def build(self) -> Heads:
        self.lexicon.things["all"]  # A head needs something to choose.
        return Heads(self.lexicon, self.shape)

    def choose(self, seen: Sequence[Seen]) -> list[Code]:
        explores = send(self.rng.random(len(seen)) < self.epsilon, self.device)
        heads = [each.log_softmax(1) for each in self.network(seen)]
        picks = [torch.where(explores, sample(each, self.rng), each.argmax(1)) for each in heads]
        return list(map(tuple, torch.stack(picks, 1).tolist()))

    def best(self, seen: Sequence[Seen]) -> Tensor:
        templates: Tensor = self.network(seen)[0]
        return templates.amax(1)

    def losses(self, batch: Sequence[Experience[Seen]], targets: Tensor) -> dict[str, Tensor]:
        heads, slots = self.network([step.before for step in batch]), self.lexicon.slots()
        codes = send(np.array([(*step.action, slots[step.action[0]]) for step in batch]), self.device)
        values = torch.cat([head.gather(1, codes[:, at, None]) for at, head in enumerate(heads)], 1)
        errors = nn.functional.smooth_l1_loss(values, targets[:, None].expand_as(values), reduction="none")
        used = codes[:, -1:] >= torch.arange(1 + SLOTS, device=self.device)
        valid = valid_marks([step.before.valid for step in batch], self.lexicon, self.device)
        validity = [
            nn.functional.binary_cross_entropy_with_logits(head, marked.float(), reduction="sum") / len(batch)
            for head, marked in zip(heads, valid, strict=True)
        ]
        value = (1 - self.supervision) * (errors * used).sum(1).mean()
        return {"value": value, "valid": self.supervision * torch.stack(validity).sum()}
