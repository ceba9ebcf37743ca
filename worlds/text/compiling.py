"""TextWorld's game files: a story with the .json file that describes it, compiled from that file if need be."""

import hashlib
import tempfile
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from cogagent.cache import in_cache
from cogagent.errors import InputError, require
from cogagent.files.atomic import make_folder
from cogagent.files.json_file import Shape, parse_json
from cogagent.files.text_file import read_text
from cogagent.worlds.text.story import REBUILD, is_intact, read_story

MAX_JSON_BYTES = 10_000_000
_SUFFIXES = (".ulx", ".json", ".z8")
"""Of a game's files, the one with the last of these is played."""


class _Quest(Shape):
    reward: float = 1


class _Game(Shape):
    world: list[Any]
    quests: list[_Quest]
    infos: list[Any]
    metadata: dict[str, Any] = {}  # noqa: RUF012


def game_files(path: Path) -> list[Path]:
    """A game, or each game in a folder: its .z8 file if it has one, or else its .json file."""
    if not path.is_dir():
        return [_checked(path)]
    files = sorted(path.glob("[!.]*"))
    games = {each.stem: each for suffix in _SUFFIXES for each in files if each.suffix.lower() == suffix}
    if not games:
        hint = "".join([f"; name a folder in it, such as {each}" for each in files if each.is_dir()][:1])
        raise InputError(f"{path} has no TextWorld games (.z8 or .json files){hint}")
    return [_checked(games[stem]) for stem in sorted(games)]


def json_of(game: Path) -> Path:
    """The .json file of a game, in either letter case."""
    files = (game, game.with_suffix(".json"), game.with_suffix(".JSON"))
    return next((file for file in files if file.suffix.lower() == ".json" and file.exists()), files[1])


def metadata_of(game: Path) -> dict[str, Any]:
    """What the maker of a game noted about it."""
    return dict(_described(json_of(game))[1].get("metadata", {}))


def read_game(path: Path) -> tuple[str, Any]:
    """The text of a game's .json file, and TextWorld's ``Game``."""
    textworld, described = require("textworld", "text"), json_of(path)
    text, game = _described(described)
    try:
        return text, textworld.Game.deserialize(game)
    except Exception as error:
        raise InputError(f"{described} is not a TextWorld game ({type(error).__name__}: {error})") from error


def load_game(path: Path) -> tuple[Path, Any]:
    """A game's story file, and TextWorld's ``Game``."""
    textworld, described = require("textworld", "text"), json_of(path)
    text, game = read_game(path)
    if path != described:
        return path, game
    digest = hashlib.sha256(f"{textworld.__version__} {text}".encode()).hexdigest()[:24]
    story = in_cache("textworld", digest, "tw-game.z8")
    if not story.exists():
        _compile(textworld, game, story, described)
    return story, game


def _checked(path: Path) -> Path:
    if path.suffix.lower() == ".ulx":
        raise InputError(f"{path} cannot be played: {REBUILD}")
    described = json_of(path)
    if path.suffix.lower() != ".json":
        story = read_story(path)
        if not described.exists():
            raise InputError(f"there is no file {described}; without it, play {path.name} in the world `jericho`")
        if not is_intact(story):
            raise InputError(f"{path} is damaged: its checksum is wrong. Give {described.name}, to compile it again")
    _check_once(described, described.stat().st_mtime_ns if described.exists() else 0)
    return path


@lru_cache(maxsize=1 << 16)
def _check_once(path: Path, changed: int) -> None:
    """A damaged game is refused before the run, and not when its turn comes."""
    _described(path)


def _described(path: Path) -> tuple[str, dict[str, Any]]:
    game = parse_json(text := read_text(path, MAX_JSON_BYTES), path)
    if not isinstance(game, dict) or "world" not in game:
        raise InputError(f"{path} is not a TextWorld game; if it is in a folder of games, move it out")
    return text, _Game.check(game, path)


def _compile(textworld: Any, game: Any, story: Path, source: Path) -> None:
    with tempfile.TemporaryDirectory(dir=make_folder(story.parent.parent)) as scratch:
        options = textworld.GameOptions()
        options.path = str(Path(scratch, "game", story.name))
        try:
            textworld.generator.compile_game(game, options)
        except textworld.generator.inform7.CouldNotCompileGameError as error:
            raise InputError(f"{source}: Inform 7 cannot compile it: {str(error).strip()[-800:]}") from error
        except (LookupError, TypeError, ValueError, AttributeError, AssertionError) as error:
            raise InputError(f"{source}: TextWorld cannot compile it ({type(error).__name__}: {error})") from error
        with suppress(OSError):  # Another process may have compiled it first.
            Path(scratch, "game").rename(story.parent)
