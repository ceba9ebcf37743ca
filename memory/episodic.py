"""Episodic memory: the moments that the agent has lived, the places worth going back to, and the ways back."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cogagent.memory.graph import Scene

Action = tuple[str, tuple[str, ...]]
"""A template and its objects."""
Key = tuple[str, str]

ITEM_WORTH = 5
"""The steps that a way may be longer for each thing that it ends up holding."""
FEAT_WORTH = 1.2
SYNONYMS = 3


@dataclass(slots=True, eq=False)
class Moment:
    """One step of an episode and where it left the agent. The chain of ``before`` is the way back to it."""

    before: "Moment | None"
    action: Action
    command: str
    reply: str
    scene: Scene
    score: float
    cost: int
    """Valid steps since the start."""
    feat: str = ""
    """What happened, if that was out of the ordinary."""
    feats: frozenset[str] = frozenset()
    """The feats of the whole way."""

    def way(self) -> list["Moment"]:
        """The steps from the start of the episode up to this one."""
        return list(self.back())[::-1]

    def back(self) -> Iterator["Moment"]:
        """The same steps, latest first."""
        moment = self
        while moment.before is not None:
            yield moment
            moment = moment.before

    @property
    def origin(self) -> "Moment":
        """The moment at which this step was taken."""
        return self.before or self

    @property
    def moved(self) -> bool:
        """Whether the step led to another room."""
        return self.scene.room != self.origin.scene.room

    @property
    def effect(self) -> str:
        """The room that the step led to, or else its feat."""
        return f"to {self.scene.room}" if self.moved else self.feat

    @property
    def reward(self) -> float:
        """The step's change of score."""
        return self.score - self.origin.score

    @property
    def valid(self) -> bool:
        """Whether the step changed anything."""
        return self.cost > self.origin.cost

    @property
    def gained(self) -> list[str]:
        """The things that the step brought into the inventory."""
        held, had = self.scene.held, self.origin.scene.held
        return [thing for thing in held if thing not in had] if len(held) > len(had) else []

    @property
    def lost(self) -> list[str]:
        """The things that the step took out of it."""
        held, had = self.scene.held, self.origin.scene.held
        return [thing for thing in had if thing not in held] if len(held) < len(had) else []


@dataclass(slots=True)
class Place:
    """A room with one fact, such as a thing held or a score, and the best way known to it."""

    moment: Moment
    returns: float = 0


@dataclass(slots=True)
class Prize:
    """A step that once brought points or a thing, and how often setting out to repeat it has worked."""

    moment: Moment
    wins: int = 1
    tries: int = 1


class EpisodicMemory:
    """Keeps a moment only while it lies on a way that is still of use."""

    def __init__(self) -> None:
        self.places: dict[Key, Place] = {}
        self.deeds: dict[str, dict[str, Moment]] = {}
        """For each room, the first time that each command worked there."""
        self.habits: dict[str, dict[str, list[Moment]]] = {}
        """For each room, the simplest few commands for each feat and each neighbouring room."""
        self.prizes: dict[Key, Prize] = {}
        self.commonplace: set[str] = set()
        self.stays: defaultdict[str, float] = defaultdict(float)
        """How much each room has been explored."""
        self.peak: Moment | None = None
        """The shortest way to the highest score."""
        self.best: Moment | None = None
        """The end of the whole episode with the highest score."""

    def store(self, moment: Moment) -> int:
        """Keep a moment wherever it is the best way to something. Returns how many places are new."""
        scene, new = moment.scene, 0
        if moment.valid and moment.before:
            self._store_deed(moment)
        if self.peak is None or (moment.score, -moment.cost) > (self.peak.score, -self.peak.cost):
            self.peak = moment
        rank = self._rank(moment)
        for fact in ("", *scene.held, *([moment.feat] if moment.feat else ()), f"score {moment.score:g}"):
            if (place := self.places.get((scene.room, fact))) is None:
                self.places[scene.room, fact] = Place(moment)
                new += 1
            elif moment.score >= place.moment.score and rank > self._rank(place.moment):
                place.returns *= 0.5 if moment.score > place.moment.score else 1
                place.moment = moment
        return new

    def dismiss(self, feat: str) -> None:
        """Forget what was kept for the sake of a feat that has turned out to be commonplace."""
        self.commonplace.add(feat)
        for room, habits in self.habits.items():
            habits.pop(feat, None)
            self.places.pop((room, feat), None)

    def notable(self, moment: Moment) -> bool:
        """Whether a step was a feat, by what is known now."""
        return bool(moment.feat) and moment.feat not in self.commonplace

    def _rank(self, moment: Moment) -> tuple[float, float]:
        """Of two ways to one score, the better has more things and feats to show for its steps."""
        feats = len(moment.feats - self.commonplace)
        return moment.score, ITEM_WORTH * len(moment.scene.held) + FEAT_WORTH * feats - moment.cost

    def _store_deed(self, moment: Moment) -> None:
        room = moment.origin.scene.room
        first = self.deeds.setdefault(room, {}).setdefault(moment.command, moment) is moment
        if effect := moment.effect:
            known = self.habits.setdefault(room, {}).setdefault(effect, [])
            if first or not known:
                known[:] = sorted([*known, moment], key=lambda each: len(each.action[1]))[:SYNONYMS]
        for key in prizes_of(moment):
            prize = self.prizes.setdefault(key, Prize(moment))
            if len(moment.action[1]) < len(prize.moment.action[1]) and room == prize.moment.origin.scene.room:
                prize.moment = moment

    def alike(self, moment: Moment) -> list[Moment]:
        """The simplest steps that have had a step's effect in its room, and then the step itself."""
        return [*self.habits.get(moment.origin.scene.room, {}).get(moment.effect, ()), moment]

    def close(self, last: Moment) -> None:
        """Keep an episode that has ended, if none has ended better."""
        if self.best is None or (last.score, -last.cost) > (self.best.score, -self.best.cost):
            self.best = last

    def recall(self, rng: np.random.Generator, horizon: float, greed: float) -> Moment:
        """Choose a place to go back to: high in score, seldom returned to, and with steps to spare."""
        places = list(self.places.values())
        facts = [(p.moment.score, p.moment.cost, p.returns, self.stays[p.moment.scene.room]) for p in places]
        score, cost, returns, stays = np.array(facts, float).T
        rank = np.unique(score, return_inverse=True)[1]
        crowd = np.bincount(rank)[rank]
        spare = np.maximum(1 - cost / horizon, 0) + 0.1
        weights = ((rank + 1) / (rank.max() + 1)) ** greed * spare / (1 + returns) / (20 + stays) / np.sqrt(crowd)
        place = places[int(np.argmax(weights / rng.exponential(size=len(places))))]
        place.returns += 1
        return place.moment


def prizes_of(moment: Moment) -> list[Key]:
    """What a step won: points, named by where they came and for what, and things."""
    gained = moment.gained
    prizes = [("thing", thing) for thing in gained]
    if moment.reward > 0:
        cause = "" if moment.moved else " ".join(gained or moment.action[1][:1] or moment.action[:1])
        prizes.append(("points", f"{moment.scene.room}: {cause}"))
    return prizes
