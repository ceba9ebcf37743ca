"""The embedded server: flying-squid on loopback."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Literal

from cogagent.skills.blocks import is_solid
from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.live.process import NodeProcess

HOST = "127.0.0.1"
VERSION = "1.16.5"
NEWEST_VERSION = "1.21.4"
START_SECONDS = 60.0
WORLD_TOP = 128
"""Natural terrain has only air from this height."""


class EmbeddedServer:
    """A survival server on a free loopback port, whose world is empty or is ``natural`` hills made from ``seed``."""

    def __init__(
        self, packages: Path, version: str = VERSION, terrain: Literal["empty", "natural"] = "empty", seed: int = 0
    ) -> None:
        self.process = NodeProcess(Path("server.js"), packages, "the embedded server")
        try:
            # flying-squid takes a seed of 0 to mean a random one.
            started = self.process.call("start", START_SECONDS, version=version, terrain=terrain, seed=seed % 2**30 + 1)
        except BaseException:
            self.close()
            raise
        self.port: int = started["port"]
        self._built: list[Vector] = []

    def build(self, blocks: Mapping[Vector, str]) -> None:
        """Set these blocks, and air wherever the last building stood or lies between them."""
        corners = [*self._built, *blocks]
        low, high = (tuple(map(end, zip(*corners, strict=True))) for end in (min, max))
        axes = [range(least, most + 1) for least, most in zip(low, high, strict=True)]
        palette = {name: index for index, name in enumerate(dict.fromkeys(["air", *blocks.values()]))}
        indices = [palette[blocks.get((x, y, z), "air")] for x, y, z in product(*axes)]
        self.process.call("build", corner=low, size=[len(axis) for axis in axes], palette=list(palette), blocks=indices)
        self._built = [(low[0], low[1], low[2]), (high[0], high[1], high[2])]

    def put(self, name: str, position: Vector | None, items: Mapping[str, int]) -> None:
        """Teleport a player to a block, or to the spawn, healed and with just these items."""
        self.process.call("put", name=name, position=position, items=dict(items))

    def where(self, name: str, claimed: Sequence[float] | None = None) -> list[float]:
        """A player's position as the server has it. It waits up to 2 s for a ``claimed`` one to reach it."""
        position: list[float] = self.process.call("where", name=name, claimed=claimed)
        return position

    def blocks(self, positions: Sequence[Vector]) -> list[str]:
        """The names of blocks, as the server has them."""
        names: list[str] = self.process.call("blocks", positions=positions)
        return names

    def room_from(self, place: Vector) -> Vector:
        """The lowest place at or above this one where a player fits."""
        column = [(place[0], y, place[2]) for y in range(place[1], max(place[1], WORLD_TOP) + 2)]
        free = [not is_solid(block) for block in self.blocks(column)]
        return next(at for at, feet, head in zip(column, free, free[1:], strict=False) if feet and head)

    def above(self, block: str) -> list[int] | None:
        """The place on top of a block of the last building, as the server has it."""
        low, high = self._built
        place: list[int] | None = self.process.call("find", name=block, low=low, high=high)
        return place and [place[0], place[1] + 1, place[2]]

    @property
    def running(self) -> bool:
        """Whether the server's process is alive."""
        return self.process.child.poll() is None

    def command(self, text: str) -> None:
        """Run one of flying-squid's console commands, such as ``kick cogagent``."""
        self.process.call("command", text=text)

    def close(self) -> None:
        """Stop the server."""
        self.process.close()
