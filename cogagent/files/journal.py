"""Rows that reach the disk one by one, so that a run that was killed need not do that work again."""

import os
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from cogagent.errors import InputError
from cogagent.files.atomic import writing
from cogagent.files.lines import LineWriter, read_lines


class Journal:
    """A JSON Lines file whose rows carry a ``version``. With no path, nothing is kept."""

    def __init__(self, path: Path | None, version: int) -> None:
        self.path, self.version = path, version

    def recover(self) -> list[dict[str, Any]]:
        """The rows that an interrupted run left. One that the kill cut short is removed."""
        if not (self.path and self.path.exists()):
            return []
        with writing(self.path):
            os.truncate(self.path, self.path.read_bytes().rfind(b"\n") + 1)
        rows = list(read_lines(self.path))
        for number, row in enumerate(rows, 1):
            if row.get("version") != self.version:
                raise InputError(f"{self.path}, line {number}: not a row of a version {self.version} journal")
        return rows

    def add(self, row: Mapping[str, Any]) -> None:
        """Put a row on the disk."""
        if self.path:
            with closing(LineWriter(self.path)) as writer:
                writer.append({"version": self.version, **row})
                writer.sync()
