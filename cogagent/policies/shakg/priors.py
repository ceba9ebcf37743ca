"""What the associative memory primes in a text game, and what play teaches it."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from cogagent.memory import AssociativeMemory
from cogagent.memory.graph import Scene
from cogagent.memory.words import name_cues
from cogagent.policies import habits
from cogagent.policies.shakg.decoder import Priors
from cogagent.policies.shakg.encoder import View
from cogagent.policies.shakg.senses import NOTHING, Code, Lexicon, Sight
from cogagent.skills import Skill
from cogagent.worlds import Outcome

OPENING = {"worked": 1.5, "stale": -2.0, "way": 5.0, "general": 1.5, "advice": 5.0, "failed": -3.0}
"""The kinds of prior, and what the gate starts by adding to a logit for an activation of 1."""
WORKED, STALE, WAY, GENERAL, ADVICE, FAILED = range(len(OPENING))
RULES: Mapping[str, Mapping[str, Any]] = {
    "worked": {"rule": "counts", "pairs": False, "al": 8.0},
    "failed": {"rule": "counts", "pairs": False, "al": 1e6},
    "way": {"rule": "error", "pairs": False, "rate": 8.0},
}
"""The relations whose items are whole commands. At this rate, a cue's latest lesson of a way displaces the others."""
IN_VIEW = 1.5
"""The activation of a thing in the scene, as against those that the graph has in other rooms."""
TRUST = (1.0, 0.8, 0.6)
"""In a way that is primed by the very scene, by the room with the score and things held, and with the score alone."""
PATIENCE = 0.97
"""The discount with which reward is credited to the steps before it."""
TEMPLATES_PRIMED = 4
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
    done: dict[str, dict[str, None]] = field(default_factory=dict)
    met: set[str] = field(default_factory=set)


class Recall(NamedTuple):
    """What a scene primes: rows, and the places of each whole command's."""

    rows: Priors
    commands: dict[str, slice]


