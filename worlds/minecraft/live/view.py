"""The 3D view in the browser."""

import sys
from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import Field, StrictBool

from cogagent.skills import Skill
from cogagent.worlds.minecraft.live.body import LiveBody
from cogagent.worlds.minecraft.live.faults import LiveError

ViewSetting = StrictBool | Annotated[int, Field(ge=1024, le=65535)]
"""False for no view, true for one on any free port, or the port."""


class View:
    """A page on loopback that follows a body, and keeps its address when the body is replaced."""

    def __init__(self, setting: ViewSetting) -> None:
        self.wanted = setting is not False
        self.port = 0 if isinstance(setting, bool) else setting
        self._body: LiveBody | None = None

    @property
    def address(self) -> str:
        """The page's address, once it follows a body."""
        return f"http://127.0.0.1:{self.port}/"

    def follow(self, body: LiveBody) -> None:
        """Serve the page from this body's bridge."""
        if not self.wanted or body is self._body:
            return
        try:
            self.port = body.process.call("view", port=self.port)
        except LiveError as error:
            raise LiveError("view", f"could not start the 3D view: {error}. Try world.view: true") from None
        if self._body is None:
            print(f"The 3D view is at {self.address}", file=sys.stderr)
        self._body = body

    def show(self, skill: Skill, cues: Sequence[str], priors: Mapping[str, float] | None, status: str) -> None:
        """Put a decision beside the picture."""
        if self._body is not None:
            weights = {name: float(value) for name, value in (priors or {}).items() if abs(value) < float("inf")}
            self._body.process.tell("show", skill=str(skill), cues=list(cues), priors=weights, status=status)
