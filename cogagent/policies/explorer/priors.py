"""What the associative memory says of a command: which templates its objects prime, and which objects are apt."""

from collections.abc import Sequence
from heapq import nlargest

import numpy as np
from numpy.typing import NDArray

from cogagent.memory import AssociativeMemory
from cogagent.memory.graph import Scene
from cogagent.skills import Skill
from cogagent.skills.text import spell

TEMPLATE, OBJECT = "template", "object"
"""The associative memory's relations."""
AL = 30.0
"""With this ``al``, a template that follows a cue one time in fifty is still primed by it."""
GAIN = 10.0
"""A template's prior is 1 + GAIN × its activation, and an object's is 1 + its activation."""
RIVALS_SHOWN = 4

Objects = tuple[str, ...]
Weights = NDArray[np.float32]


class Priors:
    """``templates`` lists those of no, one and two objects. With no memory, every prior is 1."""

    def __init__(self, templates: Sequence[Sequence[str]], memory: AssociativeMemory | None) -> None:
        self.templates, self.memory = templates, memory
        self._flat = [np.ones(len(group), np.float32) for group in templates]
        self._known: dict[tuple[str, ...], Weights] = {}
        self._lessons = self._read_at = 0

    def of(self, scene: Scene, objects: Objects) -> Weights:
        """The prior of each template that takes these objects, times the objects' own."""
        cues = cues_of(scene, objects)
        if (priors := self._known.get(cues)) is None:
            priors = self._known[cues] = self._read(scene, objects)
        return priors

    def explain(self, scene: Scene, things: Sequence[str], chosen: Skill) -> dict[str, float]:
        """The prior of a chosen command, then the highest of those with one object or none. It changes nothing."""
        found = {
            Skill(template, objects): prior
            for objects in (objects_of(chosen), (), *((thing,) for thing in (*things, *scene.held)))
            for template, prior in zip(self.templates[len(objects)], self._read(scene, objects).tolist(), strict=True)
        }
        shown = (chosen, *nlargest(RIVALS_SHOWN, found, key=found.__getitem__))
        return {spell(skill): round(found.get(skill, 1.0), 3) for skill in shown}

    def _read(self, scene: Scene, objects: Objects) -> Weights:
        if self.memory is None:
            return self._flat[len(objects)]
        activations = self.memory.prime(cues_of(scene, objects), self.templates[len(objects)], TEMPLATE).values()
        priors: Weights = 1 + np.float32(GAIN) * np.fromiter(activations, np.float32)
        for thing in objects:
            priors *= 1 + self.memory.strength(_role(scene, thing), thing, OBJECT)
        return priors

    def reinforce(self, scene: Scene, template: str, objects: Objects) -> None:
        """Let a command's cues prime its template and its objects."""
        if self.memory is None:
            return
        for relation in (TEMPLATE, OBJECT):
            if relation not in self.memory.relations:
                self.memory.configure(relation, rule="counts", pairs=False, al=AL)
        self.memory.observe([template], cues_of(scene, objects), TEMPLATE)
        for thing in objects:
            self.memory.observe([thing], [_role(scene, thing)], OBJECT)
        self._lessons += 1
        if self._lessons > 1.05 * self._read_at:  # Reading the memory again is worth it once it has grown a little.
            self._known.clear()
            self._read_at = self._lessons


def cues_of(scene: Scene, objects: Objects) -> tuple[str, ...]:
    """What primes a template: its objects and whether they are held, or with no objects the exits that are named."""
    if not objects:
        return ("no object", *scene.exits)
    if len(objects) == 1:
        return _role(scene, objects[0]), objects[0]
    first, second = objects
    return f"{_role(scene, first)}, {_role(scene, second)}", f"first {first}", f"second {second}"


def objects_of(skill: Skill) -> Objects:
    """A command's objects."""
    return tuple(map(str, skill.args))


def _role(scene: Scene, thing: str) -> str:
    return "held" if thing in scene.held else "in the room"
