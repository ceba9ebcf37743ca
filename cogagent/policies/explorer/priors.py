"""What the associative memory says of a command: how its cues prime it, and how far its parts have proved dull."""

from collections.abc import Sequence
from heapq import nlargest

import numpy as np
from numpy.typing import NDArray

from cogagent.memory import AssociativeMemory
from cogagent.memory.graph import Scene
from cogagent.policies.habits import OBJECT, TEMPLATE, Objects, cues_of, objects_of, reinforce, role_of
from cogagent.skills import Skill
from cogagent.skills.text import SLOT, spell

OUTCOME = "outcome"
"""The relation in which a template, alone or with one of its objects, primes what it has led to."""
DULL, NEW = "nothing new", "something new"
GAIN = 10.0
"""A primed template's prior is 1 + GAIN × its activation, and an object's is 1 + its activation."""
PARDON = 3
"""A lesson of something new makes up for so many of nothing new."""
RIVALS_SHOWN = 4

Weights = NDArray[np.float32]
_Part = tuple[int, int, str]
"""A number of objects, a slot and the thing in it. With no thing, it stands for the templates alone."""


class Priors:
    """``templates`` lists those of no, one and two objects. With no memory, every prior is 1."""

    def __init__(self, templates: Sequence[Sequence[str]], memory: AssociativeMemory | None) -> None:
        self.templates, self.memory = templates, memory
        self._primed: dict[tuple[str, ...], Weights] = {}
        self._promise: dict[_Part, Weights] = {}
        self._dull: set[Skill] = set()
        self._lessons = self._read_at = 0

    def of(self, scene: Scene, rows: Sequence[Objects], keep: bool = True) -> Weights:
        """The prior of each template with each tuple of objects. All the tuples have one length."""
        arity = len(rows[0])
        if (memory := self.memory) is None:
            return np.ones((len(rows), len(self.templates[arity])), np.float32)
        known = self._primed if keep else {}
        cues = [cues_of(scene, objects) for objects in rows]
        for each, objects in zip(cues, rows, strict=True):
            if each not in known:
                known[each] = self._prime(memory, scene, objects)
        priors: Weights = np.array([known[each] for each in cues]) * self._promise_of(memory, (arity, 0, ""))
        for slot in range(arity):
            priors *= np.sqrt([self._promise_of(memory, (arity, slot, objects[slot])) for objects in rows])
        return priors

    def explain(self, scene: Scene, things: Sequence[str], chosen: Skill) -> dict[str, float]:
        """The prior of a chosen command, then the highest of those with one object or none. It changes nothing."""
        groups: list[list[Objects]] = [[objects_of(chosen)], [()], [(thing,) for thing in (*things, *scene.held)]]
        found = {
            Skill(template, objects): prior
            for rows in filter(None, groups)
            for objects, priors in zip(rows, self.of(scene, rows, keep=False).tolist(), strict=True)
            for template, prior in zip(self.templates[len(objects)], priors, strict=True)
        }
        shown = (chosen, *nlargest(RIVALS_SHOWN, found, key=found.__getitem__))
        return {spell(skill): round(found.get(skill, 1.0), 3) for skill in shown}

    def reward(self, scene: Scene, skill: Skill) -> None:
        """A command has led to something new: its cues come to prime it."""
        if self.memory is None:
            return
        reinforce(self.memory, scene, skill.verb, objects_of(skill))
        for _ in range(PARDON):
            self._observe(self.memory, NEW, skill.verb, [(len(skill.args), 0, "")])
        self._lessons += 1
        if self._lessons > 1.05 * self._read_at:  # Reading the memory again is worth it once it has grown a little.
            self._primed.clear()
            self._read_at = self._lessons

    def discourage(self, skill: Skill) -> None:
        """A command has worked, and led to nothing new. It counts against its template once, in however many rooms."""
        if self.memory is None:
            return
        arity = len(skill.args)
        parts = [(arity, slot, thing) for slot, thing in enumerate(objects_of(skill))]
        self._observe(self.memory, DULL, skill.verb, parts if skill in self._dull else [*parts, (arity, 0, "")])
        self._dull.add(skill)

    def _prime(self, memory: AssociativeMemory, scene: Scene, objects: Objects) -> Weights:
        activations = memory.prime(cues_of(scene, objects), self.templates[len(objects)], TEMPLATE).values()
        priors: Weights = 1 + np.float32(GAIN) * np.fromiter(activations, np.float32)
        for thing in objects:
            priors *= 1 + memory.strength(role_of(scene, thing), thing, OBJECT)
        return priors

    def _promise_of(self, memory: AssociativeMemory, part: _Part) -> Weights:
        if (promise := self._promise.get(part)) is None:
            promise = self._promise[part] = _promise(memory, [_cue(each, part) for each in self.templates[part[0]]])
        return promise

    def _observe(self, memory: AssociativeMemory, outcome: str, template: str, parts: Sequence[_Part]) -> None:
        if OUTCOME not in memory.relations:
            memory.configure(OUTCOME, rule="counts", pairs=False, mas=1.0, al=1.0)
        for part in parts:
            memory.observe([outcome], [cue := _cue(template, part)], OUTCOME)
            at = self.templates[part[0]].index(template)
            self._promise_of(memory, part)[at] = _promise(memory, [cue])[0]


def _promise(memory: AssociativeMemory, cues: Sequence[str]) -> Weights:
    """1 − S / mas, where S is the strength from each cue to nothing new. That is about 1 / R, once R is large."""
    strengths = np.array([memory.strength(cue, DULL, OUTCOME) for cue in cues])
    return np.asarray(1 - strengths / memory.rule(OUTCOME).mas, np.float32)


def _cue(template: str, part: _Part) -> str:
    """A template with one of its slots filled, as in "put OBJ in box"."""
    arity, slot, thing = part
    return spell(Skill(template, tuple(thing if thing and at == slot else SLOT for at in range(arity))))
