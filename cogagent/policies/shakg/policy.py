"""SHA-KG (Xu et al., "Deep Reinforcement Learning with Stacked Hierarchical Attention for Text-based Games", 2020)."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cogagent.errors import SettingError
from cogagent.files.arrays import prefixed, under
from cogagent.files.paths import InputPath
from cogagent.loop import Context, Decision, Transition
from cogagent.memory import AssociativeMemory
from cogagent.neural.a2c import ActorCritic, Judgement, Training
from cogagent.neural.choices import entropy
from cogagent.neural.device import Device, send
from cogagent.neural.policy import Weight, checked
from cogagent.neural.tables import Names
from cogagent.policies.habits import OBJECT, TEMPLATE
from cogagent.policies.shakg.decoder import Decoder, Priors, valid_loss, valid_marks
from cogagent.policies.shakg.encoder import Attention, Encoder, Shape, View, has_full_graph, has_sub_graphs
from cogagent.policies.shakg.graphs import Cartographer, Division, EpisodeGraph
from cogagent.policies.shakg.notes import explain, primed_commands
from cogagent.policies.shakg.priors import OPENING, RULES, Primer, on_way, shuffle
from cogagent.policies.shakg.senses import Lexicon, Senses, ValidActions, answers_of
from cogagent.worlds import World

LEAST_TEMPLATES, LEAST_WORDS = 140, 340
"""The valid-action losses are means over at least so many choices. In a smaller game they would drown the reward."""
OWN_MEMORY = "a memory of its own commands: which worked, and the best ways to reward"


class Losses(Training):
    """``template`` and ``object`` weigh the losses of predicting the valid ones.

    ``imitation`` weighs the loss by which the network, without its priors, learns the ways that they led it along.
    """

    template: Weight = 30.0
    object: Weight = 90.0
    imitation: Weight = 0.5


class Choice(NamedTuple):
    """A command's template and objects, and the priors that it was chosen under."""

    code: list[int]
    priors: Priors | None
    on_way: bool


class Network(nn.Module):
    """The encoder, the decoders and the critic."""

    def __init__(self, encoder: Encoder, lexicon: Lexicon, shape: Shape) -> None:
        super().__init__()
        self.encoder, self.critic = encoder, nn.Linear(encoder.size, 1)
        self.decoder = Decoder(lexicon, encoder.size, shape.word, shape.high, list(OPENING.values()))


