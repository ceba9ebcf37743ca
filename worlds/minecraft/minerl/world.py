"""The maze in MineRL."""

from pydantic import validate_call

from cogagent.worlds.minecraft.course import SECTIONS
from cogagent.worlds.minecraft.malmo.link import Link, Port, Seconds
from cogagent.worlds.minecraft.malmo.turns import turn_at
from cogagent.worlds.minecraft.malmo.world import Courses, MissionMaze, Sections
from cogagent.worlds.minecraft.maze import SectionKinds, Width
from cogagent.worlds.minecraft.minerl.client import MineRLLink
from cogagent.worlds.minecraft.minerl.stand_in import MineRLStandIn


class MineRLMaze(MissionMaze):
    """The maze in MineRL's own Minecraft, or in one that runs at ``port``, or with ``stand_in`` in a model of it."""

    @validate_call
    def __init__(
        self,
        port: Port | None = None,
        stand_in: bool = False,
        courses: Courses = 3,
        sections: Sections = 20,
        width: Width = 5,
        kinds: SectionKinds = tuple(SECTIONS),
        timeout: Seconds = 30,
        start_timeout: Seconds = 600,
    ) -> None:
        super().__init__(courses, sections, width, kinds)
        self.port, self.stand_in = port, stand_in
        self.timeouts = timeout, start_timeout

    def connect(self) -> Link:
        if self.stand_in:
            return MineRLLink(self.opened.enter_context(MineRLStandIn()).address[1], *self.timeouts)
        if self.port:
            self.opened.enter_context(turn_at("localhost", self.port))
        return MineRLLink(self.port, *self.timeouts)
