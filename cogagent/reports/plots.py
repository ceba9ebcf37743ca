"""The plots' shared look, and the kinds of plot that several reports draw."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from cogagent.experiments.study import errors_to_cover
from cogagent.reports.blocks import Plot

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
"""Okabe and Ito's colours, which colour-blind readers can tell apart."""

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(linestyle=["-", "--", ":"]) * cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "cogagent",
    "text.parse_math": False,
}
"""In force while a report is built."""


def panels(count: int = 1, height: float = 3.0, across: int = 3, width: float = 9.0) -> tuple[Figure, list[Axes]]:
    """A figure with this many plots, ``across`` in a row at most."""
    columns = min(count, across)
    rows = -(-count // columns)
    figure = Figure((width if count > 1 else min(width, 6.0), height * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, number + 1) for number in range(count)]


def band(axes: Axes, x: ArrayLike, by_seed: ArrayLike, label: str, marker: str = "") -> None:
    """The mean of a seeds × points array as a line, in its 95% interval."""
    values = np.asarray(by_seed, float)
    mean = values.mean(axis=0)
    (line,) = axes.plot(x, mean, label=label, marker=marker, markersize=4)
    if len(values) > 1:
        half = errors_to_cover(len(values)) * values.std(axis=0, ddof=1) / np.sqrt(len(values))
        axes.fill_between(x, mean - half, mean + half, color=line.get_color(), alpha=0.18, linewidth=0)


def by_seed(rows: Iterable[Mapping[str, Any]]) -> dict[str, list[list[Mapping[str, Any]]]]:
    """For each condition, a list of rows for each seed."""
    groups: dict[str, dict[int, list[Mapping[str, Any]]]] = {}
    for row in rows:
        groups.setdefault(row["condition"], {}).setdefault(row["seed"], []).append(row)
    return {condition: list(seeds.values()) for condition, seeds in groups.items()}


def confusions(
    name: str, counts: Mapping[str, ArrayLike], labels: Sequence[str], caption: str, truth: str = "expert"
) -> Plot:
    """A matrix for each title, with the right choices as rows and the learner's as columns."""
    figure, axes = panels(len(counts), height=3.0)
    for plot, (title, matrix) in zip(axes, counts.items(), strict=True):
        table = np.asarray(matrix)
        shares = table / np.maximum(1, table.sum(axis=1, keepdims=True))
        plot.pcolormesh(*[np.arange(len(labels))] * 2, shares, cmap="Blues", vmin=0, vmax=1)
        for (row, column), share in np.ndenumerate(shares):
            if table[row, column]:
                text = f"{share:.0%}" if share >= 0.005 else "<1%"
                plot.text(column, row, text, ha="center", va="center", color="white" if share > 0.55 else "black")
        plot.set_xticks(range(len(labels)), labels, rotation=35, ha="right")
        plot.set_yticks(range(len(labels)), labels)
        plot.set(title=title, xlabel="chosen", ylabel=truth)
        plot.invert_yaxis()
    return Plot(name, figure, caption)
