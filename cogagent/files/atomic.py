"""Writes a file whole or not at all."""

import os
import secrets
import zlib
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


def make_folder(folder: Path) -> Path:
    """The folder, which then exists."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of ``path`` once the block has ended well and its bytes are on the disk."""
    with writing(path):
        target = path.resolve()
        partial = target.with_name(f"{_draft_of(target)}{secrets.token_hex(6)}.partial")
        try:
            with partial.open("wb") as file:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise


def discard_partials(path: Path) -> None:
    """Remove what killed writers of a file left beside it. The caller is its only writer."""
    target = path.resolve()
    with writing(path):
        for partial in target.parent.glob(f"{_draft_of(target)}*.partial"):
            partial.unlink(missing_ok=True)


def _draft_of(target: Path) -> str:
    """A digest, since the name itself may be as long as a name can be."""
    return f".{zlib.crc32(os.fsencode(target.name)):08x}"


def lock_of(path: Path) -> FileLock:
    """The lock for reading, changing and saving a file."""
    target = path.resolve()
    return FileLock(target.with_name(f".{target.name}.lock"))


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file's bytes."""
    with replacing(path) as file:
        file.write(content)
