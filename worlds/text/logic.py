"""The commands that a TextWorld game admits, worked out once for each set of facts.

A set of facts is the bits of an integer. A rule is matched against a fact once, when play first brings that fact about,
so that finding a situation's actions is a comparison of bits.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from cogagent.skills import Skill
from cogagent.skills.text import SLOT, spell
from cogagent.worlds.text.recent import Recent

REMEMBERED_SITUATIONS = 10_000
_PLACEHOLDER = re.compile(r"\{([^}]*)\}")


class Situation(NamedTuple):
    """A set of facts, with the commands that they allow."""

    key: int
    skills: tuple[Skill, ...]


_situations: Recent[tuple[object, int], Situation] = Recent(REMEMBERED_SITUATIONS)
"""One cache for all games, so that its size does not grow with their number."""


class Logic:
    """Follows a game's facts through the events that its story reports."""

    def __init__(self, game: Any) -> None:
        self.rules, self._names = game.kb, {name: info.name for name, info in game.infos.items()}
        self._identity, self._known = object(), game.world.state.copy()
        self._bits: dict[Any, int] = {}
        self._commands: dict[str, tuple[Skill, list[int]]] = {}
        """For each command, the sets of facts that allow it."""
        self._events: dict[str, dict[tuple[int, str, tuple[str, ...]], tuple[int, Any]]] = {}
        """For each event, the actions that report it, under the order in which they are preferred."""
        self._uses: dict[str, list[tuple[Any, Any]]] = {}
        for rule in self.rules.rules.values():
            for condition in rule.preconditions:
                self._uses.setdefault(condition.name, []).append((rule, condition))
            self._ground(rule, self.rules.types.constants_mapping)
        self.start = self._situation(self._mask(self._known.facts))

    def templates(self) -> list[str]:
        """The game's commands, such as "insert OBJ into OBJ". A direction stands alone, as in other games."""
        commands = self.rules.inform7_commands.values()
        return sorted({_PLACEHOLDER.sub(SLOT, command).removeprefix("go ") for command in commands})

    def after(self, situation: Situation, event: str) -> Situation:
        """What follows an event such as "taking the apple". One that matches no action changes nothing."""
        facts, reporting = situation.key, self._events.get(event.lower(), {})
        if not (possible := [rank for rank, (needs, _) in reporting.items() if needs & facts == needs]):
            return situation
        needs, action = reporting[min(possible)]
        for fact in action.postconditions:
            if not self._known.is_fact(fact):
                self._known.add_fact(fact)
                for rule, mapping in self._matches(fact):
                    self._ground(rule, mapping)
        return self._situation(facts & ~needs | self._mask(action.postconditions))

    def _situation(self, facts: int) -> Situation:
        if (situation := _situations.find((self._identity, facts))) is None:
            lacking, skills = ~facts, []
            for command, (skill, ways) in self._commands.items():
                for needs in ways:
                    if not needs & lacking:
                        skills.append((command, skill))
                        break
            situation = _situations[self._identity, facts] = Situation(facts, tuple(each for _, each in sorted(skills)))
        return situation

    def _mask(self, facts: Iterable[Any]) -> int:
        return sum({self._bits.setdefault(fact, 1 << len(self._bits)) for fact in facts})

    def _matches(self, fact: Any) -> Iterator[tuple[Any, dict[Any, Any]]]:
        """Each rule with a condition that the fact meets, and the placeholders that this fills."""
        types = self.rules.logic.types
        for rule, condition in self._uses.get(fact.name, ()):
            mapping = dict(self.rules.types.constants_mapping)
            fits = len(condition.parameters) == len(fact.arguments) and all(
                mapping.setdefault(place, thing) == thing and types.get(thing.type).is_subtype_of(types.get(place.type))
                for place, thing in zip(condition.parameters, fact.arguments, strict=True)
            )
            if fits and len(set(mapping.values())) == len(mapping):
                yield rule, mapping

    def _ground(self, rule: Any, given: Any) -> None:
        """File the rule's actions whose conditions have each held at some time."""
        for mapping in self._known.all_assignments(rule, given):
            things = {place.name: mapping[place].name for place in rule.placeholders}
            names = {place: self._names.get(thing) for place, thing in things.items()}
            reporting = self._events.setdefault(self.rules.inform7_events[rule.name].format(**names).lower(), {})
            if (rank := (-len(rule.preconditions), rule.name, tuple(things.values()))) not in reporting:
                action, command = rule.instantiate(mapping), self.rules.inform7_commands[rule.name]
                reporting[rank] = (needs := self._mask(action.preconditions), action)
                objects = tuple(str(names[place]) for place in _PLACEHOLDER.findall(command))
                skill = Skill(_PLACEHOLDER.sub(SLOT, command), objects)
                self._commands.setdefault(spell(skill), (skill, []))[1].append(needs)
