"""A transfer run: each primed agent's regret beside that of the blank one in the same world."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cogagent.experiments.result import Result
from cogagent.experiments.study import estimate
from cogagent.reports.blocks import Plot, Section, Table
from cogagent.reports.plots import band, by_seed, panels

POINTS = 60
Seeds = Sequence[Sequence[Mapping[str, Any]]]


def sections(result: Result) -> Iterator[Section]:
    """Regret over training in each world, and the share of it that priming leaves."""
    settings = {name: own for name, own in result.conditions.items() if own["study"]["kind"] == "transfer"}
    runs = by_seed(line for line in result.episodes if line["condition"] in settings and line["phase"] == "train")
    worlds: dict[str, list[str]] = {}
    for name in runs:
        worlds.setdefault(settings[name]["world"]["kind"], []).append(name)
    if not worlds:
        return
    figure, axes = panels(len(worlds), height=3.2)
    rows = []
    for plot, (world, names) in zip(axes, worlds.items(), strict=True):
        for name in names:
            band(plot, *_curves(runs[name]), name)
        plot.set(title=f"in {world}", xlabel="steps of finished episodes", ylabel="cumulative regret")
        plot.legend()
        blanks = [name for name in names if not settings[name]["study"]["primed"]]
        rows += [
            [name, blank, _ratio(runs[name], runs[blank])] for name in names if name not in blanks for blank in blanks
        ]
    caption = "The mean of each seed's ratio, with its 95% interval. Both agents of a seed meet the same blocks."
    ratios = [Table(("primed", "blank", "regret, primed over blank"), rows, caption)] if rows else []
    yield Section("Transfer", [*ratios, Plot("transfer", figure, "Means over seeds, in their 95% intervals.")])


def _totals(lines: Sequence[Mapping[str, Any]], field: str) -> NDArray[Any]:
    return np.cumsum([0, *(line.get(field, 0) for line in lines)])


def _curves(seeds: Seeds) -> tuple[NDArray[Any], list[NDArray[Any]]]:
    grid = np.linspace(0, min(_totals(lines, "steps")[-1] for lines in seeds), POINTS)
    return grid, [np.interp(grid, _totals(lines, "steps"), _totals(lines, "regret")) for lines in seeds]


def _ratio(primed: Seeds, blank: Seeds) -> str:
    ours, theirs = ({lines[0]["seed"]: _totals(lines, "regret")[-1] for lines in each} for each in (primed, blank))
    if not (ratios := [ours[seed] / regret for seed, regret in theirs.items() if regret and seed in ours]):
        return ""
    return "{:.3f} [{:.3f}, {:.3f}]".format(*estimate(ratios, low=0))
