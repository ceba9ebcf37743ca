"""Reads a user's text file."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from math import inf
from pathlib import Path, PurePath
from typing import Any, BinaryIO

from cogagent.errors import InputError

_UNPACKERS: dict[str, Callable[[Path], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_AT_ONCE = 1 << 26


def read_text(path: Path, max_bytes: float = inf) -> str:
    """The text of a file, as ``decode`` gives it. One that ends in .gz, .bz2 or .xz is unpacked, within the limit."""
    content = bytearray()
    try:
        size = path.stat().st_size
        with _UNPACKERS.get(path.suffix.lower(), lambda plain: plain.open("rb"))(path) as file:
            while size <= max_bytes and (piece := file.read(_AT_ONCE)):
                content += piece
                size = len(content)
                if size == _AT_ONCE and max_bytes < inf and file.seekable() and _goes_past(file, int(max_bytes)):
                    size = int(max_bytes) + 1
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or f'cannot be unpacked ({error})'}") from error
    if size > max_bytes:
        raise InputError(f"{path}: larger than the limit of {max_bytes / 1e6:g} MB")
    return decode(content, path)


def _goes_past(file: BinaryIO, limit: int) -> bool:
    """Looks ahead without keeping what is unpacked on the way."""
    place = file.tell()
    file.seek(limit)
    beyond = file.read(1)
    file.seek(place)
    return bool(beyond)


def plain_name(path: PurePath) -> PurePath:
    """A file's name without the suffix of any compression."""
    return path.with_suffix("") if path.suffix.lower() in _UNPACKERS else path


def plain_suffix(path: PurePath) -> str:
    """A file's suffix in lower case, before that of any compression."""
    return plain_name(path).suffix.lower()


def decode(content: bytes | bytearray, path: Path) -> str:
    """UTF-8 text, without its byte-order mark and with plain line ends."""
    try:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from error
    if "\0" in text:
        raise InputError(f"{path}: not UTF-8 text; save the file as UTF-8")
    return text
