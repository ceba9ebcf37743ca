"""All that the agent knows of the episode in hand. It comes from the text, the score and the commands on offer."""

import re
import zlib
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from cogagent.memory.graph import KnowledgeGraph, Scene
from cogagent.memory.words import STOP_WORDS, fold
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds import Observation

MUCH_TEXT = 4
"""A reply with this many new sentences is news."""
LONGEST_SENTENCE = 16
"""In words. A longer one gives no cues."""
BLANK = "_"
_TITLE = re.compile(r"^\s*-= (.+) =-\s*$", re.MULTILINE)
_SENTENCE = re.compile(r"[^.!?\n]+")
_WORD = re.compile(r"[^\W_]+")


class Thing(NamedTuple):
    """Where a thing was last met, and the commands then on offer that name it first."""

    room: str
    commands: tuple[Skill, ...]
    verbs: frozenset[str]


class Step(NamedTuple):
    """What came of a command: "gain", "news" or "nothing". ``fresh`` says that this could not be known already."""

    outcome: str
    fresh: bool
    moved: bool


class Notes:
    """``ways_back`` has, for a command that leads to another room, the one that is expected to lead back."""

    def __init__(self, observation: Observation, ways_back: Mapping[str, str]) -> None:
        self.game = zlib.crc32(f"{observation.text}{observation.skills}".encode(errors="replace"))
        """Tells the games of training apart, so that one which is played often does not count for more."""
        self.ways_back, self.map = ways_back, KnowledgeGraph()
        self.room, self.score = "", _score(observation)
        self.offered: tuple[Skill, ...] = ()
        self.things: dict[str, Thing] = {}
        self.bare: dict[str, list[Skill]] = {}
        """For each room, the commands without objects that it last offered."""
        self.tried: Counter[tuple[str, Skill]] = Counter()
        self.idle: Counter[tuple[str, Skill]] = Counter()
        """How often a command has changed nothing since the score last rose."""
        self.spent: dict[tuple[str, Skill], float] = {}
        """The score up to which a command cannot pay."""
        self.visited: dict[str, float] = {}
        """The score when each room was last seen."""
        self.gains: dict[str, tuple[str, ...]] = {}
        """For each thing, the verbs that have paid with it."""
        self.pairs: dict[tuple[str, str], bool] = {}
        """Whether two things have paid together, in the order of their trying."""
        self.misfits: set[tuple[str, str]] = set()
        """Each (verb, thing) for which the game, though asked, did not offer the thing as the second object."""
        self.refused: dict[Skill, float] = {}
        """The score at which a command was not on offer, though all that it was thought to need was there."""
        self._met: set[object] = set()
        self._sentences: list[str] = []
        self._cues: dict[str, tuple[str, ...]] = {}
        self._take_in(None, observation)

    def see(self, skill: Skill, observation: Observation) -> Step:
        """Take in what a command led to."""
        key, before, offered, score = self.key(skill), self.room, self.offered, self.score
        fresh = self.could_pay(skill)
        news = self._take_in(skill, observation)
        gain, moved = self.score > score, self.room != before
        self.tried[key] += 1
        if gain:
            self.idle.clear()
        idle = not gain and not moved and self.offered == offered
        self.idle[key] += idle
        self.spent[key] = score if idle else float("inf")
        if gain and skill.args:
            self.gains[str(skill.args[0])] = (*self.gains.get(str(skill.args[0]), ()), skill.verb)
        if len(skill.args) == 2:
            pair = str(skill.args[0]), str(skill.args[1])
            self.pairs[pair] = self.pairs.get(pair, False) or gain
        if moved:
            self._connect(before, skill)
        return Step("gain" if gain else "news" if news else "nothing", fresh, moved)

    def key(self, skill: Skill, room: str | None = None) -> tuple[str, Skill]:
        """A command without objects, such as "go east", is another command in each room."""
        return "" if skill.args else self.room if room is None else room, skill

    def could_pay(self, skill: Skill, room: str | None = None) -> bool:
        """A command pays once. One that did nothing at all may be worth another try when the score has risen."""
        return self.spent.get(self.key(skill, room), float("-inf")) < self.score

    def read_about(self, thing: str) -> tuple[str, ...]:
        """Each sentence that names a thing, with the name blanked, and the words of those that name no other."""
        if thing not in self._cues:
            name = _plain(thing)
            longer = [other for other in map(_plain, self.things) if name in other and other != name]
            naming = (each for each in self._sentences if name in each and not any(other in each for other in longer))
            frames = [each.replace(name, f" {BLANK} ") for each in naming]
            alone = (frame for frame in frames if not any(_plain(other) in frame for other in self.things))
            words = (word for frame in alone for word in frame.split() if word not in STOP_WORDS)
            self._cues[thing] = tuple(dict.fromkeys((*map(str.strip, frames), *(w for w in words if w != BLANK))))
        return self._cues[thing]

    def _take_in(self, skill: Skill | None, observation: Observation) -> bool:
        """Returns whether it was news."""
        text, self.score = observation.text or "", _score(observation)
        # A room's description, and what a reply says of the command's own objects, tell what is and not what to do.
        if title := _TITLE.search(text):
            self.room, text = title[1], text[: title.start()]
        self.visited[self.room], known = self.score, len(self._met)
        self._look(observation.skills)
        shown = len(self._met) > known
        new = [each for each in dict.fromkeys(map(_plain, _SENTENCE.findall(text))) if each not in self._met]
        self._met.update(new)
        own = [_plain(str(thing)) for thing in (skill.args if skill else ())]
        if kept := [each for each in new if len(each.split()) <= LONGEST_SENTENCE and not any(n in each for n in own)]:
            self._sentences += kept
            self._cues.clear()
        return shown or len(new) >= MUCH_TEXT

    def _look(self, offered: tuple[Skill, ...]) -> None:
        commands: dict[str, list[Skill]] = {}
        for skill in offered:
            for thing in skill.args:
                commands.setdefault(str(thing), [])
            if skill.args:
                commands[str(skill.args[0])].append(skill)
        if not self.things.keys() >= commands.keys():
            self._cues.clear()
        self.things = {name: thing for name, thing in self.things.items() if thing.room != self.room}
        for name, own in commands.items():
            self.things[name] = Thing(self.room, tuple(own), frozenset(skill.verb for skill in own))
        self.offered, self.bare[self.room] = offered, [skill for skill in offered if not skill.args]
        self._met.update((("thing", name) for name in commands), map(self.key, self.bare[self.room]))

    def _connect(self, before: str, skill: Skill) -> None:
        here, there = (Scene(room, (), (), (), "") for room in (self.room, before))
        self.map.note(there, spell(skill), "", here)
        back = Skill(self.ways_back.get(spell(skill), ""))
        if back in self.bare[self.room] and back.verb not in self.map.exits[self.room]:
            self.map.exits[self.room][back.verb] = before
            self.tried[self.key(back)] += 1
            self.spent[self.key(back)] = float("inf")


@lru_cache(maxsize=1 << 14)
def _plain(text: str) -> str:
    """The words of a text, each between spaces, so that ``in`` finds only whole words."""
    return f" {' '.join(_WORD.findall(fold(text)))} "


def _score(observation: Observation) -> float:
    return float((observation.arrays or {}).get("score", 0))
