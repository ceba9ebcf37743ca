"""Reads CSV as people and spreadsheets save it."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from cogagent.errors import InputError, suggest
from cogagent.files.text_file import read_text

MAX_BYTES = 1_000_000_000
MAX_LINE = 1_000_000
MAX_COLUMNS = 16_384
MAX_ROWS, MAX_CELLS = 5_000_000, 50_000_000
"""For a table that is held in memory."""
HEADER_WITHIN = 50
"""The header must be among this many first rows."""
TWO_HEADERS = "if the header takes two rows, keep only the one with the columns' names"

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_DELIMITERS = ",;\t|"
_FENCE = re.compile(r"```\w*")
NUMBER = re.compile(r"[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}([,.])\d{3}")
_MARKED = re.compile(r"[-+−]?(?=[,.]?\d)0*+(\d*)(?:([,.])\d+)?")


@dataclass(frozen=True, slots=True)
class Row:
    """One row: its cells, without outer spaces, by lower-case column name."""

    path: Path
    line: int
    cells: dict[str, str]
    doubtful: Callable[[str, str], bool]
    """Whether, in a column, a mark could separate thousands."""

    def error(self, message: str) -> InputError:
        """An error that names this row."""
        return InputError(f"{self.path}, line {self.line}: {message}")

    def number(self, column: str) -> float:
        """A cell as a number. A decimal comma is read, unless its column leaves 1,234 or 1.234 in doubt."""
        text = self.cells[column]
        if (marked := _THOUSANDS.fullmatch(text)) and self.doubtful(column, marked[1]):
            readings = f"{text.replace(marked[1], '')} or {text.replace(',', '.')}0"
            raise self.error(f"{column} is '{text}', which could be {readings}; write one of those")
        plain = text.replace(",", ".").replace("−", "-")
        if not NUMBER.fullmatch(plain) or math.isinf(float(plain)):
            raise self.error(f"{column} is '{text}', which is not a number")
        return float(plain)


def read_rows(path: Path, columns: Collection[str]) -> list[Row]:
    """All of ``read_table``'s rows at once."""
    return list(read_table(path, columns, MAX_ROWS, MAX_CELLS))


