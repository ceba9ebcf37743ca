"""The language-model generator: the LSTM lists ingredients, and GPT-2 writes what to do with them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from cogagent.errors import CogagentError, require
from cogagent.quests.recipe import Recipe, Step
from cogagent.quests.recipes.corpus import Corpus
from cogagent.quests.recipes.examples import cue, heading
from cogagent.quests.recipes.grounding import OFF_TOPIC, UNFINISHED, Grounder, Unplayable
from cogagent.quests.recipes.markov import Allowed
from cogagent.quests.recipes.training import Folder, trained_files
from cogagent.quests.theme import Theme

AT_ONCE = 4
"""Lines that GPT-2 draws together. They are read in turn, and only those that are read are counted."""
MAX_DRAWS = 24
"""For one line. After that the recipe is given up, and new ingredients are drawn."""
MAX_RECIPES = 10


@dataclass
class Redraws:
    """How many instructions were played, and how many were drawn again for each reason."""

    played: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    given_up: int = 0

    @property
    def rate(self) -> float:
        """The share of all instructions drawn that could not be played."""
        return self.reasons.total() / max(self.played + self.reasons.total(), 1)

    def __str__(self) -> str:
        again = self.reasons.total()
        reasons = "; ".join(f"{reason}: {count}" for reason, count in self.reasons.most_common())
        text = (
            f"{again} of {again + self.played} instructions ({self.rate:.0%}) could not be played and were drawn again"
        )
        return (
            text + (f" ({reasons})" if again else "") + (f"; recipes given up: {self.given_up}" * bool(self.given_up))
        )


class LanguageModel:
    """The models that ``cogagent quest train`` made for a corpus, or those in a folder."""

    def __init__(self, corpus: Corpus, folder: Folder = None) -> None:
        files = trained_files(corpus, folder)
        require("torch", "neural")
        from cogagent.quests.recipes.lstm import Lstm
        from cogagent.quests.recipes.writer import Writer

        self.corpus = corpus
        self.lstm, self.writer = Lstm(files["ingredients"]), Writer(files["instructions"])
        self.redraws = Redraws()

    def draw(
        self, count: int, rng: np.random.Generator, theme: Theme, rooms: int = 1, allowed: Allowed | None = None
    ) -> Recipe:
        """A new recipe whose steps can be played in a theme's map."""
        grounder = Grounder(theme, self.corpus)
        for _ in range(MAX_RECIPES):
            try:
                return self._write(self.lstm.draw(count, rng, allowed, self.corpus), grounder, rooms, rng)
            except Unplayable:
                self.redraws.given_up += 1
        raise CogagentError(
            f"GPT-2 wrote no recipe that can be played in the {theme.name} theme: {self.redraws}. "
            "Train it for more --steps, or on instructions that use the theme's actions"
        )

    def _write(self, foods: Sequence[str], grounder: Grounder, rooms: int, rng: np.random.Generator) -> Recipe:
        """A title, and an instruction for each ingredient that no earlier one has used."""
        title = self._title(foods, grounder, rng)
        text, used = f"{heading(foods)} {title}", set[str]()
        steps: list[Step] = []
        lines = []
        for food in (food for food in foods if food not in used):
            for line in self._lines(text + cue(food), rng):
                try:
                    named = grounder.foods_in(line, foods)
                    if food not in named:
                        raise Unplayable(OFF_TOPIC if line else UNFINISHED)
                    steps += grounder.ground(line, foods, steps, rooms)
                    break
                except Unplayable as reason:
                    self.redraws.reasons[str(reason)] += 1
            self.redraws.played += 1
            text += f"{cue(food)} {line}"
            lines.append(line)
            used.update(named)
        return Recipe(tuple(foods), title, tuple(steps), "\n".join(lines))

    def _title(self, foods: Sequence[str], grounder: Grounder, rng: np.random.Generator) -> str:
        """One that promises no food that the recipe lacks."""
        titles = filter(None, self._lines(heading(foods), rng))
        while True:
            title = next(titles)
            try:
                grounder.foods_in(title, foods)
            except Unplayable:
                continue
            return title

    def _lines(self, text: str, rng: np.random.Generator) -> Iterator[str]:
        """Ways to go on, until the limit is reached."""
        for _ in range(MAX_DRAWS // AT_ONCE):
            yield from self.writer.lines(text, AT_ONCE, rng)
        raise Unplayable
