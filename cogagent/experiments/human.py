"""People's data: a CSV file of trials or of means, measured just as the model's trials are."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from cogagent.errors import InputError, SettingError, suggest
from cogagent.experiments.measures import Levels, Measure, Tally, cell_name
from cogagent.experiments.selection import Selection, Symbols, alike
from cogagent.experiments.study import Estimate
from cogagent.files.paths import InputPath
from cogagent.files.table_file import Row, read_rows
from cogagent.memory.chunk import Value, is_number
from cogagent.memory.slot_table import cell_value
from cogagent.memory.stray_rows import MISSING, SUMMARY, refuse_strays

_SLOWEST = 100
"""Response times that all average more seconds than this are taken to be in another unit."""
_latest: dict[str, "People"] = {}


class HumanData(BaseModel):
    """``columns`` gives the file's name for any of ours. ``scale`` converts units, and ``where`` selects rows."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    file: InputPath
    columns: dict[str, str] = {}
    scale: dict[str, float] = {}
    where: dict[str, Symbols] = {}

    @model_validator(mode="before")
    @classmethod
    def _bare_file(cls, written: Any) -> Any:
        return {"file": written} if isinstance(written, str) else written


def read_people(data: HumanData, measures: Mapping[str, Measure], each: str | None) -> "People":
    """The latest file is kept, since each cell of a fit asks for it."""
    key = repr((data, measures, each, data.file.stat().st_mtime_ns, data.file.stat().st_size))
    if key not in _latest:
        _latest.clear()
        _latest[key] = People(data, measures, each)
    return _latest[key]


