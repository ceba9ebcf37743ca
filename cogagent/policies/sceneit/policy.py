"""SceneIT (Murugesan et al., "Eye of the Beholder", 2022): an actor-critic that pictures the phrases of a scene."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
from torch import Tensor

from cogagent.errors import CogagentError, SettingError
from cogagent.files.paths import InputPath
from cogagent.loop import Context, Decision, Transition
from cogagent.memory import AssociativeMemory
from cogagent.neural.a2c import ActorCritic, Judgement, Training
from cogagent.neural.choices import entropy, sample
from cogagent.neural.device import Device, send
from cogagent.neural.meanings import MINILM, Meanings
from cogagent.neural.pictures.eyes import Eye, make_eye
from cogagent.neural.pictures.sources import Pictures
from cogagent.neural.policy import checked, ends
from cogagent.neural.tables import Names
from cogagent.policies.habits import OBJECT, TEMPLATE
from cogagent.policies.sceneit.network import Network, View
from cogagent.policies.sceneit.priors import OPENING, CommandPrimer
from cogagent.policies.sceneit.record import Record
from cogagent.policies.sceneit.scenes import MAX_PHRASES, phrases_of
from cogagent.policies.shakg import encoder
from cogagent.policies.shakg.senses import SLOTS, Lexicon, Senses, Sight
from cogagent.skills.text import spell
from cogagent.worlds import World
from cogagent.worlds.text.game import CHOOSES_AMONG

MAPS_KEPT = 2
PRIORS_SHOWN = 5
TRAINING = Training(rate=0.003, discount=0.5, rollout=25, value=0.5, entropy=0.01, clip=5)
SEES_PICTURES = "pictures of the scene's phrases, through pretrained encoders"
_MEMORIES = {
    "memory": ["a memory of its own commands: the best ways to reward"],
    "general": ["a memory of which templates and objects have paid"],
    "none": [],
}


class Seen(NamedTuple):
    """One world at one step: as the memory is cued by it, and as the network reads it."""

    cue: encoder.View
    view: View


class SceneIT(ActorCritic[Network, Seen, int]):
    """Chooses among the commands on offer. With no ``pictures`` it is the text-only agent.

    docs/neural/sceneit.md explains the settings.
    """

    @checked
    def __init__(
        self,
        memory: AssociativeMemory,
        rng: np.random.Generator,
        pictures: Pictures | None = None,
        text: Literal["gru", "large"] = "gru",
        meanings: str = MINILM,
        priors: Literal["memory", "general", "none"] = "memory",
        phrases: Annotated[int, Field(ge=1, le=100)] = MAX_PHRASES,
        hidden: Annotated[int, Field(ge=1, le=1024)] = 64,
        training: Training = TRAINING,
        device: Device = "auto",
        load: InputPath | None = None,
        folder: Path | None = None,
    ) -> None:
        pictures = pictures if pictures and pictures.source != "none" else None

        def network() -> Network:
            large = Meanings(meanings, device, "policy.meanings") if text == "large" else None
            eye = make_eye(pictures, hidden, device) if pictures else None
            return Network(
                hidden,
                large,
                eye,
                [gain * (priors != "general" or kind != "way") for kind, gain in OPENING.items()],
            )

        self.text = meanings if text == "large" else text
        self.hidden, self.most_phrases = hidden, phrases if pictures else 0
        self.lexicon = Lexicon(Names(), Names())
        self.senses = Senses(self.lexicon, "offered", self.plays)
        self.primer = CommandPrimer(memory, self.lexicon) if priors != "none" else None
        self.reads = (TEMPLATE, OBJECT, "way") if self.primer else ()
        self._before: dict[int, NDArray[np.float32]] = {}
        self._records: dict[int, Record] = {}
        given = training.model_dump(exclude_unset=True)
        super().__init__(network, rng, TRAINING.model_copy(update=given), device, load, folder)

    @property
    def eye(self) -> Eye | None:
        return self.network.eye

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"text": self.text, "pictures": self.eye and self.eye.identity()}

    def privileges(self, learning: bool) -> Collection[str]:
        return self.senses.privileges

    @classmethod
    def advantages(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        yield CHOOSES_AMONG
        yield from _MEMORIES[settings["priors"]]
        if settings["text"] == "large":
            yield "a pretrained sentence encoder"
        if settings["pictures"] and settings["pictures"].source != "none":
            yield SEES_PICTURES

    def check(self, world: World) -> Iterable[SettingError]:
        if getattr(world, "offers", None) == "none":
            raise SettingError(
                "it chooses among the commands on offer, and there are none unless world.valid_actions is set"
            )
        if self.eye:
            self.eye.check()
        return ()

    def begin(self, context: Context) -> None:
        self._drop(context)
        if self.eye:
            self.eye.open()

    def sense(self, contexts: Sequence[Context]) -> list[Seen]:
        seen = []
        for context, percept in zip(contexts, self.senses.read(contexts), strict=True):
            world, cue = context.index, encoder.View(*percept, (), frozenset())
            commands, phrases, slots = _offer(percept.sight, self.most_phrases)
            unprimed = np.zeros((len(OPENING), len(commands)), np.float32)
            before = self._before.get(world, np.zeros(self.hidden, np.float32))
            seen.append(Seen(cue, View(percept.texts, commands, phrases, slots, unprimed, before)))
            self._records.setdefault(world, Record()).meet(phrases)
        return seen

    def choose(self, contexts: Sequence[Context], views: Sequence[Seen]) -> list[tuple[Decision, int]]:
        if self.primer:  # Now, and not in ``sense``, which comes before the memory has learned from the last step.
            for context, (cue, view) in zip(contexts, views, strict=True):
                view.priors[:] = self.primer.of_commands(context.index, cue)
        scores = self.network([each.view for each in views])
        choices, chosen = sample(scores.log_probs, self.rng).tolist(), []
        for context, (cue, view), choice, state in zip(contexts, views, choices, scores.states.cpu(), strict=True):
            decision = Decision(cue.sight.valid[choice], view.phrases)
            if context.traced:
                self._explain(context, view, choice, decision)
            self._before[context.index] = state.numpy()
            self.senses.did(context, decision.skill)
            if self.primer:
                self.primer.chose(context.index, cue, choice)
            chosen.append((decision, choice))
        return chosen

    def values(self, views: Sequence[Seen]) -> Tensor:
        values: Tensor = self.network([each.view for each in views]).values
        return values

    def judge(self, views: Sequence[Seen], choices: Sequence[int]) -> Judgement:
        if self.primer:
            self.primer.forget()
        log_probs, values, _ = self.network([each.view for each in views])
        chosen = log_probs.gather(1, send(np.array(choices), self.device)[:, None])[:, 0]
        return Judgement(chosen, values, entropy(log_probs))

    def remember(self, transition: Transition, view: Seen, choice: int, after: Seen | None) -> None:
        if self.primer:
            world, skill = transition.context.index, transition.decision.skill
            self.primer.learn(world, view.cue, (), skill, transition.outcome, after.cue if after else None)

    def learn(self, transitions: Sequence[Transition]) -> None:
        """A rollout also ends when its episodes do, so that none is left unlearned at the end of training."""
        super().learn(transitions)
        if self._rollout and all(ends(each.outcome) for each in transitions):
            self._update()

    def end(self, context: Context) -> Mapping[str, Any] | None:
        record = self._records.get(context.index, Record())
        self._drop(context)
        super().end(context)
        return record.fields(self.eye) if self.eye else None

    def state(self) -> dict[str, Any] | None:
        if (state := super().state()) is None:
            return None
        return state | {
            "senses": self.senses.state(),
            "lexicon": [list(self.lexicon.templates), list(self.lexicon.things)],
            "primer": self.primer.state() if self.primer else None,
            "before": [(world, before.tolist()) for world, before in self._before.items()],
            "records": [(world, record.state()) for world, record in self._records.items()],
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        if self.eye:
            self.eye.open()
        super().restore(state)
        for names, stored in zip((self.lexicon.templates, self.lexicon.things), state["lexicon"], strict=True):
            names.replace(stored)
        self.senses.restore(state["senses"])
        if self.primer:
            self.primer.restore(state["primer"])
        self._before = {world: np.array(before, np.float32) for world, before in state["before"]}
        self._records = {world: Record(*record) for world, record in state["records"]}

    def _explain(self, context: Context, view: View, choice: int, decision: Decision) -> None:
        if self.primer:
            lifts = dict(
                zip(view.commands, (self.network.gate.opening.cpu().numpy() @ view.priors).tolist(), strict=True)
            )
            shown = (view.commands[choice], *nlargest(PRIORS_SHOWN, lifts, lifts.__getitem__))
            decision.priors = {command: round(lifts[command], 3) for command in shown}
        record, command = self._records[context.index], view.commands[choice]
        if self.eye and command not in record.commands:

            def score(pictures: Tensor) -> Tensor:
                log_probs: Tensor = self.network([view], pictures).log_probs
                return log_probs[0, choice]

            record.add(context.steps, command, self.eye.activations(view.phrases, score, MAPS_KEPT))

    def _drop(self, context: Context) -> None:
        self.senses.end(context)
        self._before.pop(context.index, None)
        self._records.pop(context.index, None)
        if self.primer:
            self.primer.end(context.index)


@lru_cache(maxsize=1 << 14)
def _offer(sight: Sight, most_phrases: int) -> tuple[tuple[str, ...], tuple[str, ...], NDArray[np.int64]]:
    """A sight's commands, its phrases, and the places of the commands' objects among those."""
    if not sight.valid:
        raise CogagentError("the policy sceneit chooses among the commands on offer, and the world offers none")
    phrases = phrases_of(sight, most_phrases) if most_phrases else ()
    places = {phrase: place for place, phrase in enumerate(phrases)}
    slots = [[*(places.get(str(name), -1) for name in skill.args), -1, -1][:SLOTS] for skill in sight.valid]
    return tuple(map(spell, sight.valid)), phrases, np.array(slots, np.int64)
