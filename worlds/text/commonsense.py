"""TextWorld Commonsense (Murugesan et al., 2021): tidy a house by putting each thing where it belongs."""

import hashlib
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, Literal

from pydantic import validate_call

from cogagent import data
from cogagent.errors import InputError, SettingError, require
from cogagent.files.yaml_file import read_yaml
from cogagent.worlds.text.compiling import game_files, read_game
from cogagent.worlds.text.splits import SplitGames, Steps, cached
from cogagent.worlds.text.textworld import GamesPath

HOUSEHOLD = Path(__file__).with_name("household.yaml")
OWN_SETS = ("unseen", "tuning")
_PLACINGS = {"s": "on", "c": "in"}


class Tidying(SplitGames):
    """``train`` and ``test`` are folders of games; by default the level's own `train` and `valid`.

    The test may also be "unseen" or "tuning": the level's houses, with things that are in none of its games.
    ``game`` stands for both folders.
    """

    @validate_call
    def __init__(
        self,
        level: Literal["easy", "medium", "hard"] = "hard",
        train: GamesPath | None = None,
        test: Literal["valid", "unseen", "tuning"] | GamesPath | None = None,
        game: GamesPath | None = None,
        steps: Steps = 50,
        phase: Literal["train", "test"] = "train",
    ) -> None:
        games = train or game or "train" if phase == "train" else test or game or "valid"
        if isinstance(games, Path):
            super().__init__(games, steps)
        elif games in OWN_SETS:
            houses = [file for split in ("train", "valid") for file in game_files(_folder(level, split))]
            digest = hashlib.sha256(b"".join(file.read_bytes() for file in (HOUSEHOLD, *houses))).hexdigest()[:12]
            super().__init__(cached(f"twc-1-{games}-{digest}", len(houses), partial(refurnished, houses, games)), steps)
        else:
            super().__init__(_folder(level, games), steps)


def _folder(level: str, split: str) -> Path:
    try:
        return data.find("twc") / level / split
    except InputError as error:
        raise SettingError(str(error), ("level",)) from error


def household(things: str) -> dict[str, list[str]]:
    """Each thing of "unseen" or "tuning", and the places where it belongs."""
    return {name: group["places"] for group in read_yaml(HOUSEHOLD).data["groups"] for name in group[things]}


def refurnished(houses: list[Path], things: str, number: int) -> Any:
    """One of the games, with each thing that is to be put away replaced by one that belongs elsewhere in the house."""
    generator, logic = require("textworld.generator", "text"), require("textworld.logic", "text")
    game, rng, belongs = read_game(houses[number])[1], Random(f"{things} {houses[number].stem}"), household(things)
    variables = sorted(game.world.state.variables)
    furniture = [each for each in variables if each.type in _PLACINGS]
    quests, placed = [], {}
    for thing in (each for each in variables if each.type in ("o", "f")):
        homes = {
            name: [
                logic.Proposition(_PLACINGS[place.type], [thing, place])
                for place in furniture
                if game.infos[place.name].name in places
            ]
            for name, places in belongs.items()
        }
        fitting = [name for name, facts in homes.items() if facts and not any(map(game.world.state.is_fact, facts))]
        if not fitting:
            raise InputError(f"{houses[number]}: too few of the '{things}' things belong in this house")
        name, info = rng.choice(fitting), game.infos[thing.name]
        info.name, info.noun, info.adj, info.desc, info.indefinite = name, name, None, "", None
        quests.append(generator.Quest([generator.Event(conditions=[fact]) for fact in homes[name]]))
        placed[name] = belongs.pop(name)
    game.quests, game.metadata = tuple(quests), {"goal_locations": placed}
    return game
