"""Chooses by priming alone."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from cogagent.memory import AssociativeMemory, Batch
from cogagent.memory.working import Cues
from cogagent.policies.imitator import Imitator

Rehearsals = Annotated[int, Field(ge=0, le=100_000_000)]

REASONS_SHOWN = 4
_CHUNK = 10_000


class Primed(Imitator):
    """Takes the skill that working memory primes most, under ``relation``. It learns the expert's choices.

    After each training episode it goes over ``rehearsals`` of its lessons so far, drawn at random.
    """

    def __init__(
        self,
        memory: AssociativeMemory,
        rng: np.random.Generator,
        relation: str = "subgoal",
        rehearsals: Rehearsals = 0,
    ) -> None:
        super().__init__(rng)
        self.memory, self.relation, self.rehearsals = memory, relation, rehearsals
        self.reads = [relation]
        self.lessons: Counter[tuple[Cues, str]] = Counter()

    def study(self, cues: Cues, answer: str) -> None:
        self.memory.observe((answer,), cues, self.relation)
        if self.rehearsals:
            self.lessons[cues, answer] += 1

    def review(self) -> None:
        if not self.lessons:
            return
        cues, answers = Batch(cues for cues, _ in self.lessons), Batch((answer,) for _, answer in self.lessons)
        shares = np.array(list(self.lessons.values())) / self.lessons.total()
        for done in range(0, self.rehearsals, _CHUNK):
            drawn = self.rng.choice(len(cues), min(_CHUNK, self.rehearsals - done), p=shares)
            self.memory.observe_batch(answers.take(drawn), cues.take(drawn), self.relation)

    def rate(self, cues: Cues, among: Sequence[str]) -> dict[str, float]:
        return self.memory.prime(cues, among, self.relation)

    def rate_all(self, lines: Sequence[Cues], among: Sequence[str]) -> Any:
        return self.memory.prime_batch(lines, among, self.relation)

    def reasons(self, cues: Cues, among: Sequence[str]) -> Mapping[str, Any] | None:
        why = self.memory.explain(cues, among, self.relation)
        leading = {cue: lead for cue, lead in islice(why.cues.items(), REASONS_SHOWN) if lead > 0}
        return {"why": leading} if why.runner_up and leading else None

    def state(self) -> Mapping[str, Any]:
        return {"lessons": list(self.lessons.items())}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.lessons = Counter({(tuple(cues), answer): count for (cues, answer), count in state["lessons"]})
