"""The maze in Malmo."""

from abc import abstractmethod
from contextlib import ExitStack
from typing import Annotated

from pydantic import Field, validate_call

from cogagent.skills import Body
from cogagent.worlds import Metric
from cogagent.worlds.minecraft.course import SECTIONS, Course
from cogagent.worlds.minecraft.malmo.body import MalmoBody
from cogagent.worlds.minecraft.malmo.client import MalmoLink
from cogagent.worlds.minecraft.malmo.link import Link, Port, Seconds
from cogagent.worlds.minecraft.malmo.mission import mission_xml
from cogagent.worlds.minecraft.malmo.stand_in import MalmoStandIn
from cogagent.worlds.minecraft.malmo.turns import turn_at
from cogagent.worlds.minecraft.maze import MazeWorld, SectionKinds, Width

Courses = Annotated[int, Field(ge=1)]
Sections = Annotated[int, Field(ge=1, le=500)]
"""The building blocks for a longer course would not fit in the inventory."""


class MissionMaze(MazeWorld):
    """The maze with one mission for each course. The game is first reached at the first reset."""

    metrics = {**MazeWorld.metrics, "seconds": Metric("game seconds in a course", low=0)}  # noqa: RUF012
    repeatable = False
    parallel = False

    def __init__(self, courses: int, sections: int, width: int, kinds: tuple[str, ...]) -> None:
        super().__init__(sections, width, kinds)
        self.episodes = courses
        self.opened = ExitStack()
        self.link: Link | None = None

    @abstractmethod
    def connect(self) -> Link:
        """A link to the game. Whatever else it needs goes on ``opened``."""

    def enter(self, course: Course) -> Body:
        if self.link is None:
            self.link = self.connect()
            self.opened.callback(self.link.close)
        return MalmoBody(self.link, mission_xml(course))

    def close(self) -> None:
        self.link = None
        self.opened.close()


class MalmoMaze(MissionMaze):
    """The maze on the Malmo that listens at ``host`` and ``port``, or with ``stand_in`` on a model of it."""

    extras = {"malmoenv": "malmo"}  # noqa: RUF012

    @validate_call
    def __init__(
        self,
        host: Annotated[str, Field(min_length=1)] = "127.0.0.1",
        port: Port = 9000,
        stand_in: bool = False,
        courses: Courses = 3,
        sections: Sections = 20,
        width: Width = 5,
        kinds: SectionKinds = tuple(SECTIONS),
        timeout: Seconds = 10,
        start_timeout: Seconds = 120,
    ) -> None:
        super().__init__(courses, sections, width, kinds)
        self.host, self.port, self.stand_in = host, port, stand_in
        self.timeouts = timeout, start_timeout

    def connect(self) -> Link:
        if self.stand_in:
            return MalmoLink(*self.opened.enter_context(MalmoStandIn()).address, *self.timeouts)
        self.opened.enter_context(turn_at(self.host, self.port))
        return MalmoLink(self.host, self.port, *self.timeouts)
