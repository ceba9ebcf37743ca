"""Varies a model's parameters: a fit searches between bounds, and a sweep tries a grid."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from math import isnan, prod
from statistics import fmean, pstdev
from typing import Annotated, Any

from pydantic import Field, FiniteFloat

from cogagent.errors import SettingError
from cogagent.experiments.cell import Cell
from cogagent.experiments.comparison import HEADINGS, Compared, compare, fit_rows, scores, tidy
from cogagent.experiments.condition import Condition, Layout
from cogagent.experiments.human import HumanData
from cogagent.experiments.measures import Measure, Tally
from cogagent.experiments.participants import Count, Participants, Tallies, first_seed, policy_findings, simulate
from cogagent.experiments.study import Conclusion, Estimate, estimate

MAX_POINTS = 100_000
_SEARCH_SEEDS = 2**41
"""Added to the search's world seeds, so that none of its participants is among those that the fit is reported on."""
_ABSENT = 5.0
"""The residual, in people's standard deviations, of a cell in which the model has no value."""


def varied(condition: Condition, values: Mapping[str, Any]) -> Condition:
    """A name is a path from the top of the config or from the policy, or else one of its parameters or constants."""
    policy = condition.policy.settings

    def path(name: str) -> str:
        if (section := name.split(".")[0]) in Layout.model_fields:
            if section not in ("world", "policy", "memory"):
                raise SettingError("only settings of the world, the policy and the memory can vary", (name,))
            return name
        if "." in name or "rules" not in policy:
            return f"policy.{name}"
        return f"policy.{'constants' if name in (policy.get('constants') or ()) else 'parameters'}.{name}"

    return condition.vary({path(name): value for name, value in values.items()})


def _check_values(condition: Condition, values: Mapping[str, Iterable[Any]], key: str) -> None:
    """Refuse a value that the config would not take, and a parameter that changes nothing."""
    first = {name: next(iter(own)) for name, own in values.items()}
    for name, own in values.items():
        for value in own:
            try:
                changed = varied(condition, {**first, name: value})
                findings = policy_findings(changed, changed.world.build(phase="train"))
            except SettingError as error:
                _raise_if_unvaried(condition, error)
                blamed = next((each for each in values if each.split(".")[-1] in map(str, error.at)), name)
                raise SettingError(f"{blamed} cannot be varied so: {error}", ("study", key, blamed)) from error
        for finding in findings:
            if key == "free" and finding.at[-1] == name.replace("_", "-"):
                raise SettingError(str(finding), ("study", key, name))


def _raise_if_unvaried(condition: Condition, error: SettingError) -> None:
    """A mistake that the config has before anything is varied belongs to its own line."""
    try:
        policy_findings(condition, condition.world.build(phase="train"))
    except SettingError as own:
        if own.at == error.at:
            raise


def _check_names(names: Iterable[str], study: Participants, key: str) -> None:
    """A parameter shares its tables with the measures' axes, and with the mean of any that has no human values."""
    taken = {*HEADINGS, *(axis.lower() for measure in study.measures.values() for axis in measure.axes)}
    for name, measure in study.measures.items():
        if measure.human is None and not (study.data and measure.weight):
            taken.add(name.lower())
    for name in names:
        if name.lower() in taken:
            message = f"the results have another '{name}'; give this one's whole path, such as policy.parameters.{name}"
            raise SettingError(message, (key, name))


def _residuals(rows: Sequence[Compared], measures: Mapping[str, Measure]) -> list[float]:
    """Each measure counts by its weight, whatever its unit and its number of cells."""
    residuals = []
    for name, measure in measures.items():
        pairs = [(row.model, row.human.mean) for row in rows if row.measure == name and row.human]
        if pairs:
            human = [value for _, value in pairs]
            unit, share = pstdev(human) or abs(fmean(human)) or 1.0, (measure.weight / len(pairs)) ** 0.5
            residuals += [share * ((model.mean - value) / unit if model else _ABSENT) for model, value in pairs]
    return residuals


