"""The report of a modelling study: each measure, model against people, with any fit, sweep and trace."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import nan
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cogagent.experiments.measures import Measure
from cogagent.experiments.result import Result
from cogagent.files.table_file import read_table
from cogagent.reports.blocks import Listing, Plot, Section, Table
from cogagent.reports.plots import COLOURS, panels

Rows = Sequence[Mapping[str, str]]
MAX_PANELS, MAX_LINES, MAX_ROWS, TRACE_LINES = 12, 7, 200, 300


def sections(result: Result) -> Iterator[Section]:
    conditions = result.conditions
    several = len(conditions) > 1
    tables = {name: _read(result, name) for name in ("measures", "parameters", "sweep")}
    for condition, settings in conditions.items():
        own = {name: _of_condition(rows, condition) if several else rows for name, rows in tables.items()}
        study, suffix = settings["study"], f"-{condition}" if several else ""
        groups = [name.lower() for name in study.get("grid") or filter(None, [study.get("each")])]
        swept = "grid" in study
        blocks: list[str | Table | Plot | Listing] = []
        for name, written in (study.get("measures") or {}).items():
            rows, measure = [row for row in own["measures"] if row["measure"] == name], Measure(**written)
            if rows and (measure.axes or groups):
                blocks.append(_measure_plot(name + suffix, measure.label or name, rows, measure, groups, swept))
        if own["parameters"]:
            caption = "The best parameters, and their fit on participants that the search never ran."
            blocks += [_table(own["parameters"], caption), *_at_bounds(own["parameters"], study["free"])]
        if own["sweep"]:
            blocks += _sweep_blocks(own["sweep"], groups, suffix)
        elif own["measures"]:
            blocks.append(_table(own["measures"], "low and high bound the model's 95% interval across participants."))
        if blocks:
            yield Section(f"Model and people: {condition}" if suffix else "Model and people", blocks)
    if trials := _first_trials(result):
        yield Section("Trials", [_table(trials, "The first rows of trials.csv."), *_trace(result)])


def _of_condition(rows: Rows, condition: str) -> Rows:
    """A condition's rows as its study wrote them, with any ``condition`` column of the task's under that name."""
    return [
        {"condition" if name == "study_condition" else name: cell for name, cell in row.items() if name != "condition"}
        for row in rows
        if row["condition"] == condition
    ]


def _at_bounds(rows: Rows, free: Mapping[str, Sequence[float]]) -> Iterator[str]:
    for name, (low, high) in free.items():
        values = [float(row[name.lower()]) for row in rows]
        if any(min(value - low, high - value) < (high - low) / 500 for value in values):
            yield f"The best {name} lies on a bound of [{low}, {high}]: wider bounds may fit better."


def _read(result: Result, name: str) -> Rows:
    path = result.folder / f"{name}.csv"
    return [row.cells for row in read_table(path, ())] if path.exists() else []


def _first_trials(result: Result) -> Rows:
    """The rest of the file, which may be gigabytes, is not read."""
    if not (path := result.folder / "trials.csv").exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        return [{name.lower(): cell for name, cell in row.items()} for row in islice(csv.DictReader(file), 10)]


def _trace(result: Result) -> Iterator[Listing]:
    if (path := result.folder / "trace.txt").exists():
        with path.open(encoding="utf-8") as lines:
            yield Listing("The start of trace.txt", "".join(islice(lines, TRACE_LINES)))


def _table(rows: Rows, caption: str) -> Table:
    def informative(column: str) -> bool:
        same = column.startswith("human_") and all(row[column] == row.get("human") for row in rows)
        return not same and any(row[column] for row in rows)

    columns = list(filter(informative, rows[0]))
    more = f" Only the first {MAX_ROWS} rows are shown." if len(rows) > MAX_ROWS else ""
    return Table(columns, [[_short(row[column]) for column in columns] for row in rows[:MAX_ROWS]], caption + more)


def _short(text: str) -> str:
    return f"{float(text):.4g}" if "." in text and _is_number(text) and abs(float(text)) < 1e4 else text


def _is_number(text: str) -> bool:
    return text.lstrip("-").replace(".", "", 1).replace("e-", "", 1).isdecimal()


def _split(rows: Rows, columns: Sequence[str]) -> dict[str, Rows]:
    parts: dict[str, list[Mapping[str, str]]] = {}
    for row in rows:
        parts.setdefault(", ".join(f"{column} {row[column]}" for column in columns), []).append(row)
    return dict(parts)


def _measure_plot(name: str, label: str, rows: Rows, measure: Measure, groups: list[str], swept: bool) -> Plot:
    """The last axis runs along x, the one before it has a line for each level, and any others have panels."""
    *outer, along = [*groups, *(axis.lower() for axis in measure.axes)]
    lined = outer[-1:] if len(_split(rows, outer[-1:])) <= MAX_LINES and not measure.share else []
    parts = _split(rows, outer[: len(outer) - len(lined)])
    shown = list(islice(parts.items(), MAX_PANELS))
    figure, plots = panels(len(shown), height=3.4 if len(shown) < 4 else 2.4)
    levels = list(dict.fromkeys(row[along] for row in rows))
    numeric = all(map(_is_number, levels))
    places = {level: float(level) if numeric else place for place, level in enumerate(levels)}
    keys: dict[str, Line2D] = {}
    for plot, (title, own) in zip(plots, shown, strict=True):
        for number, (line, points) in enumerate(_split(own, lined).items()):
            theirs = "black" if swept and lined and lined[0] in groups else COLOURS[number]
            _draw(plot, sorted(points, key=lambda row: places[row[along]]), places, along, COLOURS[number], theirs)
            keys |= {line: Line2D([], [], color=COLOURS[number], linewidth=5)} if line else {}
        plot.set(title=title, xlabel=along, ylabel=label if plot.get_subplotspec().is_first_col() else "")  # type: ignore[union-attr]
        if len(levels) <= 20 or not numeric:
            tilt: dict[str, Any] = {"rotation": 35, "ha": "right"} if sum(map(len, levels)) > 40 else {}
            plot.set_xticks(list(places.values()), levels, **tilt)
        if plot is not plots[0]:
            plot.sharey(plots[0])
    plots[0].autoscale()
    keys["model"] = Line2D([], [], color="black" if lined else COLOURS[0], marker=".")
    if any(row["human"] for row in rows):
        keys["people"] = Line2D([], [], color="black", marker="o", markerfacecolor="white", linestyle=":")
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=5)
    more = f" Only the first {MAX_PANELS} of {len(parts)} panels are shown." if len(parts) > MAX_PANELS else ""
    return Plot(name, figure, f"{label}. Bands and bars are 95% intervals across participants.{more}")


def _draw(plot: Axes, rows: Rows, places: Mapping[str, float], along: str, colour: str, theirs: str) -> None:
    """The model in one colour and people in ``theirs``, which differs when several lines share the same people."""
    x = [places[row[along]] for row in rows]
    model, low, high, human, human_low, human_high = (
        np.array([float(row[column] or nan) for row in rows])
        for column in ("model", "low", "high", "human", "human_low", "human_high")
    )
    plot.plot(x, model, color=colour, marker=".", linestyle="-")
    plot.fill_between(x, low, high, color=colour, alpha=0.2, linewidth=0)
    if not np.isnan(human).all():
        plot.vlines(x, human_low, human_high, color=theirs, linewidth=1)
        plot.plot(x, human, color=theirs, marker="o", markerfacecolor="white", markeredgecolor="black", linestyle=":")


def _sweep_blocks(rows: Rows, names: list[str], suffix: str) -> Iterator[Table | Plot]:
    scores = [column for column in rows[0] if column.endswith("rmse")][:MAX_PANELS]
    *outer, along = names
    if scores and len(_split(rows, outer)) <= 3 * MAX_LINES:
        figure, plots = panels(len(scores))
        for plot, score in zip(plots, scores, strict=True):
            for label, own in _split(rows, outer).items():
                x: Any = [row[along] for row in own]
                x = list(map(float, x)) if all(map(_is_number, x)) else x
                plot.plot(x, [float(row[score] or nan) for row in own], marker=".", label=label)
            plot.set(xlabel=along, ylabel=score)
        if outer:
            figure.legend(*plots[0].get_legend_handles_labels(), loc="outside right center")
        yield Plot(f"sweep{suffix}", figure, "The error against people over the grid.")
    yield _table(rows, "Each point of the grid. measures.csv has its cells.")
