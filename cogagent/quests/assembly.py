"""Gives a recipe its steps and its places in a theme's world."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from numpy.random import Generator

from cogagent.errors import InputError
from cogagent.quests.names import distinct, prose, typable
from cogagent.quests.recipe import Recipe, Step
from cogagent.quests.theme import Theme
from cogagent.quests.theme_check import SKIP

MAX_INGREDIENTS = 20
MAX_EXTRAS = 10
MAX_TITLE = 80

T = TypeVar("T")


@dataclass(frozen=True)
class Item:
    """An ingredient as the game has it. ``written`` is its name in the recipe."""

    name: str
    written: str
    kind: str
    place: str


@dataclass(frozen=True)
class Design:
    """Everything that makes one quest. Steps name their ingredients as the game does."""

    theme: Theme
    rooms: int
    title: str
    ingredients: tuple[Item, ...]
    extras: tuple[Item, ...]
    """Ingredients that lie about, and that the recipe does not need."""
    steps: tuple[Step, ...]
    things: Mapping[str, str]
    """The place of the book and of each tool."""
    instructions: str = ""

    @property
    def places(self) -> dict[str, str]:
        """The place of everything that can be carried."""
        return {**self.things, **{item.name: item.place for item in (*self.ingredients, *self.extras)}}

    @property
    def recipe(self) -> str:
        """What the book says."""
        goal = self.theme.goal
        directions = [*(f"{action} the {name}" for action, name in self.steps), f"{goal.make} {goal.product}"]
        title = prose(self.title, MAX_TITLE).replace(":", ",") or "Recipe"
        lines = [title, "-" * len(title), "", "Ingredients:", *(f"  {item.name}" for item in self.ingredients)]
        return "\n".join([*lines, "", "Directions:", *(f"  {each}" for each in directions), ""])


def assemble(
    recipe: Recipe,
    theme: Theme,
    rooms: int,
    rng: Generator,
    *,
    extras: Sequence[str] = (),
    at_random: bool = False,
    places: Mapping[str, str] = {},
    kinds: Mapping[str, str] = {},
) -> Design:
    """Follow the theme's graphs, except for the ``places`` and ``kinds`` that are given.

    ``at_random`` is the paper's random assignment: any place, and any steps that are possible at all.
    """
    _check_size(recipe, extras)
    holders, taken = theme.holders(rooms), {name for name, _ in theme.own_names()}

    def place(name: str, usual: Sequence[str]) -> str:
        here = [each for each in usual if each in holders]
        if at_random and name != theme.goal.book:
            return _pick(holders, rng)
        return places.get(name) or _pick(here if rooms > 1 else here[:1], rng)

    items = {}
    for written in (*recipe.ingredients, *extras):
        taken.add(name := distinct(typable(written), taken))
        kind = kinds.get(written) or theme.kind_of(written)
        items[written] = Item(name, written, kind, place(written, theme.kinds[kind].places))
    needed = tuple(items[each] for each in recipe.ingredients)
    if (steps := recipe.steps) is None:
        steps = tuple(step for item in needed for step in _draw_steps(item, theme, rooms, rng, at_random))
    for number, step in enumerate(steps):
        if step.ingredient not in recipe.ingredients:
            raise InputError(f"the step '{step.action} {step.ingredient}' names no ingredient of the recipe")
        if reason := theme.objection(step, steps[:number], rooms, items[step.ingredient].kind):
            raise InputError(f"the quest could not be won: {reason}")
    return Design(
        theme,
        rooms,
        recipe.title or _title(needed, steps, theme),
        needed,
        tuple(items[each] for each in extras),
        tuple(Step(action, items[written].name) for action, written in steps),
        {name: place(name, usual) for name, usual in theme.things.items()},
        recipe.instructions,
    )


def _check_size(recipe: Recipe, extras: Sequence[str]) -> None:
    if not 1 <= len(recipe.ingredients) <= MAX_INGREDIENTS:
        raise InputError(f"a quest has 1 to {MAX_INGREDIENTS} ingredients, not {len(recipe.ingredients)}")
    if len(extras) > MAX_EXTRAS:
        raise InputError(f"a quest has at most {MAX_EXTRAS} extras, not {len(extras)}")
    names = [*recipe.ingredients, *extras]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"'{twice[0]}' is listed twice")


def _pick(choices: Sequence[T], rng: Generator) -> T:
    return choices[int(rng.integers(len(choices)))]


def _draw_steps(item: Item, theme: Theme, rooms: int, rng: Generator, at_random: bool) -> list[Step]:
    steps: list[Step] = []
    for choice in [[*theme.actions, SKIP]] * 2 if at_random else theme.kinds[item.kind].usual:
        possible = [
            action
            for action in choice
            if action == SKIP or not theme.objection(Step(action, item.written), steps, rooms, item.kind)
        ]
        if possible and (action := _pick(possible, rng)) != SKIP:
            steps.append(Step(action, item.written))
    return steps


def _title(items: Sequence[Item], steps: Sequence[Step], theme: Theme) -> str:
    """After the ingredients that take the most work, as in "Fried steak with onion and carrot"."""
    states = {item.name: [theme.actions[a].state for a, each in steps if each == item.written] for item in items}
    first, *others = sorted(states, key=lambda name: -len(states[name]))[:3]
    return " with ".join(filter(None, [" ".join([*states[first][-1:], first]), " and ".join(others)])).capitalize()
