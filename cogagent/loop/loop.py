"""Steps a batch of worlds under one policy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from time import monotonic
from typing import Any

from cogagent.errors import CogagentError, InputError, WorldFault
from cogagent.loop.asking import Asker
from cogagent.loop.isolated import IsolatedWorld, call_all, unless_error
from cogagent.loop.policy import Context, Decision, Policy, Transition
from cogagent.loop.worker import WorldLost
from cogagent.skills import Skill
from cogagent.worlds import Outcome, World

MAX_FALSE_STARTS = 10
"""This many episodes in a row that fail before their second step end the run."""
TICK_SECONDS = 0.25
_OWN_FIELDS = frozenset(("condition", "seed", "phase", "episode", "world_seed", "steps", "actions"))


class FalseStarts(CogagentError):
    """A world cannot be played: its episodes fail as they begin."""


class Observer:
    """Follows a loop without changing it."""

    def traces(self, episode: int) -> bool:
        """Whether to hear of each step of an episode."""
        return False

    def decided(self, world: World, context: Context, decision: Decision) -> None:
        """A traced episode is about to take a step."""

    def stepped(self, transition: Transition) -> None:
        """It has taken it."""

    def tick(self, loop: "Loop") -> None:
        """Called between steps, a few times a second."""


@dataclass(slots=True)
class _Play:
    world: World
    context: Context
    followed: bool
    skills: list[Skill] = field(default_factory=list)
    actions: list[str | Skill] = field(default_factory=list)
    score: float = 0.0


class Loop:
    """Iterating plays episodes, and yields each one's line as it ends. Episode n is reset with ``seed + n``.

    It stops after ``episodes`` episodes or ``steps`` actions, whichever comes first. One world is a batch of one, and
    isolated worlds step in parallel. The worlds stay open.
    """

    def __init__(
        self,
        worlds: Sequence[World],
        policy: Policy,
        *,
        episodes: float = inf,
        steps: float = inf,
        seed: int = 0,
        learning: bool = True,
        observer: Observer | None = None,
    ) -> None:
        self.worlds, self.policy, self.learning = worlds, policy, learning
        self.max_episodes, self.max_steps, self.seed = episodes, steps, seed
        self.observer = observer or Observer()
        self.started = 0
        """Episodes begun so far."""
        self.steps = 0
        self.granted = frozenset(policy.privileges(learning))
        self.shared = worlds[0].shared if worlds and worlds[0].findings is not None else None
        """What the worlds work out together, if they come from ``open_batch``."""
        self._false_starts = 0
        self._playing: dict[int, _Play] = {}
        for world in worlds:
            if lacking := sorted(self.granted - set(world.privileges)):
                raise InputError(f"the policy needs '{lacking[0]}', which this world does not give")
            world.granted = self.granted

    def __iter__(self) -> Iterator[dict[str, Any]]:
        while self.steps < self.max_steps:
            yield from self._start_episodes()
            if not self._playing:
                return
            plays = [self._playing[index] for index in sorted(self._playing)]
            yield from self._play(plays[: int(min(len(plays), self.max_steps - self.steps))])
            self.observer.tick(self)
        for index in sorted(self._playing):
            yield self._end(self._playing[index], {"cut": True})

    @property
    def resumable(self) -> bool:
        """Whether ``state`` may be taken now. A lone world waits for the end of its episode."""
        return len(self.worlds) > 1 or not self._playing

    def state(self) -> dict[str, Any]:
        """The loop's place, as JSON values. An unfinished episode is kept as the skills that lead back to it."""
        playing = [
            {
                "index": index,
                "episode": play.context.episode,
                "skills": play.skills,
                "record": play.world.record(),
                "buffers": {name: list(symbols) for name, symbols in play.context.working.buffers.items()},
            }
            for index, play in sorted(self._playing.items())
        ]
        return {"started": self.started, "steps": self.steps, "false_starts": self._false_starts, "playing": playing}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Go on from a ``state``. In a world that is not repeatable, an unfinished episode begins again."""
        self.started, self.steps, self._false_starts = state["started"], state["steps"], state["false_starts"]
        for saved in state["playing"]:
            play = self._reset(saved["index"], saved["episode"])
            if not play.world.repeatable:
                self.policy.begin(play.context)
                continue
            for verb, args in saved["skills"]:
                skill = Skill(verb, tuple(args))
                _advance(play, skill, play.world.step(skill))
            play.world.resume(saved.get("record", {}))
            play.context.working.buffers.update({name: tuple(held) for name, held in saved["buffers"].items()})

    def _start_episodes(self) -> Iterator[dict[str, Any]]:
        for index in range(len(self.worlds)):
            while index not in self._playing and self._may_start():
                episode, self.started = self.started, self.started + 1
                try:
                    self.policy.begin(self._reset(index, episode).context)
                except WorldLost as fault:
                    self._playing.pop(index, None)
                    yield self._line(episode, 0.0, [], self.worlds[index].record() | {"fault": str(fault)})

    def _may_start(self) -> bool:
        return self.started < self.max_episodes and self.steps + len(self._playing) < self.max_steps

    def _reset(self, index: int, episode: int) -> _Play:
        world, seed = self.worlds[index], self.seed + episode
        observation = world.reset(seed)
        followed = self.observer.traces(episode)
        context = Context(index, episode, seed, self.learning, observation, Asker(world), followed or world.shows)
        context.working.buffers["percept"] = observation.cues
        play = self._playing[index] = _Play(world, context, followed)
        return play

    def _play(self, plays: list[_Play]) -> list[dict[str, Any]]:
        """Step these episodes for a while, and return the lines of those that ended.

        A world may be lost as the policy asks it something. That breaks off the policy's work on all of them.
        """
        ended: dict[int, str | None] = {}
        try:
            self._step(plays, ended)
        except WorldLost as fault:
            ended = {play.context.index: str(fault) for play in plays} | ended
        lines = [self._end(self._playing[index], {"fault": fault} if fault else {}) for index, fault in ended.items()]
        self._settle()
        return lines

    def _step(self, plays: list[_Play], ended: dict[int, str | None]) -> None:
        """Step until an episode ends, the steps run out or a tick is due. ``ended`` gets each one's fault, or None."""
        contexts = [play.context for play in plays]
        act, learning = self.policy.act, self.learning
        traced = any(context.traced for context in contexts)
        isolated = [play.world for play in plays if isinstance(play.world, IsolatedWorld)]
        parallel = len(isolated) == len(plays)
        due = monotonic() + TICK_SECONDS
        while not ended and self.steps + len(plays) <= self.max_steps:
            decisions = act(contexts)
            if traced:
                self._announce(plays, decisions)
            if parallel:
                steps = [(world, "step", (each.skill,)) for world, each in zip(isolated, decisions, strict=True)]
                answers = iter(call_all(steps))
            transitions = []
            for play, decision in zip(plays, decisions, strict=True):
                context = play.context
                try:
                    outcome = unless_error(next(answers)) if parallel else play.world.step(decision.skill)
                except WorldFault as fault:
                    outcome = Outcome(context.observation, success=False, truncated=True, fault=str(fault))
                transitions.append(Transition(context, context.observation, decision, outcome))
                _advance(play, decision.skill, outcome)
                if play.followed:
                    self.observer.stepped(transitions[-1])
                if outcome.terminated or outcome.truncated or outcome.fault:
                    ended[context.index] = outcome.fault
            self.steps += len(plays)
            if learning:
                self.policy.learn(transitions)
            if self.shared:
                self._settle()
            if monotonic() > due:
                break

    def _settle(self) -> None:
        if self.shared and (
            news := [each for world in self.worlds if world.findings for each in world.findings.items()]
        ):
            self.shared.settle(self.worlds, news)

    def _announce(self, plays: list[_Play], decisions: list[Decision]) -> None:
        for play, decision in zip(plays, decisions, strict=True):
            if play.followed:
                self.observer.decided(play.world, play.context, decision)
            if play.world.shows:
                play.world.show(decision.skill, decision.cues or play.context.working.cues(), decision.priors)

    def _end(self, play: _Play, ending: dict[str, Any]) -> dict[str, Any]:
        del self._playing[play.context.index]
        fields = {**play.world.record(), **(self.policy.end(play.context) or {}), **ending}
        if taken := _OWN_FIELDS.intersection(fields):
            raise CogagentError(
                f"an episode's line has its own '{min(taken)}': give the world's or policy's another name"
            )
        return self._line(play.context.episode, play.score, play.actions, fields)

    def _line(self, episode: int, score: float, actions: list[str | Skill], fields: dict[str, Any]) -> dict[str, Any]:
        self._false_starts = self._false_starts + 1 if "fault" in fields and len(actions) < 2 else 0
        if self._false_starts >= MAX_FALSE_STARTS:
            raise FalseStarts(f"{MAX_FALSE_STARTS} episodes in a row failed at once; the last: {fields['fault']}")
        phase = "train" if self.learning else "test"
        line = {"phase": phase, "episode": episode, "world_seed": self.seed + episode, "score": score}
        return {**line, "steps": len(actions), **fields, "actions": list(map(str, actions))}


def _advance(play: _Play, skill: Skill, outcome: Outcome) -> None:
    context = play.context
    context.observation = outcome.observation
    context.working.buffers["percept"] = outcome.observation.cues
    context.steps += 1
    play.skills.append(skill)
    play.actions.append(outcome.action or skill)
    play.score += outcome.reward
