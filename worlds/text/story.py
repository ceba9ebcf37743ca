"""Story files: finding one by name or path, and refusing what the emulator could not run."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import ValidationInfo, WrapValidator

from cogagent import data
from cogagent.errors import InputError, suggest
from cogagent.files.paths import InputPath

DATA_SETS = ("jericho", "jericho-more")
MAX_BYTES = 1 << 20
"""Twice the most that a Z-machine can address."""
REBUILD = (
    "it is a Glulx game, which Jericho and TextWorld do not play. For a TextWorld game, give the .json file that "
    "was made with it, or run `tw-make` again with `--format z8`; for any other, compile its source to Z-code (.z8)"
)


def find_story(name: str) -> Path:
    """The story file of a game in the data folder, such as "zork1"."""
    folder = data.path_of("jericho")
    sets = {file: each for each in DATA_SETS for file in data.data_sets()[each]["files"]}
    names = {Path(file).stem.lower(): file for file in (*sets, *sorted(path.name for path in folder.glob("*.z[1-8]")))}
    if (file := names.get(name.lower())) is None:
        raise InputError(f"there is no game '{name}' in {folder}; {suggest(name, names)}")
    if not (folder / file).exists():
        raise InputError(f"there is no file {folder / file}; download it with `cogagent data {sets.get(file)}`")
    return folder / file


def read_story(path: Path) -> bytes:
    """A whole Z-machine story file."""
    try:
        with path.open("rb") as file:
            story = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if problem := _problem(story, path):
        raise InputError(f"{path} cannot be played: {problem}")
    return story


def word(story: bytes, address: int) -> int:
    """The 16-bit number at an address."""
    return int.from_bytes(story[address : address + 2])


def length_of(story: bytes) -> int:
    """The length that the header gives, or the file's where it gives none."""
    return word(story, 26) * (2 if story[0] <= 3 else 4 if story[0] <= 5 else 8) or len(story)


def is_intact(story: bytes) -> bool:
    """Whether the bytes add up to the header's checksum, as those of any story that Inform compiles do."""
    return int(np.frombuffer(story, np.uint8)[64 : length_of(story)].sum()) & 0xFFFF == word(story, 28)


def _problem(story: bytes, path: Path) -> str | None:
    if story.startswith(b"Glul") or path.suffix.lower() in (".ulx", ".gblorb"):
        return REBUILD
    if story.startswith(b"FORM"):
        return "it is a Blorb archive; give the story file that is inside it"
    if not story or not 1 <= story[0] <= 8:
        return "it is not a Z-machine story file (.z1 to .z8)" if story else "it is empty"
    if len(story) > MAX_BYTES:
        return f"it is larger than the limit of {MAX_BYTES:,} bytes, so it is not a Z-machine story file"
    if len(story) < 64:
        return f"it is cut short: {len(story)} bytes, where the header alone has 64"
    if story[0] == 6:
        return "it is a version 6 story, which needs graphics"
    if len(story) < length_of(story):
        return f"it is cut short: {len(story):,} of {length_of(story):,} bytes"
    start, dictionary, objects, variables, dynamic = (word(story, address) for address in range(6, 16, 2))
    sound = min(start, dictionary, objects, variables) >= 64 and max(objects, variables) < dynamic
    if not sound or max(start, dictionary, dynamic) >= length_of(story) or (story[0] == 3 and story[1] & 1):
        return "its header is damaged, or it is not a Z-machine story file"
    return None


def story_path(game: str | Path) -> Path:
    """The story file that a name or a path stands for, once it is known to be playable."""
    path = find_story(str(game)) if _is_name(game) else Path(game)
    read_story(path)
    return path


def _is_name(written: Any) -> bool:
    return isinstance(written, str | int) and str(written).replace("-", "").replace("_", "").isalnum()


def _named_or_path(written: Any, as_path: Any, info: ValidationInfo) -> Any:
    if not _is_name(written):
        return story_path(as_path(written))
    path = story_path(str(written))
    if info.context:
        info.context.inputs[str(written)] = path
    return path


StoryPath = Annotated[InputPath, WrapValidator(_named_or_path)]
"""A setting that is a game's name, or else the path of a story file."""
