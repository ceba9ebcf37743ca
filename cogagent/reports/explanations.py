"""Why SHA-KG chose as it did, step by step, in the episodes that a run traced."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cogagent.experiments.explanation import Explanation, Triple, spelt
from cogagent.experiments.result import Result
from cogagent.files.lines import read_lines
from cogagent.reports.blocks import Listing, Plot, Section
from cogagent.reports.graph_drawing import draw_graphs
from cogagent.reports.plots import COLOURS, panels

MAX_EPISODES = 4
MAX_LABELLED = 60
"""A longer episode's plot numbers its steps, and does not name its commands."""
ABOUT = (
    "A part's attention is the sum of its 25 largest attention values, after a softmax across the parts. "
    "The priors' share is the part of the chosen command's probability that it would lose without them. "
    "The replay command shows the same for any episode."
)


class Step(NamedTuple):
    """A row of the trace, and the explanation in it."""

    row: Mapping[str, Any]
    why: Explanation


def sections(result: Result) -> Iterator[Section]:
    """One episode of each condition and game, up to ``MAX_EPISODES``: a test's if there is one, or else the last."""
    for number, steps in enumerate(_episodes(result)):
        first = steps[0].row
        title = ", ".join(
            filter(None, (first["condition"], first.get("game"), "{phase} episode {episode}".format_map(first)))
        )
        caption = "Attention and the priors' share at each step. A triangle marks a reward."
        blocks = [Plot(f"attention-{number}", _timeline(steps), caption), *_graphs(steps, number)]
        listing = Listing("Each step, with its top nodes and the changes to its graph", "\n".join(_lines(steps)))
        yield Section(f"Explanations: {title}", [*([] if number else [ABOUT]), *blocks, listing])


def _episodes(result: Result) -> list[list[Step]]:
    kept: dict[tuple[str, Any], tuple[tuple[bool, int, int], list[Step]]] = {}
    for row in read_lines(result.folder / "trace.jsonl"):
        key, rank = (row["condition"], row.get("game")), (row["phase"] == "test", -row["seed"], row["episode"])
        if (key in kept or len(kept) < MAX_EPISODES) and (why := Explanation.of(row["notes"])):
            if key not in kept or rank > kept[key][0]:
                kept[key] = rank, []
            if rank == kept[key][0]:
                kept[key][1].append(Step(row, why))
    return [steps for _, steps in kept.values()]


def _timeline(steps: Sequence[Step]) -> Figure:
    levels = {"text": [each.why.text for each in steps], "sub-graphs": [each.why.subgraphs for each in steps]}
    levels = {name: weights for name, weights in levels.items() if weights[0]}
    labelled = len(steps) <= MAX_LABELLED
    figure, (*axes, shares) = panels(len(levels) + 1, height=1.2, across=1)
    figure.set_size_inches(9, 1.2 * len(levels) + (2.4 if labelled else 1.4))
    for plot, (name, weights) in zip(axes, levels.items(), strict=True):
        _stack(plot, weights)
        plot.set(ylabel=name, xticks=[])
    shares.stairs([each.why.prior_share for each in steps], np.arange(len(steps) + 1) - 0.5, fill=True, color="grey")
    paid = [place for place, each in enumerate(steps) if each.row["reward"] > 0]
    shares.plot(paid, [1.0] * len(paid), "v", color=COLOURS[1], markersize=4, clip_on=False)
    shares.set(ylabel="priors' share", ylim=(0, 1), xlim=(-0.5, len(steps) - 0.5), xlabel="" if labelled else "step")
    if labelled:
        shares.set_xticks(range(len(steps)), [each.row["action"][:32] for each in steps], rotation=90, fontsize=6.5)
    return figure


def _stack(plot: Axes, weights: Sequence[Mapping[str, float]]) -> None:
    table = np.array([list(each.values()) for each in [*weights, weights[-1]]]).T
    plot.stackplot(np.arange(len(weights) + 1) - 0.5, table, labels=list(weights[0]), colors=COLOURS, step="post")
    plot.set(xlim=(-0.5, len(weights) - 0.5), ylim=(0, 1))
    plot.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8, reverse=True)


def _graphs(steps: Sequence[Step], number: int) -> Iterator[Plot]:
    """The first and the last rewarded step, or else the episode's last."""
    paid = [each for each in steps if each.row["reward"] > 0] or steps[-1:]
    for row, why in [*paid[:1], *paid[1:][-1:]]:
        if why.graphs:
            caption = f"Step {row['step']}, before “{row['action']}” (reward {row['reward']:g}). "
            caption += "Top nodes are yellow. The number is a sub-graph's attention, and the highest is framed."
            yield Plot(f"graphs-{number}-{row['step']}", draw_graphs(why), caption)


def _lines(steps: Sequence[Step]) -> Iterator[str]:
    before: dict[Triple, None] = {}
    for row, why in steps:
        yield f"{row['step']} > {row['action']}    reward {row['reward']:g}, priors' share {why.prior_share:.0%}"
        told = {"text": why.text, "sub-graphs": why.subgraphs}
        told |= {f"top of {name}": graph.top for name, graph in why.graphs.items()}
        yield from (f"    {name}: {spelt(weights)}" for name, weights in told.items() if weights)
        now = dict.fromkeys(triple for graph in why.graphs.values() for triple in graph.triples)
        for sign, ours, theirs in (("-", before, now), ("+", now, before)):
            yield from (f"    {sign} {' | '.join(triple)}" for triple in ours if triple not in theirs)
        before = now
