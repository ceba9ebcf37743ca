"""A theme: the object graph, which says where things are kept, and the action graph, which says what can be done."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from cogagent.errors import InputError, SettingError, suggest
from cogagent.files.paths import Paths
from cogagent.files.validation import Settings, validate
from cogagent.files.yaml_file import Document, read_yaml
from cogagent.quests.names import prose, typable, words_of
from cogagent.quests.recipe import Step

THEMES = Path(__file__).with_name("themes")
MAX_STEPS_EACH = 3
OPPOSITE = {"north": "south", "south": "north", "east": "west", "west": "east"}
_ENDING = re.compile(r"(ies|ie|es|(?<!s)s|e|y)$")

S = TypeVar("S", bound=Settings)


def _word(text: str) -> str:
    if not re.fullmatch(r"[a-z]{2,20}", word := text.strip().lower()):
        raise InputError(f"expected one word of 2 to 20 letters from a to z, not '{text[:40]}'")
    return word


Name = Annotated[str, Field(min_length=1), AfterValidator(typable)]
Word = Annotated[str, AfterValidator(_word)]
Prose = Annotated[
    str,
    Field(max_length=600),
    BeforeValidator(lambda text: "" if text is None else text),
    AfterValidator(lambda text: prose(text, 600)),
]
Names = Annotated[list[Name], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Phrases = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class Goal(Settings):
    """The player reads the ``book``, has to ``make`` the ``product`` in the first room, and then to ``finish`` it."""

    objective: Prose
    book: Name
    product: Name
    make: Word
    finish: Word
    ending: Prose = ""


class Room(Settings):
    """Containers start closed. Fixtures hold nothing, but may be tools."""

    description: Prose = ""
    containers: Names = Field([], max_length=10)
    supporters: Names = Field([], max_length=10)
    fixtures: Names = Field([], max_length=10)


class Passage(Settings):
    """A way between two rooms, which can be walked in both directions. A door starts closed."""

    start: Name = Field(alias="from")
    go: Literal["north", "south", "east", "west"]
    to: Name
    door: Name | None = None


class Kind(Settings):
    """Ingredients that are kept and treated alike. Each entry of ``usual`` is a step, or a choice of steps."""

    places: Names = Field(min_length=1)
    usual: list[Phrases] = Field([], max_length=MAX_STEPS_EACH)
    names: Phrases = Field([])
    marks: dict[Word, Phrases] = Field({})
    """Words that turn other kinds into this one, as "ground" does with meat."""
    endings: Phrases = Field([])


class Action(Settings):
    """What can be done to the kinds or names in ``on``. An ingredient takes one action of a ``group``."""

    tool: Names = Field(min_length=1)
    state: Word
    on: Phrases
    group: Word | None = None
    command: Word | None = None
    words: Phrases = Field([])
    """Other ways to say it in a recipe's instructions."""


