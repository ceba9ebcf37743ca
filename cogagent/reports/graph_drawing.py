"""Draws a knowledge graph and its sub-graphs, as in Figure 5 of the SHA-KG paper."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from cogagent.errors import require
from cogagent.experiments.explanation import Explanation, Graph
from cogagent.reports.plots import COLOURS, panels

MAX_TRIPLES = 12
_SPOTS = np.array([(x + 0.3 * (y % 2), y) for x in range(4) for y in range(6)]) / (3.3 / 2, 5 / 2) - 1
"""Where a node may stand: a staggered grid, with room for every end of every triple."""
_TOP, _OTHER = "#f0e442", "#eef4fa"


def draw_graphs(explanation: Explanation) -> Figure:
    """A panel for each graph. The sub-graph with the most attention is framed."""
    figure, axes = panels(len(explanation.graphs), height=3.0)
    weights = explanation.subgraphs
    for plot, (name, graph) in zip(axes, explanation.graphs.items(), strict=True):
        _draw(plot, graph)
        count = len(set(graph.triples))
        shown = f" ({MAX_TRIPLES} of {count} triples)" if count > MAX_TRIPLES else ""
        plot.set(title=f"{name}{f': {weights[name]:.2f}' if name in weights else ''}{shown}", xticks=[], yticks=[])
        leads = name in weights and weights[name] == max(weights.values())
        plot.spines[:].set(visible=True, color=COLOURS[1] if leads else "#d8dee4", linestyle="--" if leads else "-")
    return figure


def _draw(plot: Axes, graph: Graph) -> None:
    plot.set(xlim=(-1.3, 1.3), ylim=(-1.15, 1.15))
    if not (triples := graph.nearest(MAX_TRIPLES)):
        plot.text(0, 0, "empty", ha="center", va="center", color="grey")
        return
    relations: dict[tuple[str, str], list[str]] = {}
    for subject, relation, target in triples:
        relations.setdefault((subject, target), []).append(relation)
    spots = _lay_out(list(relations))
    arrow = {"arrowstyle": "->", "color": "#999999", "shrinkA": 9, "shrinkB": 11, "linewidth": 0.7}
    for (subject, target), names in relations.items():
        plot.annotate("", spots[target], spots[subject], arrowprops=arrow, zorder=1)
        x, y = 0.58 * spots[subject] + 0.42 * spots[target]
        plot.text(x, y, _short(", ".join(names), 1), fontsize=5.5, color="#57606a", ha="center", va="center")
    for node, (x, y) in spots.items():
        box = {"boxstyle": "round,pad=0.25", "facecolor": _TOP if node in graph.top else _OTHER, "linewidth": 0.4}
        plot.text(x, y, _short(node), fontsize=6.5, ha="center", va="center", bbox=box, zorder=3)


def _lay_out(edges: list[tuple[str, str]]) -> dict[str, Any]:
    """Kamada and Kawai's layout, with each node then moved to a spot of its own."""
    networkx = require("networkx", "neural")
    joined = networkx.Graph(edges)
    lengths = dict(networkx.shortest_path_length(joined))
    far = max(max(row.values()) for row in lengths.values()) / 2 + 2
    distances = {node: dict.fromkeys(joined, far) | row for node, row in lengths.items()}
    wanted = networkx.kamada_kawai_layout(joined, distances)
    places = linear_sum_assignment(cdist(list(wanted.values()), _SPOTS, "sqeuclidean"))[1]
    return dict(zip(wanted, _SPOTS[places], strict=True))


def _short(text: str, lines: int = 2) -> str:
    return textwrap.fill(text, 12, max_lines=lines, placeholder="...")
