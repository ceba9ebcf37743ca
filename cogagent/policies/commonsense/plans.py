"""Chooses the command that is most likely to be needed: for what it may bring, or as a step to one that may pay."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cogagent.policies.commonsense.abilities import Abilities
from cogagent.policies.commonsense.likeness import Matrix, Pairs
from cogagent.policies.commonsense.notes import Notes
from cogagent.policies.commonsense.outcomes import Chances, Outcomes, cues_of, opening
from cogagent.skills import Skill

STEP_COST = 0.6
"""A command that is n moves away is worth 1 / (1 + n · STEP_COST) of what it would be here."""
CURIOSITY = 0.8
"""What news is worth, beside a gain."""
SURE = 0.5
"""Above this chance of a gain, what was read settles a command, and the names of its things do not matter."""
HOPELESS = 0.02
HOPE = 3.0
"""A thing's commands share this many times the sum of their chances, up to 1."""
UNSEEN = 2.0
"""While there is more to see, the right second object may be unseen: as one whose activation is this much above the
median of those in sight."""
UNSEEN_COUNT = 6
PROMISING = 0.25
"""A chance of news above this means that there is more to see."""
IDLE = 0.05
"""What is left of a command's worth each time that it changes nothing."""
REVISIT = 0.3
"""The worth of going back to where a command has paid in other games, to see if it is on offer now."""

Place = tuple[str, Skill]
Activations = Callable[[Sequence[str], Sequence[str], Pairs], Matrix]


class Goal(NamedTuple):
    """A command that may pay, what must be done first, and the room where it would be given."""

    skill: Skill
    chance: float
    preparations: tuple[Skill, ...]
    room: str


