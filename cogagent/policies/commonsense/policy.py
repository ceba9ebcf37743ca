"""The commonsense agent: it learns in training what commands need and bring, and plans by priming."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Literal

import numpy as np

from cogagent.data import DataPath
from cogagent.errors import SettingError, expect, require
from cogagent.files.validation import Share
from cogagent.loop import Context, Decision, Policy, Transition
from cogagent.memory import AssociativeMemory
from cogagent.neural.meanings import MINILM, Meanings
from cogagent.policies.commonsense import abilities, likeness, outcomes
from cogagent.policies.commonsense.abilities import Abilities, Lessons
from cogagent.policies.commonsense.likeness import Encoder, Likeness, name_cues
from cogagent.policies.commonsense.notes import Notes
from cogagent.policies.commonsense.outcomes import Outcomes, cues_of
from cogagent.policies.commonsense.plans import Planner
from cogagent.policies.commonsense.trials import at_random, experiment
from cogagent.policies.simple import best_of, on_offer
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds import World
from cogagent.worlds.text.game import TextGame

MPNET = "sentence-transformers/all-mpnet-base-v2"

_meanings_of = cache(Meanings)
"""One for the process, since each test episode has a new agent."""


class _Episode:
    """The notes of an episode, and the knowledge that it began with."""

    def __init__(self, context: Context, memory: AssociativeMemory, encoders: Sequence[Encoder], trials: float) -> None:
        self.abilities = Abilities(memory)
        self.likeness = Likeness(memory, *encoders) if encoders else None
        self.notes = Notes(context.observation, self.abilities.ways_back)
        self.trials = trials
        self.unseen: Skill | None = None
        """The command whose outcome the notes have yet to take in."""


class Commonsense(Policy):
    """Plays games that offer their commands. docs/text/commonsense.md says how.

    ``encoder`` is a sentence encoder's name or folder. Without ``primed`` it has neither that nor a memory of
    which things go together. In training, a share of an episode's commands, drawn up to ``trials``, are random.
    """

    reads = (outcomes.RELATION, abilities.RELATION, likeness.RELATION)

    def __init__(
        self,
        memory: AssociativeMemory,
        rng: np.random.Generator,
        primed: bool = True,
        trials: Share = 0.8,
        encoder: str = MPNET,
        pictures: DataPath | None = None,
        picture_encoder: str | None = None,
        caption_encoder: str = MINILM,
        device: Literal["auto", "cpu", "cuda"] = "auto",
    ) -> None:
        if primed:
            expect("neural", "torch", "transformers")
        self.memory, self.rng, self.trials = memory, rng, trials
        self.encoders: list[Encoder] = [_meanings_of(encoder, device, "policy.encoder")] if primed else []
        if primed and pictures:
            looks = require(f"{__package__}.looks", "neural")
            self.encoders.append(looks.looks_of(pictures, device, picture_encoder or looks.RESNET, caption_encoder))
        self.outcomes, self.lessons = Outcomes(memory), Lessons(memory)
        self.episodes: dict[int, _Episode] = {}

    def check(self, world: World) -> Iterable[SettingError]:
        if not isinstance(world, TextGame):
            raise SettingError("it plays only text games that offer their commands", ("kind",))
        return ()

    def begin(self, context: Context) -> None:
        trials = self.trials * self.rng.random() ** 2 if context.learning else 0.0
        self.episodes[context.index] = _Episode(context, self.memory, self.encoders, trials)

    def decide(self, context: Context) -> Decision:
        episode, offered = self.episodes[context.index], on_offer(context)
        notes = episode.notes
        if episode.unseen:
            notes.see(episode.unseen, context.observation)
        activations = episode.likeness.activations if episode.likeness else None
        planner = Planner(notes, self.outcomes, episode.abilities, activations)
        if context.learning and not planner.pending and (guess := experiment(planner, next(iter(self.encoders), None))):
            planner.credit(guess)
        values = {} if context.learning and self.rng.random() < episode.trials else planner.values()
        if values:
            skill = list(values)[best_of([round(worth, 6) for worth, _ in values.values()], self.rng)]
        else:
            skill = at_random(offered, planner, context.learning, self.rng)
        episode.unseen, cues = skill, cues_of(skill, notes, planner.pending)
        if not context.traced:
            return Decision(skill, cues)
        priors = {spell(each): float(worth) for each, (worth, _) in values.items()}
        return Decision(skill, cues, priors, {"for": spell(values[skill][1]) if values else "nothing: at random"})

    def learn(self, transitions: Sequence[Transition]) -> None:
        for transition in transitions:
            episode = self.episodes[transition.context.index]
            skill, outcome = transition.decision.skill, transition.outcome
            notes, episode.unseen = episode.notes, None
            if outcome.fault:
                continue
            cues, room, before = tuple(transition.decision.cues), notes.room, notes.things
            case = Outcomes.case(skill, cues, notes)
            step = notes.see(skill, outcome.observation)
            self.lessons.learn(skill, step, room, before, notes)
            lost = outcome.reward < 0 or (outcome.terminated and step.outcome != "gain")
            if step.fresh or lost:
                self.outcomes.record(case, "loss" if lost else step.outcome, cues)
            if step.outcome == "gain" and len(skill.args) == 2 and self.encoders:
                thing, partner = map(str, skill.args)
                self.lessons.teach(notes, name_cues(thing), [partner], likeness.RELATION)

    def end(self, context: Context) -> None:
        del self.episodes[context.index]
        if context.learning:
            self.outcomes.rehearse(self.rng)

    def state(self) -> Mapping[str, Any] | None:
        if self.episodes:
            return None
        return {"cases": self.outcomes.cases, "taught": sorted(self.lessons.taught)}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.lessons.taught = set(state["taught"])
        for case, (outcome, cues) in state["cases"].items():
            self.outcomes.record(case, outcome, cues)
