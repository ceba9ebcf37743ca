"""Many lines of symbols, coded once for any number of batch calls on any memory."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import pairwise
from operator import iconcat
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cogagent.errors import InputError
from cogagent.memory.dense import drop_repeats
from cogagent.memory.symbols import UINT32, Symbols, listed

_AT_ONCE = 512


class Batch:
    """Line n holds the distinct symbols ``names[code]`` for each code in ``codes[bounds[n]:bounds[n + 1]]``."""

    names: Sequence[str]
    bounds: NDArray[Any]
    codes: NDArray[Any]

    def __init__(self, lines: Iterable[Iterable[str]]) -> None:
        rows: list[Any] = list(listed(lines))  # type: ignore[arg-type]
        if not set(map(type, rows)) <= {list, tuple}:
            rows = list(map(listed, rows))
        symbols, codes = Symbols(), [np.zeros(0, UINT32)]
        for start in range(0, len(rows), _AT_ONCE):
            codes.append(symbols.encode(reduce(iconcat, rows[start : start + _AT_ONCE], []), store=True) - 1)
        self._fill(symbols.names(), _bounds(np.fromiter(map(len, rows), np.int64, len(rows))), np.concatenate(codes))

    @classmethod
    def from_codes(cls, codes: ArrayLike, names: Sequence[str]) -> Self:
        """A batch from a lines × cues array of indices into ``names``."""
        table = np.asarray(codes)
        names = listed(names)
        if table.ndim != 2 or table.dtype.kind not in "iu" or len(set(names)) < len(names):
            raise InputError("from_codes takes a two-dimensional array of integers, and names that all differ")
        if table.size and not 0 <= table.min() <= table.max() < len(names):
            raise InputError(f"codes must be from 0 to {len(names) - 1}, one for each name")
        return cls._of(names, np.full(len(table), table.shape[1]), table.astype(UINT32).ravel())

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __iter__(self) -> Iterator[list[str]]:
        for low, high in pairwise(self.bounds):
            yield [self.names[code] for code in self.codes[low:high]]

    def longest(self) -> int:
        """The most symbols in a line."""
        return int(np.diff(self.bounds).max(initial=0))

    def tally(self, times: NDArray[Any]) -> Counter[str]:
        """How often each symbol comes, if each line comes so many ``times``."""
        counts = np.bincount(self.codes, np.repeat(times, np.diff(self.bounds)), len(self.names))
        return Counter(dict(zip(self.names, counts.astype(int).tolist(), strict=True)))

    def take(self, lines: ArrayLike) -> Self:
        """A batch of the lines with these indices."""
        starts, lengths = self.bounds[:-1][lines], np.diff(self.bounds)[lines]  # type: ignore[index]
        within = np.arange(lengths.sum()) - np.repeat(_bounds(lengths)[:-1], lengths)
        return self._of(self.names, lengths, self.codes[np.repeat(starts, lengths) + within])

    @classmethod
    def _of(cls, names: Sequence[str], lengths: NDArray[Any], codes: NDArray[Any]) -> Self:
        batch = cls.__new__(cls)
        batch._fill(list(names), _bounds(lengths), codes)
        return batch

    def _fill(self, names: list[str], bounds: NDArray[Any], codes: NDArray[Any]) -> None:
        self.names, self.bounds, self.codes = names, bounds, codes[: drop_repeats(bounds, codes, len(names))]


def as_batch(lines: Batch | Iterable[Iterable[str]]) -> Batch:
    """The lines as a batch."""
    return lines if isinstance(lines, Batch) else Batch(lines)


def _bounds(lengths: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(lengths, dtype=np.int64)])
