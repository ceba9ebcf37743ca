"""Numbers for symbols."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from operator import itemgetter
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cogagent.errors import InputError

UINT32 = np.dtype(np.uint32)
_packer = lru_cache(maxsize=256)(lambda count: Struct(f"{count}I").pack)


class BareStringError(InputError, TypeError):
    """A string was given where a list of symbols belongs."""


def listed(symbols: Iterable[str]) -> Sequence[str]:
    """Symbols in an order that is the same in every process."""
    if type(symbols) is tuple or type(symbols) is list:
        return symbols
    if isinstance(symbols, str | bytes):
        raise BareStringError(f"expected a list of symbols, not a bare string: write [{symbols!r}]")
    return sorted(symbols) if isinstance(symbols, set | frozenset) else tuple(symbols)


def check_symbols(symbols: Iterable[object]) -> None:
    """Refuse what is not a string."""
    for symbol in symbols:
        if not isinstance(symbol, str):
            raise InputError(f"a symbol must be a string, not {symbol!r}")


class Symbols:
    """The symbol table. Number 0 stands for every symbol that it lacks."""

    def __init__(self) -> None:
        self.names = [""]
        self.numbers: dict[str, int] = {}
        self.marks = np.zeros(64, UINT32)
        """A zero for each symbol, for kernels to borrow."""

    def encode(self, symbols: Sequence[str], store: bool = False) -> NDArray[Any]:
        """The symbols' numbers. With ``store``, new symbols are added first."""
        try:
            if len(symbols) > 1:
                packed = _packer(len(symbols))(*itemgetter(*symbols)(self.numbers))
                return np.frombuffer(bytearray(packed), UINT32)
        except KeyError:
            pass
        check_symbols(symbols)
        if store:
            self._store(symbols)
        return np.fromiter(map(self.numbers.get, symbols, repeat(0)), UINT32, len(symbols))

    def _store(self, symbols: Sequence[str]) -> None:
        names, numbers = self.names, self.numbers
        if len(names) + len(symbols) > len(self.marks):
            self.marks = np.zeros(2 * (len(names) + len(symbols)), UINT32)
        for symbol in symbols:
            if symbol not in numbers:
                names.append(str(symbol))
                numbers[names[-1]] = len(names) - 1
