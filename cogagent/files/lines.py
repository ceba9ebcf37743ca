"""JSON Lines: tables that grow a row at a time."""

import json
import os
from collections.abc import Collection, Iterator, Mapping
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


def read_lines(path: Path, keys: Collection[str] = ()) -> Iterator[dict[str, Any]]:
    """The rows of a file, which must all have the ``keys``; none if it is not there."""
    if not path.exists():
        return
    number = 0
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):  # noqa: B007
                if not line.isspace():
                    yield _row(line, keys)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}, line {number}: damaged ({getattr(error, 'msg', error)})") from error


def _row(line: bytes, keys: Collection[str]) -> dict[str, Any]:
    if not isinstance(row := json.loads(line), dict):
        raise ValueError("expected keys with values")
    for key in keys:
        if key not in row:
            raise ValueError(f"it has no '{key}'")
    return row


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
