"""What a study measures in trials, by cell, and how far that is from people."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from math import inf, sqrt
from statistics import StatisticsError, correlation, fmean
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from cogagent.errors import SettingError
from cogagent.experiments.selection import Selection, Symbols, alike
from cogagent.experiments.study import Estimate, errors_to_cover
from cogagent.files.validation import one_or_more
from cogagent.memory.chunk import Value, is_number
from cogagent.memory.expression import spell, symbol
from cogagent.worlds.lab.design import RESULTS

Levels = tuple[Value, ...]
"""A cell of a measure, as its level on each axis."""
Trials = Mapping[str, Sequence[Value]]
"""One participant's trials, by column."""
OTHER = "other"
_VERDICT = re.compile(r"correct(_\d+)?")


def _possible(column: str | None, values: list[Value], at: tuple[str, ...]) -> list[Value]:
    """Values to look for in a column. Results that are numbers can equal no word, but yes and no are 1 and 0."""
    verdict = column and _VERDICT.fullmatch(column)
    values = list(map(alike, values)) if verdict else values
    equal = Selection(values).values if at[0] == "where" else values
    if verdict and (strange := [value for value in equal if value not in (0, 1, None, OTHER)]):
        raise SettingError(f"{column} is 1 or 0, never '{strange[0]}'", at)
    if column in ("rt", "length") and (words := [each for each in equal if isinstance(each, str) and each != OTHER]):
        hint = "; a range is written [above 0.2, below 3]" if at[0] == "where" else ""
        raise SettingError(f"{column} is a number, never '{words[0]}'{hint}", at)
    return values


Names = Annotated[list[str], BeforeValidator(one_or_more)]


class Measure(BaseModel):
    """The ``mean`` of a column or of each of several, or the ``share`` of a column's values, in each cell of ``by``.

    ``human`` nests as the cells do: a mapping names the levels, and a list takes them in ascending order.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    mean: Names = []
    share: str | None = None
    among: Symbols = []
    by: Names = []
    where: dict[str, Symbols] = {}
    scale: float = 1.0
    empty: float | None = None
    weight: float = Field(default=1.0, ge=0)
    label: str | None = None
    human: Any = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if bool(self.mean) == bool(self.share):
            raise SettingError("a measure needs either mean: COLUMN or share: COLUMN")
        if bool(self.among) != bool(self.share):
            raise SettingError("share goes with among, the value or values to count", ("among",))
        if len(set(self.axes)) < len(self.axes):
            raise SettingError("a column is named twice", ("by",))
        self.among = _possible(self.share, self.among, ("among",))
        self.where = {column: _possible(column, wanted, ("where", column)) for column, wanted in self.where.items()}
        list(_leaves(self.human, len(self.axes), ("human",)))
        return self

    @property
    def bounds(self) -> tuple[float, float]:
        """The least and the most that a cell can be."""
        proportion = self.share or all(map(_VERDICT.fullmatch, self.mean))
        return (min(self.scale, 0), max(self.scale, 0)) if proportion else (-inf, inf)

    @property
    def columns(self) -> list[str]:
        """The columns that hold what is measured."""
        return [self.share] if self.share else self.mean

    @property
    def kinds(self) -> list[Value]:
        """The values that are counted, or the columns that are averaged."""
        return self.among or self.mean

    @property
    def axes(self) -> list[str]:
        """What names a cell: the columns of ``by``, and then the kind if there are several."""
        return [*self.by, self.share or "column"] if len(self.kinds) > 1 else self.by

    @cached_property
    def _selections(self) -> dict[str, Selection]:
        return {column: Selection(wanted) for column, wanted in self.where.items()}

    def of(self, trials: Trials, where: Mapping[str, Selection] | None = None) -> dict[Levels, float | None]:
        """One participant's value in each cell that they met: None if their responses left it no trial.

        ``where`` takes the place of the measure's own.
        """
        length = len(next(iter(trials.values()), ()))
        blank = [None] * length
        cells = list(zip(*(trials.get(name, blank) for name in self.by), strict=True)) if self.by else [()] * length
        met = kept = list(range(length))
        for name, wanted in (self._selections if where is None else where).items():
            column = trials.get(name, blank)
            kept = [row for row in kept if column[row] in wanted]
            met = met if name in RESULTS else [row for row in met if column[row] in wanted]
        rows: dict[Levels, list[int]] = {cells[row]: [] for row in met}
        for row in kept:
            rows[cells[row]].append(row)
        found = {}
        for kind in self.kinds:
            column, last = trials.get(self.share or kind, blank), (kind,) * (len(self.kinds) > 1)
            for cell, own in rows.items():
                found[cell + last] = (self._share if self.share else self._mean)([column[row] for row in own], kind)
        return found

    def _share(self, values: list[Value], kind: Value) -> float | None:
        count = values.count(kind) + (kind == OTHER and sum(value not in self.among for value in values))
        return self.scale * count / len(values) if values else None

    def _mean(self, values: list[Value], column: Value) -> float | None:
        known = [value for value in values if value is not None]
        try:
            return self.scale * float(sum(known)) / len(known) if known else None
        except TypeError:
            text = next(value for value in known if not is_number(value))
            raise SettingError(f"{column} has '{text}', so it has no mean; use share instead", ("mean",)) from None

    def written_human(self, cells: Sequence[Levels]) -> dict[Levels, float]:
        """The inline ``human`` values by cell, in the order written. ``cells`` supplies the levels of lists."""
        found = {}
        for path, value in _leaves(self.human, len(self.axes), ("human",)):
            cell: Levels = ()
            for step, of in path:
                if of:
                    levels = list(dict.fromkeys(each[len(cell)] for each in cells if each[: len(cell)] == cell))
                    if len(levels) != of:
                        has = f"{self.axes[len(cell)]} has {len(levels)}: {', '.join(map(spell, levels[:20]))}"
                        raise SettingError(f"a list of human values has {of} entries, but {has}", ("human",))
                    step = levels[step]
                cell += (step,)
            found[cell] = value
        return found

    def ordered(self, cells: Iterable[Levels]) -> list[Levels]:
        """Numbers ascend, then text. Kinds keep their order."""

        def rank(cell: Levels) -> list[tuple[int, Any]]:
            ranks = [(0, level) if is_number(level) else (1, spell(level)) for level in cell[: len(self.by)]]
            return ranks + [(0, self.kinds.index(kind)) for kind in cell[len(self.by) :]]

        return sorted(cells, key=rank)


def _leaves(human: Any, depth: int, at: tuple[Any, ...]) -> Iterator[tuple[tuple[tuple[Any, int], ...], float]]:
    """Each value with its path. A step is a level and 0, or a place in a list and that list's length."""
    if human is None:
        return
    if depth == 0:
        if not (is_number(human) and abs(human) < 1e100):
            raise SettingError("expected a number here: human values nest once for each column of by", at)
        yield (), float(human)
    elif isinstance(human, (dict, list)):
        for key, part in human.items() if isinstance(human, dict) else enumerate(human):
            step = (symbol(key), 0) if isinstance(human, dict) else (key, len(human))
            yield from (((step, *path), value) for path, value in _leaves(part, depth - 1, (*at, key)))
    else:
        raise SettingError("expected a list or mapping here: human values nest once for each column of by", at)


