"""The embedded server with one player on it, for whom things are built."""

from collections.abc import Mapping

from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.course import Course
from cogagent.worlds.minecraft.live.body import LiveBody, cell_of
from cogagent.worlds.minecraft.live.login import EVERYTHING, Login
from cogagent.worlds.minecraft.live.packages import installed
from cogagent.worlds.minecraft.live.server import HOST, VERSION, EmbeddedServer


class Stage:
    """Starts flying-squid on loopback and joins it. ``close`` ends both processes."""

    def __init__(self, version: str = VERSION, mineflayer: str | None = None) -> None:
        packages = installed(mineflayer)
        self.server = EmbeddedServer(packages, version)
        try:
            self.body = LiveBody(packages, Login(host=HOST, port=self.server.port, version=version), EVERYTHING)
        except BaseException:
            self.server.close()
            raise

    def set(self, blocks: Mapping[Vector, str], position: Vector, items: Mapping[str, int]) -> LiveBody:
        """The body, standing among these blocks with just these items."""
        self.body.wait(0)
        self.server.build(blocks)
        self.server.put(self.body.username, position, items)
        self.body.settle(self.body.teleports + 1)
        return self.body

    def stand(self, course: Course, items: Mapping[str, int] | None = None) -> LiveBody:
        """The body at the start of a course."""
        return self.set(course.blocks(), course.start, course.inventory if items is None else items)

    def reported(self) -> list[int]:
        """The block that the server has the player in, once the player is still."""
        self.body.settle()
        return list(cell_of(self.server.where(self.body.username, self.body.exact)))

    def close(self) -> None:
        """End the bridge and the server."""
        self.body.close()
        self.server.close()
