"""What the associative memory primes in a text game, and what play teaches it."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from cogagent.memory import AssociativeMemory
from cogagent.memory.graph import Scene
from cogagent.memory.words import name_cues
from cogagent.policies.explorer import priors as general
from cogagent.policies.shakg.decoder import Priors
from cogagent.policies.shakg.encoder import View
from cogagent.policies.shakg.senses import NOTHING, Code, Lexicon, Sight
from cogagent.skills import Skill
from cogagent.worlds import Outcome

OPENING = {"possible": 4.0, "fresh": 2.0, "way": 4.5, "general": 1.5, "advice": 5.0}
"""The kinds of prior, and what the gate starts by adding to a logit for an activation of 1."""
POSSIBLE, FRESH, WAY, GENERAL, ADVICE = range(len(OPENING))
RULES: Mapping[str, Mapping[str, Any]] = {
    "possible": {"rule": "counts", "pairs": False, "al": 20.0},
    "tried": {"rule": "counts", "pairs": False, "al": 10.0},
    "harm": {"rule": "counts", "pairs": False, "al": 1e6},
    "way": {"rule": "error", "pairs": False, "rate": 8.0},
}
"""The relations whose items are whole commands. At this rate, a cue's latest lesson of a way displaces the others."""
TRUST = (1.0, 0.8, 0.6)
"""In a way that is primed by the very scene, by the room with the score and things held, and with the score alone."""
PATIENCE = 0.97
"""The discount with which reward is credited to the steps before it."""
TEMPLATES_PRIMED = 6
_APART = " | "
_KEPT = 10_000

Row = tuple[int, int, int, int, float]


class Cues(NamedTuple):
    """A view's cues, from the most particular to the most general."""

    scene: str
    load: str
    stage: str
    room: str


@dataclass
class Trail:
    """An episode so far: the cues, command and reward of each valid step, and all that has been done and met."""

    steps: list[tuple[Cues, str, float]] = field(default_factory=list)
    done: dict[str, dict[str, int]] = field(default_factory=dict)
    met: set[str] = field(default_factory=set)


class Recall(NamedTuple):
    """What a scene primes: the rows of each whole command, and the rest."""

    commands: dict[str, list[Row]]
    rest: list[Row]