class Tally:
    """For each cell, the count, sum and sum of squares of participants' values. Tallies of separate runs add up."""

    def __init__(self) -> None:
        self.sums: dict[Levels, list[float]] = defaultdict(lambda: [0, 0.0, 0.0])

    def add(self, values: Mapping[Levels, float | None]) -> None:
        for cell, value in values.items():
            self.merge(cell, (0, 0, 0) if value is None else (1, value, value * value))

    def merge(self, cell: Levels, sums: Sequence[float]) -> None:
        own = self.sums[cell]
        own[0] += sums[0]
        own[1] += sums[1]
        own[2] += sums[2]

    def estimate(self, cell: Levels, measure: Measure) -> Estimate | None:
        count, total, squares = self.sums.get(cell, (0, 0, 0))
        if (mean := total / count if count else measure.empty) is None:
            return None
        if count < 2:
            return Estimate(mean, mean, mean)
        margin = errors_to_cover(count) * sqrt(max(squares / count - mean * mean, 0) / (count - 1))
        low, high = measure.bounds
        return Estimate(mean, max(mean - margin, low), min(mean + margin, high))


def agreement(pairs: Sequence[tuple[float, float]]) -> dict[str, float]:
    """The root mean squared error of (model, human) pairs, and Pearson's r where both sides vary."""
    scores = {"rmse": sqrt(fmean((model - human) ** 2 for model, human in pairs))}
    try:
        return {**scores, "r": correlation(*zip(*pairs, strict=True))}
    except StatisticsError:
        return scores


def cell_name(measure: Measure, cell: Levels) -> str:
    return " ".join(f"{axis}={spell(level)}" for axis, level in zip(measure.axes, cell, strict=True)) or "all"
