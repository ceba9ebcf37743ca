"""A memory file that is being changed. It has one keeper at a time, as two would lose each other's learning."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from cogagent.errors import InputError
from cogagent.files.atomic import discard_partials, lock_of, writing
from cogagent.memory.associative import AssociativeMemory
from cogagent.memory.stored import MEMORY

KEEP_SECONDS = 5.0
MARK = "kept by"
"""The entry in which a keeper signs the file. Any other writer drops it."""


class Keeper:
    """Holds a file's lock until ``release``, which any thread may call."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.mark: str | None = None
        self.owed = 0
        """The sightings that the file has, and that a memory must have too before it replaces the file."""
        self._lock = FileLock(lock_of(path).lock_file, thread_local=False)
        self._saved = time.monotonic()

    @classmethod
    def claim(cls, path: Path) -> Self | None:
        """The file's keeper, or None if it has another."""
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            keeper = cls(path)
            try:
                keeper._lock.acquire(blocking=False)
            except Timeout:
                return None
        discard_partials(path)
        return keeper

    def save(self, memory: AssociativeMemory) -> None:
        """Replace the file, unless it still knows more."""
        if not self.owed or _sightings(memory) >= self.owed:
            self.owed = 0
            MEMORY.save(self.path, memory.entries() | ({MARK: self.mark} if self.mark else {}))
        self._saved = time.monotonic()

    def save_if_due(self, memory: AssociativeMemory) -> None:
        """Save, if the last time was ``KEEP_SECONDS`` ago."""
        if time.monotonic() >= self._saved + KEEP_SECONDS:
            self.save(memory)

    def read_mark(self) -> str | None:
        """The mark of the file's last writer."""
        return MEMORY.load(self.path).get(MARK)

    def go_back(self, mark: str) -> None:
        """Keep the file for an earlier state of its memory, which will learn the same again."""
        self.mark = mark
        self.owed = _sightings(AssociativeMemory.load(self.path)) if self.path.exists() else 0

    def release(self) -> None:
        """Leave the file to others."""
        self._lock.release()


def _sightings(memory: AssociativeMemory) -> int:
    return sum(sum(memory.counts(name).values()) for name in memory.relations)


@contextmanager
def changing(path: Path) -> Iterator[AssociativeMemory]:
    """The memory in a file, or a new one. It is saved if all goes well, and other commands wait their turn."""
    if path.is_dir():
        raise InputError(f"{path}: a folder, not a file")
    with writing(path):
        lock = lock_of(path)
        try:
            held = lock.acquire(timeout=1)
        except Timeout:
            print(f"waiting for the run or command that is changing {path}", file=sys.stderr)
            held = lock.acquire()
    with held:
        discard_partials(path)
        memory = AssociativeMemory.load(path) if path.exists() else AssociativeMemory()
        yield memory
        memory.save(path)
