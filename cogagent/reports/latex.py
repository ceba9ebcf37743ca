"""A report's table as LaTeX, in which all text stays text."""

import re

from cogagent.files.controls import without_controls
from cogagent.reports.blocks import Table

_SPELT = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
_AT_MOST_TEXT_WIDTH = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def latex(table: Table) -> str:
    """A float that needs the packages booktabs and graphicx."""
    body = [
        " & ".join(
            rf"\textbf{{{_escaped(cell)}}}" if (number, column) in table.strong else _escaped(cell)
            for column, cell in enumerate(row)
        )
        + r" \\"
        for number, row in enumerate(table.rows)
    ]
    if table.totals:
        body.insert(-1, r"\midrule")
    lines = [r"% Needs \usepackage{booktabs,graphicx}", r"\begin{table}", r"\centering", _AT_MOST_TEXT_WIDTH]
    lines += [r"\begin{tabular}{l" + "r" * (len(table.columns) - 1) + "}", r"\toprule"]
    lines += [" & ".join(map(_escaped, table.columns)) + r" \\", r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}}", rf"\caption{{{_escaped(table.caption)}}}", "\\end{table}\n"])


def _escaped(cell: object) -> str:
    """After a row's end, LaTeX would take a leading [ or * for an option."""
    line = without_controls(" ".join(str(cell).split()))
    text = re.sub(r"[\\~^±&%$#_{}]", lambda found: _SPELT.get(found[0], f"\\{found[0]}"), line)
    return f"{{}}{text}" if text.startswith(("[", "*")) else text
