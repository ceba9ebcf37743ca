"""Experience replay for Q-learning, with the steps that were rewarded kept apart and drawn more often."""

from collections import deque
from collections.abc import Callable, Hashable, Mapping
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

import numpy as np
from pydantic import Field

from cogagent.neural.policy import Optimising

Seen = TypeVar("Seen", bound=Hashable)


class Replaying(Optimising):
    """After each step of the worlds, one update on ``batch`` of the last ``kept`` steps. A ``rewarded`` share of
    them is drawn from those that had a reward."""

    rate: Annotated[float, Field(gt=0, le=1)] = 0.001
    clip: Annotated[float, Field(gt=0)] = 5.0
    discount: Annotated[float, Field(ge=0, le=1)] = 0.9
    batch: Annotated[int, Field(ge=1, le=100_000)] = 64
    kept: Annotated[int, Field(ge=1, le=10_000_000)] = 20_000
    rewarded: Annotated[float, Field(ge=0, le=1)] = 0.25


class Experience(NamedTuple, Generic[Seen]):
    """One step. ``after`` is None at an episode's end."""

    before: Seen
    action: tuple[int, ...]
    reward: float
    after: Seen | None


class Replay(Generic[Seen]):
    """What is ``Seen`` must be made of tuples, strings and numbers, so that it can be stored."""

    def __init__(self, settings: Replaying) -> None:
        self.settings = settings
        self.usual, self.rewarded = (deque[Experience[Seen]](maxlen=settings.kept) for _ in range(2))

    def __len__(self) -> int:
        return len(self.usual) + len(self.rewarded)

    def add(self, experience: Experience[Seen]) -> None:
        """Keep a step, in place of the oldest of its sort."""
        (self.rewarded if experience.reward > 0 else self.usual).append(experience)

    def draw(self, rng: np.random.Generator) -> list[Experience[Seen]]:
        """A batch, drawn with replacement."""
        batch, share = self.settings.batch, max(self.settings.rewarded, len(self.rewarded) / len(self))
        count = min(round(batch * share), len(self.rewarded)) if self.usual else batch
        piles = ((self.rewarded, count), (self.usual, batch - count))
        return [pile[at] for pile, wanted in piles if wanted for at in rng.integers(len(pile), size=wanted).tolist()]

    def state(self) -> dict[str, Any]:
        """The steps as JSON values, with each distinct sight once."""
        numbers: dict[Seen | None, int] = {None: 0}

        def number(seen: Seen | None) -> int:
            return numbers.setdefault(seen, len(numbers))

        steps = [(number(step[0]), *step[1:3], number(step[3])) for step in (*self.usual, *self.rewarded)]
        return {"seen": list(numbers)[1:], "steps": steps}

    def restore(self, state: Mapping[str, Any], rebuild: Callable[[Any], Seen]) -> None:
        """Go on from a ``state``. ``rebuild`` makes what was seen from its JSON value."""
        seen: list[Any] = [None, *map(rebuild, state["seen"])]
        self.usual.clear()
        self.rewarded.clear()
        for before, action, reward, after in state["steps"]:
            self.add(Experience(seen[before], tuple(action), reward, seen[after]))
