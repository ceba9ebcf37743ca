"""An ACT-R model as a policy. Its engine runs inside ``decide`` until the model acts or the world is due to change."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict

from cogagent.errors import InputError, SettingError
from cogagent.loop.policy import Context, Decision, Policy, Transition
from cogagent.memory.associative import DEFAULT, AssociativeMemory
from cogagent.memory.chunk import Chunk
from cogagent.memory.expression import symbol
from cogagent.policies.primed import Primed, Rehearsals
from cogagent.rules.check import Surroundings, check_model
from cogagent.rules.engine import Act, Engine
from cogagent.rules.facts import Facts, WrittenSimilarities
from cogagent.rules.model import Model
from cogagent.rules.parameters import Parameters, milliseconds
from cogagent.rules.syntax import WrittenRule
from cogagent.rules.trace import Trace
from cogagent.skills import Skill
from cogagent.worlds import World
from cogagent.worlds.lab.experiment import WAIT, Experiment, Scene

_WAITING = Decision(WAIT)


class Associations(BaseModel):
    """Spreading takes S_ji from a ``relation`` of the agent's associative memory.

    With ``taught``, the model spends training watching the world's expert. The relation learns each choice from its
    cues as the ``primed`` policy's does, with its ``rehearsals``, and the chunk {TAUGHT: skill} gains a reference.
    A loaded memory brings the chunks of the choices that it knows.
    """

    model_config = ConfigDict(extra="forbid")

    relation: str = DEFAULT
    taught: str | None = None
    rehearsals: Rehearsals = 0


@dataclass(slots=True)
class _Play:
    """One episode. ``offset`` is the world's time when the engine's clock read 0, in milliseconds."""

    engine: Engine
    trace: Trace | None
    offset: int = 0
    minds: int = 1
    firings: int = 0
    """Those of the engines that a fresh start has replaced."""
    fixed: bool = False
    """Whether the screen lasts its time whatever the response, so that the engine may run on past one."""
    held: Act | None = None
    """The next response, which it came to in running on."""
    reported: int = 0
    """How many of the trace's events have gone into decisions' notes."""


class RulePolicy(Policy):
    """Runs ``rules`` over declarative memory.

    In a lab task each episode is a new participant. In any other world, what the model learns in training lasts.
    """

    starts_afresh = True
    trace_limit = 5_000
    """The most events that an episode's trace keeps."""

    def __init__(
        self,
        rules: dict[str, WrittenRule],
        parameters: Parameters | None = None,
        facts: dict[str, Facts] | None = None,
        goal: dict[str, Any] | None = None,
        similarities: WrittenSimilarities | None = None,
        constants: dict[str, Any] | None = None,
        slots: Sequence[str] = (),
        associations: Associations | None = None,
        memory: AssociativeMemory | None = None,
        rng: np.random.Generator | None = None,
    ) -> None:
        parameters = parameters or Parameters()
        if associations and parameters.mas is not None:
            raise SettingError("S_ji comes from the fan rule (mas) or from associations, not both", ("associations",))
        memory = AssociativeMemory() if memory is None else memory
        self._taught, self._pupil = associations.taught if associations else None, None
        if associations and associations.taught:
            self._pupil = Primed(memory, rng or np.random.default_rng(), associations.relation, associations.rehearsals)
        spreading = (memory, associations.relation) if associations else (None, DEFAULT)
        self.model = Model(rules, parameters, facts or {}, goal, similarities, constants or {}, slots, *spreading)
        for known in sorted({item for _, item, _ in memory.links(self.model.relation)}) if self._taught else ():
            self.model.memory.add({str(self._taught): known})
        self.trace: Trace | None = None
        """That of the latest episode that was traced."""
        self._plays: dict[int, _Play] = {}
        self._learned: dict[str, Any] | None = None

    def check(self, world: World) -> Iterable[SettingError]:
        lab = world if isinstance(world, Experiment) else None
        for rule in self.model.rules:
            for verb in rule.actions.keys() & ({"do"} if lab else {"press", "say", "finish"}):
                use = "a lab task takes press, say and finish" if lab else "this world takes skills, through do"
                raise rule.error(f"{verb} has no meaning here: {use}", "then", verb)
        if self._taught and "expert" not in world.privileges:
            raise SettingError("this world has no expert to be taught by", ("associations", "taught"))
        if lab:
            return check_model(self.model, Surroundings(lab.fields, lab.goal_slots, (), lab.gives_rewards))
        fields = set(_screen(world.cues).keys()) or None
        return check_model(self.model, Surroundings(fields, (), [self._taught] if self._taught else []))

    def privileges(self, learning: bool) -> tuple[str, ...]:
        return ("expert",) if learning and self._taught else ()

    def begin(self, context: Context) -> None:
        trace = Trace(self.trace_limit) if context.traced else None
        self.trace = trace or self.trace
        play = self._plays[context.index] = _Play(self._engine(context, 0, trace), trace)
        if not isinstance(context.observation, Scene):
            if context.learning and context.index:
                raise InputError("a rule model has one mind, so it trains in one world at a time: set loop.worlds to 1")
            if self._learned:
                play.engine.recall(self._learned)
            play.offset = milliseconds(context.observation.time)

    def decide(self, context: Context) -> Decision:
        if self._pupil and context.learning:
            return self._pupil.decide(context)
        play, scene = self._plays[context.index], context.observation
        try:
            skill = self._respond(play, scene, context) if isinstance(scene, Scene) else self._choose(play, context)
        except SettingError as error:
            raise error.within("policy") from None
        if play.trace is None:
            return _WAITING if skill is WAIT else Decision(skill)
        events, play.reported = "\n".join(play.trace.lines(skip=play.reported)), len(play.trace.events)
        return Decision(skill, notes={"events": events})

    def learn(self, transitions: Sequence[Transition]) -> None:
        if isinstance(transitions[0].observation, Scene):
            return
        (transition,) = transitions
        engine = self._plays[0].engine
        if self._pupil:
            self._pupil.learn(transitions)
            engine.pause(milliseconds(transition.outcome.duration))
            engine.memory.add({str(self._taught): str(transition.decision.skill)}, engine.now / 1000)
        elif transition.outcome.reward:
            engine.reward(transition.outcome.reward)

    def end(self, context: Context) -> Mapping[str, Any]:
        play = self._plays.pop(context.index)
        if self._pupil:
            self._pupil.end(context)
        if context.learning and not isinstance(context.observation, Scene):
            self._learned = play.engine.learned()
        fields: dict[str, Any] = {"firings": play.firings + play.engine.firings}
        if self.model.parameters.ul:
            utilities = play.engine.procedural.utilities
            fields["utilities"] = {rule.name: round(utilities[rule], 4) for rule in self.model.rules}
        if self.model.parameters.epl:
            fields["compiled"] = len(play.engine.procedural.utilities) - len(self.model.rules)
        return fields

    def state(self) -> Mapping[str, Any] | None:
        return None if self._plays else {"learned": self._learned, **(self._pupil.state() if self._pupil else {})}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._learned = state["learned"]
        if self._pupil:
            self._pupil.restore(state)

    def _engine(self, context: Context, number: int, trace: Trace | None) -> Engine:
        """A mind's noise depends on the episode's seed alone, whatever was run before it."""
        return Engine(self.model, context.working, (context.seed + 1) * 1_000_003 + number, trace)

    def _respond(self, play: _Play, scene: Scene, context: Context) -> Skill:
        """In a lab task: take in any new screens, then run until a response or the next screen."""
        engine = play.engine
        if scene.appeared:
            now = round(scene.time * 1000)
            engine.now = now - play.offset
            for screen in scene.appeared:
                if screen.fresh:
                    engine = self._start_afresh(play, context, now)
                if screen.reward is not None:
                    engine.reward(screen.reward)
                if screen.goal is not None:
                    engine.instruct(screen.goal)
                if screen.milliseconds:
                    engine.see(screen.show)
            play.fixed = screen.until is None
        act, play.held = play.held or engine.run(scene.deadline - play.offset), None
        if act is None:
            return WAIT
        args = (*act[1], (engine.now + play.offset) / 1000)
        if play.fixed and act[0] != "finish":
            play.held = engine.run(scene.deadline - play.offset)
            if play.held is None:
                return Skill(act[0], (*args, "wait"))
        return Skill(act[0], args)

    def _start_afresh(self, play: _Play, context: Context, now: int) -> Engine:
        play.firings += play.engine.firings
        play.engine = self._engine(context, play.minds, play.engine.trace)
        play.minds, play.offset = play.minds + 1, now
        if play.trace:
            play.trace.offset = now
        return play.engine

    def _choose(self, play: _Play, context: Context) -> Skill:
        """In any other world: its time passes while a skill runs, and it stands still while the model thinks."""
        engine, seen = play.engine, context.observation
        engine.pause(milliseconds(seen.time) - play.offset)
        play.offset = milliseconds(seen.time)
        engine.acted(True)
        engine.see(_screen(seen.cues))
        offered = {str(skill): skill for skill in seen.skills}
        while True:
            skill = _skill(engine.run())
            if str(skill) in offered or not offered:
                return offered.get(str(skill), skill)
            engine.acted(False)


def _skill(act: Act | None) -> Skill:
    assert act is not None, "without a horizon, the engine runs until it acts"
    verb, args = act
    return Skill(str(args[0]), args[1:]) if verb == "do" else Skill(verb, args)


def _screen(cues: Iterable[str]) -> Chunk:
    """The cue ``name=value`` as a field of the screen, and any other cue as ``cue: yes``."""
    parts = (cue.partition("=") for cue in cues)
    return Chunk({name: symbol(value) if equals else "yes" for name, equals, value in parts})
