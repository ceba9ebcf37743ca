"""The three kinds of task, each as steps for a ``Pilot``."""

import math
import time
from collections.abc import Mapping

from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.live.body import cell_of
from cogagent.worlds.minecraft.live.gathering import gather
from cogagent.worlds.minecraft.live.pilot import Errand, Pilot
from cogagent.worlds.minecraft.live.route import Goal
from cogagent.worlds.minecraft.live.tasks import Task, TaskFailed
from cogagent.worlds.minecraft.live.terrain import GROUND

TASK_SECONDS = 900.0
FOLLOW_SECONDS = 60.0
FOLLOW_DISTANCE = 3.0
LOST_SECONDS = 10.0
"""How long a followed player may be out of sight or out of reach."""


def time_limit(task: Task) -> float:
    """The seconds after which a task fails."""
    return math.inf if task.follow else task.seconds or TASK_SECONDS


def errand(task: Task, pilot: Pilot, start: Vector, had: Mapping[str, int]) -> Errand:
    """The steps of a task that was given at ``start``, when the player ``had`` some items. May raise ``TaskFailed``."""
    if task.gather:
        return gather(pilot, task.gather, task.count, had)
    if task.follow:
        within = FOLLOW_DISTANCE if task.within is None else task.within
        return _follow(pilot, task.follow, within, task.seconds or FOLLOW_SECONDS)
    return _go_to(pilot, Goal(*task.place(start), task.within or 0.0))


def _go_to(pilot: Pilot, goal: Goal) -> Errand:
    if goal.y is not None:
        above = (
            pilot.terrain.at((goal.x, y, goal.z)) for y in range(goal.y + 1, min(goal.y + 400, pilot.body.position[1]))
        )
        goal = goal._replace(buried=not GROUND.isdisjoint(above))
    yield from pilot.travel(goal)
    return f"arrived at {list(pilot.body.position)}"


def _follow(pilot: Pilot, name: str, within: float, seconds: float) -> Errand:
    began = in_touch = time.monotonic()
    goal, trouble = None, None
    while (now := time.monotonic()) < began + seconds and now < in_touch + LOST_SECONDS:
        place = {player.lower(): cell_of(at) for player, at in pilot.terrain.around.players.items()}.get(name.lower())
        try:
            if place is None:
                raise TaskFailed("not_found", f"{name} is not in sight")
            if goal is None or goal.distance(place) > 1:
                goal = Goal(*place, within)
            yield from pilot.wait() if goal.reached(pilot.body.position) else pilot.advance(goal, most_nodes=3000)
            in_touch, trouble = time.monotonic(), None
        except TaskFailed as failure:
            if failure.reason not in ("not_found", "unreachable"):
                raise
            trouble = failure
            yield from pilot.wait(0.5)
    if trouble:
        raise trouble
    return f"followed {name} for {seconds:g} s"
