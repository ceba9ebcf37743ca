"""One episode's walk, and the long skills that find their way in it: each is a generator of single commands."""

from collections.abc import Generator, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from cogagent.loop import Context
from cogagent.memory.episodic import EpisodicMemory, Key, Moment
from cogagent.memory.graph import KnowledgeGraph
from cogagent.skills import Skill

REPLANS = 3
LEAD_IN = 4
"""How many of the steps before a remembered one may be what made it possible."""
RETRIES = 6


class Step(NamedTuple):
    """A command, and why it is given."""

    skill: Skill
    why: str
    expected: Moment | None = None
    """The remembered step that this one repeats exactly, if it does."""


Plan = Generator[Step, None, bool]
"""Yields commands, and returns whether it reached its end."""


def skill_of(moment: Moment) -> Skill:
    """The command of a remembered step."""
    return Skill(*moment.action)


class Walk:
    """``now`` is brought up to date after each command that a plan yields."""

    def __init__(self, context: Context, graph: KnowledgeGraph, episodic: EpisodicMemory, start: Moment) -> None:
        self.context, self.graph, self.episodic = context, graph, episodic
        self.now = start
        self.won: set[Key] = set()
        """The prizes that this episode has won, or set out for."""
        self.closed: set[tuple[str, str]] = set()
        """The exits on the map that have failed in this episode."""

    @property
    def room(self) -> str:
        """Where the player is."""
        return self.now.scene.room

    def works(self, skill: Skill) -> bool:
        """Whether a probe finds a command valid."""
        return bool(self.context.ask("probe", (skill,))[0])

    def first_valid(self, skills: Sequence[Skill]) -> int:
        """The place of the first command that a probe finds valid, or else the number of commands."""
        found = self.context.ask("probe", skills, True) if skills else []
        return len(found) - 1 if any(found) else len(skills)

    def go_to(self, room: str) -> Plan:
        """Walk to a room by the map. A closed exit is opened as it once was, or else the route is planned again."""
        for _ in range(REPLANS):
            if self.room == room or (route := self.graph.routes(self.room, self.closed).get(room)) is None:
                break
            for command in route:
                here = self.room
                there, deed = self.graph.exits[here][command], self.episodic.deeds.get(here, {}).get(command)
                if deed is not None:
                    yield from self.attempt(deed, f"go_to({room})")
                if self.room != there:
                    self.closed.add((here, command))
                    break
        return self.room == room

    def attempt(self, deed: Moment, why: str) -> Plan:
        """Repeat a step in its room. If it is not possible, first repeat the steps that led up to it."""
        skill = self.means(deed)
        for earlier in () if skill else _lead_in(deed):
            if first := self.means(earlier):
                yield Step(first, why)
                if skill := self.means(deed):
                    break
        if skill:
            yield Step(skill, why)
        return skill is not None

    def means(self, deed: Moment) -> Skill | None:
        """A valid command that has had a remembered step's effect: its own, unless a simpler one will do."""
        deeds = [each for each in self.episodic.alike(deed) if len(each.action[1]) < len(deed.action[1])]
        skills = list(dict.fromkeys(map(skill_of, (*deeds, deed, *self.episodic.alike(deed)))))
        return next(iter(skills[self.first_valid(skills) :]), None)

    def retrace(self, way: Sequence[Moment], why: str) -> Plan:
        """Follow a remembered way, and recover wherever the game does not answer as it did."""
        for moment in way:
            if self.now is moment.before:
                yield Step(skill_of(moment), why, moment)
            else:
                yield from self._recover(moment, why)
        return not way or self.room == way[-1].scene.room

    def _recover(self, moment: Moment, why: str) -> Iterator[Step]:
        """Take one step of a way that the game has left: find its room, and insist until it has its old effect."""
        origin = moment.origin.scene.room
        if self.room != origin and (self.room == moment.scene.room or not (yield from self.go_to(origin))):
            return
        score, held = self.now.score, self.now.scene.held
        wanted = [thing for thing in moment.gained if thing not in held]
        for retry in range(RETRIES):
            for earlier in _lead_in(moment)[-retry:] if retry else ():
                if self.room == origin and self.works(skill_of(earlier)):
                    yield Step(skill_of(earlier), why)
            if self.room != origin or (retry and not self.works(skill_of(moment))):
                continue
            yield Step(skill_of(moment), why)
            stuck = moment.moved and self.room == origin
            unpaid = moment.reward > 0 and self.now.score <= score and self.now.score < moment.score
            if not stuck and not unpaid and all(thing in self.now.scene.held for thing in wanted):
                return
            why = "recover the way"


def _lead_in(deed: Moment) -> list[Moment]:
    """The last valid steps before one, in the same visit to its room, that gave nothing away."""
    visit = takewhile(lambda moment: not moment.moved, deed.origin.back())
    useful = (moment for moment in visit if moment.valid and (moment.feat or not moment.lost))
    return list(islice(useful, LEAD_IN))[::-1]
