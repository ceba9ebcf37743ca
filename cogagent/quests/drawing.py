"""Draws recipes from a corpus by each method, and assembles them."""

from collections.abc import Iterator
from os import PathLike
from typing import TYPE_CHECKING

import numpy as np

from cogagent.errors import InputError, suggest
from cogagent.quests.assembly import MAX_INGREDIENTS, Design, assemble
from cogagent.quests.recipe import Recipe
from cogagent.quests.recipes.corpus import corpus_of, load_corpus
from cogagent.quests.recipes.markov import Markov, check_count, too_small
from cogagent.quests.theme import Theme

if TYPE_CHECKING:
    from cogagent.quests.recipes.language import LanguageModel

METHODS = ("markov", "lm", "random")
MAX_COUNT = 100_000
MAX_REPEATS = 200
"""Draws in a row that give nothing new, after which the corpus counts as used up."""
EXTRAS = 4
COMMON = 200
"""A quest's extras are drawn from so many of the commonest ingredients."""

Source = str | PathLike[str] | None


class Generator:
    """One method, with its corpus and theme. A theme's own recipes are the corpus unless another is given."""

    def __init__(self, method: str, theme: Theme, corpus: Source = None, models: Source = None) -> None:
        if method not in METHODS:
            raise InputError(f"there is no method '{method}'; {suggest(method, METHODS)}")
        self.method, self.theme = method, theme
        own = corpus is None and theme.recipes
        if own and method == "lm" and models is None:
            hint = "use the method markov, or a corpus with instructions in the theme's verbs"
            raise InputError(f"the {theme.name} theme's recipes have no instructions to learn from; {hint}")
        self.corpus = corpus_of(theme.recipes.values(), f"of {theme.name}") if own else load_corpus(corpus)
        self._markov = Markov(self.corpus)
        self.model: LanguageModel | None = None
        if method == "lm":
            from cogagent.quests.recipes import language

            self.model = language.LanguageModel(self.corpus, models)
            if corpus is None:
                self.corpus = self.model.lstm.corpus

    def designs(self, ingredients: int, rooms: int, count: int, seed: int) -> Iterator[Design]:
        """Each has a set of ingredients of its own. A smaller count gives the first of them."""
        check_count(self.corpus, ingredients)
        seen: set[frozenset[str]] = set()
        for number in range(count):
            rng = np.random.default_rng([number, seed])
            recipes = (self._recipe(ingredients, rooms, rng) for _ in range(MAX_REPEATS))
            new = (each for each in recipes if frozenset(each.ingredients) not in seen)
            if (recipe := next((each for each in new if not self.corpus.has(each.ingredients)), None)) is None:
                raise self._used_up(ingredients, number, count)
            seen.add(frozenset(recipe.ingredients))
            common = [name for name in self.corpus.names[:COMMON] if name not in recipe.ingredients]
            extras = [common[at] for at in rng.permutation(len(common))[:EXTRAS]]
            yield assemble(recipe, self.theme, rooms, rng, extras=extras, at_random=self.method == "random")

    def _recipe(self, ingredients: int, rooms: int, rng: np.random.Generator) -> Recipe:
        if self.model:
            return self.model.draw(ingredients, rng, self.theme, rooms)
        if self.method == "markov":
            return Recipe(self._markov.draw(ingredients, rng))
        names = self.corpus.names[: max(COMMON, (self.corpus.counts > 1).sum())]  # Many of the rest are typing errors.
        return Recipe(tuple(names[at] for at in rng.choice(len(names), ingredients, replace=False)))

    def _used_up(self, ingredients: int, found: int, count: int) -> InputError:
        if not found:
            return too_small(self.corpus, ingredients)
        return InputError(
            f"the corpus {self.corpus.source} is too small: it gave {found} new sets of {ingredients} ingredients, "
            f"not {count}; ask for fewer quests, or use a larger corpus"
        )


def check_numbers(ingredients: int = 1, count: int = 1, seed: int = 0) -> None:
    """Refuse a request that is past the limits, before any corpus is read."""
    for name, value, low, high in (
        ("ingredients", ingredients, 1, MAX_INGREDIENTS),
        ("count", count, 1, MAX_COUNT),
        ("seed", seed, 0, 2**64 - 1),
    ):
        if not isinstance(value, int | np.integer) or not low <= value <= high:
            raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}")
