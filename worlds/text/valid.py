"""Valid actions: one command for each change that can be made to a game's world."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, compress, islice, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cogagent.errors import require
from cogagent.files.arrays import prefixed
from cogagent.memory import AssociativeMemory
from cogagent.skills import Skill
from cogagent.skills.text import SLOT
from cogagent.worlds.text.emulator import Emulator
from cogagent.worlds.text.grammar import COMMON_TEMPLATES
from cogagent.worlds.text.processor import TIMED, TOOK, VALID
from cogagent.worlds.text.scope import ALL, FIXED, HELD, ROLES, Name, names_in_scope
from cogagent.worlds.world import Shared

MODES = ("exact", "fast")
RELATION = "valid"
ALONE, FIRST, SECOND, TRIED = "alone", "first", "second", "tried "
SENSITIVITY = 1000.0
THRESHOLD = 0.3
"""With that sensitivity, a cue primes a template this much if it has worked about once in 1,200 times."""
LESSONS = 60
"""The fast mode tries a template everywhere until the memory has seen it tried in this many states."""
REVIEW = 5
"""The fast mode is exact, and learns, when it has spent this many times an exact search's probes since the last one."""
REMEMBERED_STATES = 40_000
"""Past this many, the older half is forgotten."""
EVERYTHING = Name("all", ALL)

Candidate = tuple[str, tuple[Name, ...]]
Changes = dict[int, Candidate]
Key = tuple[int, str]


class Finding(NamedTuple):
    """What one search found."""

    skills: tuple[Skill, ...]
    cost: int
    """The probes that a fast search spent, or those that earned an exact one."""
    names: list[Name] | None = None
    """The things in scope, if the search was exact."""


