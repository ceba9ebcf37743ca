"""Makes a remembered way shorter, by leaving out steps that may have been idle and walking by the map."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from cogagent.memory.episodic import Moment
from cogagent.policies.explorer.walk import Step, Walk, skill_of


class Shortcuts:
    """Learns which steps are needed from which omissions have cost points."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self._blame: Counter[tuple[str, str]] = Counter()
        self._spared: Counter[tuple[str, str]] = Counter()

    def take(self, walk: Walk, goal: Moment) -> Iterator[Step]:
        """Head for where a way ends, with some of its steps left out."""
        way, why = goal.way(), "look for a shortcut"
        boldness = self.rng.random() ** 2
        first = 0 if self.rng.random() < 0.4 else int(self.rng.integers(len(way) + 1))
        yield from walk.retrace(way[:first], why)
        left_out: list[Moment] = []
        moves: list[Moment] = []
        for moment in way[first:]:
            if moment.moved and moment.reward <= 0 and moment is not goal:
                moves.append(moment)
            elif moment is not goal and self.rng.random() < self._idleness(
                moment, walk.episodic.notable(moment), boldness
            ):
                left_out.append(moment)
            else:
                yield from self._travel(walk, moves, moment.origin.scene.room, why)
                moves.clear()
                here = walk.room == moment.origin.scene.room
                if here and (skill := walk.means(moment) if moment.valid else skill_of(moment)):
                    yield Step(skill, why)
                if moment.reward > 0 and walk.now.score < moment.score:
                    break
        arrived = walk.now.score >= goal.score and walk.room == goal.scene.room
        for moment in left_out:
            (self._spared if arrived else self._blame)[_key(moment)] += 1

    def _travel(self, walk: Walk, moves: list[Moment], room: str, why: str) -> Iterator[Step]:
        """By the map, or now and then by the old moves, since rooms that look alike mislead a map."""
        if self.rng.random() < 0.85 and (yield from walk.go_to(room)):
            return
        for moment in moves:
            if walk.room == moment.origin.scene.room:
                yield Step(skill_of(moment), why)
        yield from walk.go_to(room)

    def _idleness(self, moment: Moment, feat: bool, boldness: float) -> float:
        """The chance that a step is left out."""
        if moment.reward > 0:
            return 0.0
        spared, blame = self._spared[_key(moment)], self._blame[_key(moment)]
        if moment.gained and feat:
            return 0.3 * boldness * (1 + spared) / (1 + spared + blame)
        if feat:
            return boldness * (1 + 2 * spared) / (1 + 2 * spared + blame)
        return (2 + 2 * spared) / (2.1 + 2 * spared + blame) * (0.1 if moment.gained else 1)


def _key(moment: Moment) -> tuple[str, str]:
    return moment.origin.scene.room, moment.command
