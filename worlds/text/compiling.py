"""TextWorld's game files: a story with the .json file that describes it, compiled from that file if need be."""

import hashlib
import json
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from cogagent.errors import InputError, require
from cogagent.files.atomic import writing
from cogagent.files.text_file import read_text
from cogagent.worlds.text.story import REBUILD, read_story

MAX_JSON_BYTES = 32 << 20


def game_files(path: Path) -> list[Path]:
    """A game, or each game in a folder: its .z8 file if it has one, or else its .json file."""
    if not path.is_dir():
        return [_checked(path)]
    games = {each.stem: each for suffix in ("ulx", "json", "z8") for each in path.glob(f"[!.]*.{suffix}")}
    if not games:
        raise InputError(f"{path} has no TextWorld games (.z8 or .json files)")
    return [_checked(games[stem]) for stem in sorted(games)]


def read_game(path: Path) -> tuple[str, Any]:
    """The text of a game's .json file, and TextWorld's ``Game``."""
    textworld, described = require("textworld", "text"), path.with_suffix(".json")
    text = read_text(described, MAX_JSON_BYTES)
    try:
        return text, textworld.Game.deserialize(json.loads(text))
    except json.JSONDecodeError as error:
        raise InputError(f"{described}, line {error.lineno}: not JSON ({error.msg})") from error
    except Exception as error:
        raise InputError(f"{described} is not a TextWorld game ({type(error).__name__}: {error})") from error


def load_game(path: Path) -> tuple[Path, Any]:
    """A game's story file, and TextWorld's ``Game``."""
    textworld, described = require("textworld", "text"), path.with_suffix(".json")
    text, game = read_game(path)
    if path != described:
        return path, game
    digest = hashlib.sha256(f"{textworld.__version__} {text}".encode()).hexdigest()[:24]
    story = platformdirs.user_cache_path("cogagent") / "textworld" / digest / "tw-game.z8"
    if not story.exists():
        _compile(textworld, game, story, described)
    return story, game


def _checked(path: Path) -> Path:
    if path.suffix.lower() == ".ulx":
        raise InputError(f"{path} cannot be played: {REBUILD}")
    if path.suffix != ".json":
        read_story(path)
        if not (described := path.with_suffix(".json")).exists():
            raise InputError(f"there is no file {described}; without it, play {path.name} in the world `jericho`")
    return path


def _compile(textworld: Any, game: Any, story: Path, source: Path) -> None:
    with writing(story):
        story.parent.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=story.parent.parent) as scratch:
        options = textworld.GameOptions()
        options.path = str(Path(scratch, "game", story.name))
        try:
            textworld.generator.compile_game(game, options)
        except textworld.generator.inform7.CouldNotCompileGameError as error:
            raise InputError(f"{source}: Inform 7 cannot compile it: {str(error).strip()[-800:]}") from error
        with suppress(OSError):  # Another process may have compiled it first.
            Path(scratch, "game").rename(story.parent)
