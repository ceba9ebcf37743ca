"""Which commands to try next: the priors, less what has been tried already."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from cogagent.memory import AssociativeMemory
from cogagent.memory.graph import Scene
from cogagent.memory.phrases import DIRECTIONS
from cogagent.policies.explorer.priors import Priors, Weights
from cogagent.policies.habits import Objects
from cogagent.skills import Skill
from cogagent.skills.text import SLOT

PAIRS = 16
"""The pairs of things that are weighed for one proposal."""
COMPASS = 30.0
"""How much more a direction is worth trying than another command."""
KNOWN = 30
"""A command that has worked, and led to nothing new, counts as so many tries."""


class _Tally:
    """A row of numbers for each key, with one for each template. They start at 1."""

    def __init__(self, templates: int) -> None:
        self.table = np.ones((64, templates), np.float32)
        self._rows: dict[Hashable, int] = {}

    def rows(self, keys: Iterable[Hashable]) -> list[int]:
        known = self._rows
        rows = [known.setdefault(key, len(known)) for key in keys]
        while len(known) > len(self.table):
            self.table = np.concatenate([self.table, np.ones_like(self.table[: 1 + len(self.table) // 2])])
        return rows

    def read(self, keys: Iterable[Hashable]) -> Weights:
        rows = self.rows(keys)
        return self.table.take(rows, 0)

    def add(self, keys: Iterable[Hashable], templates: Sequence[int] | int, amount: float = 1) -> None:
        rows = self.rows(keys)
        self.table[rows, templates] += amount


class Trials:
    """Counts the tries of each template with each tuple of objects, in each room. It never lists all commands."""

    def __init__(
        self, templates: Sequence[str], memory: AssociativeMemory | None, rng: np.random.Generator, breadth: int
    ) -> None:
        self.breadth, self._bar = breadth, 1.0
        known = list(dict.fromkeys((*templates, *DIRECTIONS)))
        self.templates = [[each for each in known if each.count(SLOT) == arity] for arity in range(3)]
        self.priors, self.rng = Priors(self.templates, memory), rng
        self._places = {template: at for group in self.templates for at, template in enumerate(group)}
        self._compass = np.array([COMPASS if each in DIRECTIONS else 1 for each in self.templates[0]], np.float32)
        self._tries = [_Tally(len(group)) for group in self.templates]
        """By (room, objects), and by the objects alone."""

    def propose(self, scene: Scene, where: str, rows: Sequence[Objects]) -> list[Skill]:
        """The most promising commands for these tuples of objects, best first. Tries are counted by ``where``.

        There are as many as pass a bar, which moves so as to keep their mean number at ``breadth``.
        """
        if not rows or not (templates := self.templates[len(rows[0])]):
            return []
        chance = self.rng.random((len(rows), len(templates)), np.float32)
        weights = (self._weights(scene, where, rows) * chance).ravel()
        count = min(max(int(np.count_nonzero(weights > self._bar)), 2), 4 * self.breadth)
        self._bar *= 1 + 0.02 * (count / self.breadth - 1) if self._bar > 1e-9 else 2
        best = np.argpartition(-weights, min(count, len(weights) - 1))[:count]
        row, template = np.divmod(best[np.argsort(-weights[best], kind="stable")], len(templates))
        return list(map(Skill, map(templates.__getitem__, template.tolist()), map(rows.__getitem__, row.tolist())))

    def count(self, where: str, skills: Sequence[Skill]) -> None:
        """Commands from one proposal have been tried."""
        tally, templates = self._tries[len(skills[0].args)], [self._places[skill.verb] for skill in skills]
        tally.add([(where, skill.args) for skill in skills], templates)
        tally.add([skill.args for skill in skills], templates)

    def judge(self, scene: Scene, skill: Skill, fresh: bool, times: int = 1) -> None:
        """A command has worked in a room for the first time. The priors learn whether it led to something new."""
        if (at := self._places.get(skill.verb)) is None:
            return
        if fresh:
            for _ in range(times):
                self.priors.reward(scene, skill)
        elif skill.verb not in DIRECTIONS:
            self.priors.discourage(skill)
            self._tries[len(skill.args)].add([skill.args], at, KNOWN)

    def _weights(self, scene: Scene, where: str, rows: Sequence[Objects]) -> Weights:
        arity = len(rows[0])
        tries = self._tries[arity]
        here, anywhere = tries.read([(where, objects) for objects in rows]), tries.read(rows)
        if not arity:
            anywhere = np.where(self._compass > 1, 1 / self._compass**2, anywhere)
        tried = here * here * (anywhere if arity == 2 else np.sqrt(anywhere))
        return np.asarray(self.priors.of(scene, rows) / tried)

    def objects(self, scene: Scene, things: Sequence[str], arity: int) -> list[Objects]:
        """The tuples of so many of the things at hand. Of pairs there are only some, with one thing held."""
        held = scene.held
        if arity < 2:
            return [(thing,) for thing in (*things, *held)] if arity else [()]
        others, pairs = (*things, *things, *held), []
        for one, other, order in self.rng.random((PAIRS if held else 0, 3)).tolist():
            pair = held[int(one * len(held))], others[int(other * len(others))]
            if pair[0] != pair[1]:
                pairs.append(pair if order < 0.5 else pair[::-1])
        return list(dict.fromkeys(pairs))
