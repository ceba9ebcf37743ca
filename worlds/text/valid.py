"""Valid actions: one command for each change that can be made to a game's world."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from cogagent.errors import require
from cogagent.memory import AssociativeMemory
from cogagent.skills import Skill
from cogagent.skills.text import SLOT
from cogagent.worlds.text.emulator import Emulator
from cogagent.worlds.text.grammar import COMMON_TEMPLATES
from cogagent.worlds.text.processor import TOOK, VALID
from cogagent.worlds.text.recent import Recent
from cogagent.worlds.text.scope import ALL, FIXED, Name, names_in_scope

MODES = ("exact", "fast")
RELATION = "valid"
TRIED = "tried "
SENSITIVITY = 30.0
THRESHOLD = 0.3
"""With that sensitivity, a cue primes a template this much if it has worked about once in 36 times."""
LESSONS = 40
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
        pairs = [pair for pair in permutations(names, 2) if not pair[0].role == pair[1].role == FIXED]
        changes: Changes = {}
        self._try(state, [(template, ()) for template in self._bare], changes)
        self._try(state, [(template, (name,)) for template in self._single for name in names[:-1]], changes)
        self._try(state, [(template, (EVERYTHING,)) for template in self._single], changes)
        for template in self._double:
            self._try(state, [(template, pair) for pair in pairs], changes)
        self._learn(names, changes.values())
        return changes

    def _fast(self, state: bytes, names: list[Name]) -> Changes:
        """A template of two things is tried with one first thing of each role, and with the rest where that works."""
        before = self.probes
        changes: Changes = {}
        plain: list[Candidate] = [(template, ()) for template in self._bare]
        plain += [(each, (name,)) for name in names for each in self._prime(_cues(name), self._single)]
        self._try(state, plain, changes)
        groups = list(self._groups(names))
        fruitful = self._try(state, [group[0] for group in groups], changes)
        self._try(state, [each for index in fruitful for each in groups[index][1:]], changes)
        self._since_review += self.probes - before
        return changes

    def _groups(self, names: list[Name]) -> Iterator[list[Candidate]]:
        by_role = defaultdict(list)
        for name in names:
            by_role[name.role].append(name)
        for second in names:
            for role, members in by_role.items():
                if firsts := [name for name in members if name is not second]:
                    for template in self._prime(_cues(second, role), self._double):
                        yield [(template, (first, second)) for first in firsts]

    def _try(self, state: bytes, candidates: Sequence[Candidate], changes: Changes) -> list[int]:
        """Add the candidates that make a change not yet found. Returns their places."""
        forms = self._forms
        commands = [forms[template] % tuple([name[0] for name in names]) for template, names in candidates]
        found = self.emulator.probe(state, commands)
        self.probes += len(found)
        # As in Jericho, a command that first picks its object up is left out.
        places = (found[:, 0] & (VALID | TOOK) == VALID).nonzero()[0]
        return [
            place
            for place, change in zip(places.tolist(), found[places, 1].tolist(), strict=True)
            if changes.setdefault(change, candidates[place]) is candidates[place]
        ]

    def _prime(self, cues: tuple[str, ...], templates: list[str]) -> list[str]:
        if (primed := self._primed.get(cues)) is None:
            active = self.memory.prime(cues, templates, RELATION)
            primed = [each for each in templates if active[each] >= THRESHOLD or self._lessons[each] < LESSONS]
            primed = self._primed[cues] = sorted(primed, key=active.__getitem__, reverse=True)
        return primed

    def _learn(self, names: list[Name], found: Iterable[Candidate]) -> None:
        roles = dict.fromkeys(("", *(name.role for name in names)))
        worked: dict[tuple[str, ...], list[str]] = {_cues(name, role): [] for name in names for role in roles}
        for template, things in found:
            if things:
                worked[_cues(things[-1], things[0].role if things[1:] else "")].append(template)
        for cues, templates in worked.items():
            self.memory.observe(dict.fromkeys(templates), cues, RELATION)
        self.memory.observe((), [f"{TRIED}{template}" for template in self._forms], RELATION)
        self._lessons = {template: count + 1 for template, count in self._lessons.items()}
        self._primed.clear()
        self._since_review = 0


def _cues(name: Name, first: str = "") -> tuple[str, ...]:
    """The cues of a command's last thing. If there are two things, they carry the role of the first."""
    lead = f"{first} + " if first else ""
    return f"{lead}{name.role}", f"{lead}{name.role} {name.text}"


def _skill(candidate: Candidate) -> Skill:
    return Skill(candidate[0], tuple(name.text for name in candidate[1]))
