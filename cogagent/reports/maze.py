"""A picture of a course with each condition's path, and each condition's choices beside the expert's."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from cogagent.experiments.result import Result
from cogagent.reports.blocks import Plot, Section
from cogagent.reports.plots import confusions, panels
from cogagent.skills.minecraft import SUBGOALS
from cogagent.worlds.minecraft.course import make_course
from cogagent.worlds.minecraft.sketch import plan

MAX_PICTURES = 8
MAX_ROWS = 200
GROUNDS = {
    ".": ("ground", "#f1efe9"),
    "1": ("1 high", "#d0ccc4"),
    "2": ("2 high", "#a39e94"),
    "3": ("3 or more", "#5f5b54"),
    "~": ("water", "#8cc3ee"),
    "!": ("lava", "#f0602f"),
    "G": ("goal", "#f5c400"),
}
MARKERS = {"bridge": ("s", "#0050a0"), "stairs": ("^", "#009e73"), "mine": ("D", "#cc3fa7")}

Line = Mapping[str, Any]


def sections(result: Result) -> Iterator[Section]:
    """From each condition's test, or from its training if it had none."""
    lines: dict[str, list[Line]] = {}
    for phase in ("train", "test"):
        played: dict[str, list[Line]] = {}
        for each in result.episodes:
            if each["phase"] == phase and "confusion" in each:
                played.setdefault(each["condition"], []).append(each)
        lines |= played
    lines = {name: lines[name] for name in result.conditions if name in lines}
    if not lines:
        return
    firsts = {name: own[0] for name, own in list(lines.items())[:MAX_PICTURES]}
    figure, axes = panels(len(firsts), height=0.45 + 0.11 * next(iter(firsts.values()))["course"]["width"], across=1)
    figure.set_size_inches(9.5, figure.get_figheight() + 0.35)
    for plot, (name, line) in zip(axes, firsts.items(), strict=True):
        _draw(plot, name, line)
    handles = [Patch(color=colour, label=label) for label, colour in GROUNDS.values()]
    figure.legend(
        handles=[*handles, *axes[0].collections[-len(MARKERS) :]], loc="outside lower center", ncols=10, columnspacing=1
    )
    picture = Plot("course", figure, "The first course from above, with the path from left to right.")
    counts = {name: np.sum([line["confusion"] for line in own], axis=0) for name, own in lines.items()}
    caption = "Each choice beside what the expert would have done in its place. The policy never sees this."
    yield Section("Courses", [picture, confusions("confusion", counts, [skill.verb for skill in SUBGOALS], caption)])


def _draw(plot: Axes, name: str, line: Line) -> None:
    lanes = [lane[:MAX_ROWS] for lane in reversed(plan(make_course(line["world_seed"], **line["course"])))]
    plot.set_facecolor(GROUNDS["."][1])
    for mark, (_, colour) in list(GROUNDS.items())[1:]:
        marks = "345" if mark == "3" else mark
        for x, lane in enumerate(lanes):
            if cells := [(z - 0.5, 1) for z, here in enumerate(lane) if here in marks]:
                plot.broken_barh(cells, (x - 0.5, 1), color=colour, linewidth=0.2)
    path = np.array([line["lanes"], line["rows"]]).T
    plot.plot(path[:, 1], path[:, 0], color="black", linewidth=1)
    if not line["finished"]:
        plot.plot(path[-1, 1], path[-1, 0], "X", color="black", markeredgecolor="white", markersize=9)
    for verb, (marker, colour) in MARKERS.items():
        at = path[1:][[action == verb for action in line["actions"][: len(path) - 1]]]
        plot.scatter(at[:, 1], at[:, 0], 16, colour, marker=marker, linewidths=0, zorder=3, label=verb)
    ending = "finished" if line["finished"] else "did not finish"
    plot.set_title(f"{name}: {ending}, {line['steps']} steps", loc="left")
    plot.set(xlim=(-0.5, len(lanes[0]) - 0.5), ylim=(-0.5, len(lanes) - 0.5), xticks=[], yticks=[])
    plot.spines[:].set_visible(True)
