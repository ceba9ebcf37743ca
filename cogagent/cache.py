"""The user's cache, which holds only what can be made or downloaded again."""

from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from cogagent.files.atomic import make_folder, write_atomically


def in_cache(*parts: str) -> Path:
    """A place in the cache. It need not exist."""
    return user_cache_path("cogagent").joinpath(*parts)


def made_once(path: Path, make: Callable[[], bytes]) -> Path:
    """The file, which is written first if it is not there."""
    if not path.exists():
        make_folder(path.parent)
        write_atomically(path, make())
    return path