class Primer:
    """Reads and teaches the memory. ``advisers`` are relations from cues to tools, and ``pupil`` the one it teaches."""

    def __init__(self, memory: AssociativeMemory, lexicon: Lexicon, advisers: Sequence[str], pupil: str | None) -> None:
        self.memory, self.lexicon, self.advisers, self.pupil = memory, lexicon, advisers, pupil
        self.records: dict[str, float] = {}
        """For each cue of a way, the highest credit that it has had."""
        self.trails: dict[int, Trail] = {}
        self._recalled: dict[tuple[Sight, float], Recall] = {}
        self._kept: dict[tuple[str, str], dict[str, float]] = {}
        self._general_kept: dict[tuple[str, ...], list[Row]] = {}

    def forget(self) -> None:
        """Read the memory afresh from now on."""
        self._recalled.clear()
        self._general_kept.clear()
        self._kept.clear()

    def prime(self, world: int, view: View, percepts: Sequence[str]) -> Priors:
        """A view's priors. A command that this episode has tried in this scene is stale, and is no way."""
        if (recall := self._recalled.get((view.sight, view.score))) is None:
            recall = self._recalled[view.sight, view.score] = self._recall(view)
        done = self.trails.setdefault(world, Trail()).done.get(cues_of(view.sight, view.score).scene, ())
        rows = recall.rows
        if repeated := [recall.commands[command] for command in done if command in recall.commands]:
            rows = rows.copy()
            for places in repeated:
                own = rows[places]
                own[:, -1] = np.where(own[:, 0] == STALE, 1, own[:, -1] * (own[:, 0] != WAY))
        return np.concatenate([rows, _array(list(self._advice(view.sight.scene, percepts)))]) if self.advisers else rows

    def did(self, world: int, view: View, skill: Skill) -> None:
        """Note a command in working memory, in training and in a test alike."""
        self.trails[world].done.setdefault(cues_of(view.sight, view.score).scene, {})[name_of(skill)] = None

    def learn(
        self, world: int, view: View, percepts: Sequence[str], skill: Skill, outcome: Outcome, after: View | None
    ) -> None:
        """Teach the memory what one step has shown."""
        cues, command, trail = cues_of(view.sight, view.score), name_of(skill), self.trails[world]
        if outcome.success:
            self._observe([command], [cues.room], "worked")
            trail.steps.append((cues, command, outcome.reward))
            trail.met.update(_marks(view.sight))
            if outcome.reward > 0 or (after and not trail.met.issuperset(_marks(after.sight))):
                habits.reinforce(self.memory, view.sight.scene, skill.verb, habits.objects_of(skill))
        elif not skill.args or self.memory.strength(cues.room, command, "worked"):
            self._observe([command], [cues.scene], "failed")
        if outcome.reward < 0 or outcome.fault or (outcome.terminated and not outcome.reward):
            self._observe([command], [cues.scene, cues.room], "failed")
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
        cues, scene = cues_of(view.sight, view.score), view.sight.scene
        failed, here = self._primed(cues.scene, "failed"), {*scene.things, *scene.held}
        kinds = {command: {WORKED: 1.0, STALE: share} for command, share in self._primed(cues.room, "worked").items()}
        harmful = self._primed(cues.room, "failed")
        kinds |= {each: {FAILED: failed.get(each, 0.0) + harmful.get(each, 0.0)} for each in (*failed, *harmful)}
        for command, trust in reversed(list(self._ways(cues, failed))):
            kinds[command] = {WORKED: 1.0, STALE: 0.0, WAY: trust}
        rows, commands = list[Row](), {}
        for command, own in kinds.items():
            if code := self._code(command, here):
                commands[command] = slice(len(rows), len(rows) + len(own))
                rows += [(kind, *code, activation) for kind, activation in own.items()]
        for objects in ((), *((thing,) for thing in (*scene.things, *scene.held))):
            rows += self._general_rows(scene, objects)
        return Recall(_array(rows), commands)

    def _primed(self, cue: str, relation: str) -> dict[str, float]:
        if (primed := self._kept.get((cue, relation))) is None:
            primed = self._kept[cue, relation] = self.memory.prime([cue], relation=relation)
        return primed

    def _ways(self, cues: Cues, failed: Mapping[str, float]) -> Iterator[tuple[str, float]]:
        """Each cue's command. A more general cue counts only if it has led to more than the ones before it."""
        best = -1.0
        for cue, trust in zip(cues, TRUST, strict=False):
            if (record := self.records.get(cue, 0.0)) > best:
                for command, activation in islice(self._primed(cue, "way").items(), 1):
                    if activation > 0 and (cue is cues.scene or command not in failed):
                        best = record
                        yield command, trust

    def _code(self, command: str, here: set[str]) -> Code | None:
        template, *objects = command.split(_APART)
        return self.lexicon.find(template, objects) if here.issuperset(objects) else None

    def _general_rows(self, scene: Scene, objects: tuple[str, ...]) -> list[Row]:
        """From the relations whose cues mean the same in every game."""
        cues = habits.cues_of(scene, objects)
        if (rows := self._general_kept.get(cues)) is None:
            thing = self.lexicon.things[objects[0]] if objects else NOTHING
            active = self.memory.prime(cues, relation=habits.TEMPLATE).items()
            known = (
                (self.lexicon.templates.get(f"{len(objects)} {name}"), value / len(cues)) for name, value in active
            )
            primed = ((number, min(share, 1.0)) for number, share in known if number is not None and share > 0)
            rows = [(GENERAL, number, thing, NOTHING, share) for number, share in islice(primed, TEMPLATES_PRIMED)]
            if objects:
                apt = IN_VIEW + min(max(self.memory.strength(cues[0], objects[0], habits.OBJECT), 0.0), 1.0) / 2
                rows += [(GENERAL, NOTHING, thing, NOTHING, apt), (GENERAL, NOTHING, NOTHING, thing, apt)]
            self._general_kept[cues] = rows
        return rows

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


def on_way(priors: Priors, skill: Skill, code: Sequence[int]) -> bool:
    """Whether these priors had a command as the way to reward."""
    used = 1 + len(skill.args)
    ways = priors[priors[:, 0] == WAY].tolist()
    return any(row[-1] > 0 and row[1 : 1 + used] == code[:used] for row in ways)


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


def _array(rows: Sequence[Row]) -> Priors:
    return np.fromiter(chain.from_iterable(rows), np.float32).reshape(-1, 5)


def _verb(template: str) -> str:
    return template[2:].partition(" ")[0]


def _shares(activations: Mapping[str, float]) -> list[tuple[str, float]]:
    top = max(activations.values(), default=0.0)
    return [(item, activation / top) for item, activation in activations.items() if activation > 0]
