"""A report's table as LaTeX that fits an article's page, in which all text stays text."""

import re
from collections.abc import Iterator, Sequence

from cogagent.files.controls import without_controls
from cogagent.reports.blocks import Table

_SPELT = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "-": "$-$",
}
_SPECIAL = re.compile(r"[\\~^<>|±&%$#_{}]|(?<![^ \[])-(?=\d)")
_AT_MOST_TEXT_WIDTH = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
_WIDTH, _GAP = 110, 3
"""In characters: the widest tabular that can be read once it is shrunk to the text's width, and a column's margins."""
_HEIGHT, _HEAD = 32, 3
"""In rows: what a page holds above a long caption, and what a tabular takes for its header and rules."""


def latex(table: Table) -> str:
    """Floats that need the packages booktabs and graphicx.

    Columns that do not fit go in another tabular below, and rows in another float. The last float has the caption.
    """
    floats: list[list[str]] = []
    room = 0
    for columns in _panels(table):
        for start in range(0, len(table.rows) or 1, _HEIGHT - _HEAD):
            rows = range(len(table.rows))[start : start + _HEIGHT - _HEAD]
            if len(rows) + _HEAD > room:
                floats.append([])
                room = _HEIGHT
            floats[-1].append(_tabular(table, rows, columns))
            room -= len(rows) + _HEAD
    endings = [r"\par\medskip (continued in the next table)"] * (len(floats) - 1)
    endings.append(rf"\caption{{{_escaped(table.caption)}}}")
    lines = [r"% Needs \usepackage{booktabs,graphicx}"]
    for tabulars, ending in zip(floats, endings, strict=True):
        lines += [r"\begin{table}", r"\centering", "\n\\par\\medskip\n".join(tabulars), ending, r"\end{table}"]
    return "\n".join(lines) + "\n"


def _panels(table: Table) -> Iterator[list[int]]:
    """The columns of each tabular. All start with the first, which names the rows."""
    widths = [max(len(str(cell)) for cell in column) + _GAP for column in zip(table.columns, *table.rows, strict=True)]
    panel = [0]
    for column, width in enumerate(widths[1:], 1):
        if len(panel) > 1 and sum(widths[each] for each in panel) + width > _WIDTH:
            yield panel
            panel = [0]
        panel.append(column)
    yield panel


def _tabular(table: Table, rows: Sequence[int], columns: Sequence[int]) -> str:
    def cell(row: int, column: int) -> str:
        text = _escaped(table.rows[row][column])
        return rf"\textbf{{{text}}}" if (row, column) in table.strong else text

    lines = [_AT_MOST_TEXT_WIDTH, r"\begin{tabular}{l" + "r" * (len(columns) - 1) + "}", r"\toprule"]
    lines.append(" & ".join(_escaped(table.columns[column]) for column in columns) + r" \\")
    for row in rows:
        if row == rows[0] or (table.totals and row == len(table.rows) - 1):
            lines.append(r"\midrule")
        lines.append(" & ".join(cell(row, column) for column in columns) + r" \\")
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}}"])


def _escaped(cell: object) -> str:
    """After a row's end, LaTeX would take a leading [ or * for an option."""
    line = without_controls(" ".join(str(cell).split()))
    text = _SPECIAL.sub(lambda found: _SPELT.get(found[0], f"\\{found[0]}"), line)
    return f"{{}}{text}" if text.startswith(("[", "*")) else text