class Primer:
    """Reads and teaches the memory. ``advisers`` are relations from cues to tools, and ``pupil`` the one it teaches."""

    def __init__(self, memory: AssociativeMemory, lexicon: Lexicon, advisers: Sequence[str], pupil: str | None) -> None:
        self.memory, self.lexicon, self.advisers, self.pupil = memory, lexicon, advisers, pupil
        self.records: dict[str, float] = {}
        """For each cue of a way, the highest credit that it has had."""
        self.trails: dict[int, Trail] = {}
        self._general = general.Priors((), memory)
        self._recalled: dict[tuple[Sight, float], Recall] = {}
        self._templates: dict[tuple[str, ...], list[tuple[int, float]]] = {}

    def forget(self) -> None:
        """Read the memory afresh from now on."""
        self._recalled.clear()
        self._templates.clear()

    def prime(self, world: int, view: View, percepts: Sequence[str]) -> Priors:
        """A view's priors. A command's activations fall each time that this episode has tried it in this scene."""
        if (recall := self._recalled.get((view.sight, view.score))) is None:
            recall = self._recalled[view.sight, view.score] = self._recall(view)
        done = self.trails.setdefault(world, Trail()).done.get(cues_of(view.sight, view.score).scene, {})
        rows = [*recall.rest, *self._advice(view.sight.scene, percepts)] if self.advisers else [*recall.rest]
        for command, own in recall.commands.items():
            times = done.get(command)
            rows += [(*row[:4], row[4] / (1 + times)) for row in own if row[0] == POSSIBLE] if times else own
        return np.array(rows, np.float32).reshape(-1, 5)

    def did(self, world: int, view: View, skill: Skill) -> None:
        """Note a command in working memory, in training and in a test alike."""
        done = self.trails[world].done.setdefault(cues_of(view.sight, view.score).scene, {})
        done[name_of(skill)] = done.get(name_of(skill), 0) + 1

    def learn(
        self, world: int, view: View, percepts: Sequence[str], skill: Skill, outcome: Outcome, after: View | None
    ) -> None:
        """Teach the memory what one step has shown."""
        cues, command, trail = cues_of(view.sight, view.score), name_of(skill), self.trails[world]
        self._learn_possible(view, cues)
        if outcome.success:
            self._observe([command], [cues.room], "tried")
            trail.steps.append((cues, command, outcome.reward))
            trail.met.update(_marks(view.sight))
            if outcome.reward > 0 or (after and not trail.met.issuperset(_marks(after.sight))):
                self._general.reinforce(view.sight.scene, skill.verb, general.objects_of(skill))
        if outcome.reward < 0 or outcome.fault or (outcome.terminated and not outcome.reward):
            self._observe([command], [cues.room], "harm")
        if outcome.reward > 0 and self.pupil and skill.args[1:]:
            self.memory.observe([str(skill.args[-1])], [*percepts, skill.verb.split()[0]], self.pupil)
        if outcome.reward > 0 or after is None:
            self._credit(trail, self.records.get(cues_of(after.sight, after.score).scene, 0.0) if after else 0.0)

    def state(self) -> dict[str, Any]:
        """All that is not in the memory, as JSON values."""
        trails = [(world, trail.steps, trail.done, sorted(trail.met)) for world, trail in self.trails.items()]
        return {"records": self.records, "trails": trails}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Go on from a ``state``."""
        self.records = dict(state["records"])
        self.trails = {
            world: Trail([(Cues(*cues), command, reward) for cues, command, reward in steps], done, set(met))
            for world, steps, done, met in state["trails"]
        }
        self.forget()

    def _learn_possible(self, view: View, cues: Cues) -> None:
        commands = list(map(name_of, view.sight.valid))
        if not all(self.memory.prime([cues.scene], commands, "possible").values()):
            self._observe(commands, [cues.scene, cues.room], "possible")
            self._recalled.pop((view.sight, view.score), None)

    def _credit(self, trail: Trail, credit: float) -> None:
        """Pass reward back along the episode. A cue learns its command where the credit beats the cue's record."""
        records = self.records
        for cues, command, reward in reversed(trail.steps):
            credit = reward + PATIENCE * credit
            for cue in cues[: len(TRUST)]:
                if credit > records.get(cue, 0.0) + 1e-9:
                    records[cue] = credit
                    self._observe([command], [cue], "way")
            credit = max(credit, records.get(cues.scene, 0.0))

    def _observe(self, items: Sequence[str], cues: Sequence[str], relation: str) -> None:
        if relation not in self.memory.relations:
            self.memory.configure(relation, **RULES[relation])
        self.memory.observe(items, cues, relation)

    def _recall(self, view: View) -> Recall:
        cues, prime, scene = cues_of(view.sight, view.score), self.memory.prime, view.sight.scene
        familiar = prime([cues.scene], relation="possible")
        possible = familiar or prime([cues.room], relation="possible")
        tried, harm = (prime([cues.room], possible, relation) for relation in ("tried", "harm"))
        kinds = {
            command: {POSSIBLE: 1.0 if familiar else activation, FRESH: activation * (1 - tried[command])}
            for command, activation in possible.items()
            if not harm[command]
        }
        for cue, trust in zip(cues, TRUST, strict=False):
            for command, activation in islice(prime([cue], relation="way").items(), 1):
                if activation > 0 and (cue is cues.scene or not familiar or command in familiar):
                    kinds.setdefault(command, {}).setdefault(WAY, trust)
                    kinds[command][POSSIBLE] = 1.0
        here = {*scene.things, *scene.held}
        commands = {
            command: [(kind, *code, activation) for kind, activation in own.items()]
            for command, own in kinds.items()
            if (code := self._code(command, here))
        }
        return Recall(commands, list(self._general_rows(scene)))

    def _code(self, command: str, here: set[str]) -> Code | None:
        template, *objects = command.split(_APART)
        return self.lexicon.find(template, objects) if here.issuperset(objects) else None

    def _general_rows(self, scene: Scene) -> Iterator[Row]:
        """From the relations that the explorer has too, whose cues mean the same in every game."""
        for template, share in self._primed_templates(general.cues_of(scene, ()), 0):
            yield GENERAL, template, NOTHING, NOTHING, share
        for thing in (*scene.things, *scene.held):
            cues, number = general.cues_of(scene, (thing,)), self.lexicon.things[thing]
            if apt := self.memory.strength(cues[0], thing, general.OBJECT):
                yield GENERAL, NOTHING, number, NOTHING, apt / 2
            for template, share in self._primed_templates(cues, 1):
                yield GENERAL, template, number, NOTHING, share

    def _primed_templates(self, cues: tuple[str, ...], slots: int) -> list[tuple[int, float]]:
        if (primed := self._templates.get(cues)) is None:
            active = self.memory.prime(cues, relation=general.TEMPLATE).items()
            known = ((self.lexicon.templates.get(f"{slots} {name}"), value / len(cues)) for name, value in active)
            primed = [(number, min(share, 1.0)) for number, share in known if number is not None and share > 0]
            primed = self._templates[cues] = primed[:TEMPLATES_PRIMED]
        return primed

    def _advice(self, scene: Scene, percepts: Sequence[str]) -> Iterator[Row]:
        """For each thing in the room, the held things that it primes, and the templates whose verbs prime them too."""
        numbers, pairs = self.lexicon.things, [name for name in self.lexicon.templates if name[0] == "2"]
        for relation in self.advisers:
            verbs = [name for name in pairs if any(self.memory.prime([_verb(name)], scene.held, relation).values())]
            for thing in scene.things:
                cues = [*percepts, *name_cues(thing.replace(" ", "_"))]
                for name in verbs or [""]:
                    template = self.lexicon.templates.get(name, NOTHING)
                    for tool, share in _shares(self.memory.prime([*cues, _verb(name)], scene.held, relation)):
                        yield ADVICE, template, numbers[thing], numbers[tool], share


