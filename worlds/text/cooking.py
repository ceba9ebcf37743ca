"""TextWorld's cooking games, as in the First TextWorld Problems, with a test whose foods training never shows."""

import warnings
from functools import partial
from typing import Annotated, Any, Literal
from unittest.mock import patch

from pydantic import Field, validate_call

from cogagent.errors import require
from cogagent.worlds.text.splits import Count, SplitGames, Steps, cached
from cogagent.worlds.text.textworld import GamesPath

FOODS = {"train": "train", "tuning": "valid", "unseen": "test"}
"""TextWorld's name for each of the three lists of foods."""
_SEEDS_APART = 100_000


class Cooking(SplitGames):
    """Find the cookbook, gather and prepare what it asks for, and eat the meal. A wrong preparation loses the game.

    ``train`` and ``test`` are folders of games. Otherwise games are made, and the test's have "unseen" foods, those
    kept for "tuning", or the "train" foods. ``game`` stands for both folders.
    """

    @validate_call
    def __init__(
        self,
        ingredients: Annotated[int, Field(ge=1, le=5)] = 3,
        rooms: Literal[1, 6, 9, 12] = 6,
        foods: Literal["unseen", "tuning", "train"] = "unseen",
        train_games: Count = 20,
        test_games: Count = 20,
        train: GamesPath | None = None,
        test: GamesPath | None = None,
        game: GamesPath | None = None,
        steps: Steps = 50,
        phase: Literal["train", "test"] = "train",
    ) -> None:
        folder, count, foods = (train, train_games, "train") if phase == "train" else (test, test_games, foods)
        first = _SEEDS_APART * (0 if phase == "train" else 1 + list(FOODS).index(foods))
        make = partial(cooking_game, ingredients, rooms, foods, first)
        super().__init__(
            folder or game or cached(f"cooking-1-{ingredients}-{rooms}-{foods}-{first}", count, make), steps
        )


def cooking_game(ingredients: int, rooms: int, foods: str, first_seed: int, number: int) -> Any:
    """A game with closed doors and containers, in which each ingredient must be found, cut and cooked."""
    cooking = require("textworld.challenges.tw_cooking.cooking", "text")
    options, split = require("textworld", "text").GameOptions(), FOODS[foods]
    options.seeds = first_seed + number + 1
    flags = f"--recipe={ingredients} --take={ingredients} --go={rooms} --split={split} --open --cook --cut"
    settings = vars(cooking.build_argparser().parse_args(flags.split()))
    # TextWorld's own held-out splits draw on the training foods too, and have no setting to leave those out.
    with (
        patch.dict(cooking.FOODS_SPLITS, {} if foods == "train" else {"train": []}),
        patch.dict(cooking.FOOD_PREPARATIONS_SPLITS, {} if foods == "train" else {split: {}}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", ".* is not fully supported")  # Jericho's, as TextWorld checks the game.
        return cooking.make(settings, options)
