"""The outputs of a frozen encoder, each computed once and kept on disk."""

import hashlib
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cogagent.cache import in_cache
from cogagent.errors import CogagentError
from cogagent.files.atomic import make_folder
from cogagent.neural.pretrained import identity

CACHE_VERSION = 1
BATCH = 64
KEPT_IN_MEMORY = 100_000
Vectors = NDArray[np.float32]


class VectorCache(ABC):
    """Vectors by name, in one file for each ``kind`` of input and each ``model``."""

    def __init__(self, kind: str, model: str | Path) -> None:
        digest = hashlib.sha256(identity(model).encode(errors="replace")).hexdigest()[:24]
        self.path = in_cache(kind, f"{digest}-v{CACHE_VERSION}.sqlite")
        self._known: dict[str, Vectors] = {}

    @abstractmethod
    def _encode(self, names: list[str]) -> NDArray[np.float16]:
        """Compute at most ``BATCH`` vectors."""

    def _look_up(self, names: Sequence[str]) -> Vectors:
        if len(self._known) > KEPT_IN_MEMORY:
            self._known.clear()
        if missing := [name for name in dict.fromkeys(names) if name not in self._known]:
            self._fetch(missing)
        return np.array([self._known[name] for name in names])

    def _fetch(self, names: list[str]) -> None:
        keys = {name: hashlib.sha256(name.encode(errors="replace")).digest()[:16] for name in names}
        with self._database() as database:
            query = "SELECT vector FROM meanings WHERE phrase = ?"
            rows = {name: database.execute(query, (key,)).fetchone() for name, key in keys.items()}
        stored = {name: row[0] for name, row in rows.items() if row}
        new = sorted((name for name in names if name not in stored), key=len)
        for start in range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            stored.update(zip(batch, (row.tobytes() for row in self._encode(batch)), strict=True))
        if new:
            with self._database() as database:
                added = ((keys[name], stored[name]) for name in new)
                database.executemany("INSERT OR IGNORE INTO meanings VALUES (?, ?)", added)
        self._known.update({name: np.frombuffer(row, "<f2").astype(np.float32) for name, row in stored.items()})

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        make_folder(self.path.parent)
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS meanings (phrase BLOB PRIMARY KEY, vector BLOB)")
                yield database
        except sqlite3.Error as error:
            raise CogagentError(f"{self.path}: {error}; it is only a cache, and can be deleted") from error