class Theme(Settings):
    """A theme's file. The one-room map is the first room, and the other map is all of them."""

    version: Literal[1] = 1
    name: Name
    goal: Goal
    rooms: dict[Name, Room] = Field(min_length=1, max_length=12)
    passages: list[Passage] = Field([])
    things: dict[Name, Names] = Field(max_length=20)
    kinds: dict[str, Kind] = Field(min_length=1, max_length=500)
    otherwise: str
    actions: dict[Word, Action] = Field({}, max_length=24)
    recipes: dict[str, Phrases] = Field({})

    def map(self, rooms: int) -> dict[str, Room]:
        """The rooms of the map that has so many."""
        if rooms not in (sizes := sorted({1, len(self.rooms)})):
            raise InputError(
                f"the {self.name} theme has no map of {rooms} rooms; choose {' or '.join(map(str, sizes))}"
            )
        return dict(list(self.rooms.items())[:rooms])

    def furniture(self, rooms: int) -> dict[str, str]:
        """The room of everything in a map that cannot be carried."""
        return {
            name: place
            for place, room in self.map(rooms).items()
            for name in (*room.containers, *room.supporters, *room.fixtures)
        }

    def holders(self, rooms: int) -> list[str]:
        """Where something can lie in a map: a container, a supporter or a room's floor."""
        return [name for place, room in self.map(rooms).items() for name in (*room.containers, *room.supporters, place)]

    def tools_for(self, action: str, rooms: int) -> list[str]:
        """Those of an action's tools that a map has."""
        here = self.furniture(rooms)
        return [tool for tool in self.actions[action].tool if tool in self.things or tool in here]

    def group_of(self, action: str) -> str:
        """An action without a group is a group of its own."""
        return self.actions[action].group or action

    def kind_of(self, ingredient: str) -> str:
        """By its whole name, or else by the last known name within it or its ending, as changed by any mark."""
        words = re.split(r" (?:in|with|for) ", " ".join(words_of(ingredient)[:20]))[0].split()
        stems = stems_of(" ".join(words))
        if stems in self._named:
            return self._named[stems]
        parts = (stems[start:end] for end in range(len(stems), 0, -1) for start in range(end))
        known = (self._named[part] for part in parts if part in self._named)
        ends = (name for name, kind in self.kinds.items() for end in kind.endings if _ends_with(stems, end))
        plain = next(known, None) or next(ends, self.otherwise)
        marked = (name for name, kind in self.kinds.items() for word in words if plain in kind.marks.get(word, ()))
        return next(marked, plain)

    def affords(self, action: str, ingredient: str, kind: str | None = None) -> bool:
        """Whether the action graph allows an action on an ingredient."""
        on = self.actions[action].on
        return (kind or self.kind_of(ingredient)) in on or stems_of(ingredient) in self._singled_out[action]

    def objection(
        self, step: Step, earlier: Sequence[Step] = (), rooms: int = 1, kind: str | None = None
    ) -> str | None:
        """Why a step cannot be played after the earlier ones, or None if it can."""
        action, ingredient = step
        if action not in self.actions:
            return f"the {self.name} theme has no action '{action}'; {suggest(action, self.actions)}"
        if not self.affords(action, ingredient, kind):
            kind = kind or self.kind_of(ingredient)
            return f"{ingredient} is of the kind '{kind}', which cannot be {self.actions[action].state}"
        if not self.tools_for(action, rooms):
            return f"to {action} takes the {self.actions[action].tool[0]}, which the {rooms}-room map does not have"
        done = [each.action for each in earlier if each.ingredient == ingredient]
        if same := [each for each in done if self.group_of(each) == self.group_of(action)]:
            return f"{ingredient} is {self.actions[same[0]].state} already, and cannot be {self.actions[action].state}"
        if len(done) >= MAX_STEPS_EACH:
            return f"{ingredient} has more than the limit of {MAX_STEPS_EACH} steps"
        return None

    def own_names(self) -> Iterator[tuple[str, tuple[Any, ...]]]:
        """The name of everything that the theme puts in a game, and its place in the file."""
        yield self.goal.product, ("goal", "product")
        for name, room in self.rooms.items():
            yield name, ("rooms", name)
            for key in ("containers", "supporters", "fixtures"):
                yield from ((each, ("rooms", name, key, at)) for at, each in enumerate(getattr(room, key)))
        yield from ((each.door, ("passages", at, "door")) for at, each in enumerate(self.passages) if each.door)
        yield from ((name, ("things", name)) for name in self.things)

    @cached_property
    def _named(self) -> dict[tuple[str, ...], str]:
        own = {stems_of(name): name for name in self.kinds}
        return own | {stems_of(each): name for name, kind in self.kinds.items() for each in kind.names}

    @cached_property
    def _singled_out(self) -> dict[str, set[tuple[str, ...]]]:
        return {
            name: {stems_of(each) for each in action.on if each not in self.kinds}
            for name, action in self.actions.items()
        }


@lru_cache(maxsize=4096)
def stems_of(name: str) -> tuple[str, ...]:
    """A form that a name's singular and plural share."""
    return tuple(_ENDING.sub("", word) for word in words_of(name))


def _ends_with(stems: tuple[str, ...], ending: str) -> bool:
    return "".join(stems).endswith("".join(stems_of(ending)))


def load_theme(theme: "str | PathLike[str] | Theme" = "cooking") -> Theme:
    """A ready theme by name, or a YAML file."""
    from cogagent.quests.theme_check import check

    if isinstance(theme, Theme):
        return theme
    ready = {path.stem: path for path in sorted(THEMES.glob("*.yaml"))}
    if not (path := ready.get(str(theme), Path(theme))).exists():
        raise InputError(f"there is no theme or file '{theme}'; {suggest(theme, ready)}")
    document = read_yaml(path)
    loaded = validated(Theme, document)
    for mistake in check(loaded):
        raise located(mistake, document)
    return loaded


def validated(model: type[S], document: Document) -> S:
    """The model of a file."""
    try:
        return validate(model, document.data, (), Paths())
    except SettingError as mistake:
        raise located(mistake, document) from mistake


def located(mistake: SettingError, document: Document) -> InputError:
    """A mistake, with its file, line and key."""
    key = ".".join(str(step) for step in mistake.at if isinstance(step, str))
    return InputError(f"{document.where(mistake.at)}: {key + ': ' if key else ''}{mistake}")
