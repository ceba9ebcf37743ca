"""How live play fails."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from cogagent.errors import InputError
from cogagent.files.controls import without_controls
from cogagent.skills.body import BodyError

_TOKEN = re.compile(r"[\w.+=~-]{48,}")


def printable(text: str) -> str:
    """Words from a server or a library, on one line, without terminal codes or anything as long as a token."""
    return _TOKEN.sub("[removed]", " ".join(without_controls(text, " ").split()))[:500]


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn pydantic's account of wrong settings into an ``InputError`` of one line."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"{key}: " for key in first["loc"][:1])
        raise InputError(place + first["msg"].removeprefix("Value error, ")) from None


class LiveError(BodyError):
    """The game, the connection or the bridge failed.

    ``kind`` is refused, version, timeout, disconnected, kicked, died, unloaded, crashed, or for a failure
    to set up, old, item, view and bridge.
    """

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(kind, message)
        self.kind, self.message = kind, message

    def __str__(self) -> str:
        return self.message

    @property
    def passing(self) -> bool:
        """Whether joining again may help. A kick is someone's decision, so it is not retried."""
        return self.kind in ("refused", "timeout", "disconnected", "crashed")
