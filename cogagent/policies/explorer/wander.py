"""What the explorer does once it is back at a place: fetch known prizes, seek out quiet rooms, and try commands."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from cogagent.memory.episodic import Key, Moment, prizes_of
from cogagent.memory.phrases import DIRECTIONS
from cogagent.policies.explorer.trials import Trials
from cogagent.policies.explorer.walk import Step, Walk, skill_of
from cogagent.skills import Skill
from cogagent.skills.text import SLOT

EXAMINE, TAKE = f"examine {SLOT}", f"take {SLOT}"
STAY = 8
"""The mean number of tries between two journeys."""
FAMILIAR = 0.2
"""The share of tries that go to commands known to work in the room."""
HABITS_TRIED = 6
BLIND = 0.1
"""The share of new commands that are sent with no probe, for the sake of their reply."""


class Wanderer:
    """Explores for as long as an episode lasts."""

    def __init__(self, trials: Trials, rng: np.random.Generator) -> None:
        self.trials, self.rng = trials, rng
        self._follow_ups: Counter[str] = Counter()
        self._examined: set[tuple[str, str]] = set()
        self._repeats: Counter[str] = Counter()

    def wander(self, walk: Walk) -> Iterator[Step]:
        """Never ends."""
        appetite = self.rng.random()
        yield from self._follow_up(walk)
        if self.rng.random() < 0.3:
            yield from self.collect(walk, appetite)
        while True:
            for _ in range(self.rng.geometric(1 / STAY)):
                room = walk.room
                yield from self._try_something(walk)
                stays = walk.episodic.stays
                if stays[walk.room] * self.rng.random() > 10 + 2 * stays[room]:
                    yield from walk.go_to(room)
            if self.rng.random() < 0.5:
                yield from self.collect(walk, appetite)
            yield from walk.go_to(self._quiet_room(walk))

    def collect(self, walk: Walk, appetite: float) -> Iterator[Step]:
        """Go for remembered points and things that this episode lacks, the near and dependable ones first."""
        while (key := self._next_prize(walk, appetite)) is not None:
            prize = walk.episodic.prizes[key]
            walk.won.add(key)
            if (yield from walk.go_to(prize.moment.origin.scene.room)):
                yield from walk.attempt(prize.moment, f"fetch {key[0]}: {key[1]}")
            if walk.context.learning:
                prize.tries += 1
                prize.wins += key in prizes_of(walk.now)

    def _next_prize(self, walk: Walk, appetite: float) -> Key | None:
        lengths = walk.graph.routes(walk.room, walk.closed).lengths
        values = {}
        for key, prize in walk.episodic.prizes.items():
            length = lengths.get(prize.moment.origin.scene.room)
            if length is not None and key not in walk.won and key[1] not in walk.now.scene.held:
                worth = 4 if key[0] == "points" else 1
                values[key] = worth * prize.wins / prize.tries / (1 + length) * (0.3 + self.rng.random())
        best = max(values, key=values.__getitem__, default=None)
        return best if best and values[best] > 0.5 * (1 - appetite) * self.rng.random() else None

    def _quiet_room(self, walk: Walk) -> str:
        lengths, stays = walk.graph.routes(walk.room, walk.closed).lengths, walk.episodic.stays
        weights = np.array([(10 + stays[room]) ** -2 / (2 + length) for room, length in lengths.items()])
        return list(lengths)[int(np.argmax(weights / self.rng.exponential(size=len(weights))))]

    def _try_something(self, walk: Walk) -> Iterator[Step]:
        yield from self._examine(walk)
        if self.rng.random() < FAMILIAR and (step := self._familiar(walk)):
            yield step
        else:
            yield self._unfamiliar(walk)
        now = walk.now
        dropped = now.lost and not now.moved and now.reward <= 0
        if dropped and self.rng.random() < 0.9 and walk.works(skill := Skill(TAKE, (now.lost[0],))):
            yield Step(skill, "take it back")
        yield from self._follow_up(walk)

    def _follow_up(self, walk: Walk) -> Iterator[Step]:
        """After a feat, what failed before may work: try the exits again, and the things that it touched."""
        while walk.episodic.notable(now := walk.now):
            scene, objects = now.scene, now.action[1]
            portable = objects and all(thing in scene.held for thing in objects)
            where = now.feat if portable else f"{scene.room}: {now.feat}"
            self._follow_ups[where] += 1
            if self.rng.random() * self._follow_ups[where] > 3:
                return
            touched = dict.fromkeys([*objects, *(t for t in scene.things if t not in now.origin.scene.things)])
            rows = [(thing,) for thing in touched]
            untried = [Skill(way) for way in DIRECTIONS if way not in walk.graph.exits.get(scene.room, ())]
            if self._follow_ups[where] == 1 and objects and not now.gained:
                yield Step(Skill(EXAMINE, objects[:1]), "see what has changed")
            if not now.gained and (skill := _first_valid(walk, untried)):
                yield Step(skill, "see if a way has opened")
            elif step := self._probe(walk, where, self.trials.propose(scene, where, rows)):
                yield step
            else:
                return

    def _examine(self, walk: Walk) -> Iterator[Step]:
        """Look once at each thing: the reply names its parts, or says that it is only a word in the description."""
        scene = walk.now.scene
        fresh = [(scene.room, thing) for thing in walk.graph.around(scene)] + [("", thing) for thing in scene.held]
        for key in fresh:
            if key not in self._examined and walk.room == scene.room:
                self._examined.add(key)
                yield Step(Skill(EXAMINE, key[1:]), "look at something new")
                if (
                    key[0]
                    and ("thing", key[1]) not in walk.episodic.prizes
                    and walk.works(take := Skill(TAKE, key[1:]))
                ):
                    yield Step(take, "take something new")

    def _unfamiliar(self, walk: Walk) -> Step:
        scene, graph, trials, chance = walk.now.scene, walk.graph, self.trials, self.rng.random
        things = graph.around(scene) if chance() < 0.1 else graph.present(scene)
        walk.context.working.buffers["percept"] = (scene.room, *things, *scene.held, *scene.exits)
        things += graph.parts(scene) if chance() < 0.15 else ()
        stays = walk.episodic.stays[scene.room]
        arity = 0 if chance() < 0.08 + 2 / (2 + stays) else 1 if chance() < 0.4 + 10 / (20 + stays) else 2
        skills = trials.propose(scene, scene.room, trials.objects(scene, things, arity))
        skills = skills or trials.propose(scene, scene.room, [()])
        walk.episodic.stays[scene.room] += 2 / (1 + len(skills) / trials.breadth)
        if chance() >= BLIND and (step := self._probe(walk, scene.room, skills) or self._familiar(walk)):
            return step
        trials.count(scene.room, skills[:1])
        return Step(skills[0], "try a command unprobed")

    def _probe(self, walk: Walk, where: str, skills: Sequence[Skill]) -> Step | None:
        """The first of the proposed commands that is valid."""
        if not skills:
            return None
        at = walk.first_valid(skills)
        self.trials.count(where, skills[: at + 1])
        return Step(skills[at], "try a command") if at < len(skills) else None

    def _familiar(self, walk: Walk) -> Step | None:
        """A command that has worked in this room before: above all a move, or a feat that this episode lacks."""
        habits = list(walk.episodic.habits.get(walk.room, {}).items())
        weights = [self._appeal(walk, effect, deeds[0]) for effect, deeds in habits]
        order = np.argsort(self.rng.exponential(size=len(habits)) / weights)[:HABITS_TRIED].tolist()
        choices = [(habits[at][0], skill_of(deed)) for at in order for deed in habits[at][1]]
        for effect, skill in choices[walk.first_valid([skill for _, skill in choices]) :]:
            self._repeats[effect] += 1
            return Step(skill, "repeat what has worked here")
        return None

    def _appeal(self, walk: Walk, effect: str, deed: Moment) -> float:
        if deed.reward < 0:
            return 0.01
        if not deed.feat:
            return float((1 + walk.episodic.stays[deed.scene.room] / 50) ** -0.5)
        return float((0.1 if effect in walk.now.feats else 2) * (1 + self._repeats[effect] / 5) ** -0.5)


def _first_valid(walk: Walk, skills: Sequence[Skill]) -> Skill | None:
    return next(iter(skills[walk.first_valid(skills) :]), None)
