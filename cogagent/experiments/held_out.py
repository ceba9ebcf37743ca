"""A study whose test episodes are independent: each is played by a new copy of the agent as training left it."""

import gc
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing
from copy import deepcopy
from typing import Any

import numpy as np

from cogagent.errors import SettingError
from cogagent.experiments.cell import Cell
from cogagent.experiments.condition import Condition
from cogagent.experiments.episodes import Episodes, Session, world_class
from cogagent.experiments.garbage import swept
from cogagent.loop import Context, Decision, Policy
from cogagent.memory import AssociativeMemory


class HeldOut(Episodes):
    """Trains for ``budget.train`` episodes, then plays each test game once, or ``budget.test`` episodes in all.

    Whatever an agent learns in a test episode, in its memory or anywhere else, ends with that episode.
    """

    def check(self, condition: Condition) -> Iterable[SettingError]:
        warnings, episodes = list(super().check(condition) or ()), condition.budget.test
        if episodes and episodes % (games := _test_games(condition)):
            uneven = f"{episodes} episodes do not give the {games} test games equal weight; use a multiple of {games}"
            warnings.append(SettingError(uneven, ("budget", "test")))
        return warnings

    def run(self, cell: Cell) -> Mapping[str, float]:
        cell.condition = _with_test(cell.condition)
        _Session(cell).live()
        return world_class(cell.condition).summarise(list(cell.read("episodes")))


class _Session(Session):
    def play(self, phase: str) -> None:
        if phase != "test":
            return super().play(phase)
        trained = self.policy
        self.policy = Copies(trained, self._copier(trained))
        try:
            with swept():
                super().play(phase)
        finally:
            self.policy = trained

    def _copier(self, trained: Policy) -> Callable[[int], Policy]:
        """Each copy has a memory and a random stream of its own."""
        cell, state, entries = self.cell, deepcopy(trained.state()), self.memory.entries()
        entropy = int(cell.rng("policy").integers(2**63))

        def copy(episode: int) -> Policy:
            memory = AssociativeMemory.from_entries(deepcopy(entries), cell.folder)
            rng = np.random.default_rng([entropy, episode])
            if state is None:
                return deepcopy(trained, {id(self.memory): memory, id(self.rng): rng})
            policy: Policy = cell.condition.policy.build(memory=memory, rng=rng)
            policy.restore(deepcopy(state))
            return policy

        return copy


class Copies(Policy):
    """Gives each episode to a policy of its own."""

    def __init__(self, trained: Policy, copy: Callable[[int], Policy]) -> None:
        self.trained, self.copy, self.on_gpu = trained, copy, trained.on_gpu
        self.playing: dict[int, Policy] = {}

    def privileges(self, learning: bool) -> Collection[str]:
        return self.trained.privileges(learning)

    def begin(self, context: Context) -> None:
        gc.collect()  # The last episode's copy.
        self.playing[context.index] = self.copy(context.episode)
        self.playing[context.index].begin(context)

    def act(self, contexts: Sequence[Context]) -> list[Decision]:
        return [self.playing[context.index].act([context])[0] for context in contexts]

    def end(self, context: Context) -> Mapping[str, Any] | None:
        return self.playing.pop(context.index).end(context)


def _with_test(condition: Condition) -> Condition:
    return condition.vary({"budget.test": _test_games(condition)}) if condition.budget.test is None else condition


def _test_games(condition: Condition) -> int:
    with closing(condition.world.build(phase="test")) as world:
        return world.episodes or 1
