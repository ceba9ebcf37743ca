"""The maze in Project Malmo 0.37, through Malmo's own ``malmoenv`` client."""

from cogagent.worlds.minecraft.malmo.body import MalmoBody
from cogagent.worlds.minecraft.malmo.client import MalmoLink
from cogagent.worlds.minecraft.malmo.mission import mission_xml
from cogagent.worlds.minecraft.malmo.stand_in import MalmoStandIn
from cogagent.worlds.minecraft.malmo.world import MalmoMaze

__all__ = ["MalmoBody", "MalmoLink", "MalmoMaze", "MalmoStandIn", "mission_xml"]
