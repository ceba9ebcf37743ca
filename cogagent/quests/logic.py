"""A theme's rules in TextWorld's logic, from which it works out the admissible commands and writes the story's source.

Names from a theme or recipe are never identifiers here. Each thing is its type and a number, such as ``f_3``.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from cogagent.quests.theme import OPPOSITE, Theme

Fact = tuple[str, ...]
"""A predicate and its arguments."""

TYPES = {
    "P": ("", "", ""),
    "I": ("", "", ""),
    "r": ("", "room", ""),
    "t": ("", "thing", "A thing can be consumed."),
    "d": ("t", "door", ""),
    "c": ("t", "container", "A container is usually openable and closed. A container is usually fixed in place."),
    "s": ("t", "supporter", ""),
    "x": ("t", "fixture", "A fixture is a kind of supporter."),
    "o": ("t", "object-like", ""),
    "f": ("o", "food", ""),
    "m": ("o", "meal-like", ""),
}
"""Each type's parent, its kind in Inform, and what Inform is told of it."""

_PREDICATE = re.compile(r"(\$?)(\w+)\(([^)]*)\)")
_HERE = "$at(P, r)"
_DOOR = f"{_HERE} & $link(r, d, r') & $link(r', d, r)"
_FREE = "free(r, r') & free(r', r)"


class Rule(NamedTuple):
    """A condition that starts with $ stays true. The ``event`` is how the story reports the command."""

    before: str
    after: str
    command: str
    event: str

    def ground(self, things: Mapping[str, str]) -> tuple[list[Fact], list[Fact]]:
        """The facts before and after, with things in the place of the variables."""
        before, after = (
            [
                (kept, (name, *(things.get(each.split(":")[0], each) for each in arguments.split(", "))))
                for kept, name, arguments in _PREDICATE.findall(side)
            ]
            for side in (self.before, self.after)
        )
        return [fact for _, fact in before], [fact for kept, fact in before if kept] + [fact for _, fact in after]


_RULES = {
    "look": Rule("at(P, r)", "at(P, r)", "look", "looking"),
    "inventory": Rule("at(P, r)", "at(P, r)", "inventory", "taking inventory"),
    "open/c": Rule(f"{_HERE} & $at(c, r) & closed(c)", "open(c)", "open {c}", "opening the {c}"),
    "close/c": Rule(f"{_HERE} & $at(c, r) & open(c)", "closed(c)", "close {c}", "closing the {c}"),
    "open/d": Rule(f"{_DOOR} & closed(d)", f"open(d) & {_FREE}", "open {d}", "opening {d}"),
    "close/d": Rule(f"{_DOOR} & open(d) & {_FREE}", "closed(d)", "close {d}", "closing {d}"),
    "take": Rule(f"{_HERE} & at(o, r)", "in(o, I)", "take {o}", "taking the {o}"),
    "drop": Rule(f"{_HERE} & in(o, I)", "at(o, r)", "drop {o}", "dropping the {o}"),
    "take/c": Rule(
        f"{_HERE} & $at(c, r) & $open(c) & in(o, c)", "in(o, I)", "take {o} from {c}", "removing the {o} from the {c}"
    ),
    "insert": Rule(
        f"{_HERE} & $at(c, r) & $open(c) & in(o, I)",
        "in(o, c)",
        "insert {o} into {c}",
        "inserting the {o} into the {c}",
    ),
    "take/s": Rule(f"{_HERE} & $at(s, r) & on(o, s)", "in(o, I)", "take {o} from {s}", "removing the {o} from the {s}"),
    "put": Rule(f"{_HERE} & $at(s, r) & in(o, I)", "on(o, s)", "put {o} on {s}", "putting the {o} on the {s}"),
    "examine/t": Rule("at(P, r) & $at(t, r)", "at(P, r)", "examine {t}", "examining the {t}"),
    "examine/I": Rule("in(o, I)", "in(o, I)", "examine {o}", "examining the {o}"),
    "examine/s": Rule("at(P, r) & $at(s, r) & $on(o, s)", "at(P, r)", "examine {o}", "examining the {o}"),
    "examine/c": Rule("at(P, r) & $at(c, r) & $open(c) & $in(o, c)", "at(P, r)", "examine {o}", "examining the {o}"),
} | {
    f"go/{way}": Rule(f"at(P, r) & ${way}_of(r', r) & $free(r, r')", "at(P, r')", f"go {way}", f"going {way}")
    for way in OPPOSITE
}
_PAIRS = {"open/c": "close/c", "open/d": "close/d", "take": "drop", "take/c": "insert", "take/s": "put"}
_PAIRS |= {"go/north": "go/south", "go/east": "go/west"}
_PAIRS |= {name: name for name in _RULES if name.startswith(("look", "inventory", "examine"))}
REVERSES = _PAIRS | {second: first for first, second in _PAIRS.items()}

