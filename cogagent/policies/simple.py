"""The two ends of every comparison: chance, and the world's own expert."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from cogagent.errors import CogagentError
from cogagent.loop import Context, Decision, Policy
from cogagent.skills import Skill


def on_offer(context: Context) -> Sequence[Skill]:
    """The skills to choose from."""
    if not context.observation.skills:
        raise CogagentError("the world offers no skill, though its episode has not ended")
    return context.observation.skills


def best_of(values: Sequence[float], rng: np.random.Generator) -> int:
    """The index of the highest value, with ties broken at random."""
    top = max(values)
    if values.count(top) == 1:
        return values.index(top)
    tied = [index for index, value in enumerate(values) if value == top]
    return tied[int(rng.random() * len(tied))]


def expert_choice(context: Context) -> Skill:
    """What the world's expert would do, for a policy with the privilege "expert"."""
    skill: Skill = (context.observation.privileged or {})["expert"]
    return skill


class Random(Policy):
    """Picks any skill on offer."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def decide(self, context: Context) -> Decision:
        skills = on_offer(context)
        return Decision(skills[int(self.rng.random() * len(skills))])

    def state(self) -> Mapping[str, Any]:
        return {}


class Expert(Policy):
    """Does as the world's expert says."""

    def privileges(self, learning: bool) -> Collection[str]:
        return ("expert",)

    def decide(self, context: Context) -> Decision:
        return Decision(expert_choice(context))

    def state(self) -> Mapping[str, Any]:
        return {}
