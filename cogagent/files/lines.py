"""JSON Lines: tables that grow a row at a time."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cogagent.errors import InputError
from cogagent.files.atomic import writing


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be stored as JSON")


to_json = json.JSONEncoder(default=_plain).encode
"""JSON on one line, from plain values and numpy's."""


_to_strict_json = json.JSONEncoder(default=_plain, allow_nan=False).encode


def _line(row: Mapping[str, Any]) -> bytes:
    """JSON has no NaN or infinity: those become null."""
    try:
        text = _to_strict_json(row)
    except ValueError:
        text = to_json(json.loads(to_json(row), parse_constant=lambda _: None))
    return f"{text}\n".encode()


def read_lines(path: Path) -> Iterator[dict[str, Any]]:
    """The rows of a file; none if it is not there."""
    if path.exists():
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    yield json.loads(line)
                except ValueError as error:
                    raise InputError(f"{path}, line {number}: damaged ({error})") from error


class LineWriter:
    """Appends rows to a file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with writing(path):
            self.file = path.open("ab")

    def append(self, row: Mapping[str, Any]) -> None:
        """Add a row."""
        with writing(self.path):
            self.file.write(_line(row))

    def sync(self) -> int:
        """Put the rows so far on the disk. Returns the file's size."""
        with writing(self.path):
            self.file.flush()
            os.fsync(self.file.fileno())
        return self.file.tell()

    def close(self) -> None:
        """Close the file."""
        with writing(self.path):
            self.file.close()
