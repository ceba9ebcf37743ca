"""Where a list of tasks has got to, kept on the disk, so that a resumed run does no finished task again."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from cogagent.files.journal import Journal
from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.live.tasks import TaskResult

VERSION = 1


class Footing(NamedTuple):
    """Where the player stands, and what it carries."""

    position: Vector
    inventory: Mapping[str, int]


class Progress(NamedTuple):
    """What an interrupted run did of one episode's list."""

    results: list[TaskResult]
    start: Vector | None
    latest: Footing | None
    in_task: bool
    """Whether ``latest`` is the start of a task that has no result."""


class Diary:
    """A row as each task of the list begins, and another as it ends. An episode is known by its seed."""

    def __init__(self, path: Path | None) -> None:
        self._journal = Journal(path, VERSION)
        self._earlier: dict[int, list[dict[str, Any]]] = {}
        for row in self._journal.recover():
            self._earlier.setdefault(row["seed"], []).append(row)

    def progress(self, seed: int) -> Progress:
        """Nothing, unless the run is a resumed one."""
        rows = self._earlier.get(seed, [])
        results = [TaskResult.of(row["result"]) for row in rows if row["result"]]
        footings = [Footing(tuple(row["at"][0]), row["at"][1]) for row in rows if row["at"]]
        if not footings:
            return Progress(results, None, None, False)
        return Progress(results, footings[0].position, footings[-1], not rows[-1]["result"])

    def note(self, seed: int, at: Footing | None, result: TaskResult | None = None) -> None:
        """A task begins or, with a ``result``, ends."""
        self._journal.add({"seed": seed, "at": at, "result": None if result is None else asdict(result)})
