"""A study's games. It keeps its own copies, so that the ratings always belong to what was played."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cogagent.errors import InputError
from cogagent.files.atomic import write_atomically, writing
from cogagent.quests.assembly import assemble
from cogagent.quests.drawing import METHODS
from cogagent.quests.making import FORMAT, make_quests, write_quest
from cogagent.quests.recipe import Recipe, Step
from cogagent.quests.theme import load_theme
from cogagent.worlds.text.compiling import game_files, json_of, metadata_of

GENERATED = (("random", 4), ("markov", 4), ("markov", 8))
"""The method and ingredients of the designs that need neither a person nor a trained model."""
_PRACTICE = Recipe(("carrot", "salt"), "Practice", (Step("slice", "carrot"), Step("fry", "carrot")))


class Entry(NamedTuple):
    """A game of the study. Those with the same ``design`` and ``rooms`` are one condition."""

    name: str
    design: str
    rooms: int


def entries_of(paths: Sequence[Path]) -> dict[Entry, Path]:
    """The quests in some files and folders."""
    entries: dict[Entry, Path] = {}
    for story in (file for path in paths for file in game_files(path)):
        entry = _entry(story := story if story.suffix == ".Z8" else story.with_suffix(".z8"))
        if entries.setdefault(entry, story).read_bytes() != story.read_bytes():
            raise InputError(f"{story} and {entries[entry]} are different quests with one name; rename one")
    if len(entries) < 2:
        raise InputError("a study needs at least two quests, since each participant plays two")
    return entries


def collect(paths: Sequence[Path], folder: Path) -> list[Entry]:
    """Fill a new study's folder with these quests, or with generated ones, and with a practice game."""
    with tempfile.TemporaryDirectory() as scratch:
        for method, ingredients in () if paths else GENERATED:
            for rooms in (1, 5):
                make_quests(scratch, method, ingredients=ingredients, rooms=rooms, seed=rooms)
        entries = entries_of(paths or [Path(scratch)])
        design = assemble(_PRACTICE, load_theme(), 1, np.random.default_rng(0))
        practice = write_quest(design, Path(scratch), {"method": "design", "seed": 0}).story
        with writing(folder):
            story_of(folder, None).parent.mkdir(parents=True, exist_ok=True)
            for name, source in [(None, practice), *((entry.name, story) for entry, story in entries.items())]:
                for suffix, file in ((".json", json_of(source)), (".z8", source)):
                    write_atomically(story_of(folder, name).with_suffix(suffix), file.read_bytes())
    return list(entries)


def story_of(folder: Path, name: str | None) -> Path:
    """The file of a study's game, or with None of its practice game."""
    return folder / "games" / ("tw-practice.z8" if name is None else f"{name}.z8")


def _entry(story: Path) -> Entry:
    described, metadata = json_of(story), metadata_of(story)
    try:
        about, size = metadata["quest"], len(metadata["ingredients"])
        version, method, rooms = about["version"], about["method"], int(about["rooms"])
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise InputError(f"{described} is not a quest from `cogagent quest make`") from error
    if version != FORMAT or method not in (*METHODS, "design"):
        raise InputError(f"{described} is from another version of cogagent; make it again")
    if not story.exists():
        raise InputError(f"there is no file {story}")
    name = re.sub(r"[^\w-]", "_", story.stem)
    name = name if name.startswith("tw-") and name != "tw-practice" else f"tw-{name}-quest"
    return Entry(name, method if method == "design" else f"{method}-{size}", rooms)
