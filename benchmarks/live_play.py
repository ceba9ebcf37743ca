"""How much of free play goes on sensing, planning and deciding, on the embedded server's natural terrain.

python benchmarks/live_play.py [SEEDS]
"""

import sys
from time import perf_counter, process_time

from cogagent.experiments.playing import MinecraftAgent
from cogagent.memory import AssociativeMemory

TASKS = ("go to ~0 ~60", "gather 8 dirt", "go to ~-150 ~100", "gather 8 stone")


def main(seeds: int = 3) -> None:
    print(f"{'seed':5}{'task':18}{'result':12}{'seconds':>8}{'steps':>8}{'not acting':>12}{'CPU':>6}  (ms a step)")
    for seed in range(100, 100 + seeds):
        with MinecraftAgent(AssociativeMemory(), seed) as agent:
            body = agent.world.session.join(seed).body
            for task in TASKS:
                began, acted, cpu = perf_counter(), body.time, process_time()
                result = agent.do(task)
                rest = perf_counter() - began - (body.time - acted)
                steps = agent.last_episode["steps"]
                row = f"{seed:<5}{task:18}{result.reason or 'done':12}{result.seconds:8.1f}{steps:8}"
                print(f"{row}{1000 * rest / steps:12.1f}{1000 * (process_time() - cpu) / steps:6.1f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