_PREDICATES = {
    "at(P, r)": "The player is in {r}",
    "at(t, r)": "The {t} is in {r}",
    "in(o, I)": "The player carries the {o}",
    "in(o, c)": "The {o} is in the {c}",
    "on(o, s)": "The {o} is on the {s}",
    "open(t)": "The {t} is open",
    "closed(t)": "The {t} is closed",
    "consumed(m)": "The {m} is consumed",
    **dict.fromkeys(["link(r, d, r')", "free(r, r')", "workroom(r)", "product(m)", "ingredient(o)"], ""),
    **{f"{way}_of(r, r')": f"The {{r}} is mapped {way} of {{r'}}" for way in OPPOSITE},
}


class Logic:
    """The rules of a theme's map, for recipes of one size. Quests that share them share TextWorld's parse of them."""

    def __init__(self, theme: Theme, rooms: int, ingredients: int) -> None:
        self.theme, self.rooms = theme, rooms
        self.tools = {name: tools for name in theme.actions if (tools := theme.tools_for(name, rooms))}
        """The actions that the map has tools for. A walkthrough uses the first."""
        self.groups = list(dict.fromkeys(map(theme.group_of, self.tools)))
        self.rules, self.predicates = dict(_RULES), dict(_PREDICATES)
        """Each predicate maps to the sentence that asserts or tests it in Inform."""
        for number, action in enumerate(self.tools):
            self._add_action(number, action)
        for number, group in enumerate(self.groups):
            self.predicates |= {f"awaits_{group}(f)": "", f"settled_{group}(f)": f"The {{f}} is settled{number}"}
        self.predicates |= {f"ingredient_{n + 1}(f)": "The {f} is required" for n in range(ingredients)}
        self._add_goal(ingredients)

    def document(self, code: str) -> str:
        """In TextWorld's logic language, with Inform code that carries out the rules."""
        types = (
            f"type {name}{parent and ' : ' + parent} {{"
            + (kind and f' inform7 {{ type {{ kind :: "{kind}";' + (told and f' definition :: "{told}";') + " } }")
            + " }"
            for name, (parent, kind, told) in TYPES.items()
            if name != "P"
        )
        lines = [
            *types,
            "type P { predicates {",
            *(f"{each.replace(chr(39), '')};" for each in self.predicates),
            "} rules {",
            *(f"{name} :: {rule.before} -> {rule.after};" for name, rule in self.rules.items()),
            "} reverse_rules {",
            *(f"{first} :: {second};" for first, second in _PAIRS.items()),
            "} inform7 { predicates {",
            *(f'{each} :: "{sentence}";' for each, sentence in self.predicates.items()),
            "} commands {",
            *(f'{name} :: "{rule.command}" :: "{rule.event}";' for name, rule in self.rules.items()),
            f'}} code :: """\n{code}\n"""; }} }}',
        ]
        return "\n".join(lines)

    def _add_action(self, number: int, name: str) -> None:
        """``awaits`` holds until an action of the group is done; ``settled``, once the recipe asks for none."""
        action, group = self.theme.actions[name], self.theme.group_of(name)
        tool, near = ("o", "$in(o, I)") if self.tools[name][0] in self.theme.things else ("t", f"{_HERE} & $at(t, r)")
        self.rules[f"do/{name}"] = Rule(
            f"$in(f, I) & {near} & $for_{name}({tool}) & $can_{name}(f) & awaits_{group}(f)",
            f"{action.state}(f) & settled_{group}(f)",
            f"{action.command or name} {{f}} with {{{tool}}}",
            f"step{number}ing the {{f}} with the {{{tool}}}",
        )
        self.predicates[f"for_{name}(t)"] = ""
        self.predicates[f"can_{name}(f)"] = f"The {{f}} is able{number}"
        self.predicates[f"{action.state}(f)"] = f"The {{f}} is state{number}"

    def _add_goal(self, ingredients: int) -> None:
        goal, before = self.theme.goal, [_HERE, "$workroom(r)", "$product(m)"]
        for n in range(1, ingredients + 1):
            before += [f"$ingredient_{n}(f{n}: f)", f"in(f{n}: f, I)"]
            before += [f"$settled_{group}(f{n}: f)" for group in self.groups]
        self.rules["make"] = Rule(" & ".join(before), "in(m, I)", f"{goal.make} {goal.product}", "completing")
        self.rules["finish"] = Rule("in(m, I)", "consumed(m)", f"{goal.finish} {{m}}", "finishing the {m}")


def type_of(thing: str) -> str:
    """The type in a thing's identifier."""
    return thing.partition("_")[0]
