"""Sets a model's measures beside people's."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from math import nan
from statistics import fmean
from typing import Any, NamedTuple

from cogagent.errors import SettingError, placed, suggest
from cogagent.experiments.human import People
from cogagent.experiments.measures import Levels, Measure, Tally, agreement, cell_name
from cogagent.experiments.study import Estimate
from cogagent.memory.chunk import Value

HEADINGS = ("measure", "model", "low", "high", "human", "human_low", "human_high")
"""The columns that ``tidy`` puts beside a measure's axes."""


class Compared(NamedTuple):
    """One cell of one measure. Either side may have no value."""

    measure: str
    cell: Levels
    model: Estimate | None
    human: Estimate | None


def within(name: str) -> AbstractContextManager[None]:
    """Place a mistake under a measure."""
    return placed("study", "measures", name)


def compare(
    measures: Mapping[str, Measure], tallies: Mapping[str, Tally], people: People | None, level: Value = None
) -> list[Compared]:
    """Every cell, in the order of any written human values. A file of ``people`` takes the place of those."""
    rows = []
    for name, measure in measures.items():
        cells = measure.ordered(tallies[name].sums)
        with within(name):
            if measure.where and not cells:
                raise SettingError("no trial of the task has these values", ("where",))
            written = {} if people and not _fits(measure, cells) else _written(measure, cells)
        human = people.estimates(level, name, measure, cells) if people and measure.weight else written
        for cell in dict.fromkeys((*written, *cells)):
            rows.append(Compared(name, cell, tallies[name].estimate(cell, measure), human.get(cell)))
    return rows


def _fits(measure: Measure, cells: Sequence[Levels]) -> bool:
    try:
        _written(measure, cells)
    except SettingError:
        return False
    return True


def _written(measure: Measure, cells: Sequence[Levels]) -> dict[Levels, Estimate]:
    written = measure.written_human(cells)
    for cell in written.keys() - set(cells):
        hint = suggest(cell_name(measure, cell), (cell_name(measure, each) for each in cells))
        raise SettingError(f"the task has no cell '{cell_name(measure, cell)}'; {hint}", ("human", cell[0]))
    return {cell: Estimate(value, value, value) for cell, value in written.items()}


def scores(rows: Sequence[Compared]) -> dict[str, float]:
    """NAME_rmse and NAME_r for each measure with human values, or plain rmse and r if there is one such.

    They are NaN where the model has no value for one of people's cells. Any other measure gives its cells' mean.
    """
    alone: dict[str, list[float]] = {}
    pairs: dict[str, list[tuple[float, float]]] = {}
    for row in rows:
        if row.human:
            pairs.setdefault(row.measure, []).append((row.model.mean if row.model else nan, row.human.mean))
        elif row.model:
            alone.setdefault(row.measure, []).append(row.model.mean)
    found = {
        f"{name}_{score}" if len(pairs) > 1 else score: value
        for name, own in pairs.items()
        for score, value in agreement(own).items()
    }
    return found | {name: fmean(means) for name, means in alone.items() if name not in pairs}


def tidy(rows: Sequence[Compared], measures: Mapping[str, Measure], group: Mapping[str, Value]) -> list[dict[str, Any]]:
    """Rows with a column for each axis, and both sides' intervals."""
    table, axes = [], dict.fromkeys(axis for measure in measures.values() for axis in measure.axes)
    for name, cell, model, human in rows:
        levels = axes | dict(zip(measures[name].axes, cell, strict=True))
        table.append(
            {**group, "measure": name, **levels, **_side(model, "model", ""), **_side(human, "human", "human_")}
        )
    return table


def fit_rows(
    rows: Sequence[Compared], measures: Mapping[str, Measure], group: Mapping[str, Value]
) -> list[dict[str, Any]]:
    """The cells that have human values, or all if none has."""
    prefixes = {
        name: "".join(f"{column}={level} " for column, level in group.items() if column not in measure.axes)
        for name, measure in measures.items()
    }
    return [
        {"measure": name, "cell": prefixes[name] + cell_name(measures[name], cell), **_side(model, "model", "")}
        | {"human": human and round(human.mean, 6)}
        for name, cell, model, human in [row for row in rows if row.human] or rows
    ]


def _side(estimate: Estimate | None, name: str, prefix: str) -> dict[str, float | None]:
    values = [round(value, 6) for value in estimate] if estimate else [None] * 3
    return dict(zip((name, f"{prefix}low", f"{prefix}high"), values, strict=True))