class Fit(Participants):
    """Fits the ``free`` parameters, each between [low, high], to all the data or to ``each`` level of a column.

    Every one of the ``evaluations`` runs the same ``sample`` of participants, with the same random numbers.
    The best parameters are then reported on ``participants`` fresh ones.
    """

    def __init__(
        self,
        free: Annotated[dict[str, tuple[FiniteFloat, FiniteFloat]], Field(min_length=1, max_length=20)],
        measures: dict[str, Measure],
        participants: Count = 1000,
        data: HumanData | None = None,
        each: str | None = None,
        sample: Count = 200,
        evaluations: Annotated[int, Field(ge=2, le=MAX_POINTS)] | None = None,
    ) -> None:
        super().__init__(participants, measures, data)
        self.free, self.sample, self.evaluations = free, sample, evaluations or 30 * len(free)
        axes = {axis.lower(): axis for measure in measures.values() for axis in measure.axes}
        self.each = each and axes.get(each.lower(), each)
        if each and each.lower() in (*HEADINGS, "seed", *free):
            raise SettingError(f"the results have a column '{each}' of their own; rename it in data.columns", ("each",))
        _check_names(free, self, "free")
        for name, (low, high) in free.items():
            if not low < high:
                raise SettingError("bounds are [low, high], with low below high", ("free", name))
        if not data and not any(measure.human is not None and measure.weight for measure in measures.values()):
            raise SettingError("there is nothing to fit to: give a measure human values, or set data", ("measures",))
        if each and not data:
            raise SettingError("each names a column of the file in data, which is not set", ("each",))

    def check(self, condition: Condition) -> Iterable[SettingError]:
        _check_values(condition, self.free, "free")
        return super().check(varied(condition, {name: fmean(bounds) for name, bounds in self.free.items()}))

    def parts(self, condition: Condition) -> Sequence[Any]:
        people = self.people()
        return list(people.tallies) if people else [None]

    def run(self, cell: Cell) -> Mapping[str, float]:
        from cogagent.experiments.search import search

        group, people = {self.each: cell.part} if self.each else {}, self.people()
        found: list[list[float]] = cell.restored["residuals"] if cell.restored else []
        known, saved = found[::-1], time.monotonic()

        def residuals(point: Sequence[float]) -> list[float]:
            nonlocal saved
            if known:  # The search asks for the same points in the same order as before it was stopped.
                return known.pop()
            tallies: Tallies = defaultdict(Tally)
            condition = varied(cell.condition, dict(zip(self.free, point, strict=True)))
            for line in simulate(condition, first_seed(cell.seed) + _SEARCH_SEEDS, self.sample):
                self.tally(self.at_level(line, cell.part), tallies)
                cell.record.steps += line["steps"]
            found.append(_residuals(compare(self.measures, tallies, people, cell.part), self.measures))
            cell.progress(len(found) / self.evaluations)
            if time.monotonic() >= saved + cell.condition.loop.checkpoint_seconds:
                cell.checkpoint({"residuals": found})
                saved = time.monotonic()
            return found[-1]

        errors = search(residuals, list(self.free.values()), self.evaluations)
        for point, error in errors.items():
            cell.write("search", {"group": group, "values": dict(zip(self.free, point, strict=True)), "error": error})
        best = dict(zip(self.free, min(errors, key=errors.__getitem__), strict=True))
        self.observe(cell, varied(cell.condition, best), 0, self.participants, group)
        return best

    def conclude(self, condition: Condition, cells: Sequence[Cell]) -> Conclusion:
        conclusion, people = super().conclude(condition, cells), self.people()
        table = []
        for cell in cells:
            ((group, rows),) = self.compared([cell], people)
            table.append({**group, "seed": cell.seed, **cell.record.metrics, **_rounded(scores(rows))})
        for name, bounds in self.free.items():
            conclusion.metrics[name] = estimate([cell.record.metrics[name] for cell in cells], *bounds)
        conclusion.files["parameters.csv"] = table
        return conclusion


class Sweep(Participants):
    """Runs the same participants at each point of the ``grid``. With human values, fit.csv is for the best point."""

    def __init__(
        self,
        grid: Annotated[dict[str, Annotated[list[Any], Field(min_length=1)]], Field(min_length=1)],
        measures: dict[str, Measure],
        participants: Count = 100,
        data: HumanData | None = None,
        trials: bool = False,
    ) -> None:
        super().__init__(participants, measures, data)
        if prod(map(len, grid.values())) > MAX_POINTS:
            raise SettingError(f"a grid may have {MAX_POINTS:,} points at most", ("grid",))
        for name, values in grid.items():
            if any(isinstance(value, (list, dict)) for value in values) or len(set(values)) < len(values):
                raise SettingError("expected a list of different numbers or words", ("grid", name))
        _check_names(grid, self, "grid")
        self.grid, self.trials = grid, trials

    def check(self, condition: Condition) -> Iterable[SettingError]:
        _check_values(condition, self.grid, "grid")
        return super().check(varied(condition, {name: values[-1] for name, values in self.grid.items()}))

    def parts(self, condition: Condition) -> Sequence[Any]:
        return [dict(zip(self.grid, point, strict=True)) for point in product(*self.grid.values())]

    def run(self, cell: Cell) -> Mapping[str, float]:
        self.observe(cell, varied(cell.condition, cell.part), 0, self.participants, cell.part, self.trials)
        return {}

    def conclude(self, condition: Condition, cells: Sequence[Cell]) -> Conclusion:
        points = self.compared(cells, self.people())
        files = self.records(condition, cells)
        files["sweep.csv"] = [{**point, **_rounded(scores(rows))} for point, rows in points]
        files["measures.csv"] = [row for point, rows in points for row in tidy(rows, self.measures, point)]
        if not any(row.human for row in points[0][1]):
            return Conclusion({}, files)
        best, rows = min(points, key=lambda each: sum(error**2 for error in _residuals(each[1], self.measures)))
        files["fit.csv"] = fit_rows(rows, self.measures, {})
        numbers = scores(rows) | {name: value for name, value in best.items() if type(value) in (int, float)}
        return Conclusion({name: Estimate(value, value, value) for name, value in numbers.items()}, files)


def _rounded(values: Mapping[str, float]) -> dict[str, float | None]:
    return {name: None if isnan(value) else round(value, 6) for name, value in values.items()}
