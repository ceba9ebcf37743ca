"""Training steps a CPU-second and peak memory of SHA-KG and its baselines, with the valid actions included.

python benchmarks/shakg_speed.py [--game zork1] [--steps 20000] [--device cpu] [--processes 0] [AGENT ...]

Each agent is a whole `cogagent run` in a process of its own. The time is its cell's, workers included, which leaves
out starting Python and drawing the report; the memory is the highest sum over all its processes.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from timing import need, print_table, sized

AGENTS = {"primed": "shakg", "plain": "shakg", **dict.fromkeys(("kg-a2c", "drrn", "tdqn"), "text-baselines")}
REFERENCE = 8.1
"""Steps a CPU-second of the paper's own code on zork1, with OpenIE left out."""


def resident(process):
    with suppress(psutil.Error):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    return 0


def measure(agent, options):
    settings = {"world.game": options.game, "budget.steps": options.steps, "budget.test": 0}
    settings |= {f"conditions.{agent}.policy.device": options.device, "loop.processes": options.processes}
    with tempfile.TemporaryDirectory() as scratch:
        words = ["run", AGENTS[agent], *(f"{key}={value}" for key, value in settings.items()), "--only", agent]
        command = [sys.executable, "-m", "cogagent", *words, "--workers", "1", "--out", scratch]
        process, peak, started = psutil.Popen(command, stdout=subprocess.DEVNULL), 0, time.monotonic()
        while process.poll() is None:
            peak = max(peak, resident(process))
            time.sleep(0.5)
        if process.returncode:
            sys.exit(process.returncode)
        summary = json.loads(Path(scratch, "summary.json").read_bytes())
    speed = summary["steps"] / summary["cpu_seconds"]
    return agent, round(speed), round(speed / REFERENCE), round(time.monotonic() - started), peak >> 20


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=["primed", "plain"], help=", ".join(AGENTS))
    for name, default in {"game": "zork1", "steps": sized(20_000, 320), "device": "cpu", "processes": 0}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = parser.parse_args()
    need("jericho")
    columns = ("agent", "steps a CPU-second", "× the paper's code", "seconds by the clock", "peak MB")
    print_table(
        f"{options.game}, {options.steps:,} steps", columns, [measure(each, options) for each in options.agents]
    )
