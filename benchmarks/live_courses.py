"""The agent beside mineflayer-pathfinder, on the same courses of the embedded server, in real time.

python benchmarks/live_courses.py [COURSES]
"""

import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any

from numpy.random import default_rng
from timing import need, sized

import cogagent
from cogagent.loop import Loop
from cogagent.memory import AssociativeMemory
from cogagent.policies.primed import Primed
from cogagent.worlds.minecraft.course import make_course
from cogagent.worlds.minecraft.live.courses import WALKING_SPEED, LiveMazeWorld
from cogagent.worlds.minecraft.live.packages import installed
from cogagent.worlds.minecraft.live.process import NodeProcess
from cogagent.worlds.minecraft.live.server import HOST, VERSION, EmbeddedServer

FIRST_SEED = 5000
COURSES = sized(20, 1)
LIMIT_SECONDS = sized(120, 60)


def agent(courses: int) -> Iterator[Mapping[str, Any]]:
    with TemporaryDirectory() as folder:
        cogagent.run("minecraft-maze", {"seeds": 1, "budget.test": 0}, only="agent", out=Path(folder, "run"))
        memory = AssociativeMemory.load(Path(folder, "run", "memory.safetensors"))
    with closing(LiveMazeWorld()) as world:
        for line in Loop([world], Primed(memory, default_rng(0)), episodes=courses, seed=FIRST_SEED, learning=False):
            acting = world.body.time - world.started
            yield line | {"thinking": max(0.0, line["seconds"] - acting) / line["steps"]}


def pathfinder(courses: int, tuned: Mapping[str, Any] | None) -> Iterator[Mapping[str, Any]]:
    script = Path(__file__).with_name("pathfinder.js").resolve()
    with closing(EmbeddedServer(installed())) as server:
        for seed in range(FIRST_SEED, FIRST_SEED + courses):
            course, name = make_course(seed), f"peer{seed}"
            with closing(NodeProcess(script, installed(), "mineflayer-pathfinder")) as peer:
                peer.call("join", host=HOST, port=server.port, version=VERSION, username=name, seconds=30)
                server.build(course.blocks())
                server.put(name, course.start, course.inventory)
                way = {"start": course.start, "goal": course.goal, "seconds": LIMIT_SECONDS, "tuned": tuned}
                yield peer.call("play", LIMIT_SECONDS, **way)


def main(courses: int = COURSES) -> None:
    players = {
        "cogagent": agent(courses),
        "pathfinder": pathfinder(courses, None),
        "pathfinder, avoiding water": pathfinder(courses, {"liquidCost": 50}),
    }
    with ThreadPoolExecutor(len(players)) as pool:  # each has its own server, and mostly waits
        played = dict(zip(players, pool.map(list, players.values()), strict=True))
    walk = make_course(FIRST_SEED).goal[2] / WALKING_SPEED
    print(f"{'':28}{'finished':>10}{'mean s':>9}{'median s':>10}{'× a walk':>10}   (times of finished courses)")
    for name, lines in played.items():
        seconds = [line["seconds"] for line in lines if line["finished"]] or [float("nan")]
        finished = f"{sum(line['finished'] for line in lines)}/{courses}"
        print(f"{name:28}{finished:>10}{fmean(seconds):9.1f}{median(seconds):10.1f}{fmean(seconds) / walk:10.2f}")
    thinking = fmean(line["thinking"] for line in played["cogagent"])
    print(f"A plain walk takes {walk:.1f} s. All but acting, per step of cogagent: {1000 * thinking:.1f} ms")


if __name__ == "__main__":
    need("node")
    main(*map(int, sys.argv[1:]))
