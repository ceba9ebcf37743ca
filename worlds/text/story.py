"""Story files: finding one by name or path, and refusing what the emulator could not run."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import ValidationInfo, WrapValidator

from cogagent import data
from cogagent.errors import InputError, suggest
from cogagent.files.paths import InputPath

MAX_BYTES = 1 << 20
"""Twice the most that a Z-machine can address."""
REBUILD = (
    "it is a Glulx game, which Jericho and TextWorld do not play. For a TextWorld game, give the .json file that "
    "was made with it, or run `tw-make` again with `--format z8`; for any other, compile its source to Z-code (.z8)"
)


def find_story(name: str) -> Path:
    """The story file of a game in the data set ``jericho``, such as "zork1"."""
    folder = data.path_of("jericho")
    names = {Path(file).stem: file for file in data.data_sets()["jericho"]["files"]}
    names |= {path.stem.lower(): path.name for path in sorted(folder.glob("*.z[1-8]"))}
    if name.lower() not in names:
        raise InputError(f"there is no game '{name}' in {folder}; {suggest(name, names)}")
    if not (path := folder / names[name.lower()]).exists():
        raise InputError(f"there is no file {path}; download the games with `cogagent data jericho`")
    return path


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


def _problem(story: bytes, path: Path) -> str | None:
    if story.startswith(b"Glul") or path.suffix.lower() in (".ulx", ".gblorb"):
        return REBUILD
    if story.startswith(b"FORM"):
        return "it is a Blorb archive; take the story file out of it, for example with `rezrov`"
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
    sound = 64 <= min(start, dictionary, objects, variables) and max(objects, variables) < dynamic
    if not sound or max(start, dictionary, dynamic) >= length_of(story) or (story[0] == 3 and story[1] & 1):
        return "its header is damaged, or it is not a Z-machine story file"
    return None


def _named_or_path(written: Any, as_path: Any, info: ValidationInfo) -> Any:
    if not isinstance(written, str | int) or not str(written).replace("-", "").replace("_", "").isalnum():
        return as_path(written)
    path = find_story(str(written))
    if info.context:
        info.context.inputs[str(written)] = path
    return path


StoryPath = Annotated[InputPath, WrapValidator(_named_or_path)]
"""A setting that is a game's name, or else the path of a story file."""
