"""The text that GPT-2 learns and continues: ingredients, a title, and then a line for each ingredient's first use.

Ingredients: onion, butter, rice
Title: Pilaf
onion: Chop the onion. Fry the onion in the butter.
rice: Stir in the rice.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cogagent.quests.recipes.ingredients import base_ingredients, tokens
from cogagent.quests.recipes.mentions import Foods, sentences
from cogagent.quests.recipes.reading import Written

MAX_WORDS = 22
"""In a sentence that is learned."""
MAX_LINES = 8
_MAX_TITLE = 60
_KEPT = 0.8
_PREPARATIONS = {
    "peeled": "peel", "chopped": "chop", "diced": "dice", "cubed": "dice", "sliced": "slice", "minced": "mince",
    "grated": "grate", "shredded": "shred", "mashed": "mash", "beaten": "beat", "melted": "melt",
}  # fmt: skip


class Lesson(NamedTuple):
    """A recipe's title, and each of its short sentences that speak of its own ingredients alone, with those."""

    title: str
    lines: list[tuple[str, list[str]]]
    preparations: dict[str, str]
    """What an ingredient's line asks for, as a sentence: "1 onion, chopped" gives "Chop the onion."."""


def heading(ingredients: Sequence[str]) -> str:
    """The text that the title follows."""
    return f"Ingredients: {', '.join(ingredients)}\nTitle:"


def cue(ingredient: str) -> str:
    """The text that an instruction for an ingredient follows."""
    return f"\n{ingredient}:"


def lessons(recipes: Iterable[Written], foods: Foods) -> Iterator[Lesson]:
    """What there is to learn from each recipe that has instructions."""
    for recipe in recipes:
        written = {name: line for line in recipe.ingredients for name in base_ingredients(line)}
        ingredients = list(written)
        lines = []
        for sentence in sentences(recipe.instructions):
            mentions = list(foods.mentions(words, ingredients)) if len(words := tokens(sentence)) <= MAX_WORDS else []
            if mentions and all(mention.listed for mention in mentions):
                lines.append((sentence, [mention.food for mention in mentions]))
        if lines:
            title = recipe.title.partition("(")[0][:_MAX_TITLE].strip() or ingredients[0].title()
            yield Lesson(title, lines, {name: _preparation(name, line) for name, line in written.items()})


def _preparation(name: str, line: str) -> str:
    verbs = list(dict.fromkeys(_PREPARATIONS[word] for word in tokens(line) if word in _PREPARATIONS))[:2]
    return f" {' and '.join(verbs).capitalize()} the {name}." if verbs else ""


def example(lesson: Lesson, rng: np.random.Generator) -> tuple[str, str]:
    """A heading and its continuation, from a random part of a lesson's lines: so a recipe teaches in many forms."""
    used: dict[str, None] = {}
    lines: list[str] = []
    for sentence, foods in [line for line in lesson.lines if rng.random() < _KEPT] or lesson.lines:
        if len(lines) < MAX_LINES and (new := [food for food in foods if food not in used]):
            lines.append(f"{cue(new[0])}{lesson.preparations[new[0]]} {sentence}")
            used.update(dict.fromkeys(new))
    return heading(list(used)), f" {lesson.title}{''.join(lines)}\n"
