"""The Minecraft primitives. Skills are written once against them; each way to play the game is a body."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from cogagent.errors import WorldFault

Vector = tuple[int, int, int]
"""A block's place or an offset, on the game's axes: x east, y up, z south."""


class BodyError(WorldFault):
    """The game behind a body has failed. In mid-episode this is a fault; at a reset it ends the run."""


class Body(ABC):
    """A player who stands on the block grid. A body holds no decisions.

    Offsets are from the block that holds the player's feet. Blocks and items have their Minecraft 1.16.5 names,
    such as ``stone`` and ``iron_pickaxe``. Each action returns once the player is at rest, and says whether it
    happened; one that the game does not allow returns false and changes nothing.
    """

    position: Vector
    """The block that holds the feet."""
    time: float
    """Game seconds so far."""
    health: float
    """From 20 down to 0, which is death."""
    touched_lava: bool
    """Whether the player has been in lava, since not every server does damage for it."""

    @property
    @abstractmethod
    def inventory(self) -> Mapping[str, int]:
        """How many of each item the player carries."""

    @abstractmethod
    def sense(self, offsets: tuple[Vector, ...]) -> Sequence[str]:
        """The name of the block at each offset."""

    @abstractmethod
    def move(self, dx: int, dz: int) -> bool:
        """Walk one block along an axis, then fall or sink to the ground."""

    @abstractmethod
    def jump(self, dx: int, dz: int) -> bool:
        """Jump onto the block that stands next to the feet."""

    @abstractmethod
    def equip(self, item: str | None) -> bool:
        """Hold a carried item, or nothing."""

    @abstractmethod
    def place(self, offset: Vector) -> bool:
        """Put the held block into air or liquid, against a solid block."""

    @abstractmethod
    def dig(self, offset: Vector) -> bool:
        """Break a block with what is held. The break time passes on ``time``."""

    def close(self) -> None:  # noqa: B027
        """Release whatever the body holds open."""
