"""DRRN (He et al., 2016) and TDQN (Hausknecht et al., 2020), from SHA-KG's parts. Neither has a graph or priors."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, NamedTuple

import numpy as np
import torch
from pydantic import ConfigDict, validate_call
from torch import Tensor, nn

from cogagent.errors import SettingError
from cogagent.files.paths import InputPath
from cogagent.files.validation import Share
from cogagent.loop import Context, Decision, Transition
from cogagent.neural.choices import EXCLUDED, sample
from cogagent.neural.device import Device, send
from cogagent.neural.policy import Network, NeuralPolicy, ends
from cogagent.neural.replay import Experience, Replay, Replaying
from cogagent.neural.standard import Standardiser
from cogagent.neural.tables import Names, Table
from cogagent.neural.text import TextEncoder, WordTable
from cogagent.policies.shakg.decoder import valid_marks
from cogagent.policies.shakg.encoder import Shape
from cogagent.policies.shakg.senses import SLOTS, Code, Lexicon, Senses, ValidActions
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds import World

_checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))


class Seen(NamedTuple):
    """The four texts, and the valid commands."""

    texts: tuple[str, ...]
    valid: tuple[Code, ...]


class Reader(nn.Module):
    """A GRU for each of the first ``count`` texts. It holds the lexicon's tables, so that they are stored with it."""

    def __init__(self, lexicon: Lexicon, shape: Shape, count: int, outputs: int) -> None:
        super().__init__()
        self.words = WordTable(shape.word)
        self.texts = nn.ModuleList(TextEncoder(self.words, shape.high) for _ in range(count))
        self.state = nn.Sequential(Standardiser(count * shape.high), nn.Linear(count * shape.high, shape.high))
        self.templates = Table(lexicon.templates, outputs, 0.1 / shape.high**0.5)
        self.objects = Table(lexicon.things, SLOTS * outputs, 0.1 / shape.high**0.5)

    def read(self, seen: Sequence[Seen]) -> Tensor:
        """The hidden layer's input from each state."""
        texts = [encoder([each.texts[at] for each in seen]) for at, encoder in enumerate(self.texts)]
        states: Tensor = self.state(torch.cat(texts, 1))
        return states


class QLearner(NeuralPolicy[Network], ABC, Generic[Network]):
    """Learns from replayed steps, after each step of the batch."""

    def __init__(
        self, rng: np.random.Generator, valid_actions: ValidActions, shape: Shape, training: Replaying, *rest: Any
    ) -> None:
        self.lexicon, self.shape, self.training = Lexicon(Names(), Names()), shape, training
        self.senses, self.replay = Senses(self.lexicon, valid_actions, self.plays), Replay[Seen](training)
        self._chosen: dict[int, tuple[Seen, Code]] = {}
        super().__init__(self.build, rng, training, *rest)

    @abstractmethod
    def build(self) -> Network:
        """The network."""

    @abstractmethod
    def choose(self, seen: Sequence[Seen]) -> list[Code]:
        """A command for each world. Gradients are off."""

    @abstractmethod
    def best(self, seen: Sequence[Seen]) -> Tensor:
        """The highest Q-value in each state. Gradients are off."""

    @abstractmethod
    def losses(self, batch: Sequence[Experience[Seen]], targets: Tensor) -> dict[str, Tensor]:
        """From the values that these steps' commands should have."""

    def privileges(self, learning: bool) -> Collection[str]:
        return self.senses.privileges

    def check(self, world: World) -> Iterable[SettingError]:
        return self.senses.check(world)

    def begin(self, context: Context) -> None:
        self.senses.end(context)

    def act(self, contexts: Sequence[Context]) -> list[Decision]:
        seen = self.sense(contexts)
        with torch.no_grad():
            codes = self.choose(seen)
        decisions = [Decision(self.lexicon.skill(code)) for code in codes]
        for context, before, code, decision in zip(contexts, seen, codes, decisions, strict=True):
            self._chosen[context.index] = before, code
            self.senses.did(context, decision.skill)
        return decisions

    def sense(self, contexts: Sequence[Context]) -> list[Seen]:
        """What each world shows now. Where nothing is valid, waiting is."""
        percepts = self.senses.read(contexts) if contexts else []
        return [Seen(each.texts, each.sight.codes or (self.lexicon.add(Skill("wait")),)) for each in percepts]

    def learn(self, transitions: Sequence[Transition]) -> None:
        super().learn(transitions)
        going = [each.context for each in transitions if not ends(each.outcome)]
        after = dict(zip((context.index for context in going), self.sense(going), strict=True))
        for each in transitions:
            world = each.context.index
            self.replay.add(Experience(*self._chosen.pop(world), each.outcome.reward, after.get(world)))
        self.trainer.forget()  # Kept encodings round differently from those of a resumed run.
        if len(self.replay) >= self.training.batch:
            batch = self.replay.draw(self.rng)
            rewards, goes_on = send(np.array([(step.reward, bool(step.after)) for step in batch], "f"), self.device).T
            with torch.no_grad():
                ahead = self.best([step.after or step.before for step in batch])
            self.trainer.update(self.losses(batch, rewards + self.training.discount * goes_on * ahead))

    def state(self) -> dict[str, Any]:
        return {**(super().state() or {}), "senses": self.senses.state(), "replay": self.replay.state()}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        self.senses.restore(state["senses"])
        self.replay.restore(state["replay"], lambda seen: Seen(tuple(seen[0]), tuple(map(tuple, seen[1]))))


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

    @_checked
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

    @_checked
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
