"""The language-model generator: the LSTM lists ingredients, and GPT-2 writes what to do with them."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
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

AT_ONCE = 6
"""Lines that GPT-2 draws together. They are read in turn, and only those that are read are counted."""
MAX_DRAWS = 24
"""For one line. After that the recipe is given up, and new ingredients are drawn."""
MAX_RECIPES = 10


@dataclass
class Redraws:
    """How many instructions could be played, and how many were drawn again for each reason."""

    playable: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    given_up: int = 0

    @property
    def rate(self) -> float:
        """The share of all instructions drawn that could not be played."""
        return self.reasons.total() / max(self.playable + self.reasons.total(), 1)

    def __str__(self) -> str:
        again = self.reasons.total()
        reasons = "; ".join(f"{reason}: {count}" for reason, count in self.reasons.most_common())
        text = f"{again} of {again + self.playable} instructions ({self.rate:.0%}) could not be played and were drawn again"
        return (
            text + (f" ({reasons})" if again else "") + (f"; recipes given up: {self.given_up}" * bool(self.given_up))
        )


class LanguageModel:
    """The models that ``cogagent quest train`` made for a corpus, or those in a folder."""

    def __init__(self, corpus: Corpus, folder: Folder = None) -> None:
        files = trained_files(corpus, folder)
        require("torch", "neural")
        require("transformers", "neural")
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
        for food in foods:
            if food not in used:
                text += cue(food)
                line, added = self._instruction(text, food, foods, steps, grounder, rooms, rng)
                text += f" {line}"
                lines.append(line)
                steps += added
                used.update(grounder.foods_in(line, foods))
        return Recipe(tuple(foods), title, tuple(steps), "\n".join(lines))

    def _instruction(
        self,
        text: str,
        food: str,
        foods: Sequence[str],
        steps: Sequence[Step],
        grounder: Grounder,
        rooms: int,
        rng: np.random.Generator,
    ) -> tuple[str, list[Step]]:
        """Of the playable lines of one draw, the first that has a step, if the food is usually given any."""
        plain = not grounder.usual_actions(food)
        for _ in range(MAX_DRAWS // AT_ONCE):
            playable = []
            for line in self.writer.lines(text, AT_ONCE, rng, food):
                try:
                    if food not in grounder.foods_in(line, foods):
                        raise Unplayable(OFF_TOPIC if line else UNFINISHED)
                    playable.append((line, added := grounder.ground(line, foods, steps, rooms)))
                except Unplayable as reason:
                    self.redraws.reasons[str(reason)] += 1
                    continue
                self.redraws.playable += 1
                if added or plain:
                    return line, added
            if playable:
                return playable[0]
        raise Unplayable

    def _title(self, foods: Sequence[str], grounder: Grounder, rng: np.random.Generator) -> str:
        """One that promises no food that the recipe lacks."""
        for _ in range(MAX_DRAWS // AT_ONCE):
            for title in filter(None, self.writer.lines(heading(foods), AT_ONCE, rng)):
                with suppress(Unplayable):
                    grounder.foods_in(title, foods)
                    return title
        raise Unplayable
