"""The explorer as a policy of the loop."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Annotated, Any

import numpy as np
from pydantic import Field, NonNegativeInt

from cogagent.files.validation import Share
from cogagent.loop import Context, Decision, Policy, Transition
from cogagent.memory import AssociativeMemory
from cogagent.memory.episodic import EpisodicMemory, Moment, prizes_of
from cogagent.memory.graph import KnowledgeGraph
from cogagent.memory.phrases import Vocabulary
from cogagent.policies.explorer.novelty import Novelty
from cogagent.policies.explorer.shortcuts import Shortcuts
from cogagent.policies.explorer.trials import Trials
from cogagent.policies.explorer.walk import Step, Walk
from cogagent.policies.explorer.wander import EXAMINE, Wanderer
from cogagent.policies.habits import objects_of
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds import Observation

PEAK_SHARE = 0.15
"""The share of episodes that go back to the highest score."""


@dataclass(slots=True)
class _Episode:
    walk: Walk
    plan: Iterator[Step]
    step: Step | None = None
    """The command whose outcome has not been taken in yet."""


class Explorer(Policy):
    """Goes back to a remembered place, tries the commands that its cues prime, and remembers what is new."""

    def __init__(
        self,
        memory: AssociativeMemory,
        rng: np.random.Generator,
        primed: bool = True,
        probes: Annotated[int, Field(ge=1, le=10_000)] = 25,
        shortcuts: Share = 0.4,
        greed: Annotated[float, Field(ge=0, le=100)] = 2.0,
        repeats: NonNegativeInt = 100,
    ) -> None:
        self.memory, self.rng = memory, rng
        self.primed, self.probes, self.shortcuts, self.greed, self.repeats = primed, probes, shortcuts, greed, repeats
        self.graph = KnowledgeGraph()
        self.episodic = EpisodicMemory()
        self._steps_left = self._episodes_left = self._steps_to_repeat = self._episodes_to_repeat = inf
        self._horizon = 1
        self._novelty = Novelty(self.episodic)
        self._shortcuts = Shortcuts(rng)
        self._wanderer: Wanderer
        self._start: Moment | None = None
        self._episodes: dict[int, _Episode] = {}

    @classmethod
    def advantages(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        return ["ends by repeating its best way, so read score with score_new_seeds"] if settings["repeats"] else []

    def expect(self, steps: float, episodes: float) -> None:
        """Learn how long training will last, so as to end it by repeating the best way, for half of it at most."""
        self._steps_left, self._episodes_left = steps, episodes
        self._steps_to_repeat, self._episodes_to_repeat = steps / 2, episodes / 2

    def privileges(self, learning: bool) -> Collection[str]:
        return ("describe", "grammar", "probe")

    def begin(self, context: Context) -> None:
        if self._start is None:
            grammar = context.ask("grammar")
            self.graph.vocabulary = Vocabulary.of(grammar)
            trials = Trials(grammar.templates, self.memory if self.primed else None, self.rng, self.probes)
            self._wanderer = Wanderer(trials, self.rng)
        scene, observation = self.graph.read(*context.ask("describe")), context.observation
        start = Moment(None, ("", ()), "", observation.text or "", scene, _score(observation), 0)
        if self._start is None:
            self._start = start
            self.graph.note(scene, "", "", scene)
            self.episodic.store(start)
        elif (start.reply, start.scene) == (self._start.reply, self._start.scene) and context.learning:
            start = self._start
        walk = Walk(context, self.graph, self.episodic, start)
        self._episodes[context.index] = _Episode(walk, self._train(walk) if context.learning else self._perform(walk))

    def decide(self, context: Context) -> Decision:
        episode = self._episodes[context.index]
        if episode.step is not None:
            self._take_in(episode, context.observation, False)
        step = episode.step = next(episode.plan)
        if not context.traced:
            return Decision(step.skill)
        scene = episode.walk.now.scene
        cues = context.working.buffers["percept"] = self.graph.cues(scene)
        priors = self._wanderer.trials.priors.explain(scene, self.graph.present(scene), step.skill)
        return Decision(step.skill, cues, priors, {"why": step.why})

    def learn(self, transitions: Sequence[Transition]) -> None:
        for transition in transitions:
            self._steps_left -= 1
            episode, outcome = self._episodes[transition.context.index], transition.outcome
            if outcome.fault:
                continue
            if outcome.terminated or outcome.truncated:
                self._take_in(episode, outcome.observation, True)
                self.episodic.close(episode.walk.now)

    def end(self, context: Context) -> Mapping[str, Any] | None:
        del self._episodes[context.index]
        self._episodes_left -= context.learning
        return None

    def _train(self, walk: Walk) -> Iterator[Step]:
        episodic, rng = self.episodic, self.rng
        if episodic.best and self._time_to_repeat(episodic.best):
            yield from walk.retrace(episodic.best.way(), "repeat the best way")
        elif episodic.best and episodic.peak and episodic.peak.score > episodic.best.score and rng.random() < 0.1:
            yield from self._perform(walk)
        else:
            peak = episodic.peak if rng.random() < PEAK_SHARE else None
            goal = peak or episodic.recall(rng, self._horizon, self.greed)
            if rng.random() < self.shortcuts + 0.5 * goal.cost / self._horizon - 0.25:
                yield from self._shortcuts.take(walk, goal)
            else:
                yield from walk.retrace(goal.way(), f"go back to {goal.scene.room}")
        yield from self._wanderer.wander(walk)

    def _perform(self, walk: Walk) -> Iterator[Step]:
        """Follow the way to the highest score, make up for what was missed, and take no further risk."""
        known = [moment for moment in (self.episodic.peak, self.episodic.best) if moment]
        goal = max(known, key=lambda moment: moment.score)
        yield from walk.retrace(goal.way(), "follow the best way")
        for _ in range(2):
            if walk.now.score < goal.score:
                yield from self._wanderer.collect(walk, 1.0)
                walk.closed.clear()
        while True:
            yield Step(Skill("wait"), "rest")

    def _time_to_repeat(self, best: Moment) -> bool:
        needed = (self.repeats + 1) * len(best.way()) + 5 * self._horizon
        ending = self._steps_left <= min(needed, self._steps_to_repeat)
        return self.repeats > 0 and (ending or self._episodes_left <= min(self.repeats, self._episodes_to_repeat))

    def _take_in(self, episode: _Episode, observation: Observation, last: bool) -> None:
        """Bring the walk up to date with the outcome of its last command."""
        walk, step, episode.step = episode.walk, episode.step, None
        assert step is not None
        before, moment = walk.now, step.expected
        reply, score, cost = observation.text or "", _score(observation), int(observation.time)
        if moment is None or (reply, score, cost) != (moment.reply, moment.score, moment.cost):
            same = last or (cost == before.cost and "\n" not in reply.strip())
            scene = before.scene if same else self.graph.read(*walk.context.ask("describe"))
            action = step.skill.verb, objects_of(step.skill)
            moment = Moment(before, action, spell(step.skill), reply, scene, score, cost, "", before.feats)
            self._horizon = max(self._horizon, cost)
            if walk.context.learning and not last:
                self._remember(moment, step)
        walk.now = moment
        if score > before.score or moment.scene.held is not before.scene.held:
            walk.won.update(prizes_of(moment))

    def _remember(self, moment: Moment, step: Step) -> None:
        before, graph = moment.origin, self.graph
        if not moment.valid:
            graph.note(moment.scene, moment.command, moment.reply, moment.scene)
            return
        first = moment.command not in self.episodic.deeds.get(before.scene.room, ())
        if moment.moved:
            fresh = moment.scene.room not in graph.exits.get(before.scene.room, {}).values()
        else:
            moment.feat, fresh = self._novelty.assess(moment)
            if moment.feat and moment.feat not in moment.feats:
                moment.feats |= {moment.feat}
        if (moment.moved or moment.feat or step.skill.verb == EXAMINE) and moment.reward >= 0:
            graph.note(before.scene, moment.command, moment.reply, moment.scene)
        if first:
            paid = moment.reward > 0
            self._wanderer.trials.judge(before.scene, step.skill, fresh or paid, 3 if paid else 1)
        self.episodic.store(moment)


def _score(observation: Observation) -> float:
    return float((observation.arrays or {}).get("score", 0))
