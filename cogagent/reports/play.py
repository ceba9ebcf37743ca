"""The tasks of free play, and the way that the player took."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from cogagent.experiments.result import Result
from cogagent.reports.blocks import Plot, Section, Table
from cogagent.reports.plots import panels

MAX_TASKS = 200


def sections(result: Result) -> Iterator[Section]:
    """A row for each task, and the first episode's path from above and from the side."""
    lines = [line for line in result.episodes if "tasks" in line]
    rows = [
        [line["condition"], line["seed"], task["task"], task["reason"] or "done", task["message"], task["seconds"]]
        for line in lines
        for task in line["tasks"]
    ]
    if rows:
        table = Table(["condition", "seed", "task", "result", "message", "seconds"], rows[:MAX_TASKS])
        yield Section("Tasks", [table, *([_path(lines[0])] if len(lines[0]["path"]) > 1 else [])])


def _path(line: Mapping[str, Any]) -> Plot:
    x, y, z = np.array(line["path"]).T
    figure, (above, side) = panels(2, height=3.2)
    above.plot(x, z, color="black", linewidth=1)
    above.plot(x[0], z[0], "o", label="start")
    ends = np.array([task["position"] for task in line["tasks"] if task["position"]]).reshape(-1, 3)
    above.plot(ends[:, 0], ends[:, 2], "s", label="end of a task")
    above.set(xlabel="x", ylabel="z")
    above.set_aspect("equal", adjustable="datalim")
    above.invert_yaxis()
    above.legend()
    side.plot(y, color="black", linewidth=1, drawstyle="steps-post")
    side.set(xlabel="move", ylabel="height")
    return Plot("path", figure, "The first episode's path from above, with north up, and its height.")
