"""The learning curve of any policy in any world."""

from collections.abc import Iterator

import numpy as np

from cogagent.experiments.result import Result
from cogagent.reports.blocks import Plot, Section
from cogagent.reports.plots import band, by_seed, panels

MAX_POINTS = 100


def sections(result: Result) -> Iterator[Section]:
    """Score over training, where there is a curve to see: not if an expert does the playing."""
    privileges = result.summary["privileges"]
    own = {name for name, granted in privileges.items() if "expert" not in granted.get("train", ())}
    trained = by_seed(line for line in result.episodes if line["phase"] == "train" and line["condition"] in own)
    trained = {name: seeds for name, seeds in trained.items() if min(map(len, seeds)) > 1}
    if not trained:
        return
    figure, (plot,) = panels()
    for name, seeds in trained.items():
        count = min(map(len, seeds))
        scores = np.array([[line["score"] for line in lines[:count]] for lines in seeds])
        groups = np.array_split(np.arange(count), min(count, MAX_POINTS))
        band(plot, [group.mean() + 1 for group in groups], np.stack([scores[:, g].mean(1) for g in groups], 1), name)
    plot.set(xlabel="training episode", ylabel="score")
    plot.legend()
    yield Section("Learning", [Plot("learning", figure, "The sum of rewards in each episode of training.")])
