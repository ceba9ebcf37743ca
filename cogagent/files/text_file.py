"""Reads a user's text file."""

import io
from math import inf
from pathlib import Path

from cogagent.errors import InputError


def read_text(path: Path, max_bytes: float = inf) -> str:
    """The text of a file, as ``decode`` gives it."""
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"{path}: larger than the limit of {max_bytes / 1e6:g} MB")
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def decode(content: bytes, path: Path) -> str:
    """UTF-8 text, without its byte-order mark and with plain line ends."""
    try:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from error
    if "\0" in text:
        raise InputError(f"{path}: not UTF-8 text; save the file as UTF-8")
    return text