class ValidActions(Shared):
    """Finds valid actions by trying commands on the emulator, and remembers them by the state of the world.

    The exact mode tries every template on every thing in scope. It teaches ``memory`` which templates each kind of
    thing, and each name, primes. The fast mode tries only the primed ones, the most active first.
    """

    def __init__(self, emulator: Emulator, memory: AssociativeMemory | None = None) -> None:
        self.emulator, self.memory = emulator, memory or AssociativeMemory()
        self.memory.configure(RELATION, al=SENSITIVITY)
        self.probes = 0
        usage = require("jericho.util", "text").verb_usage_count
        common = {template: place for place, template in enumerate(("wait", *COMMON_TEMPLATES))}
        ranked = sorted(emulator.grammar.templates, key=lambda each: (common.get(each, len(common)), -usage(each)))
        self._forms = {each: each.replace("%", "%%").replace(SLOT, "%s") for each in ranked if each != "take all"}
        self._bare, self._single, self._double = ([t for t in self._forms if t.count(SLOT) == n] for n in range(3))
        self._known: dict[Key, tuple[Skill, ...]] = {}
        self._since_review = 0
        self._read_memory()

    def describe(self, state: bytes) -> tuple[str, str]:
        """The replies to "look" and "inventory"."""
        self.probes += 2
        return self.emulator.step(state, "look").text, self.emulator.step(state, "inventory").text

    def find(self, state: bytes, mode: str, findings: dict[Key, Finding] | None = None) -> tuple[Skill, ...]:
        """The valid actions of a state, in the "exact" or the "fast" mode.

        What a search finds is absorbed at once, unless there are ``findings`` to keep it in.
        """
        key = self.emulator.survey(state)[1], mode
        if (skills := self._known.get(key)) is not None:
            return skills
        finding = (findings or {}).get(key) or self._search(state, mode)
        if findings is None:
            self.absorb(key, finding)
        else:
            findings[key] = finding
        return finding.skills

    def absorb(self, key: Key, finding: Finding) -> None:
        if key in self._known:
            return
        if len(self._known) >= REMEMBERED_STATES:
            self._known = dict(islice(self._known.items(), REMEMBERED_STATES // 2, None))
        self._known[key] = tuple([_skill(*skill) for skill in finding.skills])
        if finding.names is None:
            self._since_review += finding.cost
        else:
            self._learn(finding.names, finding.skills)
            # Where several worlds made an exact search in one step, the later ones are paid for afterwards.
            self._since_review = 0 if self._since_review > finding.cost else self._since_review - finding.cost

    def state(self) -> Mapping[str, Any]:
        numbers: dict[Skill, int] = {}
        listed = [numbers.setdefault(skill, len(numbers)) for skills in self._known.values() for skill in skills]
        states = [(world, MODES.index(mode), len(skills)) for (world, mode), skills in self._known.items()]
        own: dict[str, Any] = {"since_review": self._since_review}
        own |= {"skills": list(numbers), "listed": np.array(listed, np.int32), "states": np.array(states, np.int64)}
        return self.memory.entries() | prefixed("finder", own)

    def restore(self, state: Mapping[str, Any]) -> None:
        entries = {name: value for name, value in state.items() if not name.startswith("finder/")}
        self.memory = AssociativeMemory.from_entries(entries, self.emulator.path)
        skills = [_skill(verb, tuple(args)) for verb, args in state["finder/skills"]]
        listed = map(skills.__getitem__, state["finder/listed"].tolist())
        states = state["finder/states"].tolist()
        self._known = {(world, MODES[mode]): tuple(islice(listed, count)) for world, mode, count in states}
        self._since_review = state["finder/since_review"]
        self._read_memory()

    def _read_memory(self) -> None:
        self._primed: dict[tuple[str, ...], list[str]] = {}
        counts = self.memory.counts(RELATION)
        self._lessons = {template: counts.get(f"{TRIED}{template}", 0) for template in self._forms}

    def _scope(self, state: bytes) -> list[Name]:
        names, probes = names_in_scope(self.emulator, state, *self.describe(state))
        self.probes += probes
        return [*names, EVERYTHING]

    def _search(self, state: bytes, mode: str) -> Finding:
        names = self._scope(state)
        due, before = REVIEW * len(names) * (len(self._single) + len(names) * len(self._double)), self.probes
        if mode == "exact" or self._since_review > due:
            return Finding(skills_of(self._exact(state, names)), 0 if mode == "exact" else due, names)
        return Finding(skills_of(self._fast(state, names)), self.probes - before)

    def _exact(self, state: bytes, names: list[Name]) -> Changes:
        changes: Changes = {}
        self._try(state, [(template, ()) for template in self._bare], changes)
        self._try(state, [(template, (name,)) for template in self._single for name in names[:-1]], changes)
        self._try(state, [(template, (EVERYTHING,)) for template in self._single], changes)
        clock = self.emulator.probe(state, ["wait", "qqqq"])[:, 0] & TIMED
        anchors = [name for name in names if name.role == HELD and clock[0] and not clock[1]]
        for template in self._double:
            self._try_pairs(state, template, names, anchors[:1], changes)
        return changes

    def _try_pairs(self, state: bytes, template: str, names: list[Name], anchors: list[Name], changes: Changes) -> None:
        """Try a template of two things on the pairs that can matter.

        The parser refuses a thing, at no cost in time, for what it is: "give" wants a creature. Each thing is tried
        beside one that is held, to see where it is accepted. Two fixed things are tried together if either does
        something new beside a third.
        """
        firsts = seconds = names
        for anchor in anchors:
            others = [name for name in names if name is not anchor]
            pairs = [(name, anchor) for name in others] + [(anchor, name) for name in others]
            pairs += [(EVERYTHING, name) for name in others]
            flags = self._try(state, [(template, pair) for pair in pairs], changes)[0].reshape(3, -1) & (TIMED | VALID)
            if not flags.any():
                return
            firsts, seconds = (list(compress(others, row)) or others for row in (flags[0], flags[1] | flags[2]))
        rows, columns = ([name for name in side if name.role == FIXED] for side in (firsts, seconds))
        cross = dict.fromkeys(chain(product(rows, columns[:1]), product(rows[:1] + rows[-1:], columns)))
        tried = [(template, pair) for pair in cross if pair[0] is not pair[1]]
        live = {name for place in self._try(state, tried, changes)[1] for name in tried[place][1]}
        rest = [
            (template, (first, second))
            for first, second in product(firsts, seconds)
            if first is not second and (first.role != FIXED or second.role != FIXED or first in live or second in live)
        ]
        self._try(state, rest, changes)

    def _fast(self, state: bytes, names: list[Name]) -> Changes:
        """A template of two things tries each thing beside a sample, and then beside all others where that works."""
        changes: Changes = {}
        plain: list[Candidate] = [(template, ()) for template in self._bare]
        plain += [(template, (name,)) for name in names for template in self._prime(ALONE, name)]
        self._try(state, plain, changes)
        waiting, tried = list(self._samples(names)), set[Candidate]()
        while waiting := [each for each in dict.fromkeys(waiting) if each not in tried and each[1][0] != each[1][1]]:
            tried.update(waiting)
            waiting = list(_beside([waiting[at] for at in self._try(state, waiting, changes)[1]], names))
        return changes

    def _samples(self, names: list[Name]) -> Iterator[Candidate]:
        things = sorted(names[:-1], key=lambda name: ROLES.index(name.role))
        with_all = set(self._prime(FIRST, EVERYTHING))
        for name in things:
            others = [other for other in things if other is not name] or [name]
            for template in self._prime(SECOND, name):
                yield template, (others[0], name)
                if template in with_all:
                    yield template, (EVERYTHING, name)
            for template in self._prime(FIRST, name):
                yield template, (name, others[0])
                if name.role != FIXED:
                    yield template, (name, others[-1])

    def _try(
        self, state: bytes, candidates: Sequence[Candidate], changes: Changes
    ) -> tuple[NDArray[np.int64], list[int]]:
        """Add the candidates that make a change not yet found. Returns the flags of all, and the places of those."""
        forms = self._forms
        commands = [forms[template] % tuple([name[0] for name in names]) for template, names in candidates]
        found = self.emulator.probe(state, commands)
        self.probes += len(found)
        # As in Jericho, a command that first picks its object up is left out.
        places = (found[:, 0] & (VALID | TOOK) == VALID).nonzero()[0]
        return found[:, 0], [
            place
            for place, change in zip(places.tolist(), found[places, 1].tolist(), strict=True)
            if changes.setdefault(change, candidates[place]) is candidates[place]
        ]

    def _prime(self, place: str, name: Name) -> list[str]:
        """The templates worth trying with a thing in a place of the command, the most active first."""
        if (primed := self._primed.get(cues := _cues(place, name))) is None:
            active = self.memory.prime(cues, self._single if place == ALONE else self._double, RELATION)
            primed = [each for each in active if active[each] >= THRESHOLD]
            if name is not EVERYTHING:
                primed += [each for each in active if self._lessons[each] < LESSONS]
                primed += [each for each in active if each in COMMON_TEMPLATES and place != FIRST]
            primed = self._primed[cues] = sorted(dict.fromkeys(primed), key=active.__getitem__, reverse=True)
        return primed

    def _learn(self, names: list[Name], found: Iterable[Skill]) -> None:
        by_text: dict[Any, Name] = {name.text: name for name in names}
        worked = {_cues(place, name): list[str]() for name in names for place in (ALONE, FIRST, SECOND)}
        for template, things in found:
            for place, text in zip((FIRST, SECOND) if things[1:] else (ALONE,), things, strict=False):
                worked[_cues(place, by_text[text])].append(template)
        for cues, templates in worked.items():
            self.memory.observe(dict.fromkeys(templates), cues, RELATION)
        self.memory.observe((), [f"{TRIED}{template}" for template in self._forms], RELATION)
        self._lessons = {template: count + 1 for template, count in self._lessons.items()}
        self._primed.clear()


def _beside(fruitful: list[Candidate], names: list[Name]) -> Iterator[Candidate]:
    """Each fruitful command with either of its things changed."""
    for template, second in dict.fromkeys((template, things[1]) for template, things in fruitful):
        yield from ((template, (other, second)) for other in names)
    for template, first in dict.fromkeys((template, things[0]) for template, things in fruitful):
        yield from ((template, (first, other)) for other in names)


def _cues(place: str, name: Name) -> tuple[str, ...]:
    return f"{place} {name.role}", f"{place} '{name.text}'"


def skills_of(changes: Changes) -> tuple[Skill, ...]:
    """The commands that make these changes."""
    return tuple(Skill(template, tuple(name.text for name in names)) for template, names in changes.values())


_skill = lru_cache(maxsize=1 << 16)(Skill)
"""States share their commands' objects."""
