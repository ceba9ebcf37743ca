import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from cogagent.errors import InputError
from cogagent.files.yaml_file import dump_yaml, parse_yaml, read_yaml

words = st.text(st.characters(exclude_categories=["Cs"]), max_size=8) | st.sampled_from(
    ["yes", "3e-4", "null", "010", "1_0", "<<", "True", "1:30", ".inf", "2027-01-04"]
)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | words
plain_data = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(words | st.integers(), inner), max_leaves=10
)


def test_scalars_mean_what_a_modeller_means():
    text = "[yes, no, on, 3e-4, 010, 1_000, 1:30, 2027-01-04, True, ~, '7', -.5]"
    expected = ["yes", "no", "on", 0.0003, 10, 1000, "1:30", "2027-01-04", True, None, "7", -0.5]
    assert parse_yaml(text, "f").data == expected


@given(plain_data)
@example({"<<": "\x85"})
def test_what_is_dumped_reads_back(data):
    assert parse_yaml(dump_yaml([data]), "f").data == [data]


@given(st.text("ab:-[]{}&*!|>'\"#?, \n\t1<", max_size=30))
def test_any_text_is_read_or_refused_by_line(text):
    try:
        document = parse_yaml(text, "f")
    except InputError as error:
        assert str(error).startswith("f, line ")
    else:
        assert parse_yaml(dump_yaml(document.data), "f").data == document.data


def test_aliases_and_merges_are_copies():
    data = parse_yaml("a: &a {x: [1], y: 2}\nb: {<<: *a, y: 3}", "f").data
    assert data["b"] == {"x": [1], "y": 3}
    assert data["b"]["x"] is not data["a"]["x"]


def test_a_file_from_windows_reads_alike(tmp_path):
    (tmp_path / "f").write_bytes("\ufeffa: é\r\nb:\r\n  - 1\r\n".encode())
    document = read_yaml(tmp_path / "f")
    assert (document.data, document.where(("b", 0, "deeper"))) == ({"a": "é", "b": [1]}, f"{tmp_path / 'f'}, line 3")


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: 1\nb: 2\na: 3", "line 3: 'a' is set twice; it is also on line 1"),
        ("a:\n\tb: 1", "line 2: .*spaces, not tabs"),
        ("a:\xa01\nb: 2", "no-break space"),
        ("```yaml\na: 1\n```", "line 1: .*delete the lines of ```"),
        ("a: !!python/object/apply:os.getcwd []", "line 1: the tag"),
        ("a: &x [*x]", r"line 1: \*x has no anchor"),
        ("a: 1\n---\nb: 2", "a second document"),
        ("[" * 900, "deeper than the limit"),
        (BOMB, "more than the limit of 500,000 values"),
        ("a: 1\nb: caf\udce9", "line 2: not UTF-8"),
        ("#" * 10_000_001, "larger than the limit of 10 MB"),
    ],
    ids=range(11),
)
def test_bad_files_are_refused(tmp_path, content, message):
    (tmp_path / "f.yaml").write_bytes(content.encode(errors="surrogateescape"))
    with pytest.raises(InputError, match=f"f.yaml.*{message}"):
        read_yaml(tmp_path / "f.yaml")