@lru_cache(_KEPT)
def cues_of(sight: Sight, score: float) -> Cues:
    """The cues of a sight at a score."""
    stage = f"{sight.scene.room}, score {score:g}"
    checksum = zlib.crc32(f"{sight.look}{sight.inventory}".encode())
    load = f"{stage}, with {', '.join(sorted(sight.scene.held)) or 'nothing'}"
    return Cues(f"{stage}, scene {checksum:08x}", load, stage, sight.scene.room)


@lru_cache(_KEPT)
def name_of(skill: Skill) -> str:
    """A command as an item of the memory: "put OBJ in OBJ | egg | case"."""
    return _APART.join(map(str, (skill.verb, *skill.args)))


def shuffle(priors: Priors, objects: Iterable[int], templates: int, rng: np.random.Generator) -> Priors:
    """The same activations on other choices: the templates are permuted, and so are the objects that may be named."""
    shuffled, allowed = priors.copy(), np.array(sorted(objects), np.float32)
    shuffled[:, 1] = np.append(rng.permutation(templates), NOTHING)[priors[:, 1].astype(np.int64)]
    named = priors[:, 2:4] != NOTHING
    shuffled[:, 2:4][named] = rng.permutation(allowed)[np.searchsorted(allowed, priors[:, 2:4][named])]
    return shuffled


@lru_cache(_KEPT)
def _marks(sight: Sight) -> frozenset[str]:
    """What makes a sight new to an episode."""
    scene = sight.scene
    return frozenset((scene.room, *scene.things, *scene.held, *(f"held {thing}" for thing in scene.held)))


def _verb(template: str) -> str:
    return template[2:].partition(" ")[0]


def _shares(activations: Mapping[str, float]) -> list[tuple[str, float]]:
    top = max(activations.values(), default=0.0)
    return [(item, activation / top) for item, activation in activations.items() if activation > 0]
