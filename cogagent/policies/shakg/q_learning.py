"""What DRRN and TDQN share: SHA-KG's senses and readers, and learning from replayed steps. No graph, no priors."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cogagent.errors import SettingError
from cogagent.loop import Context, Decision, Transition
from cogagent.neural.device import send
from cogagent.neural.policy import Network, NeuralPolicy, ends
from cogagent.neural.replay import Experience, Replay, Replaying
from cogagent.neural.standard import Standardiser
from cogagent.neural.tables import Names, Table
from cogagent.neural.text import TextEncoder, WordTable
from cogagent.policies.shakg.encoder import Shape
from cogagent.policies.shakg.senses import SLOTS, Code, Lexicon, Senses, ValidActions
from cogagent.skills import Skill
from cogagent.worlds import World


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
