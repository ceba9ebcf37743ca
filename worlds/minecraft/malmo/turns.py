"""A game plays one mission at a time, and takes commands for it from anyone. So this machine's runs take turns."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from threading import get_ident

from filelock import FileLock, Timeout

from cogagent.cache import in_cache
from cogagent.files.atomic import make_folder
from cogagent.skills.body import BodyError

TURN_SECONDS = 3600
"""How long a run waits for its turn."""

_threads: dict[str, int] = {}
"""Which of this process's threads has each game."""


@contextmanager
def turn_at(host: str, port: int) -> Iterator[None]:
    """Have a game to oneself."""
    game = f"{'127.0.0.1' if host == 'localhost' else host}:{port}"
    if _threads.get(game) == get_ident():
        raise BodyError(f"the game at {game} is in use by another world: close that first; loop.worlds must be 1")
    folder = make_folder(in_cache())
    lock = FileLock(folder / f"malmo-{sha256(game.encode()).hexdigest()[:16]}.lock", thread_local=False)
    _acquire(lock, game)
    _threads[game] = get_ident()
    try:
        yield
    finally:
        del _threads[game]
        lock.release()


def _acquire(lock: FileLock, game: str) -> None:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another run to finish with the game at {game}", file=sys.stderr)
        try:
            lock.acquire(TURN_SECONDS)
        except Timeout:
            raise BodyError(f"another run has been using the game at {game} for {TURN_SECONDS} s") from None
