"""TextWorld games in two sets, one to train on and one to be tested on. A set is a folder, or is made when needed."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field

from cogagent.cache import in_cache, made_once
from cogagent.errors import require
from cogagent.worlds.text.game import TextGame
from cogagent.worlds.text.textworld import TextWorld
from cogagent.worlds.world import Metric

Steps = Annotated[int, Field(ge=1)]
Count = Annotated[int, Field(ge=1, le=10_000)]


class Made(NamedTuple):
    """Games that need not exist until ``file(number)`` is called."""

    games: int
    file: Callable[[int], Path]


def cached(name: str, games: int, make: Callable[[int], Any]) -> Made:
    """Games that ``make(number)`` builds, once, as TextWorld's ``Game``. ``name`` covers all that they depend on."""

    def file(number: int) -> Path:
        path = in_cache("games", f"{name}-{require('textworld', 'text').__version__}", f"{number}.json")
        return made_once(path, lambda: json.dumps(make(number).serialize()).encode())

    return Made(games, file)


class SplitGames(TextWorld):
    """One phase's games. Its metrics are means over the test."""

    metrics: ClassVar[Mapping[str, Metric]] = {
        "normalised": Metric("score over the game's maximum, in the test", low=0, high=1, lost=0),
        "steps": Metric("commands in a test episode", low=0),
        "won": Metric("share of the test's episodes that were won", low=0, high=1, lost=0),
    }

    def __init__(self, games: Path | Made, steps: int) -> None:
        self.made = games if isinstance(games, Made) else None
        if isinstance(games, Made):
            self.episodes, self.max_steps = games.games, steps
        else:
            super().__init__(games, steps)

    def game_file(self, number: int) -> Path:
        return self.made.file(number) if self.made else super().game_file(number)

    @classmethod
    def summarise(cls, episodes: Sequence[Mapping[str, Any]]) -> dict[str, float]:
        return super(TextGame, cls).summarise(episodes)
