"""The opening of every report: each condition's metrics."""

from collections.abc import Iterator, Mapping, Sequence

from cogagent.experiments.result import Result
from cogagent.reports.blocks import Plot, Section, Table
from cogagent.reports.plots import COLOURS, panels

MAX_PLOTTED = 6


def summary_table(result: Result) -> Table:
    """A row for each condition, a column for each metric, and what each policy was given beyond a player's view."""
    conditions, privileges = result.summary["conditions"], result.summary["privileges"]
    metrics = _metrics(result)
    granted = [_granted(privileges[condition]) for condition in conditions]
    rows = [[name, *(_spell(own.get(metric)) for metric in metrics)] for name, own in conditions.items()]
    if any(granted):
        metrics, rows = [*metrics, "privileges"], [[*row, own] for row, own in zip(rows, granted, strict=True)]
    seeds = sorted(set(result.summary["seeds"].values()))
    caption = f"Means, with 95% intervals in brackets. Seeds: {' or '.join(map(str, seeds))}."
    meanings = [f" {name}: {about}." for name, about in result.summary["metrics"].items() if about and name in metrics]
    return Table(["condition", *metrics], rows, caption + "".join(meanings), name="summary")


def sections(result: Result) -> Iterator[Section]:
    """The table, and with several conditions a plot of it."""
    blocks: list[str | Table | Plot] = [summary_table(result)]
    if faults := result.summary["faults"]:
        blocks.append(f"{faults} episodes ended in a fault of the world. Their lines in episodes.jsonl say why.")
    conditions, metrics = result.summary["conditions"], _metrics(result)[:MAX_PLOTTED]
    if len(conditions) > 1 and metrics:
        figure, axes = panels(len(metrics), height=0.8 + 0.3 * len(conditions))
        for plot, metric in zip(axes, metrics, strict=True):
            for place, own in enumerate(conditions.values()):
                if metric in own and None not in own[metric].values():
                    plot.barh(place, own[metric]["mean"], 0.7, color=COLOURS[place % len(COLOURS)])
                    plot.hlines(place, own[metric]["low"], own[metric]["high"], color="black")
            plot.set_yticks(range(len(conditions)), list(conditions))
            plot.set(title=metric, ylim=(len(conditions) - 0.5, -0.5))
        blocks.append(Plot("summary", figure))
    yield Section("Results", blocks)


def _granted(by_phase: Mapping[str, Sequence[str]]) -> str:
    phases: dict[str, list[str]] = {}
    for phase, names in by_phase.items():
        if names:
            phases.setdefault(", ".join(names), []).append(phase)
    return "; ".join(f"{names} ({', '.join(own)})" for names, own in phases.items())


def _metrics(result: Result) -> list[str]:
    """In the order in which the study explains them, and then any others."""
    found = dict.fromkeys(metric for own in result.summary["conditions"].values() for metric in own)
    return [metric for metric in result.summary["metrics"] | found if metric in found]


def _spell(estimate: Mapping[str, float | None] | None) -> str:
    if not estimate or estimate["mean"] is None:
        return ""
    mean, low, high = (_number(estimate[key]) for key in ("mean", "low", "high"))
    return mean if low == high else f"{mean} [{low}, {high}]"


def _number(value: float | None) -> str:
    if value is None:
        return "?"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.{4 if abs(value) >= 100 else 3}g}"
