"""One relation's links and rule. kernels.py explains the arrays; this file grows them."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from cogagent.errors import InputError
from cogagent.memory import kernels
from cogagent.memory.kernels import CAPACITY, PAIRS, SEEN, SIZE, START, USED, WANTED
from cogagent.memory.symbols import UINT32

MAX_SEEN = 2**32 - 1
MAX_PAIRED_CUES = 1000
MAX_SETTING = 1e12


@dataclass(frozen=True)
class Rule:
    """How a relation learns; ``AssociativeMemory`` explains the fields."""

    mas: float = 1.0
    al: float = 1.0
    rule: Literal["counts", "error"] = "counts"
    pairs: bool = False
    rate: float = 2.0

    def __post_init__(self) -> None:
        for name in ("mas", "al", "rate"):
            value = getattr(self, name)
            if not isinstance(value, int | float | np.number) or not 0 < value <= MAX_SETTING:
                raise InputError(f"{name} must be a number above 0 and up to {MAX_SETTING:g}, not {value!r}")
            object.__setattr__(self, name, float(value))
        if self.pairs not in (True, False):
            raise InputError(f"pairs must be True or False, not {self.pairs!r}")
        object.__setattr__(self, "pairs", bool(self.pairs))
        if self.rule not in ("counts", "error"):
            raise InputError(f"rule must be 'counts' or 'error', not {self.rule!r}")

    def stores_like(self, other: "Rule") -> bool:
        """Whether links learned under one rule mean the same under the other."""
        return (self.rule, self.pairs) == (other.rule, other.pairs)

    def __str__(self) -> str:
        return f"the {self.rule} rule {'with' if self.pairs else 'without'} pairs"


class Relation:
    """``arrays`` are the kernels' first arguments. They grow in place, so no view of them may be kept."""

    def __init__(self, rule: Rule) -> None:
        self.rows = np.zeros((48, 4), UINT32)
        self.slots = np.zeros((256, 2), UINT32)
        self.tally = np.zeros(3, np.int64)
        self.symbols = 0
        """How many symbols have rows."""
        self.most_seen = 0
        """No cue has been seen more often than this."""
        self.use(rule)

    def use(self, rule: Rule) -> None:
        """Take a rule that stores like the present one."""
        self.rule = rule
        numbers = np.array([rule.mas, rule.al, rule.rate, rule.rule == "error", rule.pairs], np.float64)
        self.arrays = (self.rows, self.slots, self.tally, numbers)
        self.most_cues = MAX_PAIRED_CUES if rule.pairs else math.inf

    def too_many(self, cues: int) -> InputError:
        """The error for more than ``most_cues``."""
        return InputError(f"{cues:,} cues at once are more than the limit of {MAX_PAIRED_CUES:,} with pairs")

    def prepare(self, symbols: int, times: int) -> None:
        """Get ready to see any of this many symbols up to ``times`` more times."""
        if symbols > self.symbols:
            self._grow_rows(symbols)
        if self.most_seen + times > MAX_SEEN:
            self.most_seen = int(self.rows[:, SEEN].max())
            if self.most_seen + times > MAX_SEEN:
                raise InputError(f"a cue could be seen more often than the limit of {MAX_SEEN:,} times")
        self.most_seen += times

    def make_room(self) -> None:
        """Give a kernel that has stopped the room that it needs, and a quarter more."""
        self._grow_rows(int(self.tally[PAIRS]) + 1)
        if wanted := int(self.tally[WANTED]):
            tables = np.flatnonzero(self.rows[:, CAPACITY])
            used = kernels.compact(self.rows, self.slots, tables[self.rows[tables, START].argsort(kind="stable")])
            self.slots[used:] = 0
            self.tally[USED], self.tally[WANTED] = used, 0
            # Compacting walks all rows, so the room that it buys must also keep pace with them.
            size = used + wanted + max(used, len(self.rows)) // 4
            self.slots.resize((max(size, len(self.slots)), 2), refcheck=False)

    def export(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The cues and links, laid out as ``kernels.export`` says."""
        cues = np.empty((np.count_nonzero(self.rows[:, SEEN]), 5), UINT32)
        links = np.empty((self.rows[:, SIZE].sum(), 2), UINT32)
        work = np.empty((2, self.rows[:, SIZE].max()), UINT32)
        count, end = kernels.export(self.rows, self.slots, self.arrays[3], cues, links, work)
        return cues[:count], links[:end]

    def add(self, cues: NDArray[Any], links: NDArray[Any]) -> None:
        """Add exported cues and links to these."""
        self.prepare(int(cues[:, :2].max(initial=0)) + 1, int(cues[:, 2].max(initial=0)))
        reached = 0
        while (reached := kernels.add_links(*self.arrays, cues, links, reached)) < len(cues):
            self.make_room()

    def _grow_rows(self, count: int) -> None:
        step = 3 if self.rule.pairs else 1
        if count * step > len(self.rows):
            self.rows.resize(((count + count // 4) * step, 4), refcheck=False)
        self.symbols = len(self.rows) // step

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuild, (self.rule, *self.export())


def _rebuild(rule: Rule, cues: NDArray[Any], links: NDArray[Any]) -> Relation:
    """A copy owns its arrays, which an unpickled array may not, and only an owned array can grow in place."""
    relation = Relation(rule)
    relation.add(cues, links)
    return relation
