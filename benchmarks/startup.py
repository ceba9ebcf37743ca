"""Seconds on the clock for the commands that a new user runs first. The first run starts with no compiled kernels."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from timing import BIN, print_table, sized

COMMAND = BIN / "cogagent"
MAZE = ["run", "minecraft-maze", *sized([], ["seeds=1", "budget.train=2", "budget.test=2"])]
TIMED = [
    ("cogagent --help", ["--help"], 5),
    ("cogagent run minecraft-maze, compiling", MAZE, 1),
    ("cogagent run minecraft-maze", MAZE, 1),
    ("cogagent check minecraft-maze", ["check", "minecraft-maze"], 3),
]


def seconds(words, folder):
    started = time.perf_counter()
    environment = os.environ | {"NUMBA_CACHE_DIR": str(Path(folder, "kernels"))}
    subprocess.run([COMMAND, *words], cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rows = [[name, min(seconds(words, scratch) for _ in range(tries))] for name, words, tries in TIMED]
    print_table("Starting", ["", "seconds"], rows)
