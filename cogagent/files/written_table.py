"""Writes CSV that a spreadsheet cannot run, and reads it back."""

import csv
import io
import tempfile
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from cogagent.errors import InputError
from cogagent.files.atomic import replacing
from cogagent.files.table_file import NUMBER
from cogagent.files.text_file import read_text

_WRITTEN_AT_ONCE = 5000


def write_table(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    """Write rows as CSV. Text that a spreadsheet would take for a formula gets an apostrophe before it.

    Few rows are held at a time. They wait in a scratch file, since any of them may add a column to the header.
    """
    rows, pieces = iter(rows), []
    columns: dict[str, None] = {}
    with replacing(path) as file, tempfile.TemporaryFile(dir=path.parent) as body:
        while some := list(islice(rows, _WRITTEN_AT_ONCE)):
            columns |= dict.fromkeys(chain.from_iterable(some))
            cells = [_inert_column([row.get(name) for row in some]) for name in columns]
            pieces.append((body.write(_csv(zip(*cells, strict=True))), len(columns)))
        file.write(_csv([map(_inert, columns)]))
        body.seek(0)
        for size, width in pieces:
            piece = body.read(size)
            if padding := [""] * (len(columns) - width):
                piece = _csv(row + padding for row in csv.reader(io.StringIO(piece.decode())))
            file.write(piece)


def _csv(rows: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode(errors="replace")


def _inert_column(cells: list[Any]) -> list[Any]:
    risky = any(_inert(text) != text for text in {cell for cell in cells if isinstance(cell, str)})
    return list(map(_inert, cells)) if risky else cells


def read_written(path: Path) -> list[dict[str, Any]]:
    """The rows of a file from ``write_table``, with numbers as numbers and empty cells as None."""
    reader = csv.DictReader(io.StringIO(read_text(path)))
    try:
        return [{name: _restored(cell) for name, cell in row.items()} for row in reader]
    except (csv.Error, TypeError) as error:  # A row of another length than the header has None or a list in it.
        raise InputError(f"{path}, line {reader.line_num}: damaged") from error


def _inert(cell: Any) -> Any:
    formula = isinstance(cell, str) and len(cell) > 1 and cell[0] in "=+-@\t\r" and not NUMBER.fullmatch(cell)
    return f"'{cell}" if formula else cell


@lru_cache(maxsize=4096)
def _restored(cell: str) -> Any:
    if len(cell) < 100 and NUMBER.fullmatch(cell):
        number = int(cell) if cell.lstrip("-").isdecimal() else float(cell)
        return number if str(number) == cell else cell
    return {"": None, "True": True, "False": False}.get(cell, cell[1:] if _inert(cell[1:]) == cell else cell)
