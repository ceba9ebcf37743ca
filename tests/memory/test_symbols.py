import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogagent.errors import InputError
from cogagent.memory.symbols import Symbols

names = st.text(st.characters(exclude_characters="\0"), max_size=3) | st.integers(0, 400).map(str)


@given(st.lists(st.tuples(st.lists(names, max_size=150), st.booleans()), max_size=6))
def test_the_table_acts_like_a_dictionary(calls):
    symbols, numbers = Symbols(), {}
    for line, store in calls:
        for name in line if store else ():
            numbers.setdefault(name, len(numbers) + 1)
        assert symbols.encode(line, store).tolist() == [numbers.get(name, 0) for name in line]
    assert symbols.names() == list(numbers)


def test_symbols_whose_hashes_collide_stay_apart():
    many = [f"s{number}" for number in range(400_000)]
    symbols = Symbols()
    assert symbols.encode(many, True).tolist() == list(range(1, len(many) + 1))
    assert len(set(symbols.table[:, 0].tolist())) < len(many)
    assert symbols.names() == many


@pytest.mark.parametrize("line", [["a\0b"], ["a", "\0"], ["a\0", "b"], ["\0"]])
def test_the_separator_is_refused(line):
    with pytest.raises(InputError, match="NUL"):
        Symbols().encode(line, True)