class Planner:
    """Weighs the commands of one moment. Without ``activations``, all of a thing's partners are as likely."""

    def __init__(self, notes: Notes, outcomes: Outcomes, abilities: Abilities, activations: Activations | None) -> None:
        self.notes, self.outcomes, self.abilities, self.activations = notes, outcomes, abilities, activations
        self.needed: dict[Place, float] = defaultdict(float)
        self.aims: dict[Place, Goal] = {}
        """For each command, the likeliest goal that it serves."""
        self._offered = set(notes.offered)
        self._read = {cue for thing in notes.things for cue in notes.read_about(thing)}
        self._verbs = [verb for verb in abilities.pair_verbs if verb in abilities.paying or opening(verb) in self._read]
        """Those whose commands are weighed even when they are not on offer."""
        goals = list(self._goals())
        self.pending = any(map(self._sure, goals))
        """Whether a command with objects is expected to pay."""
        self._unseen = False
        self._weigh_known()
        self._weigh_goals(goals)

    def values(self) -> dict[Skill, tuple[float, Skill]]:
        """For each command on offer that has a use, its worth and the command that it is meant to lead to."""
        notes = self.notes
        best: dict[Skill, tuple[float, Skill]] = {}
        shut = [(notes.room, way) for way in notes.map.exits.get(notes.room, ()) if Skill(way) not in self._offered]
        routes = notes.map.routes(notes.room, shut)
        for (room, skill), need in self.needed.items():
            route = routes.get(room)
            if route is None or (first := Skill(route[0]) if route else skill) not in self._offered:
                continue
            moves = len(route) + (skill.verb in self.abilities.ways_back)
            worth = min(need, 1) / (1 + STEP_COST * moves) / (1 + notes.tried[notes.key(skill, room)]) ** 0.5
            worth *= IDLE ** notes.idle[notes.key(first)]
            if first not in best or worth > best[first][0]:
                best[first] = worth, self.aims[room, skill].skill if (room, skill) in self.aims else skill
        return best

    def chances(self, skill: Skill) -> Chances:
        """What a command is expected to bring now."""
        return self.outcomes.expect(cues_of(skill, self.notes, bool(skill.args) or self.pending))

    def _weigh_known(self) -> None:
        """The commands that have been on offer, but for those that ``_goals`` weighs."""
        notes = self.notes
        known = [(thing.room, skill) for thing in notes.things.values() for skill in thing.commands]
        known += ((room, skill) for room, skills in notes.bare.items() for skill in skills)
        for room, skill in known:
            if skill.verb not in self._verbs and notes.could_pay(skill, room):
                gain, loss, news = self.chances(skill)
                news = 0 if notes.tried[notes.key(skill, room)] else news
                self.needed[room, skill] += max(0, gain + CURIOSITY * news - loss)
                self.pending |= bool(skill.args) and gain - loss > SURE
                self._unseen |= news > PROMISING
        for verb, rooms in self.abilities.sites.items():
            for room in rooms:
                if notes.visited.get(room, notes.score) < notes.score:
                    self.needed[room, Skill(verb)] = REVISIT

    def reachable(self, verbs: Sequence[str], things: Collection[str]) -> Iterator[Goal]:
        """The commands of two objects, on offer or not, that could still pay with one of these things as the first."""
        notes = self.notes
        for verb in verbs if things else ():
            seconds = self._seconds(verb, {str(skill.args[1]) for skill in notes.offered if skill.verb == verb})
            for name in things if seconds else ():
                thing = notes.things[name]
                if (first := () if verb in thing.verbs else self.abilities.preparation(thing, verb, 0)) is None:
                    continue
                for other, second in seconds.items():
                    skill, room = Skill(verb, (name, other)), notes.things[other].room
                    if skill in self._offered:
                        if notes.could_pay(skill):
                            yield Goal(skill, 0, (), room)
                    elif not first and not second and room == notes.room:
                        notes.refused[skill] = notes.score
                    elif other != name and notes.could_pay(skill) and notes.refused.get(skill) != notes.score:
                        yield Goal(skill, 0, (*first, *second), room)

    def _goals(self) -> Iterator[Goal]:
        for verb in self._verbs:
            # Where nothing was read of a thing, its chance is the same with any second object.
            hopeful = [
                name
                for name in self.notes.things
                if self.notes.read_about(name) or self._net(Skill(verb, (name, ""))) > HOPELESS
            ]
            for goal in self.reachable([verb], hopeful):
                if (chance := self._net(goal.skill)) > HOPELESS:
                    yield Goal(goal.skill, chance, goal.preparations, goal.room)

    def _net(self, skill: Skill) -> float:
        gain, loss, _ = self.chances(skill)
        # With nothing read, a verb that pays in one place of many is still the best hope.
        hope = not self._read and self.abilities.is_open(skill.verb)
        return max(gain - loss, 2 * HOPELESS) if hope else gain - loss

    def _seconds(self, verb: str, offered: set[str]) -> dict[str, tuple[Skill, ...]]:
        """The things that might be a verb's second object, each with what must be done to it first."""
        notes = self.notes
        seconds: dict[str, tuple[Skill, ...]] = dict.fromkeys(sorted(offered), ())
        for name, steps in self.abilities.seconds(verb, notes.things).items():
            if offered and steps == () and notes.things[name].room == notes.room and name not in offered:
                notes.misfits.add((verb, name))
            if (verb, name) not in notes.misfits:
                seconds.setdefault(name, steps)
        return seconds

    def _weigh_goals(self, goals: list[Goal]) -> None:
        """A thing's doubtful goals are rivals, which share its chance by their activations until one has paid."""
        rivals: dict[str, list[Goal]] = {}
        for goal in goals:
            name = str(goal.skill.args[0])
            if self._sure(goal):
                self.credit(goal)
            elif not any(verb in self._verbs for verb in self.notes.gains.get(name, ())):
                rivals.setdefault(name, []).append(goal)
        places = list(dict.fromkeys(str(goal.skill.args[1]) for goals in rivals.values() for goal in goals))
        table = np.zeros((len(rivals), len(places)))
        if rivals and self.activations:
            table = self.activations(list(rivals), places, self.notes.pairs)
        for (name, goals), row in zip(rivals.items(), table, strict=True):
            weights = np.exp(row[[places.index(str(goal.skill.args[1])) for goal in goals]])
            unseen = self._unseen * UNSEEN_COUNT
            chance = min(1, HOPE * sum(goal.chance for goal in goals) * (1 + unseen / len(goals)))
            elsewhere = unseen * np.exp(np.median(row) + UNSEEN)
            shares = chance * np.append(weights, elsewhere) / (weights.sum() + elsewhere)
            for goal, share in zip(goals, shares.tolist(), strict=False):
                self.credit(goal._replace(chance=share))
            for step in goals[0].preparations:
                if step.args[0] == name:
                    self.needed[self.notes.things[name].room, step] += shares[-1]

    def _sure(self, goal: Goal) -> bool:
        return goal.chance > SURE and bool(self.notes.read_about(str(goal.skill.args[0])))

    def credit(self, goal: Goal) -> None:
        """Add a goal's chance to the commands that come next on the way to it."""
        steps = [(self.notes.things[str(step.args[0])].room, step) for step in goal.preparations]
        for place in steps or [(goal.room, goal.skill)]:
            self.needed[place] += goal.chance * (1 - self.chances(place[1]).loss if steps else 1)
            if place not in self.aims or goal.chance > self.aims[place].chance:
                self.aims[place] = goal
