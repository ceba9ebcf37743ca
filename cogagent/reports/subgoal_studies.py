"""The priming paper's Figures 4 and 5, with confusion matrices."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cogagent.experiments.result import Result
from cogagent.reports.blocks import Plot, Section
from cogagent.reports.plots import band, by_seed, confusions, panels
from cogagent.skills.minecraft import SUBGOALS

Rows = Sequence[Mapping[str, Any]]


def incremental(result: Result) -> Iterator[Section]:
    """Accuracy as the training data grow."""
    rows = [row for row in result.table("errors") if "share" in row]
    figure, (plot,) = panels()
    _accuracy(plot, rows, "share", "% of the training data")
    curve = Plot("incremental", figure, "Accuracy on the held-out fold.")
    matrices = _confusions("confusion", [row for row in rows if row["share"] == 1], "With all of the training data.")
    yield Section("Incremental learning", [curve, matrices])


def noise(result: Result) -> Iterator[Section]:
    """Accuracy as the training or the test data are mutated."""
    rows = [row for row in result.table("errors") if "mutated" in row]
    reported = {name: own["study"].get("reported") for name, own in result.conditions.items()}
    figure, axes = panels(2)
    matrices = []
    for plot, (side, title) in zip(axes, {"train": "training", "test": "test"}.items(), strict=True):
        mutated = [row for row in rows if row["mutated"] == side]
        _accuracy(plot, mutated, "rate", f"% of the {title} features redrawn")
        shown = [row for row in mutated if row["rate"] == reported[row["condition"]]]
        caption = f"With {shown[0]['rate']:.0%} of the {title} features redrawn."
        matrices.append(_confusions(f"confusion-noisy-{side}", shown, caption))
    yield Section("Noise", [Plot("noise", figure, "Accuracy after training on one fold, on the others."), *matrices])


def _accuracy(plot: Axes, rows: Rows, along: str, label: str) -> None:
    for name, seeds in by_seed(rows).items():
        accuracy = [[1 - row["error"] for row in own] for own in seeds]
        band(plot, [100 * row[along] for row in seeds[0]], accuracy, name, "o")
    plot.set(xlabel=label, ylabel="accuracy", ylim=(0, 1.02))
    plot.legend(loc="lower left")


def _confusions(name: str, rows: Rows, caption: str) -> Plot:
    counts = {
        condition: np.sum([row["confusion"] for own in seeds for row in own], axis=0)
        for condition, seeds in by_seed(rows).items()
    }
    return confusions(name, counts, [skill.verb for skill in SUBGOALS], caption)
