"""How much of free play goes on sensing, planning and deciding, on the embedded server's natural terrain.

python benchmarks/live_play.py [SEEDS]

It is all of a task's time on the clock, less that for which the bridge was acting or waiting for the game. Only moves
and digs count as steps; the cost of the pauses between them is added to theirs. CPU is Python's, whatever it was doing.
"""

import sys
from time import perf_counter, process_time

from timing import need, sized

from cogagent import MinecraftAgent
from cogagent.memory import AssociativeMemory

TASKS = ("go to ~0 ~60", "gather 8 dirt", "go to ~-150 ~100", "gather 8 stone")[: sized(None, 2)]
SEEDS = sized(3, 1)


def measure(agent: MinecraftAgent, task: str) -> tuple[bool, int, float, float]:
    """Whether it was done, its steps, and the seconds not spent acting by the clock and of CPU."""
    body = agent.world.session.join(agent.seed).body
    began, acted, cpu = perf_counter(), body.time + body.waited, process_time()
    result = agent.do(task)
    rest = perf_counter() - began - (body.time + body.waited - acted)
    return result.done, sum(action != "wait" for action in agent.last_episode["actions"]), rest, process_time() - cpu


def main(seeds: int = SEEDS) -> None:
    runs: dict[str, list[tuple[bool, int, float, float]]] = {task: [] for task in TASKS}
    for seed in range(100, 100 + seeds):
        with MinecraftAgent(AssociativeMemory(), seed) as agent:
            for task in TASKS:
                runs[task].append(measure(agent, task))
    print(f"{'task':18}{'done':>6}{'steps':>8}{'clock':>8}{'worst seed':>12}{'CPU':>6}  (ms a step)")
    for task, rows in runs.items():
        done, steps, clock, cpu = map(sum, zip(*rows, strict=True))
        worst = max(1000 * row[2] / row[1] for row in rows)
        print(f"{task:18}{done:6}{steps:8}{1000 * clock / steps:8.1f}{worst:12.1f}{1000 * cpu / steps:6.1f}")


if __name__ == "__main__":
    need("node")
    main(*map(int, sys.argv[1:]))
