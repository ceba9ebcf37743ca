"""Goes through a user's tar archive, within a limit on what it unpacks to."""

import lzma
import tarfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from cogagent.errors import InputError

MAX_BYTES = 4_000_000_000
MAX_MEMBERS = 1_000_000
_MAX_HEADER = 1_000_000

T = TypeVar("T")


class _Member(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """The hook that tarfile gives subclasses. It would read a long name or a pax header of any size at once."""
        if not self.isfile() and self.size > _MAX_HEADER:
            raise tarfile.ReadError("a header is too long")
        return super()._proc_member(archive)  # type: ignore[misc]


def each_file(path: Path, take: Callable[[tarfile.TarFile, tarfile.TarInfo], T]) -> Iterator[T]:
    """What ``take`` makes of each plain file."""
    total = 0
    try:
        with tarfile.open(path, tarinfo=_Member) as archive:
            for number, member in enumerate(archive, 1):
                if (total := total + member.size) > MAX_BYTES or number > MAX_MEMBERS:
                    limit = f"{MAX_BYTES / 1e9:g} GB or {MAX_MEMBERS:,} files"
                    raise InputError(f"{path}: more than the limit of {limit}; unpack it, and name the folder")
                if member.isfile():
                    yield take(archive, member)
    except (OSError, EOFError, tarfile.TarError, lzma.LZMAError, zlib.error, RecursionError) as error:
        raise InputError(f"{path}: damaged, or neither a folder nor a tar archive") from error
