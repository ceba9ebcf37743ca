"""Chunks, and the requests that pick them out."""

import operator
from collections.abc import Callable, Iterable, Iterator, KeysView, Mapping
from typing import Any, Literal, NamedTuple, Self

from cogagent.errors import InputError, suggest

Value = Any
"""What a slot holds: text or a number, or from Python anything hashable. None is an empty slot."""
Recent = bool | Literal["reset"] | None


class Chunk(frozenset[Any]):
    """An unchangeable set of filled slots. Chunks with the same contents are equal.

    ``chunk["size"]`` and ``dict(chunk)`` read it. Iterating gives its values as symbols, as working memory expects.
    """

    __slots__ = ("slots",)
    slots: dict[str, Value]

    def __new__(cls, slots: Mapping[str, Value]) -> Self:
        filled = dict(slots)
        if None in filled.values():
            filled = {slot: value for slot, value in filled.items() if value is not None}
        try:
            chunk = frozenset.__new__(cls, filled.items())
        except TypeError as error:
            raise InputError(f"a slot holds text, a number or another hashable value: {error}") from error
        chunk.slots = filled
        return chunk

    def __getitem__(self, slot: str) -> Value:
        return self.slots[slot]

    def keys(self) -> KeysView[str]:
        return self.slots.keys()

    def __iter__(self) -> Iterator[str]:
        return map(str, self.slots.values())

    def __contains__(self, symbol: object) -> bool:
        return any(symbol == held for held in self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.slots,)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{slot}: {value}" for slot, value in self.slots.items()) + "}"


def is_number(value: Value) -> bool:
    return isinstance(value, (int, float))


def _ordering(compare: Callable[[Value, Value], bool]) -> Callable[[Value, Value], bool]:
    return lambda left, right: is_number(left) and is_number(right) and compare(left, right)


COMPARISONS: dict[str, Callable[[Value, Value], bool]] = {
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": _ordering(operator.lt),
    "<=": _ordering(operator.le),
    ">": _ordering(operator.gt),
    ">=": _ordering(operator.ge),
}
"""Only numbers are ordered. Partial matching relaxes ``=`` and ``!=``, but never ``==``."""


class Test(NamedTuple):
    """One constraint on a slot, such as ``Test("size", ">", 2)``."""

    slot: str
    comparison: str
    value: Value


Shape = tuple[tuple[str, str], ...]
"""A request's slots and comparisons, without its values."""


class Request(NamedTuple):
    """What to retrieve: a value for each place of the ``shape``.

    ``recent`` asks for chunks that were (True) or were not (False) lately retrieved, or removes all such marks.
    """

    shape: Shape = ()
    values: tuple[Value, ...] = ()
    recent: Recent = None

    @property
    def tests(self) -> list[Test]:
        return [Test(*place, value) for place, value in zip(self.shape, self.values, strict=True)]

    @classmethod
    def of(
        cls, slots: Mapping[str, Value], where: Iterable[tuple[str, str, Value]] = (), recent: Recent = None
    ) -> Self:
        """A request for some slots' values, and any further ``(slot, comparison, value)`` tests."""
        shape, values = [(slot, "=") for slot in slots.keys()], [slots[slot] for slot in slots.keys()]  # noqa: SIM118
        for slot, comparison, value in where:
            if comparison not in COMPARISONS:
                raise InputError(f"unknown comparison '{comparison}': {suggest(comparison, COMPARISONS)}")
            shape.append((slot, comparison))
            values.append(value)
        return cls(tuple(shape), tuple(values), recent)

    def __str__(self) -> str:
        parts = [
            f"{slot}: {'' if comparison == '=' else comparison + ' '}{'nil' if value is None else value}"
            for slot, comparison, value in self.tests
        ]
        if self.recent is not None:
            parts.append(f"recently-retrieved: {str(self.recent).lower()}")
        return "{" + ", ".join(parts) + "}"
