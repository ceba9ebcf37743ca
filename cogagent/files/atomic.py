"""Writes a file whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from cogagent.errors import CogagentError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a failure of the disk, such as a full one, under the file's name."""
    try:
        yield
    except OSError as error:
        raise CogagentError(f"{path}: cannot write: {error.strerror}") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of ``path`` once the block has ended well and its bytes are on the disk."""
    with writing(path):
        target = path.resolve()
        partial = target.with_name(f".{secrets.token_hex(6)}.partial")
        try:
            with partial.open("wb") as file:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


def lock_of(path: Path) -> FileLock:
    """The lock for reading, changing and saving a file."""
    target = path.resolve()
    return FileLock(target.with_name(f".{target.name}.lock"))


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file's bytes."""
    with replacing(path) as file:
        file.write(content)
