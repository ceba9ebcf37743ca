"""Valid actions for long training runs: a search only where something is new, and elsewhere what was found before."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from cogagent.memory import AssociativeMemory
from cogagent.skills import Skill
from cogagent.skills.text import spell
from cogagent.worlds.text.emulator import Emulator
from cogagent.worlds.text.grammar import COMMON_TEMPLATES, WORDS
from cogagent.worlds.text.processor import TOOK, VALID
from cogagent.worlds.text.recent import Recent
from cogagent.worlds.text.scope import FIXED, Name
from cogagent.worlds.text.valid import ALONE, EVERYTHING, MODES, REMEMBERED_STATES, SECOND, ValidActions, skills_of

RECALLED = "recalled"
ALL_MODES = (*MODES, RECALLED)
HELD, LOOSE = -1, -2
"""The places of a thing that can be carried. Any other's place is the room."""
REVIEW = 4
"""A room is searched again when its count of situations reaches a power of this, if something new is held there."""
_REVIEWS = frozenset(REVIEW**power for power in range(1, 12))
_COMMON = frozenset(COMMON_TEMPLATES)
_KEPT = 10_000

Fact = tuple[int, int, int]
"""A thing, its place, and its attributes; or a thing, a room, and −1 if it has been held there."""


class Recollection(NamedTuple):
    """The valid actions of one situation."""

    skills: tuple[Skill, ...]
    room: int
    probes: int
    facts: tuple[Fact, ...] = ()
    names: tuple[Name, ...] = ()
    """What a search covered, if there was one."""


