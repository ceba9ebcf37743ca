import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogagent.errors import InputError
from cogagent.memory.expression import evaluate, parse, parse_comparison, symbol

VALUES = {"a": 7, "b": 2, "next-one": 3, "word": "cat"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$a - $b - 1", 4),
        ("$a-$b", 5),
        ("$a-1", 6),
        ("$next-one * 2 + 1", 7),
        ("-$b ^ 2", -4),
        ("$b ^ 3 ^ 2", 512),
        ("($a + $b) / -3", -3),
        ("max(abs($b - $a), 3e-4) % 4", 1),
        ("$word", "cat"),
        ("costs $5", "costs $5"),
        ("1+1", "1+1"),
    ],
)
def test_arithmetic(text, value):
    assert evaluate(parse(text), VALUES) == value


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("3", 3),
        ("3.0", 3),
        ("3e-4", 0.0003),
        ("1.50", 1.5),
        ("007", "007"),
        ("no", "no"),
        (True, "true"),
        ("nil", None),
        ("nan", "nan"),
    ],
)
def test_values_mean_what_a_modeller_means(written, value):
    assert repr(symbol(written)) == repr(value)


@pytest.mark.parametrize(
    "text",
    [
        "$a +",
        "$a $b",
        "__import__($a)",
        "$a.real",
        "min($a)",
        "($a",
        "(" * 300 + "$a",
        "$a / 0",
        "$word + 1",
        "9 ^ 9 ^ $a",
    ],
)
def test_what_is_not_arithmetic_is_refused(text):
    with pytest.raises(InputError):
        evaluate(parse(text), VALUES)


def test_only_numbers_are_ordered():
    results = [evaluate(parse_comparison(text), VALUES) for text in ("$a > $b + 4", "$word < 3", "$word = cat")]
    assert results == [True, False, True]


@given(st.lists(st.sampled_from(["$a", "$b", "2", "0.5", "+", "-", "*", "/", "(", ")", "abs(", ","]), max_size=9))
def test_any_expression_is_refused_or_agrees_with_python_and_with_its_own_spelling(tokens):
    text = " ".join(["$a", *tokens])
    try:
        value = evaluate(parse(text), VALUES)
    except InputError:
        return
    assert value == eval(text.replace("$", ""), {"a": 7, "b": 2})
    assert evaluate(parse(str(parse(text))), VALUES) == value