class ShaKG(ActorCritic[Network, View, Choice]):
    """SHA-KG, with priors from the associative memory. docs/neural/shakg.md explains the settings."""

    training: Losses

    @checked
    def __init__(
        self,
        memory: AssociativeMemory,
        rng: np.random.Generator,
        priors: Literal["memory", "none", "shuffled"] = "memory",
        relation: str | None = None,
        consult: str | None = None,
        attention: Attention = "stacked",
        graphs: Division = "all",
        valid_actions: ValidActions = "recalled",
        shape: Shape = Shape(),  # noqa: B008
        training: Losses = Losses(),  # noqa: B008
        device: Device = "auto",
        load: InputPath | None = None,
        folder: Path | None = None,
    ) -> None:
        self.shape, self.attention, self.division, self.shuffled = shape, attention, graphs, priors == "shuffled"
        self.lexicon = Lexicon(Names(), Names())
        self.senses = Senses(self.lexicon, valid_actions, self.plays)
        reads = has_full_graph(attention), has_sub_graphs(attention)
        self.cartographer = Cartographer(self.lexicon.things, lambda: self.senses.graph, graphs, *reads)
        self.episodes: dict[int, EpisodeGraph] = {}
        self._stored: dict[int, Any] = {}
        advisers = [name for name in dict.fromkeys((relation, consult)) if name]
        if advisers and priors == "none":
            raise SettingError(
                "a relation gives priors, and priors is 'none'", ("relation" if relation else "consult",)
            )
        self.primer = None if priors == "none" else Primer(memory, self.lexicon, advisers, relation)
        self.reads = (*advisers, TEMPLATE, OBJECT, *RULES) if self.primer else ()
        super().__init__(self._network, rng, training, device, load, folder)

    def channels(self) -> dict[str, nn.Module]:
        """Further inputs, for a subclass to add. Each maps a list of views to batch × ``shape.high``."""
        return {}

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"attention": self.attention, "graphs": self.division}

    def privileges(self, learning: bool) -> Collection[str]:
        return self.senses.privileges

    @classmethod
    def advantages(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        return [] if settings["priors"] == "none" else [OWN_MEMORY]

    def check(self, world: World) -> Iterable[SettingError]:
        return self.senses.check(world)

    def begin(self, context: Context) -> None:
        self._drop(context)
        if self.primer and not context.learning:
            self.primer.forget()

    def sense(self, contexts: Sequence[Context]) -> list[View]:
        views = []
        for context, percept in zip(contexts, self.senses.read(contexts), strict=True):
            graph = self.episodes.get(context.index) or self._new_graph(context.index)
            graph.see(percept.sight, percept.texts[-1])
            views.append(View(*percept, graph.graphs, graph.objects))
        return views

    def choose(self, contexts: Sequence[Context], views: Sequence[View]) -> list[tuple[Decision, Choice]]:
        network, priors = self.network, self._priors(contexts, views)
        encoding = network.encoder(views)
        decoding = network.decoder(encoding.states, [view.objects for view in views], priors, self.rng)
        chosen = []
        for row, (context, code) in enumerate(zip(contexts, decoding.codes.tolist(), strict=True)):
            decision, own = Decision(self.lexicon.skill(code)), priors[row] if priors else None
            if context.traced:
                lift = float((decoding.log_probs() - decoding.log_probs(primed=False))[row])
                decision.notes = explain(network.encoder, encoding, row, self.episodes[context.index], lift)
                if own is not None:
                    gains = network.decoder.gate.gains(encoding.states[row]).tolist()
                    decision.priors = primed_commands(own, gains, self.lexicon)
            self.senses.did(context, decision.skill)
            if self.primer:
                self.primer.did(context.index, views[row], decision.skill)
            chosen.append((decision, Choice(code, own, own is not None and on_way(own, decision.skill, code))))
        return chosen

    def values(self, views: Sequence[View]) -> Tensor:
        values: Tensor = self.network.critic(self.network.encoder(views).states)
        return values.squeeze(1)

    def judge(self, views: Sequence[View], choices: Sequence[Choice]) -> Judgement:
        network, device = self.network, self.device
        states, priors = network.encoder(views).states, [each.priors for each in choices if each.priors is not None]
        codes = send(np.array([choice.code for choice in choices]), device)
        decoding = network.decoder(states, [view.objects for view in views], priors, codes)
        valid = valid_marks([view.sight.codes for view in views], self.lexicon, device)
        of_template, *of_objects = map(valid_loss, decoding.unprimed, valid)
        templates, words = max(len(self.lexicon.templates), LEAST_TEMPLATES), max(self.senses.dictionary, LEAST_WORDS)
        losses = {
            "template": self.training.template * of_template.mean() / templates,
            "object": self.training.object * torch.cat(of_objects).mean() / words,
        }
        entropies = torch.stack(list(map(entropy, decoding.primed, valid)), 1)
        if self.primer:
            self.primer.forget()
            led = send(np.array([choice.on_way for choice in choices]), device)
            losses["imitation"] = -self.training.imitation * (decoding.log_probs(primed=False) * led).mean()
            gains = network.decoder.gate.gains(states).mean(0).tolist()
            self.trainer.curves.note({f"gate/{kind}": gain for kind, gain in zip(OPENING, gains, strict=True)})
        values = network.critic(states).squeeze(1)
        return Judgement(decoding.log_probs(), values, (entropies * decoding.used).sum(1), losses)

    def remember(self, transition: Transition, view: View, choice: Choice, after: View | None) -> None:
        if self.primer:
            world, cues = transition.context.index, transition.observation.cues
            self.primer.learn(world, view, cues, transition.decision.skill, transition.outcome, after)

    def end(self, context: Context) -> Mapping[str, Any] | None:
        self._drop(context)
        return super().end(context)

    def state(self) -> dict[str, Any] | None:
        if (state := super().state()) is None:
            return None
        graphs = {**self._stored, **{world: graph.state() for world, graph in self.episodes.items()}}
        own = {"senses": self.senses.state(), "graphs": list(graphs.items())}
        return state | own | {"primer": self.primer.state() if self.primer else None}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        self.senses.restore(state["senses"])
        self.episodes, self._stored = {}, dict(state["graphs"])
        if self.primer:
            self.primer.restore(state["primer"])

    def belongings(self) -> dict[str, Any]:
        """A primed agent's memory is as much its policy as its weights are."""
        if not self.primer:
            return {}
        return prefixed("memory", self.primer.memory.entries()) | {"records": self.primer.records}

    def take(self, entries: Mapping[str, Any], file: Path) -> None:
        """The stored memory joins the agent's, unless that already holds all that it has seen."""
        if self.primer and "records" in entries:
            memory, stored = self.primer.memory, AssociativeMemory.from_entries(under("memory", entries), file)
            if not all(Counter(stored.counts(name)) <= Counter(memory.counts(name)) for name in stored.relations):
                memory.merge(stored)
            self.primer.records = dict(entries["records"])

    def _network(self) -> Network:
        encoder = Encoder(
            self.shape, self.attention, self.lexicon.things, len(self.cartographer.names), self.channels()
        )
        return Network(encoder, self.lexicon, self.shape)

    def _priors(self, contexts: Sequence[Context], views: Sequence[View]) -> list[Priors] | None:
        if not self.primer:
            return None
        prime, count = self.primer.prime, len(self.lexicon.templates)
        priors = [prime(each.index, view, each.observation.cues) for each, view in zip(contexts, views, strict=True)]
        if self.shuffled:
            return [shuffle(own, view.objects, count, self.rng) for own, view in zip(priors, views, strict=True)]
        return priors

    def _new_graph(self, world: int) -> EpisodeGraph:
        """An empty graph, or a checkpoint's, whose sights could not be read until the game's dictionary was."""
        graph = self.episodes[world] = EpisodeGraph(self.cartographer)
        if stored := self._stored.pop(world, None):
            sights = [self.senses.sight(*answers_of(each)) for each in stored["sights"]]
            graph.restore(map(tuple, stored["exits"]), sights)
        return graph

    def _drop(self, context: Context) -> None:
        self.senses.end(context)
        for kept in (self.episodes, self._stored, self.primer.trails if self.primer else {}):
            kept.pop(context.index, None)
