"""Learns each skill's value from rewards, starting from what the memory primes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from cogagent.errors import SettingError, suggest
from cogagent.files.validation import Share
from cogagent.loop import Context, Decision, Policy, Transition
from cogagent.loop.learning import updated
from cogagent.memory import AssociativeMemory
from cogagent.memory.working import Cues
from cogagent.policies import selectors
from cogagent.policies.selectors import Arm
from cogagent.policies.simple import best_of, on_offer
from cogagent.skills import Skill
from cogagent.worlds import World


def item_of(skill: Skill) -> str:
    """What the memory calls a skill: its last argument, such as the tool of a ``dig``, or else its verb."""
    return str(skill.args[-1]) if skill.args else skill.verb


class Bandit(Policy):
    """One bandit for each situation, which is the cues of an observation. docs/policies.md explains the settings."""

    def __init__(
        self,
        memory: AssociativeMemory,
        rng: np.random.Generator,
        selector: Literal["thrifty", "egreedy", "softmax"] = "thrifty",
        epsilon: Share = 0.1,
        temperature: Annotated[float, Field(gt=0)] = 0.1,
        ceiling: float | None = 1.0,
        rate: Annotated[float, Field(gt=0, le=1)] | None = None,
        discount: Share = 0.0,
        priors: dict[str, dict[str, float]] | None = None,
        relation: str | None = None,
        consult: str | None = None,
        percept: bool = True,
    ) -> None:
        self.memory, self.rng = memory, rng
        self.selector, self.epsilon, self.temperature, self.ceiling = selector, epsilon, temperature, ceiling
        self.rate, self.discount = rate, discount
        self.priors, self.relation, self.consult, self.percept = priors or {}, relation, consult, percept
        self.reads = [name for name in (relation, consult) if name]
        self.arms: dict[Cues, dict[Skill, Arm]] = {}
        self.cues: dict[Cues, Cues] = {}
        """The cues under which each situation was primed."""
        self.met: dict[int, dict[Cues, None]] = {}
        """The situations of each world's episode."""
        self.squares, self.repeats = 0.0, 0
        """The sum of squared deviations of rewards from their arms' means, and its degrees of freedom."""

    def check(self, world: World) -> Iterator[SettingError]:
        items = dict.fromkeys(map(item_of, world.skills))
        for cue, row in self.priors.items():
            for item in row.keys() - items.keys() if items else ():
                raise SettingError(f"the world has no such skill; {suggest(item, items)}", ("priors", cue, item))
        if self.priors and world.cues and self.priors.keys().isdisjoint(world.cues):
            yield SettingError("none of these is a cue of the world", ("priors",))
        if self.consult and not self.priors and self.consult not in self.memory.relations:
            yield SettingError(f"the memory has no relation '{self.consult}' to consult", ("consult",))

    def decide(self, context: Context) -> Decision:
        skills, situation = on_offer(context), context.observation.cues
        try:
            known = self.arms[situation]
            arms = [known[skill] for skill in skills]
        except KeyError:
            arms = self._prime(context)
        self.met.setdefault(context.index, {})[situation] = None
        skill = skills[self._select(arms, context.learning)]
        if not context.traced:
            return Decision(skill)
        offered = dict(zip(map(item_of, skills), arms, strict=True))
        notes = {"values": {item: arm.value for item, arm in offered.items() if arm.tries}}
        return Decision(skill, self.cues[situation], {item: arm.prior for item, arm in offered.items()}, notes)

    def learn(self, transitions: Sequence[Transition]) -> None:
        for transition in transitions:
            outcome = transition.outcome
            if outcome.fault:
                continue
            reward = outcome.reward
            if self.discount and not outcome.terminated and outcome.observation.skills:
                reward += self.discount * max(arm.value for arm in self._prime(transition.context))
            arm = self.arms[transition.observation.cues][transition.decision.skill]
            arm.tries += 1
            if arm.tries > 1:
                self.squares += (reward - arm.value) ** 2 * (arm.tries - 1) / arm.tries
                self.repeats += 1
            arm.value = updated(arm.value, reward, self.rate or 1 / arm.tries)

    def end(self, context: Context) -> Mapping[str, Any] | None:
        met = list(self.met.pop(context.index, ()))
        if context.learning and self.relation:
            for situation in met:
                self._remember(situation, self.relation)
        if len(met) != 1:
            return None
        arms = {item_of(skill): arm for skill, arm in self.arms[met[0]].items()}
        return {
            "priors": {item: round(arm.prior, 3) for item, arm in arms.items()},
            "values": {item: round(arm.value, 3) for item, arm in arms.items()},
        }

    def state(self) -> Mapping[str, Any]:
        situations = [
            [
                situation,
                self.cues[situation],
                [[*skill, arm.prior, arm.value, arm.tries] for skill, arm in arms.items()],
            ]
            for situation, arms in self.arms.items()
        ]
        met = [[index, list(own)] for index, own in self.met.items()]
        return {"situations": situations, "met": met, "noise": [self.squares, self.repeats]}

    def restore(self, state: Mapping[str, Any]) -> None:
        for situation, cues, arms in state["situations"]:
            self.cues[tuple(situation)] = tuple(cues)
            self.arms[tuple(situation)] = {Skill(verb, tuple(args)): Arm(*rest) for verb, args, *rest in arms}
        self.met = {index: dict.fromkeys(map(tuple, own)) for index, own in state["met"]}
        self.squares, self.repeats = state["noise"]

    def _select(self, arms: list[Arm], learning: bool) -> int:
        if not learning:
            # Thrifty's priors only order the arms: they are not on the scale of the rewards.
            tried = [arm.value if arm.tries else -math.inf for arm in arms]
            by_reward = self.selector == "thrifty" and max(tried) > -math.inf
            return best_of(tried, self.rng) if by_reward else selectors.greedy(arms, self.rng)
        if self.selector == "egreedy":
            return selectors.greedy(arms, self.rng, self.epsilon)
        if self.selector == "softmax":
            return selectors.softmax(arms, self.rng, self.temperature)
        noise = math.sqrt(self.squares / self.repeats) if self.repeats else None
        return selectors.thrifty(arms, self.rng, noise, self.ceiling)

    def _prime(self, context: Context) -> list[Arm]:
        """The arms on offer. A new one starts at its prior: the sum of the table's, the relation's and the advice's."""
        situation, skills = context.observation.cues, context.observation.skills
        arms = self.arms.setdefault(situation, {})
        if all(skill in arms for skill in skills):
            return [arms[skill] for skill in skills]
        items, buffers = [item_of(skill) for skill in skills], context.working.buffers
        buffers["goal"] = tuple(dict.fromkeys(skill.verb for skill in skills if skill.args))
        advice = self._advice(situation, items, self.consult) if self.consult else {}
        cues = self.cues[situation] = context.working.cues() if self.percept else tuple(buffers["goal"])
        primed = self.memory.prime(cues, items, self.relation) if self.relation else {}
        rows = [primed, advice, *(self.priors[cue] for cue in situation if cue in self.priors)]
        for skill, item in zip(skills, items, strict=True):
            prior = sum(row.get(item, 0.0) for row in rows)
            arms.setdefault(skill, Arm(prior, prior))
        return [arms[skill] for skill in skills]

    def _advice(self, cues: Cues, items: list[str], relation: str) -> dict[str, float]:
        """Another relation's activations, as shares of the highest."""
        activations = self.memory.prime(cues, items, relation)
        top = max(activations.values())
        return {item: activation / top for item, activation in activations.items()} if top > 0 else {}

    def _remember(self, situation: Cues, relation: str) -> None:
        """Teach the memory a situation's best skill, if one has earned a reward or beaten another."""
        values = {skill: arm.value for skill, arm in self.arms[situation].items() if arm.tries}
        top = max(values.values(), default=0.0)
        if top > 0 or top > min(values.values(), default=0.0):
            self.memory.observe([item_of(max(values, key=values.__getitem__))], self.cues[situation], relation)
