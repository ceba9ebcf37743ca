"""A cell: the unit of work that runs anywhere, and is never done twice. Its folder holds all that it made."""

import os
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cogagent.errors import InputError
from cogagent.experiments.condition import Condition
from cogagent.files.arrays import Format
from cogagent.files.atomic import write_atomically, writing
from cogagent.files.json_file import Shape
from cogagent.files.lines import LineWriter, read_lines, to_json
from cogagent.memory.stored import MEMORY_FILE as MEMORY_FILE

CHECKPOINT = Format("checkpoint", 1)
CHECKPOINT_FILE = "checkpoint.safetensors"
DONE_FILE = "done.json"
STREAMS = ("world", "memory", "policy")
PROGRESS_SECONDS = 0.5


@dataclass
class Record:
    """What a cell did, apart from its tables."""

    metrics: dict[str, float] = field(default_factory=dict)
    steps: int = 0
    faults: int = 0
    privileges: dict[str, list[str]] = field(default_factory=dict)
    """By phase."""
    cpu_seconds: float = 0.0


class _Done(Shape):
    record: Record
    sizes: dict[str, int]


@dataclass
class Cell:
    """One condition, one seed, and one of the parts into which the study splits that seed's work."""

    condition: Condition
    seed: int
    part: Any
    folder: Path
    watch: Callable[[Mapping[str, Any]], None] | None = None
    """Shows each row of a trace as it is made."""
    record: Record = field(default_factory=Record)
    _tables: dict[str, LineWriter] = field(default_factory=dict)
    _reported: float = 0.0
    _cpu: float = 0.0

    def rng(self, stream: str) -> np.random.Generator:
        """The start of the "world", "memory" or "policy" stream. It depends on the seed alone."""
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=(STREAMS.index(stream),)))

    def write(self, table: str, row: Mapping[str, Any]) -> None:
        """Add a row to a table. The run folder's TABLE.jsonl joins those of all cells."""
        if table not in self._tables:
            self._tables[table] = LineWriter(self.folder / f"{table}.jsonl")
        self._tables[table].append({"condition": self.condition.name, "seed": self.seed, **row})

    def read(self, table: str) -> Iterator[dict[str, Any]]:
        """The rows of one of this cell's tables."""
        if table in self._tables:
            with writing(self.folder):
                self._tables[table].file.flush()
        return read_lines(self.folder / f"{table}.jsonl")

    def beside(self, name: str) -> Path:
        """A file next to the cell's folder. A resumed cell finds it as it was left, and not as at a checkpoint."""
        return self.folder.with_name(f"{self.folder.name}-{name}")

    def progress(self, share: float) -> None:
        """Tell the progress bars how much of the cell is done."""
        if time.monotonic() > self._reported + PROGRESS_SECONDS:
            self._reported = time.monotonic()
            with writing(self.folder):
                (self.folder / "progress").write_text(f"{share:.4f}", encoding="utf-8")

    def checkpoint(self, state: Mapping[str, Any]) -> None:
        """Keep arrays and JSON values, with the tables as they are now. A resumed cell finds them in ``restored``."""
        for table in self._tables.values():
            table.sync()
        sizes = {path.name: path.stat().st_size for path in self.folder.glob("*.jsonl")}
        own = {"sizes": sizes, "record": vars(self._timed())}
        CHECKPOINT.save(self.folder / CHECKPOINT_FILE, {**state, "cell": own})

    @cached_property
    def restored(self) -> dict[str, Any] | None:
        """The state at the last checkpoint, if there was one."""
        path = self.folder / CHECKPOINT_FILE
        return CHECKPOINT.load(path) if path.exists() else None

    @property
    def finished(self) -> bool:
        """Whether the folder holds the whole of the cell's work."""
        return (self.folder / DONE_FILE).exists()

    def load(self) -> None:
        """Read a finished cell's record."""
        path = self.folder / DONE_FILE
        try:
            done = _Done.model_validate_json(path.read_bytes())
            self.record = done.record
            whole = all((self.folder / name).stat().st_size == size for name, size in done.sizes.items())
        except (OSError, ValueError):
            whole = False
        if not whole:
            raise InputError(f"{self.folder}: damaged; delete this folder, and --resume will make it again")

    def run(self) -> None:
        """Do the cell's work, or what is left of it. A study may vary ``condition`` until it returns."""
        self._reported, self._cpu = time.monotonic(), _cpu_seconds()
        with writing(self.folder):
            self._rewind()
        with ExitStack() as stack:
            stack.callback(self._close_tables)
            stack.callback(setattr, self, "condition", self.condition)
            metrics = self.condition.study.build().run(self)
            self.record.metrics = {name: float(value) for name, value in metrics.items()}
            for table in self._tables.values():
                table.sync()
        (self.folder / "progress").unlink(missing_ok=True)
        sizes = {path.name: path.stat().st_size for path in self.folder.glob("*.jsonl")}
        write_atomically(self.folder / DONE_FILE, to_json({"record": vars(self._timed()), "sizes": sizes}).encode())

    def _close_tables(self) -> None:
        while self._tables:
            self._tables.popitem()[1].close()

    def _timed(self) -> Record:
        now = _cpu_seconds()
        self.record.cpu_seconds += now - self._cpu
        self._cpu = now
        return self.record

    def _rewind(self) -> None:
        """Drop whatever was written after the last checkpoint. A cell inside this one keeps its own work."""
        if self.restored is None:
            self.folder.mkdir(parents=True, exist_ok=True)
            for path in self.folder.iterdir():
                if not path.is_dir():
                    path.unlink()
                elif not any((path / name).exists() for name in (DONE_FILE, CHECKPOINT_FILE)):
                    shutil.rmtree(path)
            return
        self.record, sizes = Record(**self.restored["cell"]["record"]), self.restored["cell"]["sizes"]
        for name in {*sizes, *(path.name for path in self.folder.glob("*.jsonl"))}:
            path = self.folder / Path(name).name
            if not path.exists() or path.stat().st_size < sizes.get(name, 0):
                raise InputError(f"{path}: damaged; delete its folder, and --resume will make it again")
            os.truncate(path, sizes.get(name, 0))


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system
