"""The commands that a TextWorld game admits, worked out once for each set of facts."""

import re
from typing import Any

from cogagent.errors import require
from cogagent.skills import Skill
from cogagent.skills.text import SLOT, spell
from cogagent.worlds.text.recent import Recent

REMEMBERED_SITUATIONS = 2000
_PLACEHOLDER = re.compile(r"\{([^}]*)\}")


class Situation:
    """A set of facts, with the actions that they allow."""

    def __init__(self, facts: Any, actions: list[Any], skills: list[Skill]) -> None:
        self.facts, self.actions = facts, actions
        self.skills = tuple(sorted({spell(skill): skill for skill in skills}.values(), key=spell))
        self.key = frozenset(facts.facts)


_situations: Recent[tuple[object, frozenset[Any], str | None], Situation] = Recent(REMEMBERED_SITUATIONS)
"""For all games: the situation of a set of facts, and the one that follows an event in it."""


class Logic:
    """Follows a game's facts through the events that its story reports."""

    def __init__(self, game: Any) -> None:
        self.game, self.inform = game, require("textworld.generator.inform7", "text").Inform7Game(game)
        self._identity = object()
        self._spelled: dict[Any, tuple[Skill, str]] = {}
        self.start = self._situation(game.world.state.copy())

    def after(self, situation: Situation, event: str) -> Situation:
        """What follows an event such as "taking the apple". One that matches no action changes nothing."""
        if (result := _situations.find(key := (self._identity, situation.key, event))) is None:
            result = situation
            if matching := [action for action in situation.actions if self._spell(action)[1] == event.lower()]:
                facts = situation.facts.copy()
                facts.apply(max(matching, key=lambda action: len(action.preconditions)))
                result = self._situation(facts)
            _situations[key] = result
        return result

    def _situation(self, facts: Any) -> Situation:
        if (situation := _situations.find(key := (self._identity, frozenset(facts.facts), None))) is None:
            rules = self.game.kb
            actions = list(facts.all_applicable_actions(rules.rules.values(), rules.types.constants_mapping))
            situation = Situation(facts, actions, [self._spell(action)[0] for action in actions])
            _situations[key] = situation
        return situation

    def _spell(self, action: Any) -> tuple[Skill, str]:
        """An action's command, and the event that reports it."""
        if (key := (action.name, action)) not in self._spelled:
            names, rules = self.inform._get_name_mapping(action), self.game.kb
            command = rules.inform7_commands[action.name]
            skill = Skill(_PLACEHOLDER.sub(SLOT, command), tuple(names[each] for each in _PLACEHOLDER.findall(command)))
            self._spelled[key] = skill, rules.inform7_events[action.name].format(**names).lower()
        return self._spelled[key]
