"""Rows of slot values in a config or a CSV file: a model's facts, or a task's trials."""

import re
from collections.abc import Sequence
from math import isclose
from statistics import fmean, median
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, PrivateAttr, model_validator

from cogagent.errors import InputError, SettingError
from cogagent.files.paths import InputPath
from cogagent.files.table_file import Row, read_table
from cogagent.memory.chunk import Value, is_number
from cogagent.memory.expression import symbol

_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")
SUMMARY = re.compile(
    r"(.*\s)?((sub)?totals?|sum|means?|average|avg|median|overall|sd|stdev|sem?)\s*[:.]?(\s*\(.*\))?", re.IGNORECASE
)
"""What spreadsheets and people call a row that sums up others. Any of these may also be a stimulus."""
_STRAY = "this row looks like a total, units or a note, unlike the others: delete it, or fill it in as they are"


class Table(BaseModel):
    """Either a ``file``, or ``rows``: mappings, or lists under ``columns``. A bare list is rows, and text a file."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    columns: list[str] = []
    rows: list[Any] = []
    file: InputPath | None = None
    _records: list[dict[str, Value]] = PrivateAttr()

    @property
    def records(self) -> list[dict[str, Value]]:
        return self._records

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, written: Any) -> Any:
        return (
            {"rows": written}
            if isinstance(written, list)
            else {"file": written}
            if isinstance(written, str)
            else written
        )

    @model_validator(mode="after")
    def _read(self) -> Self:
        if len(set(self.columns)) < len(self.columns):
            raise SettingError("a column is named twice", ("columns",))
        if self.file is None:
            self._records = [self._record(place, row) for place, row in enumerate(self.rows)]
        elif self.rows:
            raise SettingError("give rows or a file, not both", ("rows",))
        else:
            rows = list(read_table(self.file, self.columns))
            refuse_summaries(rows)
            self._records = [{column: cell_value(row, column) for column in row.cells} for row in rows]
        if not self._records:
            raise InputError(f"{self.file}: there are no rows under the header" if self.file else "there are no rows")
        return self

    def _record(self, place: int, row: Any) -> dict[str, Value]:
        at = ("rows", place) if self.columns else (place,)
        if not isinstance(row, dict):
            cells = row if isinstance(row, list) else [row]
            if len(cells) != len(self.columns):
                raise SettingError(f"this row has {len(cells)} values, but there are {len(self.columns)} columns", at)
            row = dict(zip(self.columns, cells, strict=True))
        try:
            return {str(column): symbol(cell) for column, cell in row.items()}
        except InputError as error:
            raise SettingError(str(error), at) from error


def cell_value(row: Row, column: str) -> Value:
    """A CSV cell as a slot's value. An empty cell is nothing."""
    text = row.cells[column]
    if text in ("TRUE", "FALSE"):
        return text.lower()
    return symbol(row.number(column) if _DECIMAL_COMMA.fullmatch(text) else text or None)


def refuse_summaries(rows: Sequence[Row]) -> None:
    """Refuse a row of totals, units or notes, which would otherwise count as one more of the others.

    A label such as "Total" is not enough: the row must also be unlike the rest, or be last and hold their totals.
    """
    labelled = {row.line: row for row in rows if SUMMARY.fullmatch(next(filter(None, row.cells.values()), ""))}
    plain = [row for row in rows if row.line not in labelled]
    if labelled and len(plain) > 1:
        others = _Columns(plain)
        for row in labelled.values():
            if others.gaps(row) or others.misfit(row) or (row.line > plain[-1].line and others.sum_to(row)):
                raise row.error(_STRAY)
    for row in (plain[0], plain[-1]) if len(plain) > 2 else ():
        if (filled := sum(map(bool, row.cells.values()))) < len(row.cells):
            others = _Columns([other for other in plain if other is not row])
            gaps = others.gaps(row)
            if gaps and (others.misfit(row) or others.sum_to(row) or filled == 1 < gaps):
                raise row.error(_STRAY)


class _Columns:
    """What some rows have in common, to hold another against."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._full, self._numbers = [], {}
        for column in rows[0].cells:
            texts = [text for row in rows if (text := row.cells[column])]
            values = {text: _number(text) for text in set(texts)}
            if len(texts) == len(rows):
                self._full.append(column)
            if texts and None not in values.values():
                self._numbers[column] = [values[text] or 0.0 for text in texts]

    def gaps(self, row: Row) -> int:
        """How many cells it lacks that all of these have."""
        return sum(not row.cells[column] for column in self._full)

    def misfit(self, row: Row) -> bool:
        """Whether it starts with text where these have numbers."""
        column, text = next((cell for cell in row.cells.items() if cell[1]), ("", ""))
        return column in self._numbers and _number(text) is None

    def sum_to(self, row: Row) -> bool:
        """Whether its numbers are all sums, means or medians of these, and not merely some of their values."""
        pairs = [(_number(row.cells[column]), own) for column, own in self._numbers.items() if row.cells[column]]
        return any(value not in own for value, own in pairs) and all(
            value is not None and any(isclose(value, summary(own), rel_tol=0.005) for summary in (sum, fmean, median))
            for value, own in pairs
        )


def _number(text: str) -> float | None:
    value = symbol(text.replace(",", "."))
    return float(value) if is_number(value) else None
