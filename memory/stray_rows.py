"""Finds the rows of a spreadsheet that are no trials, facts or results: totals, units, notes and second headers."""

import re
from collections.abc import Sequence
from math import isclose
from statistics import fmean, median

from cogagent.files.table_file import TWO_HEADERS, Row
from cogagent.memory.chunk import is_number
from cogagent.memory.expression import symbol

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "."})
"""How programs write a missing value, in lower case."""
_UNIT = re.compile(r"\(\w.*\)|\[\w.*\]")
SUMMARY = re.compile(
    r"(?=.{1,200}\Z)(.*\s)?((sub)?totals?|sum|means?|average|avg|median|overall|sd|stdev|sem?)\s*[:.]?(\s*\(.*\))?",
    re.IGNORECASE,
)
"""What spreadsheets and people call a row that sums up others. Any of these may also be a stimulus."""
_STRAY = "this row looks like a total, units or a note, unlike the others: delete it, or fill it in as they are"


def refuse_strays(rows: Sequence[Row]) -> None:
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
    if len(plain) > 2 and _heads(plain[0], plain[1:]):
        raise plain[0].error(f"this row looks like names or units, unlike those below it; {TWO_HEADERS}")


def _heads(first: Row, rest: Sequence[Row]) -> bool:
    """Whether a row is words that its columns never have again, in brackets or over a column of numbers."""
    words = {column: text for column, text in first.cells.items() if text}
    if len(words) < 2 or any(text.lower() in (*MISSING, "nil") or _number(text) is not None for text in words.values()):
        return False
    below = [{row.cells[column] for row in rest} for column in words]
    if any(text in own for text, own in zip(words.values(), below, strict=True)):
        return False
    known = [[text for text in own if text.lower() not in MISSING] for own in below]
    in_brackets = all(map(_UNIT.fullmatch, words.values())) and not any(map(_UNIT.fullmatch, known[0]))
    return in_brackets or any(own and None not in map(_number, own) for own in known)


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
