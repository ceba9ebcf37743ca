"""What a command needs and what it brings about, learned from which commands are on offer together.

A thing's state is the verbs on offer for it: one that can be dropped is held, and one that can be closed is open.
No verb is known beforehand.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from cogagent.memory import AssociativeMemory
from cogagent.policies.commonsense.notes import Notes, Step, Thing
from cogagent.skills import Skill
from cogagent.skills.text import SLOT, spell

RELATION = "ability"
OPEN_SHARE = 0.1
"""A role is open to new things if this share of its fillers were met in one game only."""


class Abilities:
    """A view of the memory's counts, as they were when it was made."""

    def __init__(self, memory: AssociativeMemory) -> None:
        self._seen = memory.counts(RELATION)
        self._with: dict[str, dict[str, float]] = defaultdict(dict)
        for cue, item, together in memory.links(RELATION):
            self._with[cue][item] = together
        self._always = {
            cue: frozenset(item for item, together in self._with[cue].items() if together == seen)
            for cue, seen in self._seen.items()
        }
        self.ways_back = {
            cue.removeprefix("back from "): max(sorted(items), key=items.__getitem__)
            for cue, items in self._with.items()
            if cue.startswith("back from ") and items
        }
        self.sites = {
            cue.removeprefix("site of "): own for cue, own in self._with.items() if cue.startswith("site of ")
        }
        """For each command without objects, the rooms in which it has paid."""
        met = self._seen.get("first sight", 0)
        usual = {verb for verb, things in self._with["first sight"].items() if things > met / 2}
        self._needs: dict[tuple[str, int], frozenset[str]] = {}
        two = (cue.removeprefix("second of ") for cue in sorted(self._seen) if cue.startswith("second of "))
        self.pair_verbs = [verb for verb in two if verb.count(SLOT) == 2 and self.needs(verb, 0) - usual]
        """The two-object verbs for which a thing must be made ready. Any other is on offer at sight, or never."""
        self.paying = frozenset(self._with["pays"])

    def is_open(self, verb: str) -> bool:
        """Whether a verb keeps taking new second objects, as "put" does and "slice" does not."""
        games = self._with[f"second of {verb}"].values()
        return sum(count == 1 for count in games) >= OPEN_SHARE * sum(games)

    def needs(self, verb: str, slot: int) -> frozenset[str]:
        """The one-object verbs that were on offer for a thing whenever it filled this slot."""
        if (verb, slot) not in self._needs:
            always = self._always.get(f"slot {slot} of {verb}", ())
            self._needs[verb, slot] = frozenset(each for each in always if each.count(SLOT) == 1 and each != verb)
        return self._needs[verb, slot]

    def preparation(self, thing: Thing, verb: str, slot: int) -> tuple[Skill, ...] | None:
        """The command that would let a thing fill a slot; nothing if it is ready; None if no command would."""
        if not (lacking := self.needs(verb, slot) - thing.verbs):
            return ()
        return next(((each,) for each in thing.commands if lacking <= self._after(each)), None)

    def seconds(self, verb: str, things: Mapping[str, Thing]) -> dict[str, tuple[Skill, ...]]:
        """The things that might be a verb's second object, each with its ``preparation``."""
        names, usual = self._with[f"second of {verb}"], self._with[f"slot 1 of {verb}"].keys()
        is_open = self.is_open(verb)
        ready = {name: self.preparation(thing, verb, 1) for name, thing in things.items() if is_open or name in names}
        return {
            name: steps
            for name, steps in ready.items()
            if steps is not None and (name in names or (self._after(*steps) if steps else things[name].verbs) <= usual)
        }

    def _after(self, skill: Skill) -> frozenset[str]:
        """The verbs that have always been on offer for a command's first object once it had an effect."""
        return self._always.get(f"after {skill.verb}", frozenset())


class Lessons:
    """Turns the steps of training into counts. Each lesson counts once for each game that teaches it."""

    def __init__(self, memory: AssociativeMemory) -> None:
        self.memory = memory
        self.taught: set[str] = set()

    def learn(self, skill: Skill, step: Step, room: str, before: Mapping[str, Thing], notes: Notes) -> None:
        """``room`` and the things ``before`` are those that the command was given among."""
        things = notes.things
        for name, thing in before.items():
            if (lesson := f"{notes.game} met {name}") not in self.taught:
                self.taught.add(lesson)
                self.memory.observe(sorted(thing.verbs), ["first sight"], RELATION)
        roles = {(each.verb, slot, str(name)) for each in notes.offered for slot, name in enumerate(each.args)}
        for verb, slot, name in sorted(roles):
            self.teach(notes, f"slot {slot} of {verb}", things[name].verbs)
            if slot:
                self.teach(notes, f"second of {verb}", [name])
        if skill.args and (name := str(skill.args[0])) in things and things[name] != before.get(name):
            self.teach(notes, f"after {skill.verb}", things[name].verbs)
        if step.outcome == "gain":
            self.teach(notes, *(("pays", [skill.verb]) if skill.args else (f"site of {skill.verb}", [room])))
        for earlier, there in notes.map.exits[notes.room].items() if step.moved else ():
            if there == room:
                self.teach(notes, f"back from {earlier}", [spell(skill)])

    def teach(self, notes: Notes, cues: str | list[str], items: Iterable[str], relation: str = RELATION) -> None:
        """Count a cue, or several, with some items, unless this game has taught that already."""
        items = sorted(items)
        if (lesson := f"{notes.game} {cues} {items}") not in self.taught:
            self.taught.add(lesson)
            self.memory.observe(items, [cues] if isinstance(cues, str) else cues, relation)
