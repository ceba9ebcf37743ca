"""Chooses by priming alone."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Annotated, Any

import numpy as np
from pydantic import Field, NonNegativeInt

from cogagent.memory import AssociativeMemory, Batch
from cogagent.policies.imitator import Cues, Imitator

REASONS_SHOWN = 4
_CHUNK = 10_000


class Primed(Imitator):
    """Takes the skill that working memory primes most, under ``relation``. It learns the expert's choices.

    After each training episode it goes over ``rehearsals`` of its distinct lessons, drawn at random and imperfectly
    recalled: each cue drops out with the chance ``lapse``, and ``intrusions`` cues from other lessons slip in.
    """

    def __init__(
        self,
        memory: AssociativeMemory,
        rng: np.random.Generator,
        relation: str = "subgoal",
        rehearsals: NonNegativeInt = 0,
        lapse: Annotated[float, Field(ge=0, lt=1)] = 0.15,
        intrusions: Annotated[float, Field(ge=0, le=100)] = 1.0,
    ) -> None:
        super().__init__(rng)
        self.memory, self.relation = memory, relation
        self.rehearsals, self.lapse, self.intrusions = rehearsals, lapse, intrusions
        self.lessons: dict[tuple[Cues, str], None] = {}

    def study(self, cues: Cues, answer: str) -> None:
        self.memory.observe((answer,), cues, self.relation)
        if self.rehearsals:
            self.lessons[cues, answer] = None

    def review(self) -> None:
        if not self.lessons:
            return
        cues, answers = Batch(cues for cues, _ in self.lessons), Batch((answer,) for _, answer in self.lessons)
        for done in range(0, self.rehearsals, _CHUNK):
            drawn = self.rng.integers(len(cues), size=min(_CHUNK, self.rehearsals - done))
            recalled = cues.take(drawn).blur(self.lapse, self.intrusions, self.rng)
            self.memory.observe_batch(answers.take(drawn), recalled, self.relation)

    def rate(self, cues: Cues, among: Sequence[str]) -> dict[str, float]:
        return self.memory.prime(cues, among, self.relation)

    def rate_all(self, lines: Sequence[Cues], among: Sequence[str]) -> Any:
        return self.memory.prime_batch(lines, among, self.relation)

    def reasons(self, cues: Cues, among: Sequence[str]) -> Mapping[str, Any] | None:
        why = self.memory.explain(cues, among, self.relation)
        leading = {cue: lead for cue, lead in islice(why.cues.items(), REASONS_SHOWN) if lead > 0}
        return {"why": leading} if why.runner_up and leading else None

    def state(self) -> Mapping[str, Any]:
        return {"lessons": list(self.lessons)}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.lessons = dict.fromkeys((tuple(cues), answer) for cues, answer in state["lessons"])
