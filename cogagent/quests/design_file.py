"""A person's own design, from a YAML file."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from cogagent.errors import InputError, SettingError, suggest
from cogagent.files.validation import Settings
from cogagent.files.yaml_file import read_yaml
from cogagent.quests.assembly import MAX_EXTRAS, MAX_INGREDIENTS, Design, assemble
from cogagent.quests.names import typable
from cogagent.quests.recipe import Recipe, Step
from cogagent.quests.theme import MAX_STEPS_EACH, Name, Theme, load_theme, located, validated

Text = Annotated[str, Field(min_length=1, max_length=1000)]


class Placing(Settings):
    """What is left out follows the theme."""

    place: Name | None = None
    kind: str | None = None


def _as_placings(written: Any) -> Any:
    """A list of names, or names with a place each, are short for this."""
    if isinstance(written, list) and all(isinstance(each, str | int | float) for each in written):
        if len(set(written)) < len(written):
            raise InputError("an ingredient is listed twice")
        return {name: {} for name in written}
    if isinstance(written, dict):
        return {name: each if isinstance(each, dict) else {"place": each} for name, each in written.items()}
    return written


Placings = Annotated[dict[Text, Placing], BeforeValidator(_as_placings)]


class DesignFile(Settings):
    """Without ``steps``, the action graph supplies them."""

    version: Literal[1] = 1
    title: Text | None = None
    theme: str | None = None
    rooms: int | None = None
    ingredients: Placings = Field(max_length=MAX_INGREDIENTS)
    steps: list[Text] | None = Field(None, max_length=MAX_INGREDIENTS * MAX_STEPS_EACH)
    tools: dict[Name, Name] = Field({})
    extras: Placings = Field({}, max_length=MAX_EXTRAS)


def read_design(path: Path, seed: int = 0, theme: Theme | None = None, rooms: int | None = None) -> Design:
    """A ``theme`` or ``rooms`` that is given here replaces the file's. The seed settles what the file leaves open."""
    document = read_yaml(path)
    written = validated(DesignFile, document)
    try:
        theme = theme or _theme(written.theme or "cooking", path.parent)
        rooms = _rooms(theme, next(each for each in (rooms, written.rooms, 1) if each is not None))
        placings = written.ingredients | written.extras
        _check_placings(written, theme, rooms)
        kinds = {name: each.kind for name, each in placings.items() if each.kind}
        steps = None if written.steps is None else _steps(written, theme, rooms, kinds)
    except SettingError as mistake:
        raise located(mistake, document) from mistake
    places = written.tools | {name: each.place for name, each in placings.items() if each.place}
    recipe = Recipe(tuple(written.ingredients), written.title or "", steps)
    rng = np.random.default_rng(seed)
    return assemble(recipe, theme, rooms, rng, extras=list(written.extras), places=places, kinds=kinds)


def _theme(name: str, folder: Path) -> Theme:
    try:
        return load_theme(folder / name if (folder / name).is_file() else name)
    except (InputError, OSError) as error:
        raise SettingError(str(error), ("theme",)) from error


def _rooms(theme: Theme, rooms: int) -> int:
    try:
        return len(theme.map(rooms))
    except InputError as error:
        raise SettingError(str(error), ("rooms",)) from error


def _check_placings(written: DesignFile, theme: Theme, rooms: int) -> None:
    if not written.ingredients:
        raise SettingError("list at least one ingredient", ("ingredients",))
    tools = [name for name in theme.things if name != theme.goal.book]
    for name, place in written.tools.items():
        if name not in tools:
            raise SettingError(f"there is no tool '{name}' to place; {suggest(name, tools)}", ("tools", name))
        _check_place(place, theme, rooms, ("tools", name))
    for key, placings in (("ingredients", written.ingredients), ("extras", written.extras)):
        for name, each in placings.items():
            if key == "extras" and name in written.ingredients:
                raise SettingError("it is also an ingredient", (key, name))
            if each.kind and each.kind not in theme.kinds:
                raise SettingError(f"there is no kind '{each.kind}'; {suggest(each.kind, theme.kinds)}", (key, name))
            if each.place:
                _check_place(each.place, theme, rooms, (key, name))


def _check_place(place: str, theme: Theme, rooms: int, at: tuple[str, ...]) -> None:
    if place not in (holders := theme.holders(rooms)):
        hint = f"it is in the {len(theme.rooms)}-room map"
        hint = hint if place in theme.holders(len(theme.rooms)) else suggest(place, holders)
        raise SettingError(f"the quest could not be won: the {rooms}-room map has no place '{place}'; {hint}", at)


def _steps(written: DesignFile, theme: Theme, rooms: int, kinds: dict[str, str]) -> tuple[Step, ...]:
    """Each is an action and an ingredient, as in "peel the potato"."""
    names = {typable(name): name for name in written.ingredients} | {name: name for name in written.ingredients}
    verbs = {word: name for name, action in theme.actions.items() for word in action.words}
    steps: list[Step] = []
    for number, text in enumerate(written.steps or ()):
        verb, rest = (*text.split(maxsplit=1), "", "")[:2]
        bare = re.sub(r"^the\s+", "", rest, flags=re.IGNORECASE)
        name = next((names[each] for each in (rest, bare, typable(bare)) if each in names), None)
        if name is None:
            hint = suggest(bare, written.ingredients)
            raise SettingError(f"the quest could not be won: '{bare}' is not an ingredient; {hint}", ("steps", number))
        verb = verb.lower()
        step = Step(verb if verb in theme.actions else verbs.get(verb, verb), name)
        if reason := theme.objection(step, steps, rooms, kinds.get(name)):
            raise SettingError(f"the quest could not be won: {reason}", ("steps", number))
        steps.append(step)
    return tuple(steps)
