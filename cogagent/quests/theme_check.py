"""Finds where a theme's graphs do not fit together, so that every quest of a theme that loads can be won."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from cogagent.errors import SettingError, suggest
from cogagent.quests.theme import OPPOSITE, Theme, stems_of

MAX_NAMES = 72
"""A story file holds little more."""
SKIP = "nothing"
"""The choice among a kind's usual steps that leaves the ingredient as it is."""

_OWN_COMMANDS = """again carry check close describe down drop east enable disable examine get go goal help hold insert
inventory look ne no north nw oops open pick place put quit read remove restart restore restrict save score se shut
south sw take undo up walk west"""


def check(theme: Theme) -> Iterator[SettingError]:
    """Every mistake."""
    for part in (_names, _passages, _places, _kinds, _actions, _commands):
        yield from part(theme)


def _unknown(what: str, names: Sequence[str], known: Collection[str], *at: Any) -> Iterator[SettingError]:
    for number, name in enumerate(names):
        if name not in known:
            yield SettingError(f"there is no {what} '{name}'; {suggest(name, known)}", (*at, number))


def _names(theme: Theme) -> Iterator[SettingError]:
    seen = set()
    for name, at in theme.own_names():
        if name in seen:
            yield SettingError(f"two things are called '{name}', so a player could not tell them apart", at)
        seen.add(name)
    if len(seen - {theme.goal.product}) > MAX_NAMES:
        yield SettingError(f"more than the limit of {MAX_NAMES} rooms, doors, pieces of furniture and things in all")
    yield from _unknown("thing", [theme.goal.book], theme.things, "goal", "book")


def _passages(theme: Theme) -> Iterator[SettingError]:
    exits: dict[str, dict[str, str]] = {room: {} for room in theme.rooms}
    for number, passage in enumerate(theme.passages):
        yield from _unknown("room", [passage.start, passage.to], theme.rooms, "passages", number)
        for here, way, there in (
            (passage.start, passage.go, passage.to),
            (passage.to, OPPOSITE[passage.go], passage.start),
        ):
            if way in exits[here]:
                yield SettingError(f"the {here} has two ways {way}", ("passages", number))
            if there in exits[here].values():
                yield SettingError(f"the {here} is joined to the {there} twice", ("passages", number))
            exits[here][way] = there
    reached = [next(iter(theme.rooms))]
    for room in reached:
        reached += [there for there in exits[room].values() if there not in reached]
    for room in theme.rooms:
        if room not in reached:
            yield SettingError(f"no passages lead to it from the {reached[0]}", ("rooms", room))


def _places(theme: Theme) -> Iterator[SettingError]:
    anywhere, near = theme.holders(len(theme.rooms)), theme.holders(1)
    kept: dict[tuple[str, ...], list[str]] = {("things", name): places for name, places in theme.things.items()}
    kept |= {("kinds", name, "places"): kind.places for name, kind in theme.kinds.items()}
    for at, places in kept.items():
        yield from _unknown("container, supporter or room", places, anywhere, *at)
        if not set(places) & set(near):
            yield SettingError(f"the one-room map needs a place for it in the {near[-1]}", at)


def _kinds(theme: Theme) -> Iterator[SettingError]:
    yield from _unknown("kind", [theme.otherwise], theme.kinds, "otherwise")
    seen: dict[tuple[str, ...], str] = {}
    for name, kind in theme.kinds.items():
        for number, each in enumerate(kind.names):
            if (other := seen.setdefault(stems_of(each), name)) != name:
                yield SettingError(f"{each} is also of the kind '{other}'", ("kinds", name, "names", number))
        for word, kinds in kind.marks.items():
            yield from _unknown("kind", kinds, theme.kinds, "kinds", name, "marks", word)
        for number, choice in enumerate(kind.usual):
            at = ("kinds", name, "usual", number)
            yield from _unknown("action", choice, [*theme.actions, SKIP], *at)
            for action in choice:
                if action != SKIP and name not in theme.actions[action].on:
                    yield SettingError(f"'{name}' is not among what {action} can be done `on`", at)


def _actions(theme: Theme) -> Iterator[SettingError]:
    tools = [*theme.things, *theme.furniture(len(theme.rooms))]
    known = {*theme.kinds, *(each for kind in theme.kinds.values() for each in kind.names)}
    states = [
        "at",
        "closed",
        "consumed",
        "event",
        "free",
        "in",
        "ingredient",
        "link",
        "on",
        "open",
        "product",
        "workroom",
    ]
    for name, action in theme.actions.items():
        if action.state in states:
            yield SettingError(f"the state '{action.state}' has another meaning already", ("actions", name, "state"))
        states.append(action.state)
        yield from _unknown("thing or piece of furniture", action.tool, tools, "actions", name, "tool")
        if len({tool in theme.things for tool in action.tool}) > 1:
            yield SettingError("an action's tools must be all things or all furniture", ("actions", name, "tool"))
        yield from _unknown("kind or ingredient", action.on, sorted(known), "actions", name, "on")


def _commands(theme: Theme) -> Iterator[SettingError]:
    """The parser reads a word's first nine letters."""
    verbs: dict[str, tuple[str, ...]] = {}
    for word, at in (
        (theme.goal.make, ("goal", "make")),
        (theme.goal.finish, ("goal", "finish")),
        *((name, ("actions", name)) for name in theme.actions),
        *((each.command, ("actions", name, "command")) for name, each in theme.actions.items() if each.command),
    ):
        if word in (*_OWN_COMMANDS.split(), SKIP):
            yield SettingError(f"'{word}' has a meaning in every game already; choose another verb", at)
        other = verbs.setdefault(word[:9], at)
        if other != at and not (at[-1] == "command" and other[0] == "actions"):
            yield SettingError(f"'{word}' is also the verb of {'.'.join(other)}", at)
    typed: dict[tuple[str, str], str] = {}
    for name, action in theme.actions.items():
        for tool in action.tool:
            if (rival := typed.setdefault((action.command or name, tool), name)) != name:
                yield SettingError(f"it is typed like {rival}, with the same command and tool", ("actions", name))