class People:
    """Each measure's tally over the file's participants, for each level of ``each`` (or under None, for all)."""

    def __init__(self, data: HumanData, measures: Mapping[str, Measure], each: str | None = None) -> None:
        self._data = data
        self._values: dict[str, Value] = dict.fromkeys(MISSING)
        compared = {name: measure for name, measure in measures.items() if measure.weight}
        needed = [*data.where, *data.columns, *data.scale, *filter(None, [each])]
        needed += [column for measure in compared.values() for column in measure.by]
        rows = read_rows(data.file, set(map(self._theirs, needed)))
        refuse_strays(rows)
        for column, wanted in _selections(data.where).items():
            rows = [row for row, value in zip(rows, self._tested(rows, column, wanted), strict=True) if value in wanted]
        if not rows:
            raise InputError(f"{data.file}: there are no rows{' that meet `where`' if data.where else ''}")
        self._header = list(rows[0].cells)
        spelt: dict[Value, Value] = {}
        people: dict[tuple[Value, Value], list[Row]] = defaultdict(list)
        for row in rows:
            person = self._person(row) if self._has("participant") else None
            level = spelt.setdefault(self._level(row, each), cell_value(row, self._theirs(each))) if each else None
            people[level, person].append(row)
        self.tallies: dict[Value, dict[str, Tally]] = {level: defaultdict(Tally) for level, _ in people}
        for name, measure in compared.items():
            for (level, _), own in people.items():
                self.tallies[level][name].add(self._measured(name, measure, own))
            self._check_units(name, measure)

    def estimates(self, level: Value, name: str, measure: Measure, cells: Sequence[Levels]) -> dict[Levels, Estimate]:
        """People's values in the model's ``cells``. A cell that only the file has is a mistake."""
        tally, ours = self.tallies[level][name], {tuple(map(alike, cell)): cell for cell in cells}
        for cell in tally.sums:
            if cell not in ours:
                hint = suggest(cell_name(measure, cell), (cell_name(measure, each) for each in cells))
                raise InputError(f"{self._data.file}: the task has no {name} cell '{cell_name(measure, cell)}'; {hint}")
        found = {cell: tally.estimate(key, measure) for key, cell in ours.items() if key in tally.sums}
        return {cell: estimate for cell, estimate in found.items() if estimate}

    def _check_units(self, name: str, measure: Measure) -> None:
        """Refuse values that no model could give, since a fit to them would run to its bounds and mean nothing."""
        data, (low, high) = self._data, measure.bounds
        means = [total / count for own in self.tallies.values() for count, total, _ in own[name].sums.values() if count]
        if not means:
            wanted = "".join(f"; it needs {name}: {', '.join(map(str, own))}" for name, own in measure.where.items())
            if "rt" in measure.where and "rt" not in data.scale:
                wanted += "; if its times are milliseconds, set data.scale: {rt: 0.001}"
            raise InputError(f"{data.file}: no row gives a value for {name}{wanted}")
        column = name if self._has_means(name, measure) else measure.columns[0]
        if beyond := [mean for mean in means if not low - 1e-9 <= mean <= high + 1e-9]:
            raise InputError(
                f"{data.file}: {name} is {beyond[0]:g} in one cell, but lies between {low:g} and {high:g} in the model;"
                f" for percentages, set data.scale: {{{column}: 0.01}}"
            )
        if measure.mean == ["rt"] and column not in data.scale and min(means) > _SLOWEST * measure.scale > 0:
            raise InputError(
                f"{data.file}: {self._theirs(column)} looks like milliseconds, and the model's times are seconds;"
                f" set data.scale: {{{column}: 0.001}}, or 1 if they are seconds"
            )

    def _has_means(self, name: str, measure: Measure) -> bool:
        """Whether to read a column with the measure's own name, rather than trials."""
        if name in measure.columns or not self._has(name):
            return False
        rivals = [column for column in measure.columns if column not in measure.axes]
        if name in self._data.columns or not rivals or not all(map(self._has, rivals)):
            return True
        if self._data.columns.keys().isdisjoint(rivals):
            raise SettingError(
                f"{self._data.file} has both '{name}' and '{rivals[0]}', so either could hold this measure;"
                f" name the one to read, as in data.columns: {{{rivals[0]}: {rivals[0]}}}",
                ("study", "measures", name),
            )
        return False

    def _measured(self, name: str, measure: Measure, rows: list[Row]) -> dict[Levels, float | None]:
        if self._has_means(name, measure):
            where = {column: wanted for column, wanted in measure.where.items() if self._has(column)}
            measure = Measure(mean=[name], by=measure.axes, where=where)
        elif lacking := [
            column for column in (*measure.columns, *self._filters(measure, rows)) if not self._has(column)
        ]:
            hint = suggest(self._theirs(lacking[0]), self._header)
            raise SettingError(
                f"{self._data.file} has no column '{self._theirs(lacking[0])}' of trials, nor '{name}' of means."
                f" Name it under data.columns, or give the measure weight: 0; {hint}",
                ("study", "measures", name),
            )
        tests = {column: wanted for column, wanted in _selections(measure.where).items() if self._has(column)}
        measure = measure.model_copy(update={"among": list(map(alike, measure.among))})
        trials = {column: [self._value(row, column) for row in rows] for column in measure.columns}
        trials |= {column: self._tested(rows, column, wanted) for column, wanted in tests.items()}
        trials |= {column: [self._level(row, column) for row in rows] for column in measure.by}
        trials |= {column: [self._number(row, column) for row in rows] for column in measure.mean}
        return {tuple(map(alike, cell)): value for cell, value in measure.of(trials, tests).items()}

    def _filters(self, measure: Measure, rows: list[Row]) -> list[str]:
        """Trials need the columns of ``where``. One row for each cell is a table of means, filtered already."""
        cells = {tuple(self._value(row, column) for column in measure.by) for row in rows}
        return list(measure.where) if len(cells) < len(rows) else []

    def _tested(self, rows: list[Row], column: str, wanted: Selection) -> list[Value]:
        """A column for ``where``. Numbers are compared in the model's units, and text among them is a mistake."""
        values = [self._value(row, column) for row in rows]
        return [self._number(row, column) for row in rows] if wanted.by_size and any(map(is_number, values)) else values

    def _theirs(self, column: str) -> str:
        return self._data.columns.get(column, column).lower()

    def _has(self, column: str) -> bool:
        return self._theirs(column) in self._header

    def _value(self, row: Row, column: str) -> Value:
        theirs = self._theirs(column)
        if theirs not in row.cells:
            raise row.error(f"there is no column '{theirs}'; {suggest(theirs, row.cells)}")
        if (text := row.cells[theirs].lower()) not in self._values:
            self._values[text] = alike(cell_value(row, theirs))
        return self._values[text]

    def _person(self, row: Row) -> Value:
        person, theirs = self._value(row, "participant"), self._theirs("participant")
        if person is None:
            raise row.error(f"{theirs} is missing, so the row is nobody's")
        if isinstance(person, str) and SUMMARY.fullmatch(person):
            raise row.error(f"{theirs} is '{row.cells[theirs]}', which looks like a summary: delete or rename it")
        return person

    def _level(self, row: Row, column: str) -> Value:
        if (level := self._value(row, column)) is None:
            raise row.error(f"{self._theirs(column)} is missing, so the row belongs to no cell")
        return level

    def _number(self, row: Row, column: str) -> float | None:
        value = self._value(row, column)
        if value is None:
            return None
        number = float(value if is_number(value) else row.number(self._theirs(column)))
        scale = self._data.scale.get(column)
        return number if scale is None else float(f"{number * scale:.15g}")  # 350 × 0.001 is not quite 0.35


def _selections(where: Mapping[str, list[Value]]) -> dict[str, Selection]:
    return {column: Selection(wanted, folded=True) for column, wanted in where.items()}
