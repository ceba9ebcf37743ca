"""What the Malmo and MineRL bodies cost, on the stand-ins. The MineRL row needs COGAGENT_MINERL_PYTHON.

Times are by the clock, since they are spent waiting on sockets and pipes, and they include the stand-in's own work.
"""

from collections.abc import Callable
from contextlib import closing
from statistics import median
from time import perf_counter

import malmoenv
from timing import lacking, sized

from cogagent.worlds.minecraft.course import make_course
from cogagent.worlds.minecraft.expert import advise
from cogagent.worlds.minecraft.malmo import MalmoLink, MalmoMaze, MalmoStandIn, mission_xml
from cogagent.worlds.minecraft.maze import MazeWorld
from cogagent.worlds.minecraft.minerl import MineRLMaze


def milliseconds(action: Callable[[], object], times: int = 100) -> float:
    """The median time of an action."""
    spans = []
    for _ in range(times):
        began = perf_counter()
        action()
        spans.append(perf_counter() - began)
    return 1000 * median(spans)


def round_trips() -> None:
    """One step of the protocol, by malmoenv as it comes and by our link around it."""
    mission = mission_xml(make_course(0))
    with MalmoStandIn() as server:
        env = malmoenv.make()
        env.init(mission, server.address[1], server.address[0], action_space=malmoenv.StringActionSpace())
        env.reset()
        print(f"{'one exchange, malmoenv alone':36}{milliseconds(lambda: env.step('move 0')):8.2f} ms")
    with MalmoStandIn() as server, closing(MalmoLink(*server.address)) as link:
        link.start(mission)
        print(f"{'one exchange, MalmoLink':36}{milliseconds(lambda: link.step(())):8.2f} ms")


def course(name: str, world: MazeWorld) -> None:
    """The expert's whole course, and the sensing between two subgoals."""
    with closing(world):
        world.reset(0)
        began = perf_counter()
        while not world.step(advise(world.player.view)).terminated:
            pass
        each = 1000 * (perf_counter() - began) / (len(world.path) - 1)
        label = f"{name}, {world.sections} sections"
        sensing = milliseconds(lambda: world.player.look((0, 1)))
        print(f"{label:36}{each:8.2f} ms a subgoal, {sensing:.3f} ms to sense")


if __name__ == "__main__":
    round_trips()
    for sections in (20, sized(500, 40)):
        course("Malmo", MalmoMaze(stand_in=True, sections=sections))
    if remedy := lacking("minerl"):
        print(f"MineRL was left out: it needs {remedy}.")
    else:
        course("MineRL", MineRLMaze(stand_in=True))
