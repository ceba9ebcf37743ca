"""The maze in MineRL 0.4. ``spec`` and ``bridge`` run in MineRL's own Python, and are not imported here."""

from cogagent.worlds.minecraft.minerl.client import MineRLLink
from cogagent.worlds.minecraft.minerl.stand_in import MineRLStandIn
from cogagent.worlds.minecraft.minerl.world import MineRLMaze

__all__ = ["MineRLLink", "MineRLMaze", "MineRLStandIn"]
