"""Which chunks of a declarative memory answer a request, and how badly each one fits it."""

from array import array
from collections.abc import Callable, Mapping
from math import inf, isfinite
from typing import Any

import numpy as np

from cogagent.errors import InputError
from cogagent.memory.chunk import COMPARISONS, Chunk, Request, Shape, Test, Value
from cogagent.memory.declarative_kernels import Array

Similarity = Callable[[Value, Value], float | None] | Mapping[tuple[Value, Value], float]
"""A function of two unequal values, or a table of pairs in either order. None or no entry means ``md``."""
Similarities = Similarity | Mapping[str, Similarity]
"""One similarity for all slots, or one for each named slot."""

_Postings = dict[tuple[Value, ...], Array]
_PENALTIES_KEPT = 1_000_000
_NOTHING = array("q")


class _Lookup(dict[Any, Any]):
    """A cache of a one-argument function that reads at the speed of a dict, and empties itself at a limit."""

    def __init__(self, function: Callable[[Any], Any], limit: float = inf) -> None:
        self.function, self.limit = function, limit

    def __missing__(self, key: Any) -> Any:
        if len(self) >= self.limit:
            self.clear()
        self[key] = value = self.function(key)
        return value


class Matcher:
    """Says how well a value meets a test. It holds no chunks, so copies of a memory share it."""

    def __init__(self, mp: float | None, ms: float, md: float, similarities: Similarities | None) -> None:
        self._mp, self._ms, self._md = mp, ms, md
        self._similarities: Any = similarities
        self._by_slot = isinstance(similarities, Mapping) and all(isinstance(key, str) for key in similarities)
        self.penalties = _Lookup(lambda test: _Lookup(lambda value: self._penalty(test, value)), limit=256)
        """For each test, what each value of its slot adds to a chunk's activation."""

    def similarity(self, slot: str, wanted: Value, value: Value) -> float:
        if wanted == value:
            return self._ms
        source = self._similarities.get(slot) if self._by_slot else self._similarities
        if source is None:
            return self._md
        found = source(wanted, value) if callable(source) else source.get((wanted, value), source.get((value, wanted)))
        if found is not None and not (isfinite(found) and found <= self._ms):
            raise InputError(
                f"the similarity of {wanted} and {value} is {found}, but equal values have the most, ms = {self._ms}"
            )
        return self._md if found is None else found

    def is_exact(self, test: Test) -> bool:
        """Whether a test is met by one value alone, so that an index can answer it."""
        return test.comparison in ("=", "==") and not self._is_partial(test)

    def always_exact(self, shape: Shape) -> bool:
        return all(self.is_exact(Test(slot, comparison, "any value")) for slot, comparison in shape)

    def _is_partial(self, test: Test) -> bool:
        return self._mp is not None and test.comparison in ("=", "!=") and test.value is not None

    def _penalty(self, test: Test, value: Value) -> float:
        """What a slot's value adds to its chunk's activation: minus infinity rules the chunk out."""
        if self._mp is None or not self._is_partial(test):
            return 0.0 if COMPARISONS[test.comparison](value, test.value) else -inf
        if test.comparison == "!=":
            return self._mp * self._md if value == test.value else 0.0
        return -inf if value is None else self._mp * self.similarity(test.slot, test.value, value)


class ChunkIndex:
    """Numbers chunks in the order of their arrival. An index is built when a request first needs it."""

    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        self.chunks: list[Chunk] = []
        self.numbers: dict[Chunk, int] = {}
        self.shared = False
        """Whether several memories hold this index. One that gains a chunk must then take a copy first."""
        self._by_slots: dict[tuple[str, ...], _Postings] = {}
        self._by_shape: dict[Shape, _Postings] = {}
        self._columns: dict[str, tuple[Array, dict[Value, int]]] = {}
        self._holders: dict[Value, Array] = {}
        self._held = 0
        self._scored: dict[Request, tuple[Array, Array]] = {}

    def add(self, chunk: Chunk) -> int:
        number = self.numbers[chunk] = len(self.chunks)
        self.chunks.append(chunk)
        for slots, index in self._by_slots.items():
            _file(index, tuple(map(chunk.slots.get, slots)), number)
        self._scored.clear()
        return number

    def copy(self) -> "ChunkIndex":
        twin = ChunkIndex(self.matcher)
        twin.chunks, twin.numbers = self.chunks.copy(), self.numbers.copy()
        return twin

    def match(self, request: Request) -> tuple[Array, Array | None]:
        """The numbers of the candidates, ascending, and their mismatch penalties if there can be any."""
        index = self._by_shape.get(request.shape)
        if index is not None:
            return index.get(request.values, _NOTHING), None
        if request not in self._scored:
            if self.matcher.always_exact(request.shape):
                self._by_shape[request.shape] = self._postings(tuple(slot for slot, _ in request.shape))
                return self.match(request)
            if len(self._scored) * (len(self.chunks) + 100) > _PENALTIES_KEPT:
                self._scored.clear()
            self._scored[request] = self._score(request.tests)
        return self._scored[request]

    def holders(self, symbol: Value) -> Array:
        """The number of each chunk that holds a symbol, once for each slot that does."""
        for number in range(self._held, len(self.chunks)):
            for value in self.chunks[number].slots.values():
                _file(self._holders, value, number)
        self._held = len(self.chunks)
        return self._holders.get(symbol, _NOTHING)

    def _postings(self, slots: tuple[str, ...]) -> _Postings:
        if slots not in self._by_slots:
            index = self._by_slots[slots] = {}
            columns = [[chunk.slots.get(slot) for chunk in self.chunks] for slot in slots]
            for number, key in enumerate(zip(*columns, strict=True) if slots else [()] * len(self.chunks)):
                _file(index, key, number)
        return self._by_slots[slots]

    def _score(self, tests: list[Test]) -> tuple[Array, Array]:
        exact = [test for test in tests if self.matcher.is_exact(test)]
        index = self._postings(tuple(test.slot for test in exact))
        numbers = np.array(index.get(tuple(test.value for test in exact), _NOTHING))
        total = np.zeros(len(numbers))
        for test in tests:
            if test not in exact:
                total += self._penalties(test, numbers)
        possible = total > -inf
        return array("q", numbers[possible].tobytes()), total[possible]

    def _penalties(self, test: Test, numbers: Array) -> Array:
        """A penalty is worked out for one chunk of each distinct value, and spread to the others by its code."""
        column, codes = self._columns.setdefault(test.slot, (array("q"), {}))
        for chunk in self.chunks[len(column) :]:
            column.append(codes.setdefault(chunk.slots.get(test.slot), len(codes)))
        own, example = np.asarray(column)[numbers], np.full(len(codes), -1)
        example[own] = numbers
        present, table, penalties = example >= 0, np.empty(len(codes)), self.matcher.penalties[test]
        table[present] = [penalties[self.chunks[number].slots.get(test.slot)] for number in example[present].tolist()]
        return table[own]


def _file(index: dict[Any, Array], key: Any, number: int) -> None:
    if key in index:
        index[key].append(number)
    else:
        index[key] = array("q", (number,))
