"""A memory file that is saved as its agent learns. It has one keeper, as two would lose each other's learning."""

import time
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from cogagent.files.atomic import lock_of, writing
from cogagent.memory import AssociativeMemory

KEEP_SECONDS = 5.0


class Keeper:
    """Holds a file's lock until ``release``, which any thread may call."""

    def __init__(self, path: Path) -> None:
        self.path = path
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
        return keeper

    def save(self, memory: AssociativeMemory) -> None:
        """Replace the file."""
        memory.save(self.path)
        self._saved = time.monotonic()

    def save_if_due(self, memory: AssociativeMemory) -> None:
        """Save, if the last time was ``KEEP_SECONDS`` ago."""
        if time.monotonic() >= self._saved + KEEP_SECONDS:
            self.save(memory)

    def release(self) -> None:
        """Leave the file to others."""
        self._lock.release()