def read_table(
    path: Path, columns: Collection[str], max_rows: int = MAX_BYTES, max_cells: int = MAX_BYTES
) -> Iterator[Row]:
    """The rows under the header, which is the first row that names all of ``columns``, in any letter case.

    The header also settles the delimiter. Rows above it, empty rows and repeats of it are passed over.
    """
    if path.suffix.lower() in _WORKBOOKS:
        raise InputError(f"{path}: a workbook cannot be read; save its sheet as CSV, in UTF-8")
    text = unicodedata.normalize("NFC", read_text(path, MAX_BYTES))
    delimiter, start, header = _find_header(path, text, {name.lower() for name in columns})
    if twice := [name for name, count in Counter(header).items() if name and count > 1]:
        raise InputError(f"{path}, line {start}: the column '{twice[0]}' is there twice")
    width = max(place for place, name in enumerate(header, 1) if name)
    if width > MAX_COLUMNS:
        raise InputError(f"{path}, line {start}: more than the limit of {MAX_COLUMNS:,} columns")
    if text.rstrip(f"{delimiter} \n").count("\n") + 1 - start > (most := min(max_rows, max_cells // width)):
        raise InputError(f"{path}: more than the limit of {most:,} rows for a table of this width")

    def body() -> Iterator[tuple[int, list[str]]]:
        return _body(path, text, delimiter, start, header, width)

    @cache
    def marks() -> dict[str, set[str]]:
        return _plain_marks(header, (cells for _, cells in body()))

    def doubtful(column: str, mark: str) -> bool:
        """A point is in doubt only between semicolons, among other numbers of which none is like 0.5."""
        if mark == ".":
            return delimiter == ";" and bool(marks()[column]) and "." not in marks()[column]
        return "," not in marks()[column] or "." in marks()[column]

    for line, cells in body():
        yield Row(path, line, {name: cell for name, cell in zip(header, cells, strict=False) if name}, doubtful)


def _body(
    path: Path, text: str, delimiter: str, start: int, header: list[str], width: int
) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header, filled out to its ``width``."""
    all_full, last = True, text.count("\n") + 1
    for line, cells in _rows(path, text, delimiter, strict=True):
        if line <= start or not any(cells) or (cells[0].lower() == header[0] and _names(cells) == header):
            continue
        if any(cells[len(header) :]):
            hint = f"quote any cell that holds '{delimiter}'"
            raise InputError(f"{path}, line {line}: more cells than the header's {len(header)}; {hint}")
        if len(cells) < width:
            if all_full and line == last:
                raise InputError(f"{path}, line {line}: the file ends within this row; if it is whole, end the line")
            all_full = False
            cells += [""] * (width - len(cells))
        yield line, cells


def _plain_marks(header: list[str], rows: Iterable[list[str]]) -> dict[str, set[str]]:
    """Each column's decimal marks in numbers with one reading, such as 0,5. A whole number gives an empty one."""
    marks: dict[str, set[str]] = {name: set() for name in header}
    for cells in rows:
        for name, text in zip(header, cells, strict=False):
            if not _THOUSANDS.fullmatch(text) and (number := _MARKED.fullmatch(text)) and any(number.groups()):
                marks[name].add(number[2] or "")
    return marks


def _names(cells: list[str]) -> list[str]:
    return [cell.lower() for cell in cells]


def _rows(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(_lines(path, text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if len(cells) != 1 or not _FENCE.fullmatch(cells[0]):
                yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell is longer than the limit of {csv.field_size_limit():,} letters, or a quote is not closed"
            raise InputError(f"{path}, line {line}: {cause}") from error
        raise InputError(f"{path}, line {line}: a quote is out of place or not closed ({error})") from error


def _lines(path: Path, text: str) -> Iterator[str]:
    """A piece at a time, since a ``StringIO`` takes four bytes for each letter."""
    at = 0
    while at < len(text):
        end = len(text) if len(text) - at <= MAX_LINE else text.rfind("\n", at, at + MAX_LINE) + 1
        if not end:
            line = text.count("\n", 0, at) + 1
            raise InputError(f"{path}, line {line}: longer than the limit of {MAX_LINE:,} letters")
        yield from io.StringIO(text[at:end])
        at = end


def _first_rows(path: Path, top: str) -> list[tuple[str, int, list[str]]]:
    """The rows that could be the header, by each delimiter."""
    found, failure = [], InputError(f"{path}: the file is empty")
    for delimiter in _DELIMITERS:
        try:
            for line, cells in islice(_rows(path, top, delimiter, strict=False), HEADER_WITHIN):
                if any(cells):
                    found.append((delimiter, line, _names(cells)))
        except InputError as error:  # By a wrong delimiter, a long line is one cell that is too long.
            failure = error
    if not found:
        raise failure
    return found


def _find_header(path: Path, text: str, wanted: set[str]) -> tuple[str, int, list[str]]:
    """The first of the rows that name the most wanted columns, passing over titles of one cell."""
    candidates = _first_rows(path, text[:MAX_LINE])

    def rank(candidate: tuple[str, int, list[str]]) -> tuple[int, int, int]:
        _, line, names = candidate
        filled = sum(map(bool, names))
        return len(wanted.intersection(names)), min(filled, 2), -line

    delimiter, line, header = max(candidates, key=rank)
    if missing := sorted(wanted.difference(header)):
        hint = suggest(missing[0], filter(None, header))
        raise InputError(f"{path}, line {line}: the header has no column '{missing[0]}'; {hint}")
    if not wanted:  # Then nothing shows that the row is the header, and not a row of groups above it.
        below = [names for own, at, names in candidates if own == delimiter and at > line]
        for place in range(1, min(map(len, below), default=0)):  # R and pandas leave their first column unnamed.
            if not any(header[place : place + 1]) and all(names[place] for names in below):
                raise InputError(f"{path}, line {line}: column {place + 1} has no name; give it one or, {TWO_HEADERS}")
    return delimiter, line, header
