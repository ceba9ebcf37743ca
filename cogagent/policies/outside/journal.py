"""An agent's answers, put on the disk as it gives them, so that a run that was killed need not ask again."""

import json
import os
from contextlib import closing
from pathlib import Path
from typing import Any

from cogagent.errors import InputError
from cogagent.files.atomic import writing
from cogagent.files.lines import LineWriter, read_lines

VERSION = 1


class Journal:
    """A JSON Lines file with a row for each step. With no path, nothing is kept."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._answers: dict[str, str] = {}
        if path and path.exists():
            with writing(path):  # A kill may have cut the last row short.
                os.truncate(path, path.read_bytes().rfind(b"\n") + 1)
            for number, row in enumerate(read_lines(path), 1):
                if row.get("version") != VERSION:
                    raise InputError(f"{path}, line {number}: not a row of a version {VERSION} journal")
                self._answers[row["history"]] = row["action"]

    def answer(self, history: str) -> str | None:
        """What the agent said before the run was interrupted, at the point that has this hash."""
        return self._answers.get(history)

    def add(self, row: dict[str, Any]) -> None:
        """Put a step on the disk. What JSON cannot hold is stored as its text."""
        if self.path:
            with closing(LineWriter(self.path)) as writer:
                writer.append({"version": VERSION} | row | {"stats": _plain(row["stats"])})
                writer.sync()


def _plain(stats: Any) -> Any:
    return json.loads(json.dumps(stats, default=str, skipkeys=True))
