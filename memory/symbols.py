"""Numbers for symbols. The table is kept in arrays, in a fifth of a dictionary's space, and a kernel reads it."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cogagent.errors import InputError
from cogagent.memory.compiled import kernel, leaf, prefetch

Array = NDArray[Any]
UINT32 = np.dtype(np.uint32)
MAX_TEXT_BYTES = 2**32 - 1

_HASH, _NUMBER, _START = range(3)
"""The columns of the hash table."""
_AT_ONCE = 32


class BareStringError(InputError, TypeError):
    """A string was given where a list of symbols belongs."""


def listed(symbols: Iterable[str]) -> Sequence[str]:
    """Symbols in an order that is the same in every process."""
    if type(symbols) is tuple or type(symbols) is list:
        return symbols
    if isinstance(symbols, str | bytes):
        raise BareStringError(f"expected a list of symbols, not a bare string: write [{symbols!r}]")
    return sorted(symbols) if isinstance(symbols, set | frozenset) else tuple(symbols)


class Symbols:
    """The symbol table. Number 0 stands for every symbol that it lacks.

    ``text`` holds the symbols as UTF-8, each followed by a NUL, and ``starts[n]`` is where symbol n begins.
    """

    def __init__(self) -> None:
        self.count = 1
        self.text = np.zeros(1024, np.uint8)
        self.starts = np.zeros(128, UINT32)
        self.starts[1] = 1
        self.table = np.zeros((256, 3), UINT32)
        self.marks = np.zeros(128, UINT32)
        """A zero for each symbol, for kernels to borrow."""

    def encode(self, symbols: Sequence[str], store: bool = False) -> Array:
        """The symbols' numbers. With ``store``, new symbols are added first."""
        try:
            joined = "\0".join(symbols).encode("utf-8", "surrogatepass")
        except TypeError:
            wrong = next(symbol for symbol in symbols if not isinstance(symbol, str))
            raise InputError(f"a symbol must be a string, not {wrong!r}") from None
        numbers = np.empty(len(symbols), UINT32)
        unknown = _look_up(self.table, self.text, joined, numbers)
        if unknown < 0:
            raise InputError("a symbol cannot hold the NUL character")
        if unknown and store:
            self._store(joined, numbers)
        return numbers

    def decode(self, numbers: Array) -> list[str]:
        """The symbols that have these numbers."""
        text: bytes = _gather(self.text, self.starts, np.ascontiguousarray(numbers, UINT32)).tobytes()
        return text.decode("utf-8", "surrogatepass").split("\0")[:-1]

    def names(self) -> list[str]:
        """All symbols, from number 1 on."""
        return self.decode(np.arange(1, self.count))

    def _store(self, joined: bytes, numbers: Array) -> None:
        needed = int(self.starts[self.count]) + len(joined) + 1
        if needed > MAX_TEXT_BYTES:
            raise InputError("the symbols would be longer in all than the limit of 4 GB")
        if needed > len(self.text):
            self.text = _grown(self.text, 2 * needed)
        tally = np.array([self.count])
        try:
            while not _insert(self.table, self.text, self.starts, tally, joined, numbers):
                size = 2 * len(self.starts)
                self.table, self.starts = _rehashed(self.table, 2 * size), _grown(self.starts, size)
                self.marks = np.zeros(size, UINT32)
        finally:
            self.count = int(tally[0])


def _grown(array: Array, size: int) -> Array:
    larger = np.zeros(size, array.dtype)
    larger[: len(array)] = array
    return larger


@leaf
def _scan(joined: bytes, at: int) -> tuple[Any, int]:
    """The hash (FNV-1a, folded) of the symbol that starts here, and where it ends."""
    code = np.uint64(0xCBF29CE484222325)
    while at < len(joined) and joined[np.uint64(at)]:
        code = (code ^ np.uint64(joined[np.uint64(at)])) * np.uint64(0x100000001B3)
        at += 1
    return np.uint32(code ^ (code >> np.uint64(32))), at


@leaf
def _slot(table: Array, text: Array, joined: bytes, code: Any, start: int, end: int) -> Any:
    """The line of the table that holds a symbol, or the empty one where it belongs."""
    mask = np.uint64(len(table) - 1)
    slot = np.uint64(code) & mask
    while table[slot, _NUMBER]:
        if table[slot, _HASH] == code:
            at, theirs = np.uint64(start), np.uint64(table[slot, _START])
            while at < np.uint64(end) and text[theirs] == joined[at]:
                at, theirs = at + np.uint64(1), theirs + np.uint64(1)
            if at == np.uint64(end) and not text[theirs]:
                break
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def _look_up(table: Array, text: Array, joined: bytes, numbers: Array) -> int:
    """Fill in the numbers. Returns how many symbols are unknown, or −1 if the text holds more than ``numbers``."""
    bounds = np.zeros(_AT_ONCE + 1, np.int64)
    unknown = 0
    for first in range(0, len(numbers), _AT_ONCE):
        count = min(_AT_ONCE, len(numbers) - first)
        for index in range(count):
            numbers[first + index], end = _scan(joined, bounds[index])
            bounds[index + 1] = end + 1
            prefetch(table, 3 * (numbers[first + index] & (len(table) - 1)))
        for index in range(count):
            prefetch(text, table[numbers[first + index] & (len(table) - 1), _START])
        for index in range(count):
            slot = _slot(table, text, joined, numbers[first + index], bounds[index], bounds[index + 1] - 1)
            numbers[first + index] = table[slot, _NUMBER]
            unknown += table[slot, _NUMBER] == 0
        bounds[0] = bounds[count]
    return unknown if bounds[0] >= len(joined) + (len(numbers) > 0) else -1


@kernel
def _insert(table: Array, text: Array, starts: Array, tally: Array, joined: bytes, numbers: Array) -> bool:
    """Give numbers to the symbols that have none. ``tally`` holds the count. False if there is no room."""
    end = -1
    for index in range(len(numbers)):
        start = end + 1
        code, end = _scan(joined, start)
        if not numbers[index]:
            slot = _slot(table, text, joined, code, start, end)
            if not table[slot, _NUMBER]:
                number = tally[0]
                if number + 1 >= len(starts):
                    return False
                for offset in range(end - start):
                    text[starts[number] + offset] = joined[start + offset]
                starts[number + 1] = starts[number] + end - start + 1
                table[slot, _HASH], table[slot, _NUMBER], table[slot, _START] = code, number, starts[number]
                tally[0] += 1
            numbers[index] = table[slot, _NUMBER]
    return True


@kernel
def _rehashed(table: Array, size: int) -> Array:
    larger = np.zeros((size, 3), np.uint32)
    for line in range(len(table)):
        if table[line, _NUMBER]:
            slot = table[line, _HASH] & (size - 1)
            while larger[slot, _NUMBER]:
                slot = (slot + 1) & (size - 1)
            for column in range(3):
                larger[slot, column] = table[line, column]
    return larger


@kernel
def _gather(text: Array, starts: Array, numbers: Array) -> Array:
    size = 0
    for number in numbers:
        size += starts[number + 1] - starts[number]
    out = np.empty(size, np.uint8)
    size = 0
    for number in numbers:
        for at in range(starts[number], starts[number + 1]):
            out[size] = text[at]
            size += 1
    return out