class RecalledActions(ValidActions):
    """Adds the mode "recalled", whose answers are kept by situation: the score, and the state of the things in scope.

    A fast search is made when one of them is in a state that it has never been seen in. A thing that an earlier search
    covered gets only the common templates, and those that have ever been valid. In any other new situation, the
    commands tried are those that have been valid in the room, or anywhere with things that are here.
    """

    def __init__(self, emulator: Emulator, memory: AssociativeMemory | None = None) -> None:
        super().__init__(emulator, memory)
        self._situations: dict[int, tuple[Skill, ...]] = {}
        self._facts: set[Fact] = set()
        self._carried: set[int] = set()
        self._covered: set[Name] = set()
        self._proven: set[str] = set()
        self._sparing = False
        self._visits: Counter[int] = Counter()
        self._in_room: dict[int, dict[Skill, None]] = defaultdict(dict)
        self._with_thing: dict[str, dict[Skill, None]] = defaultdict(dict)
        self._this_step: dict[bytes, Recollection] = {}
        self._stem, self._stems = lru_cache(_KEPT)(self._stem_of), lru_cache(_KEPT)(self._stems_of)
        self._named: dict[str, list[int]] = defaultdict(list)
        self._mentions: Recent[str, list[int]] = Recent(_KEPT)
        for thing, name in enumerate(emulator.names):
            for noun in emulator.grammar.nouns(name)[-1:]:
                self._named[self._stem(noun)].append(thing)

    def find(self, state: bytes, mode: str, findings: dict[Any, Any] | None = None) -> tuple[Skill, ...]:
        if mode != RECALLED or not self.emulator.player:  # Without bindings, what is in scope is not known.
            return super().find(state, "fast" if mode == RECALLED else mode, findings)
        look = self.emulator.step(state, "look")
        parents, attributes = self.emulator.objects(state)
        things = self._in_scope(parents, look.text)
        places, flags = parents[things].tobytes(), attributes[things].tobytes()
        key = zlib.crc32(things.tobytes() + places) << 31 ^ zlib.crc32(flags, look.score % 2**32)
        if (skills := self._situations.get(key)) is not None:
            return skills
        if (found := (findings or {}).get(key)) is None:
            # The worlds of a batch often reach one new state together, and what is shared is the same for them all.
            if (found := self._this_step.get(state)) is None:
                found = self._this_step[state] = self._recollect(state, things.tolist(), parents, attributes)
            else:
                self.probes += found.probes
        if findings is None:
            self.absorb(key, found)
        else:
            findings[key] = found
        return found.skills

    def absorb(self, key: Any, finding: Any) -> None:
        self._this_step.clear()
        if not isinstance(finding, Recollection):
            super().absorb(key, finding)
        elif key not in self._situations:
            if len(self._situations) >= REMEMBERED_STATES:
                self._situations = dict(list(self._situations.items())[REMEMBERED_STATES // 2 :])
            self._situations[key] = finding.skills
            self._visits[finding.room] += 1
            if finding.facts:
                self._note(finding)

    def state(self) -> Mapping[str, Any]:
        numbers: dict[Skill, int] = {}
        lists: dict[str, Mapping[Any, Iterable[Skill]]] = {
            "situations": self._situations,
            "rooms": self._in_room,
            "things": self._with_thing,
        }
        own: dict[str, Any] = {
            name: [(key, [numbers.setdefault(skill, len(numbers)) for skill in each[key]]) for key in each]
            for name, each in lists.items()
        }
        own |= {"skills": list(numbers), "facts": sorted(self._facts), "visits": list(self._visits.items())}
        own["covered"] = sorted(self._covered)
        return {**super().state(), "finder/recalled": own}

    def restore(self, state: Mapping[str, Any]) -> None:
        super().restore(state)
        own = state["finder/recalled"]
        skills = [Skill(verb, tuple(args)) for verb, args in own["skills"]]
        self._situations = {key: tuple(skills[at] for at in listed) for key, listed in own["situations"]}
        for name, lists in (("rooms", self._in_room), ("things", self._with_thing)):
            lists.clear()
            lists.update({key: dict.fromkeys(skills[at] for at in listed) for key, listed in own[name]})
        self._facts, self._visits = set(map(tuple, own["facts"])), Counter(dict(own["visits"]))
        self._carried = {thing for thing, place, _ in self._facts if place == HELD}
        self._covered = {Name(*name) for name in own["covered"]}
        self._proven = {skill.verb for listed in self._in_room.values() for skill in listed}
        self._this_step.clear()

    def _in_scope(self, parents: Any, look: str) -> Any:
        """The room, all that is in it, and things such as doors that its description names but that are kept apart."""
        room = parents[self.emulator.player]
        inside = parents == room if room else np.arange(len(parents)) == self.emulator.player
        count = 0
        while count < (count := int(np.count_nonzero(inside))):
            inside |= inside[parents]
        if (named := self._mentions.find(look)) is None:
            nouns = map(self._stem, self.emulator.grammar.nouns(look))
            named = self._mentions[look] = [thing for noun in nouns for thing in self._named.get(noun, ())]
        inside[[thing for thing in named if parents[thing] != parents[room]]] = True
        inside[room] = True
        return inside.nonzero()[0]

    def _recollect(self, state: bytes, things: list[int], parents: Any, attributes: Any) -> Recollection:
        player, before = self.emulator.player, self.probes
        room, held = int(parents[player]), [thing for thing in things if parents[thing] == player]
        places = dict.fromkeys((player, *self._carried), LOOSE) | dict.fromkeys(held, HELD)
        facts = [(thing, places.get(thing, room), int.from_bytes(attributes[thing].tobytes())) for thing in things]
        brought = [(thing, room, -1) for thing in held]
        review = self._visits[room] in _REVIEWS and not self._facts.issuperset(brought)
        if review or not self._facts.issuperset(facts):
            names, self._sparing = self._scope(state), True
            try:
                skills = skills_of(self._fast(state, names))
            finally:
                self._sparing = False
            return Recollection(skills, room, self.probes - before, (*facts, *brought), tuple(names))
        return Recollection(self._try_known(state, room, things), room, self.probes - before)

    def _prime(self, place: str, name: Name) -> list[str]:
        templates = super()._prime(place, name)
        if not self._sparing or name not in self._covered:
            return templates
        common = _COMMON if place == ALONE or (place == SECOND and name.role == FIXED) else ()
        return [template for template in templates if template in self._proven or template in common]

    def _try_known(self, state: bytes, room: int, things: list[int]) -> tuple[Skill, ...]:
        texts = (*self.describe(state), *map(self.emulator.names.__getitem__, things), EVERYTHING.text)
        stems = dict.fromkeys(chain.from_iterable(map(self._stems, texts)))
        known = dict(self._in_room.get(room, {}))
        for stem in stems:
            known.update(self._with_thing.get(stem, ()))
        skills = [skill for skill in known if all(map(stems.__contains__, map(self._stem, skill.args)))]
        rows = self.emulator.probe(state, list(map(spell, skills))).tolist()
        self.probes += len(rows)
        changes: dict[int, Skill] = {}
        for skill, (flags, change, *_) in zip(skills, rows, strict=True):
            if flags & (VALID | TOOK) == VALID:
                changes.setdefault(change, skill)
        return tuple(changes.values())

    def _note(self, search: Recollection) -> None:
        self._facts.update(search.facts)
        self._carried.update(thing for thing, place, _ in search.facts if place == HELD)
        self._covered.update(search.names)
        for skill in search.skills:
            self._proven.add(skill.verb)
            self._in_room[search.room][skill] = None
            if skill.args:
                self._with_thing[self._stem(skill.args[0])][skill] = None

    def _stem_of(self, name: object) -> str:
        return str(name).rpartition(" ")[2][: self.emulator.grammar.word_length]

    def _stems_of(self, text: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self._stem, WORDS.findall(text.lower()))))
