"""What a Malmo body needs from its connection to a game."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field

from cogagent.skills.body import BodyError

Seconds = Annotated[float, Field(gt=0, le=3600)]
Port = Annotated[int, Field(ge=1, le=65535)]


class Link(ABC):
    """A connection to a Minecraft that runs Malmo's mod. It fails with ``BodyError``, within a deadline."""

    name: str
    """How messages refer to the game."""
    timeout: float
    """Seconds that the game may take to answer, or to carry out an action."""
    start_timeout: float
    """Seconds that the game may take to start a mission."""

    @abstractmethod
    def start(self, mission: str) -> None:
        """End any mission, and start one from its XML."""

    @abstractmethod
    def step(self, commands: Sequence[str]) -> Mapping[str, Any]:
        """Send Malmo commands, and get a later tick's observation than the last, with Malmo's keys.

        It may be from before the commands, and it may lack keys or be empty.
        """

    @abstractmethod
    def close(self) -> None:
        """Let go of the game. The next ``start`` connects again."""

    def ended(self) -> BodyError:
        """The error for a mission that ends under a living player."""
        return BodyError(
            f"{self.name} ended the mission: another program may have started one, or the world was closed"
        )
