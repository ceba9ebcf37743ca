"""What the policies that learn from an expert share, so that they all get the same lessons and the same choices."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from cogagent.loop import Context, Decision, Policy, Transition
from cogagent.memory.working import Cues
from cogagent.policies.simple import best_of, expert_choice, on_offer


class Imitator(Policy, ABC):
    """In training it follows the expert, and each step is a lesson. In a test it takes the best-rated skill."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    @abstractmethod
    def study(self, cues: Cues, answer: str) -> None:
        """Take in one lesson."""

    def review(self) -> None:
        """Go over the lessons so far, after an episode or a batch of them."""

    @abstractmethod
    def rate(self, cues: Cues, among: Sequence[str]) -> dict[str, float]:
        """How strongly these cues call for each answer."""

    def rate_all(self, lines: Sequence[Cues], among: Sequence[str]) -> Any:
        """``rate`` for many lines, as a lines × answers array."""
        return np.array([list(self.rate(cues, among).values()) for cues in lines])

    def reasons(self, cues: Cues, among: Sequence[str]) -> Mapping[str, Any] | None:
        """Notes for a trace."""
        return None

    def privileges(self, learning: bool) -> Collection[str]:
        return ("expert",) if learning else ()

    def decide(self, context: Context) -> Decision:
        cues, skills = context.working.cues(), on_offer(context)
        among = [str(skill) if skill.args else skill.verb for skill in skills]
        priors = self.rate(cues, among)
        if context.learning:
            return Decision(expert_choice(context), cues, priors, {"by": "the expert, who is teaching"})
        notes = self.reasons(cues, among) if context.traced else None
        return Decision(skills[best_of(list(priors.values()), self.rng)], cues, priors, notes)

    def learn(self, transitions: Sequence[Transition]) -> None:
        for transition in transitions:
            self.study(tuple(transition.decision.cues), str(transition.decision.skill))

    def end(self, context: Context) -> None:
        if context.learning:
            self.review()
