"""Valid actions: one command for each change that can be made to a game's world."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, product

import numpy as np
from numpy.typing import NDArray

from cogagent.errors import require
from cogagent.memory import AssociativeMemory
from cogagent.skills import Skill
from cogagent.skills.text import SLOT
from cogagent.worlds.text.emulator import Emulator
from cogagent.worlds.text.grammar import COMMON_TEMPLATES
from cogagent.worlds.text.processor import TIMED, TOOK, VALID
from cogagent.worlds.text.recent import Recent
from cogagent.worlds.text.scope import ALL, FIXED, HELD, ROLES, Name, names_in_scope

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
REMEMBERED_STATES = 20_000
EVERYTHING = Name("all", ALL)

Candidate = tuple[str, tuple[Name, ...]]
Changes = dict[int, Candidate]


class ValidActions:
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
        self._known: Recent[tuple[int, str], tuple[Skill, ...]] = Recent(REMEMBERED_STATES)
        self._primed: dict[tuple[str, ...], list[str]] = {}
        counts = self.memory.counts(RELATION)
        self._lessons = {template: counts.get(f"{TRIED}{template}", 0) for template in self._forms}
        self._since_review = 0

    def describe(self, state: bytes) -> tuple[str, str]:
        """The replies to "look" and "inventory"."""
        self.probes += 2
        return self.emulator.step(state, "look").text, self.emulator.step(state, "inventory").text

    def find(self, state: bytes, mode: str) -> tuple[Skill, ...]:
        """The valid actions of a state, in the "exact" or the "fast" mode."""
        key = self.emulator.survey(state)[1], mode
        if (skills := self._known.find(key)) is None:
            names, probes = names_in_scope(self.emulator, state, *self.describe(state))
            self.probes += probes
            names.append(EVERYTHING)
            size = len(names) * (len(self._single) + len(names) * len(self._double))
            thorough = mode == "exact" or self._since_review > REVIEW * size
            changes = self._exact(state, names) if thorough else self._fast(state, names)
            skills = self._known[key] = tuple(map(_skill, changes.values()))
        return skills

    def _exact(self, state: bytes, names: list[Name]) -> Changes:
        changes: Changes = {}
        self._try(state, [(template, ()) for template in self._bare], changes)
        self._try(state, [(template, (name,)) for template in self._single for name in names[:-1]], changes)
        self._try(state, [(template, (EVERYTHING,)) for template in self._single], changes)
        clock = self.emulator.probe(state, ["wait", "qqqq"])[:, 0] & TIMED
        anchors = [name for name in names if name.role == HELD and clock[0] and not clock[1]]
        for template in self._double:
            self._try_pairs(state, template, names, anchors[:1], changes)
        self._learn(names, changes.values())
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
        before = self.probes
        changes: Changes = {}
        plain: list[Candidate] = [(template, ()) for template in self._bare]
        plain += [(template, (name,)) for name in names for template in self._prime(ALONE, name)]
        self._try(state, plain, changes)
        waiting, tried = list(self._samples(names)), set[Candidate]()
        while waiting := [each for each in dict.fromkeys(waiting) if each not in tried and each[1][0] != each[1][1]]:
            tried.update(waiting)
            waiting = list(_beside([waiting[at] for at in self._try(state, waiting, changes)[1]], names))
        self._since_review += self.probes - before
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

    def _learn(self, names: list[Name], found: Iterable[Candidate]) -> None:
        worked = {_cues(place, name): list[str]() for name in names for place in (ALONE, FIRST, SECOND)}
        for template, things in found:
            for place, name in zip((FIRST, SECOND) if things[1:] else (ALONE,), things, strict=False):
                worked[_cues(place, name)].append(template)
        for cues, templates in worked.items():
            self.memory.observe(dict.fromkeys(templates), cues, RELATION)
        self.memory.observe((), [f"{TRIED}{template}" for template in self._forms], RELATION)
        self._lessons = {template: count + 1 for template, count in self._lessons.items()}
        self._primed.clear()
        self._since_review = 0


def _beside(fruitful: list[Candidate], names: list[Name]) -> Iterator[Candidate]:
    """Each fruitful command with either of its things changed."""
    for template, second in dict.fromkeys((template, things[1]) for template, things in fruitful):
        yield from ((template, (other, second)) for other in names)
    for template, first in dict.fromkeys((template, things[0]) for template, things in fruitful):
        yield from ((template, (first, other)) for other in names)


def _cues(place: str, name: Name) -> tuple[str, ...]:
    return f"{place} {name.role}", f"{place} '{name.text}'"


def _skill(candidate: Candidate) -> Skill:
    return Skill(candidate[0], tuple(name.text for name in candidate[1]))
