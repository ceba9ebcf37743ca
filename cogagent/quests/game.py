"""A design as a TextWorld game: its things, facts, goals and texts, and the JSON that TextWorld reads."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from cogagent.quests import inform
from cogagent.quests.assembly import Design
from cogagent.quests.logic import REVERSES, Fact, Logic, type_of
from cogagent.quests.names import plurals
from cogagent.quests.theme import OPPOSITE


class Move(NamedTuple):
    """A rule, with the thing that stands for each of its variables."""

    rule: str
    things: Mapping[str, str]


class Game:
    """The same theme and map give the same identifiers to everything but the ingredients."""

    def __init__(self, design: Design) -> None:
        self.design, self.theme = design, design.theme
        self.logic = Logic(design.theme, design.rooms, len(design.ingredients))
        self.rooms = self.theme.map(design.rooms)
        self.passages = self.theme.passages if design.rooms > 1 else []
        self.items = (*design.ingredients, *design.extras)
        numbers: Counter[str] = Counter()
        self.ids: dict[str, str] = {}
        for kind, name in self._typed_names():
            self.ids[name] = f"{kind}_{numbers[kind]}"
            numbers[kind] += 1
        self.names = {thing: name for name, thing in self.ids.items()}
        self.facts = sorted({*self._map_facts(), *self._portable_facts()})
        self.points: list[Fact] = [
            *(("in", self.ids[item.name], "I") for item in design.ingredients),
            *((self.theme.actions[action].state, self.ids[name]) for action, name in design.steps),
            ("in", "m_0", "I"),
        ]
        """Each of these facts earns a point when it is first true, as does winning."""
        self.losses = [fact for item in design.ingredients for fact in self._losses(item.name)]
        self.max_score = len(self.points) + 1

    @property
    def book(self) -> str:
        """The reply to examining the book."""
        return f"You open the {self.theme.goal.book} and read:\n\n{self.design.recipe}"

    def synonyms(self, name: str) -> list[str]:
        """More words for an ingredient."""
        return plurals(name)

    def exits(self, room: str) -> Iterator[tuple[str, str, str | None]]:
        """A room's directions, each with the room that it leads to and any door."""
        for each in self.passages:
            if room == each.start:
                yield each.go, each.to, each.door
            if room == each.to:
                yield OPPOSITE[each.go], each.start, each.door

    def say(self, template: str, move: Move) -> str:
        """A rule's command or event, with the names of a move's things."""
        return template.format_map({variable: self.names[thing] for variable, thing in move.things.items()})

    def command(self, move: Move) -> str:
        """What a player types."""
        return self.say(self.logic.rules[move.rule].command, move)

    def to_json(self, moves: Sequence[Move], metadata: Mapping[str, Any], more_code: str = "") -> dict[str, Any]:
        """Only the last quest must be won, and it has the moves from which TextWorld derives ``policy_commands``."""
        quests = [_quest([_event(fact)], [], optional=True) for fact in self.points]
        for item in self.design.ingredients:
            if losses := [_event(fact) for fact in self.losses if fact[1] == self.ids[item.name]]:
                quests.append(_quest([], losses))
        actions = {"actions": list(map(self._action, moves)), "commands": list(map(self.command, moves))}
        quests.append(_quest([_event(("consumed", "m_0")) | actions], []))
        return {
            "version": 1,
            "world": list(map(_fact, self.facts)),
            "grammar": {},
            "quests": quests,
            "infos": [[thing, self._info(thing)] for thing in ("P", "I", *self.names)],
            "KB": {
                "logic": self.logic.document(inform.code(self.logic, self.ids) + more_code),
                "text_grammars_path": "",
            },
            "metadata": metadata,
            "objective": self.theme.goal.objective,
        }

    def _typed_names(self) -> Iterator[tuple[str, str]]:
        for name, room in self.rooms.items():
            yield "r", name
            for kind, names in (("c", room.containers), ("s", room.supporters), ("x", room.fixtures)):
                yield from ((kind, each) for each in names)
        yield from (("d", each.door) for each in self.passages if each.door)
        yield from (("o", name) for name in self.theme.things)
        yield "m", self.theme.goal.product
        yield from (("f", item.name) for item in self.items)

    def _map_facts(self) -> Iterator[Fact]:
        ids = self.ids
        yield from (("at", "P", "r_0"), ("workroom", "r_0"), ("product", "m_0"))
        yield from (("at", ids[name], ids[room]) for name, room in self.theme.furniture(self.design.rooms).items())
        yield from (("closed", thing) for thing in self.names if type_of(thing) in "cd")
        yield from ((f"for_{action}", ids[tool]) for action, tools in self.logic.tools.items() for tool in tools)
        for room in self.rooms:
            for way, there, door in self.exits(room):
                yield f"{way}_of", ids[there], ids[room]
                yield ("link", ids[room], ids[door], ids[there]) if door else ("free", ids[room], ids[there])

    def _portable_facts(self) -> Iterator[Fact]:
        ids, theme = self.ids, self.theme
        for name, place in self.design.places.items():
            yield {"r": "at", "c": "in", "s": "on"}[type_of(ids[place])], ids[name], ids[place]
        for number, item in enumerate(self.design.ingredients, 1):
            yield f"ingredient_{number}", ids[item.name]
        for item in self.items:
            thing = ids[item.name]
            asked = {theme.group_of(action) for action, name in self.design.steps if name == item.name}
            yield "ingredient", thing
            yield from ((f"can_{a}", thing) for a in self.logic.tools if theme.affords(a, item.written, item.kind))
            yield from ((f"awaits_{group}", thing) for group in self.logic.groups)
            yield from ((f"settled_{group}", thing) for group in self.logic.groups if group not in asked)

    def _losses(self, name: str) -> Iterator[Fact]:
        """An action of a group spoils an ingredient, unless the recipe asks for it. Others do no harm."""
        for each in self.logic.tools:
            action = self.theme.actions[each]
            if action.group and (f"can_{each}", self.ids[name]) in self.facts and (each, name) not in self.design.steps:
                yield action.state, self.ids[name]

    def _info(self, thing: str) -> dict[str, Any]:
        name, kind = self.names.get(thing), type_of(thing)
        info: dict[str, Any] = {"id": thing, "type": kind, "name": name}
        if name and kind == "f":
            info |= {"indefinite": "some", "synonyms": self.synonyms(name)}
        if name == self.theme.goal.book:
            return info | {"desc": self.book, "synonyms": None if "recipe" in name.split() else ["recipe"]}
        return info | {"desc": name and self._description(name, kind)}

    def _description(self, name: str, kind: str) -> str:
        if kind in "cd":
            return "It is [if the noun is open]open[otherwise]closed[end if]."
        if kind != "r":
            return "It is [the whole name]."
        exits = (
            f"There is [if {self.ids[door]} is open]an open[otherwise]a closed[end if] {door} leading {way}."
            if door
            else f"There is an exit to the {way}."
            for way, _, door in self.exits(name)
        )
        about = self.rooms[name].description or f"You are in the {name}."
        return f"{about}[paragraph break][furnishings][line break]{' '.join(exits)}"

    def _action(self, move: Move) -> dict[str, Any]:
        rules, reverse = self.logic.rules, REVERSES.get(move.rule)
        before, after = rules[move.rule].ground(move.things)
        slots = {variable: f"{{{thing}}}" for variable, thing in move.things.items()}
        return {
            "name": move.rule,
            "preconditions": list(map(_fact, before)),
            "postconditions": list(map(_fact, after)),
            "command_template": rules[move.rule].command.format_map(slots),
            "reverse_name": reverse,
            "reverse_command_template": reverse and rules[reverse].command.format_map(slots),
        }


def _fact(fact: Fact) -> dict[str, Any]:
    return {"name": fact[0], "arguments": [{"name": thing, "type": type_of(thing)} for thing in fact[1:]]}


def _event(fact: Fact) -> dict[str, Any]:
    trigger = {"name": "trigger", "preconditions": [_fact(fact)], "postconditions": [_fact(fact)]}
    return {"commands": [], "actions": [], "condition": trigger}


def _quest(wins: list[dict[str, Any]], fails: list[dict[str, Any]], optional: bool = False) -> dict[str, Any]:
    return {"desc": "", "reward": len(wins), "win_events": wins, "fail_events": fails, "optional": optional}
