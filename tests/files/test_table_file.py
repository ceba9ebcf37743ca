import csv

import pytest

from cogagent.errors import InputError
from cogagent.files import table_file
from cogagent.files.table_file import read_table
from cogagent.files.written_table import read_written, write_table

CLEAN = "cue,item,size\nsand,shovel,1.5\nlog,axe,2\n"


def read(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    rows = read_table(tmp_path / "t.csv", ["cue", "item"])
    return [(row.cells["cue"], row.cells["item"], row.number("size")) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").replace("cue", "CUE"),
        "My pairs, second try\n,,\n" + CLEAN.replace("\n", ",,\n,,\n\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        '"","item","cue","size"\n"1","shovel","sand",1.5\n"2","axe","log",2',
        CLEAN.replace("log", "cue,item,size\nlog"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace(",", ";").replace("1.5", "1,500").replace("2", "2,0"),
        CLEAN.replace(",", ";").replace("1.5", "1.500").replace("2", "2.0"),
        CLEAN.replace("1.5", "1.500"),
    ],
)
def test_files_as_people_save_them_read_alike(tmp_path, text):
    assert read(tmp_path, text) == [("sand", "shovel", 1.5), ("log", "axe", 2)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (CLEAN.replace("item", "items"), "line 1: the header has no column 'item'; did you mean 'items'"),
        (CLEAN.replace("size", "Cue"), "line 1: the column 'cue' is there twice"),
        (CLEAN.replace("1.5", "1,5"), "line 2: more cells than the header's 3"),
        (CLEAN.replace("1.5", '"1,500"'), "line 2: size is '1,500', which could be 1500 or 1.5000"),
        (CLEAN.replace(",", ";").replace("1.5", "1.500"), "line 2: size is '1.500', which could be 1500 or 1.5000"),
        (CLEAN.replace(",", ";").replace("2", "2,000"), "line 3: size is '2,000', which could be 2000"),
        (CLEAN[:-5], "line 3: the file ends within this row"),
        (CLEAN.replace("2", "nan"), "line 3: size is 'nan', which is not a number"),
        (CLEAN.replace("sand", '"sand'), "line 2: a quote is out of place or not closed"),
    ],
)
def test_what_is_unclear_is_refused_by_line(tmp_path, text, message):
    with pytest.raises(InputError, match=f"t.csv.*{message}"):
        read(tmp_path, text)


def test_a_workbook_is_refused_with_the_remedy(tmp_path):
    (tmp_path / "t.XLSX").write_bytes(b"PK\x03\x04\xff")
    with pytest.raises(InputError, match="save its sheet as CSV"):
        list(read_table(tmp_path / "t.XLSX", []))


def test_written_text_is_no_formula_and_reads_back(tmp_path):
    rows = [{"a": "=1+1", "b": -2, "c": "007"}, {"a": "@x", "b": 0.5, "c": None}]
    write_table(tmp_path / "t.csv", rows)
    assert (tmp_path / "t.csv").read_text() == "a,b,c\n'=1+1,-2,007\n'@x,0.5,\n"
    assert read_written(tmp_path / "t.csv") == rows


def test_a_late_row_may_add_a_column_to_a_long_table(tmp_path):
    rows = [{"a": 'two\n"lines"', "b": "=1"}, *({"b": number} for number in range(12_000)), {"c": "late", "a": 1}]
    write_table(tmp_path / "t.csv", iter(rows))
    with (tmp_path / "t.csv").open(newline="") as file:
        assert {len(cells) for cells in csv.reader(file)} == {3}
    assert read_written(tmp_path / "t.csv") == [dict.fromkeys("abc") | row for row in rows]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [("1.250 .5 2", [1.25, 0.5, 2]), ("1,250 ,5", [1.25, 0.5]), ("−1,250 −0,5", [-1.25, -0.5]), ("−1,250 2", None)],
)
def test_any_spelling_of_a_number_settles_its_columns_mark(tmp_path, cells, numbers):
    text = "cue;item;size\n" + "".join(f"a;b;{cell}\n" for cell in cells.split())
    if numbers:
        assert [row[-1] for row in read(tmp_path, text)] == numbers
    else:
        with pytest.raises(InputError, match="which could be"):
            read(tmp_path, text)


@pytest.mark.parametrize(("delimiter", "passes"), [(",", 1), (";", 2)])
def test_a_wide_table_is_not_read_again_for_each_column(tmp_path, monkeypatch, delimiter, passes):
    names, calls, body = [f"the_column_{number}" for number in range(10_000)], [], table_file._body
    (tmp_path / "t.csv").write_text(f"{delimiter.join(names)}\n{delimiter.join(['1.250'] * len(names))}\n")
    monkeypatch.setattr(table_file, "_body", lambda *arguments: calls.append(1) or body(*arguments))
    (row,) = read_table(tmp_path / "t.csv", ())
    assert ({row.number(name) for name in names[-5:]}, len(calls)) == ({1.25}, passes)


def test_a_written_table_that_was_cut_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,2\n3")
    with pytest.raises(InputError, match=r"t.csv, line 3: damaged"):
        read_written(tmp_path / "t.csv")
