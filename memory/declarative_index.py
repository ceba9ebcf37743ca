"""Which chunks of a declarative memory answer a request, and how badly each one fits it."""

from array import array
from collections.abc import Callable, Mapping
from math import inf, isfinite
from typing import Any

import numpy as np

from cogagent.errors import InputError
from cogagent.memory.chunk import COMPARISONS, Chunk, Test, Value
from cogagent.memory.declarative_kernels import Array

Similarity = Callable[[Value, Value], float | None] | Mapping[tuple[Value, Value], float]
"""A function of two unequal values, or a table of pairs in either order. None or no entry means ``md``."""
Similarities = Similarity | Mapping[str, Similarity]
"""One similarity for all slots, or one for each named slot."""

_CACHED = 4096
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
    """Turns a request's tests into a look-up and penalties. It holds no chunks, so copies of a memory share it."""

    def __init__(self, mp: float | None, ms: float, md: float, similarities: Similarities | None) -> None:
        self._mp, self._ms, self._md = mp, ms, md
        self._similarities: Any = similarities
        self._by_slot = isinstance(similarities, Mapping) and all(isinstance(key, str) for key in similarities)
        self._penalties = _Lookup(lambda test: _Lookup(lambda value: self._penalty(test, value)), limit=256)
        self.plans = _Lookup(self._plan, limit=_CACHED)
        """For some tests: the slots to look up, their values, and for each other test its slot and penalties."""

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

    def _plan(self, tests: tuple[Test, ...]) -> tuple[Any, ...]:
        exact = [test for test in tests if test.comparison in ("=", "==") and not self._is_partial(test)]
        others = tuple((test.slot, self._penalties[test]) for test in tests if test not in exact)
        return tuple(test.slot for test in exact), tuple(test.value for test in exact), others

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
        self._by_slots: dict[tuple[str, ...], dict[tuple[Value, ...], Array]] = {}
        self._holders: dict[Value, Array] = {}
        self._held = 0
        self._scored: dict[tuple[Test, ...], tuple[Array, Array]] = {}

    def add(self, chunk: Chunk) -> int:
        number = self.numbers[chunk] = len(self.chunks)
        self.chunks.append(chunk)
        for slots, index in self._by_slots.items():
            _file(index, tuple(map(chunk.slots.get, slots)), number)
        if self._scored:
            self._scored = {}
        return number

    def copy(self) -> "ChunkIndex":
        twin = ChunkIndex(self.matcher)
        twin.chunks, twin.numbers = self.chunks.copy(), self.numbers.copy()
        return twin

    def match(self, tests: tuple[Test, ...]) -> tuple[Array, Array | None]:
        """The numbers of the candidates, ascending, and their mismatch penalties if there can be any."""
        slots, values, others = self.matcher.plans[tests]
        if others and tests in self._scored:
            return self._scored[tests]
        index = self._by_slots.get(slots)
        if index is None:
            index = self._by_slots[slots] = {}
            for number, chunk in enumerate(self.chunks):
                _file(index, tuple(map(chunk.slots.get, slots)), number)
        candidates = index.get(values, _NOTHING)
        if not others:
            return candidates, None
        if len(self._scored) * len(self.chunks) > _CACHED * 256:
            self._scored = {}
        self._scored[tests] = scored = self._score(candidates, others)
        return scored

    def holders(self, symbol: Value) -> Array:
        """The number of each chunk that holds a symbol, once for each slot that does."""
        for number in range(self._held, len(self.chunks)):
            for value in self.chunks[number].slots.values():
                _file(self._holders, value, number)
        self._held = len(self.chunks)
        return self._holders.get(symbol, _NOTHING)

    def _score(self, candidates: Array, others: tuple[tuple[str, _Lookup], ...]) -> tuple[Array, Array]:
        contents = [self.chunks[number].slots for number in candidates]
        total = np.zeros(len(contents))
        for slot, penalties in others:
            total += [penalties[slots.get(slot)] for slots in contents]
        possible = total > -inf
        return array("q", np.asarray(candidates)[possible].tobytes()), total[possible]


def _file(index: dict[Any, Array], key: Any, number: int) -> None:
    if key in index:
        index[key].append(number)
    else:
        index[key] = array("q", (number,))
