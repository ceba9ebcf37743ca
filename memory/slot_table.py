"""Rows of slot values in a config or a CSV file: a model's facts, or a task's trials."""

import re
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, PrivateAttr, model_validator

from cogagent.errors import InputError, SettingError
from cogagent.files.paths import InputPath
from cogagent.files.table_file import Row, read_rows
from cogagent.memory.chunk import Value
from cogagent.memory.expression import symbol
from cogagent.memory.stray_rows import refuse_strays

_BY_LOCALE = re.compile(r"[-+]?(\d+,\d+|[1-9]\d{0,2}\.\d{3})")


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
        if isinstance(written, list | str):
            return {"rows" if isinstance(written, list) else "file": written}
        return written

    @model_validator(mode="after")
    def _read(self) -> Self:
        if len(set(self.columns)) < len(self.columns):
            raise SettingError("a column is named twice", ("columns",))
        if self.file is None:
            self._records = [self._record(place, row) for place, row in enumerate(self.rows)]
        elif self.rows:
            raise SettingError("give rows or a file, not both", ("rows",))
        else:
            rows = read_rows(self.file, self.columns)
            refuse_strays(rows)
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
    return symbol(row.number(column) if _BY_LOCALE.fullmatch(text) else text or None)
