"""The language-model generator: the LSTM lists ingredients, and GPT-2 writes what to do with them."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from cogagent.errors import CogagentError, expect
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
TITLE_DRAWS = 12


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
        text = f"{again} of {again + self.playable} instructions ({self.rate:.0%}) could not be played"
        reasons = "; ".join(f"{reason}: {count}" for reason, count in self.reasons.most_common())
        given_up = f"; recipes given up: {self.given_up}" if self.given_up else ""
        return f"{text} and were drawn again{f' ({reasons})' if again else ''}{given_up}"


class LanguageModel:
    """The models that ``cogagent quest train`` made for a corpus, or those in a folder."""

    def __init__(self, corpus: Corpus, folder: Folder = None) -> None:
        expect("neural", "torch", "transformers")
        files = trained_files(corpus, folder)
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
        for tried in range(MAX_RECIPES):
            try:
                return _Draft(self, self.lstm.draw(count, rng, allowed, self.corpus), grounder, rooms, rng).write()
            except Unplayable:
                self.redraws.given_up += 1
            if tried and not self.redraws.playable:
                break
        raise CogagentError(
            f"GPT-2 wrote no recipe that can be played in the {theme.name} theme: {self.redraws}. "
            "Train it for more --steps, or on instructions that use the theme's actions"
        )


@dataclass
class _Draft:
    """A recipe as it is written. ``text`` is what GPT-2 has seen so far."""

    model: LanguageModel
    foods: tuple[str, ...]
    grounder: Grounder
    rooms: int
    rng: np.random.Generator
    text: str = ""
    lines: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)

    def write(self) -> Recipe:
        """A title, an instruction for each ingredient that none has used, and one more for any that is left raw."""
        title = self._title()
        self.text = f"{heading(self.foods)} {title or self.foods[0].title()}"
        for food in self.foods:
            if not any(food in self.grounder.foods_in(line, self.foods) for line in self.lines):
                self._add(food, *self._first_use(food))
        for food in self.foods:
            if verb := self.grounder.missing_verb(food, self.steps):
                for line, added in self._playable(food, f" {verb.capitalize()}"):
                    if not self.grounder.missing_verb(food, added):
                        self._add(food, line, added)
                        break
        if not self.steps and any(map(self.grounder.usual_actions, self.foods)):
            raise Unplayable
        order = list(self.grounder.theme.actions)  # A theme lists preparing before cooking.
        steps = sorted(self.steps, key=lambda step: order.index(step.action))
        return Recipe(self.foods, title, tuple(steps), "\n".join(self.lines))

    def _title(self) -> str:
        """One that names an ingredient and no other food. Without one, assembly names the recipe."""
        for _ in range(TITLE_DRAWS // AT_ONCE):
            for title in self.model.writer.lines(heading(self.foods), AT_ONCE, self.rng):
                with suppress(Unplayable):
                    named = self.grounder.foods_in(title, self.foods)
                    if named and len(set(named)) == len(named) and " " in title:
                        return title
        return ""

    def _first_use(self, food: str) -> tuple[str, list[Step]]:
        """Of the playable lines of one draw, the first that has a step, if the food is usually given any."""
        for _ in range(MAX_DRAWS // AT_ONCE):
            plain = []
            for line, added in self._playable(food):
                if added or not self.grounder.usual_actions(food):
                    return line, added
                plain.append(line)
            if plain:
                return plain[0], []
        raise Unplayable

    def _playable(self, food: str, start: str = "") -> Iterator[tuple[str, list[Step]]]:
        """Those lines of one draw that can be played next, with their steps."""
        for rest in self.model.writer.lines(self.text + cue(food) + start, AT_ONCE, self.rng, food):
            line = f"{start} {rest}".strip()
            try:
                if food not in self.grounder.foods_in(line, self.foods):
                    raise Unplayable(OFF_TOPIC if rest else UNFINISHED)
                added = self.grounder.ground(line, self.foods, self.steps, self.rooms)
            except Unplayable as reason:
                self.model.redraws.reasons[str(reason)] += 1
            else:
                self.model.redraws.playable += 1
                yield line, added

    def _add(self, food: str, line: str, steps: list[Step]) -> None:
        self.text += f"{cue(food)} {line}"
        self.lines.append(line)
        self.steps += steps
