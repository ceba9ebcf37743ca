import re

from hypothesis import given
from hypothesis import strategies as st

from cogagent.reports.blocks import Table
from cogagent.reports.latex import latex


def grids(text):
    """Each tabular's rows of cells, its header first."""
    bodies = re.findall(r"\\toprule\n(.*?)\\bottomrule", text, re.S)
    return [[line.split(" & ") for line in re.findall(r"(.*) \\\\", body)] for body in bodies]


@given(st.integers(1, 90), st.integers(1, 14), st.integers(0, 25))
def test_a_large_table_is_cut_to_fit_and_each_cell_stays_under_its_names(rows, columns, padding):
    names = [f"c{column}" for column in range(columns)]
    cells = {(f"r{row}", name): f"r{row}{name}" + "0" * padding for row in range(rows) for name in names}
    body = [[f"r{row}", *(cells[f"r{row}", name] for name in names)] for row in range(rows)]
    text = latex(Table(["game", *names], body, "Scores."))
    found = [
        ((row[0], name), cell)
        for header, *lines in grids(text)
        for row in lines
        for name, cell in zip(header[1:], row[1:], strict=True)
    ]
    assert sorted(found) == sorted(cells.items())
    assert max(len("   ".join(row)) for grid in grids(text) for row in grid) <= 110
    assert max(part.count("\\\\\n") for part in text.split(r"\begin{table}")) <= 30
    assert text.count(r"\caption") == 1 and text.endswith("\\caption{Scores.}\n\\end{table}\n")


def test_signs_that_the_default_font_would_change_are_spelt_out():
    text = latex(Table(["KG-A2C", "a<b>|c"], [["seed-1", "-0.6 [-1.5, -0.1]"]]))
    assert grids(text) == [
        [["KG-A2C", r"a\textless{}b\textgreater{}\textbar{}c"], ["seed-1", "$-$0.6 [$-$1.5, $-$0.1]"]]
    ]
