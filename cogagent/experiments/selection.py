"""Picks trials by the values of their columns: the ``where`` of a measure, or of people's data."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BeforeValidator

from cogagent.files.validation import one_or_more
from cogagent.memory.chunk import COMPARISONS, Value, is_number
from cogagent.memory.expression import split_test, symbol

Symbols = Annotated[list[Annotated[Any, BeforeValidator(symbol)]], BeforeValidator(one_or_more)]
_LOGICAL = {"true": 1, "false": 0, "yes": 1, "no": 0}


def alike(value: Value) -> Value:
    """One spelling for what spreadsheets and R spell in several ways: letter case, and TRUE or yes for 1."""
    return _LOGICAL.get(value.lower(), value.lower()) if isinstance(value, str) else value


class Selection:
    """One column's entry in ``where``: a value is any of its ``values``, and passes each of its ``tests``.

    A test is ``below 3``, ``>= 0.2`` or ``!= filler``, as in rules, but ``not studied`` is a level. A level that is
    spelt like a test, such as ``<18``, is picked by that spelling. With ``folded``, values have been through ``alike``.
    """

    def __init__(self, written: Sequence[Value], folded: bool = False) -> None:
        self.values: list[Value] = []
        self.tests: list[tuple[str, Value]] = []
        self._spelt = set(map(alike, written) if folded else written)
        for each in written:
            sign, rest = split_test(each) or ("", each)
            value = alike(symbol(rest)) if folded else symbol(rest)
            if (sign and each.startswith("!=")) or (sign.startswith(("<", ">")) and is_number(value)):
                self.tests.append((sign, value))
            else:
                self.values.append(value if not sign or each.startswith("=") else each)

    @property
    def by_size(self) -> bool:
        """Whether only numbers can pass."""
        return any(sign != "!=" for sign, _ in self.tests)

    def __contains__(self, value: Value) -> bool:
        if isinstance(value, str) and value in self._spelt:
            return True
        among = value in self.values or (bool(self.tests) and not self.values)
        return among and all(COMPARISONS[sign](value, other) for sign, other in self.tests)
