"""TextWorld games in two sets, one to train on and one to be tested on. A set is a folder, or is made when needed."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple

import platformdirs
from pydantic import Field

from cogagent.errors import require
from cogagent.files.atomic import write_atomically, writing
from cogagent.worlds.text.textworld import TextWorld
from cogagent.worlds.world import Metric, World

Steps = Annotated[int, Field(ge=1)]
Count = Annotated[int, Field(ge=1, le=10_000)]


class Made(NamedTuple):
    """Games that ``make(number)`` builds as TextWorld's ``Game``. ``name`` must cover all that they depend on."""

    name: str
    games: int
    make: Callable[[int], Any]


class SplitGames(TextWorld):
    """One phase's games. Its metrics are means over the test."""

    metrics: ClassVar[Mapping[str, Metric]] = {
        "normalised": Metric("score over the game's maximum, in the test", low=0, high=1, lost=0),
        "steps": Metric("commands in a test episode", low=0),
        "won": Metric("share of the test's episodes that were won", low=0, high=1, lost=0),
    }

    def __init__(self, games: Path | Made, steps: int) -> None:
        self.games = games
        if isinstance(games, Made):
            from importlib.metadata import version

            require("jericho", "text")
            folder = platformdirs.user_cache_path("cogagent") / "games" / f"{games.name}-{version('textworld')}"
            self.files = [folder / f"{number}.json" for number in range(games.games)]
            self.episodes, self.max_steps = games.games, steps
        else:
            super().__init__(games, steps)

    def game_file(self, number: int) -> Path:
        path = self.files[number]
        if isinstance(self.games, Made) and not path.exists():
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, json.dumps(self.games.make(number).serialize()).encode())
        return path

    @classmethod
    def summarise(cls, episodes: Sequence[Mapping[str, Any]]) -> dict[str, float]:
        return World.summarise.__func__(cls, episodes)  # type: ignore[attr-defined,no-any-return]
