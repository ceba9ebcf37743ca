"""Generated quests as a world: some to train on, and others, with recipes of their own, to be tested on."""

from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, validate_call

from cogagent.errors import InputError
from cogagent.quests import cached_quests
from cogagent.worlds.text.compiling import game_files, metadata_of
from cogagent.worlds.text.splits import Count, Made, SplitGames, Steps
from cogagent.worlds.text.textworld import GamesPath

SPARE = 10
"""This many more test quests are made than are played, since one that shares a recipe with training is left out."""


class Quests(SplitGames):
    """The settings are those of ``cogagent quest make``. ``train`` and ``test`` are folders of quests to play instead.

    ``game`` stands for both folders.
    """

    @validate_call
    def __init__(
        self,
        method: Literal["markov", "lm", "random"] = "markov",
        ingredients: Annotated[int, Field(ge=1)] = 4,
        rooms: Literal[1, 5] = 5,
        corpus: str = "starter",
        theme: str = "cooking",
        train_games: Count = 60,
        test_games: Count = 30,
        train: GamesPath | None = None,
        test: GamesPath | None = None,
        game: GamesPath | None = None,
        steps: Steps = 50,
        phase: Literal["train", "test"] = "train",
    ) -> None:
        def made(count: int, seed: int) -> Path:
            return cached_quests(method, ingredients, rooms, count, seed, corpus, theme)

        @cache
        def training() -> list[Path]:
            return game_files(train or game or made(train_games, 0))

        @cache
        def new() -> list[Path]:
            known = set(map(_ingredients, training()))
            files = [file for file in game_files(made(test_games + SPARE, 2)) if _ingredients(file) not in known]
            if len(files) < test_games:
                raise InputError(f"only {len(files)} test quests have recipes that training lacks; use a larger corpus")
            return files

        folder, count, files = (train, train_games, training) if phase == "train" else (test, test_games, new)
        super().__init__(folder or game or Made(count, lambda number: files()[number]), steps)


def _ingredients(quest: Path) -> frozenset[str]:
    return frozenset(map(str, metadata_of(quest).get("ingredients", ())))
