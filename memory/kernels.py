"""The associative memory's numba kernels. They share a file because numba's cache misses edits across files.

A relation is two arrays. ``rows`` has a line for each cue, which points to that cue's own small hash table in
``slots``. A slot is an item and a value: a count, or a float32 weight. Symbol 0 stands for any unknown symbol, and its
row stays empty. With pairs of cues, rows interleave: 3s is cue s, 3s + 1 maps s's partners to the rows of those
pairs, and 3n + 2 is the nth pair.

Kernels cannot grow the arrays. One that runs out of room stops before it changes any value, and is called again.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cogagent.memory.compiled import inner, kernel, leaf, prefetch

Array = NDArray[Any]

START, CAPACITY, SIZE, SEEN = range(4)
"""The columns of ``rows``."""
USED, PAIRS, WANTED = range(3)
"""The entries of ``tally``: slots handed out, pairs of cues, and the slots that a stopped kernel needs."""
MAS, AL, RATE, BY_ERROR, PAIRED = range(5)
"""The entries of ``rule``."""

SMALL_ERROR = 1e-3
"""An error below this teaches nothing, so that what is already known costs no time and no new links."""

_UNIT = 2.0**40
_CACHED_SLOTS = 2**17


@leaf
def _home(key: int, capacity: int) -> Any:
    """Fibonacci hashing."""
    return (np.uint64(np.uint32(np.uint64(key) * np.uint64(2654435769))) * np.uint64(capacity)) >> np.uint64(32)


@leaf
def _find(slots: Array, start: int, capacity: int, key: int) -> Any:
    """The slot that holds a key, or the empty one where it belongs."""
    at = _home(key, capacity)
    while True:
        slot = np.uint64(start) + at
        if slots[slot, 0] == key or slots[slot, 0] == 0:
            return slot
        at = (at + np.uint64(1)) & np.uint64(capacity - 1)


@leaf
def _link(rows: Array, slots: Array, tally: Array, row: int, key: int) -> Any:
    """A key's slot in a row, which is made if need be. −1 if there is no room."""
    start, capacity = np.int64(rows[row, START]), np.int64(rows[row, CAPACITY])
    if capacity:
        slot = _find(slots, start, capacity, key)
        if slots[slot, 0]:
            return np.int64(slot)
    if 4 * (rows[row, SIZE] + 1) > 3 * capacity:
        moved, larger = tally[USED], max(4, 2 * capacity)
        if moved + larger > len(slots):
            tally[WANTED] = larger
            return -1
        for old in range(start, start + capacity):
            if slots[old, 0]:
                new = _find(slots, moved, larger, slots[old, 0])
                slots[new, 0], slots[new, 1] = slots[old, 0], slots[old, 1]
        tally[USED] += larger
        rows[row, START], rows[row, CAPACITY] = moved, larger
    slot = _find(slots, rows[row, START], rows[row, CAPACITY], key)
    slots[slot, 0] = key
    rows[row, SIZE] += 1
    return np.int64(slot)


@leaf
def _pair_row(rows: Array, slots: Array, tally: Array, one: int, other: int, make: bool) -> Any:
    """The row of a pair of cues: 0 if it has none, and −1 if there is no room to make it."""
    partners, key = 3 * min(one, other) + 1, max(one, other)
    if not make:
        if partners >= len(rows) or not rows[partners, CAPACITY]:
            return 0
        return np.int64(slots[_find(slots, rows[partners, START], rows[partners, CAPACITY], key), 1])
    slot = _link(rows, slots, tally, partners, key) if 3 * tally[PAIRS] + 2 < len(rows) else -1
    if slot < 0:
        return -1
    if not slots[slot, 1]:
        slots[slot, 1] = 3 * tally[PAIRS] + 2
        tally[PAIRS] += 1
    return np.int64(slots[slot, 1])


@leaf
def _strength(value: Any, seen: int, rule: Array) -> float:
    """Equations 1 and 2: S = mas · exp(−1 / (al · R)), where R = together / (apart + 1). A weight is its own S."""
    if rule[BY_ERROR]:
        return float(np.uint32(value).view(np.float32))
    if not value:
        return 0.0
    return float(rule[MAS] * math.exp(-(float(seen) - value + 1.0) / (rule[AL] * value)))


@leaf
def _add(slots: Array, slot: int, amount: float, rule: Array) -> None:
    if rule[BY_ERROR]:
        slots[slot, 1] = np.float32(np.uint32(slots[slot, 1]).view(np.float32) + amount).view(np.uint32)
    else:
        slots[slot, 1] += np.uint32(amount)


@leaf
def _distinct(symbols: Array, marks: Array, out: Array, count: int) -> int:
    """Append to ``out[:count]`` the symbols that it lacks, and return its new length. ``marks`` stays all zero."""
    for index in range(count):
        marks[out[index]] = 1
    for symbol in symbols:
        if symbol and not marks[symbol]:
            marks[symbol] = 1
            out[count] = symbol
            count += 1
    for index in range(count):
        marks[out[index]] = 0
    return count


@leaf
def _room(cues: int, rule: Array) -> int:
    """How long a work array must be to hold some cues and their rows."""
    return cues + (cues * (cues + 1) // 2 if rule[PAIRED] else cues)


@leaf
def _cue_rows(rows: Array, slots: Array, tally: Array, rule: Array, cues: Array, out: Array, make: bool) -> int:
    """Write the rows of the cues and then of their pairs. Returns how many, or −1 if there is no room."""
    count = 0
    for cue in cues:
        row = 3 * cue if rule[PAIRED] else cue
        out[count] = row if row < len(rows) else 0
        count += 1
    if rule[PAIRED]:
        for first in range(len(cues)):
            for second in range(first + 1, len(cues)):
                row = _pair_row(rows, slots, tally, cues[first], cues[second], make)
                if row < 0:
                    return -1
                out[count] = row
                count += 1
    return count


@leaf
def _sum_among(rows: Array, slots: Array, rule: Array, active: Array, among: Array, out: Array) -> None:
    if len(slots) > _CACHED_SLOTS:
        for row in active:
            for item in among:
                prefetch(slots, 2 * (rows[row, START] + np.int64(_home(item, rows[row, CAPACITY]))))
    for row in active:
        start, capacity, seen = rows[row, START], rows[row, CAPACITY], rows[row, SEEN]
        if capacity:
            for index in range(len(among)):
                out[index] += _strength(slots[_find(slots, start, capacity, among[index]), 1], seen, rule)


@inner
def _spread(rows: Array, slots: Array, rule: Array, marks: Array, active: Array, spare: int) -> tuple[Any, ...]:
    """Every item that these rows link to, its activation, and how many there are. The arrays have ``spare`` more."""
    links = 0
    for row in active:
        links += rows[row, SIZE]
    items = np.empty(min(links, len(marks)) + spare, np.uint32)
    sums = np.zeros(len(items))
    count = 0
    for row in active:
        start, seen = np.uint64(rows[row, START]), rows[row, SEEN]
        for slot in range(start, start + np.uint64(rows[row, CAPACITY])):
            item = slots[slot, 0]
            if item:
                if not marks[item]:
                    items[count] = item
                    count += 1
                    marks[item] = count
                sums[np.uint64(marks[item] - 1)] += _strength(slots[slot, 1], seen, rule)
    for index in range(count):
        marks[items[index]] = 0
    return items, sums, count


@leaf
def _rows_of(rows: Array, slots: Array, tally: Array, rule: Array, marks: Array, cues: Array, work: Array) -> int:
    """Start ``work`` with the rows that distinct, known cues bring into play, and return how many."""
    distinct = work[len(work) - len(cues) :]
    return int(_cue_rows(rows, slots, tally, rule, distinct[: _distinct(cues, marks, distinct, 0)], work, False))


@inner
def _active(rows: Array, slots: Array, tally: Array, rule: Array, marks: Array, cues: Array) -> Array:
    work = np.empty(_room(len(cues), rule), np.uint32)
    return work[: _rows_of(rows, slots, tally, rule, marks, cues, work)]


@leaf
def _count(rows: Array, slots: Array, tally: Array, members: Array, items: int, active: Array, times: int) -> bool:
    """The paper's rule: each member is seen once more, and is once more together with each item other than itself.

    ``members`` starts with the items. A pair of cues that holds an item does not count towards that item.
    """
    for commit in range(2):
        first, second = 0, 0
        for index in range(len(active)):
            if index < len(members):
                first = second = index
            elif second + 1 < len(members):
                second += 1
            else:
                first = 0 if index == len(members) else first + 1
                second = first + 1
            for item in range(items):
                if item != first and item != second:
                    slot = _link(rows, slots, tally, active[index], members[item])
                    if slot < 0:
                        return False
                    slots[slot, 1] += times * commit
            rows[active[index], SEEN] += times * commit
    return True


@inner
def _correct(rows: Array, slots: Array, tally: Array, rule: Array, marks: Array, items: Array, active: Array) -> bool:
    """The error-driven rule: ΔS_ji = rate · (t_i − p_i) / cues. False if there is no room.

    t shares 1 among the observed items. p is the softmax of the activations of those and of the items that the cues
    already link to, beside one more rival at 0 that stands for all the rest.
    """
    rivals, errors, count = _spread(rows, slots, rule, marks, active, len(items))
    count = _distinct(items, marks, rivals, count)
    top = 0.0
    for index in range(count):
        top = max(top, errors[index])
    total = np.int64(math.exp(-top) * _UNIT)
    for index in range(count):
        errors[index] = math.exp(errors[index] - top)
        total += np.int64(errors[index] * _UNIT)  # Integers add up alike in any order of slots.
    wrong = 0
    for index in range(count):
        error = -errors[index] * _UNIT / total
        for item in items:
            error += (item == rivals[index]) / len(items)
        if abs(error) >= SMALL_ERROR:
            rivals[wrong], errors[wrong] = rivals[index], error * rule[RATE] / len(active)
            wrong += 1
    for commit in range(2):
        for row in active:
            # The first pass only makes links, and a row that has every rival needs none.
            for index in range(wrong if commit or rows[row, SIZE] < count else 0):
                slot = _link(rows, slots, tally, row, rivals[index])
                if slot < 0:
                    return False
                if commit:
                    _add(slots, slot, errors[index], rule)
    for row in active:
        rows[row, SEEN] += 1
    return True


@leaf
def _members(marks: Array, symbols: Array, split: int, work: Array) -> tuple[int, int]:
    """Start ``work`` with a snapshot's distinct items and then its other members. Returns where each part ends."""
    items = _distinct(symbols[:split], marks, work, 0)
    return items, _distinct(symbols[split:], marks, work, items)


@leaf
def _observe_counts(
    rows: Array, slots: Array, tally: Array, rule: Array, marks: Array, line: Array, split: int, times: int, work: Array
) -> bool:
    items, members = _members(marks, line, split, work)
    count = _cue_rows(rows, slots, tally, rule, work[:members], work[members:], True)
    active = work[members : members + count]
    return bool(count >= 0 and _count(rows, slots, tally, work[:members], items, active, times))


@kernel
def observe(rows: Array, slots: Array, tally: Array, rule: Array, marks: Array, symbols: Array, split: int) -> bool:
    """Learn from one snapshot, whose first ``split`` symbols are its items. False if there is no room."""
    work = np.empty(_room(len(symbols), rule), np.uint32)
    if not rule[BY_ERROR]:
        return bool(_observe_counts(rows, slots, tally, rule, marks, symbols, split, np.int64(1), work))
    items, members = _members(marks, symbols, split, work)
    count = _cue_rows(rows, slots, tally, rule, work[items:members], work[members:], True)
    active = work[members : members + count]
    return bool(count >= 0 and _correct(rows, slots, tally, rule, marks, work[:items], active))


@kernel
def prime_among(rows: Array, slots: Array, tally: Array, rule: Array, marks: Array, symbols: Array, split: int) -> Any:
    """The activations of the first ``split`` symbols, when the rest are the cues."""
    out = np.zeros(split)
    _sum_among(rows, slots, rule, _active(rows, slots, tally, rule, marks, symbols[split:]), symbols[:split], out)
    return out


@kernel
def prime_all(rows: Array, slots: Array, tally: Array, rule: Array, marks: Array, cues: Array) -> tuple[Array, Array]:
    """Every item that the cues link to, and its activation."""
    items, sums, count = _spread(rows, slots, rule, marks, _active(rows, slots, tally, rule, marks, cues), 0)
    return items[:count], sums[:count]


@kernel
def strengths(rows: Array, slots: Array, tally: Array, rule: Array, marks: Array, cues: Array, among: Array) -> Array:
    """S to each item of ``among`` from each of the distinct, known cues and then from each pair of them."""
    active = _active(rows, slots, tally, rule, marks, cues)
    out = np.zeros((len(active), len(among)))
    for index in range(len(active)):
        _sum_among(rows, slots, rule, active[index : index + 1], among, out[index])
    return out


@kernel
def run_batch(
    rows: Array,
    slots: Array,
    tally: Array,
    rule: Array,
    marks: Array,
    cues: tuple[Array, Array, Array],
    items: tuple[Array, Array, Array],
    times: Array,
    among: Array,
    out: Array,
    first: int,
) -> int:
    """From line ``first`` on: prime ``among`` into ``out``, then learn the line ``times`` times.

    ``cues`` and ``items`` are each a batch's bounds and codes, and the symbol for each code. Returns the line reached.
    """
    cue_bounds, cue_codes, cue_symbols = cues
    item_bounds, item_codes, item_symbols = items
    line, work = np.empty(0, np.uint32), np.empty(0, np.uint32)
    for number in range(first, len(times)):
        split = item_bounds[number + 1] - item_bounds[number]
        length = split + cue_bounds[number + 1] - cue_bounds[number]
        if length > len(line):
            line, work = np.empty(length, np.uint32), np.empty(_room(length, rule), np.uint32)
        for index in range(split):
            line[index] = item_symbols[item_codes[item_bounds[number] + index]]
        for index in range(length - split):
            line[split + index] = cue_symbols[cue_codes[cue_bounds[number] + index]]
        if len(among):
            count = _rows_of(rows, slots, tally, rule, marks, line[split:length], work)
            for index in range(len(among)):
                out[number, index] = 0.0
            _sum_among(rows, slots, rule, work[:count], among, out[number])
        if times[number] and not (
            observe(rows, slots, tally, rule, marks, line[:length], split)
            if rule[BY_ERROR]
            else _observe_counts(rows, slots, tally, rule, marks, line[:length], split, times[number], work)
        ):
            return number
    return len(times)


@kernel
def add_links(rows: Array, slots: Array, tally: Array, rule: Array, cues: Array, links: Array, first: int) -> int:
    """Add exported links, from cue ``first`` on; ``export`` gives their layout. Returns the cue reached."""
    for number in range(first, len(cues)):
        one, other, seen, low, high = (
            cues[number, 0],
            cues[number, 1],
            cues[number, 2],
            cues[number, 3],
            cues[number, 4],
        )
        row = _pair_row(rows, slots, tally, one, other, True) if other else np.int64(3 * one if rule[PAIRED] else one)
        if row < 0:
            return number
        for commit in range(2):
            for link in range(low, high):
                slot = _link(rows, slots, tally, row, links[link, 0])
                if slot < 0:
                    return number
                value = np.uint32(links[link, 1])
                if commit:
                    _add(slots, slot, float(value.view(np.float32)) if rule[BY_ERROR] else float(value), rule)
        rows[row, SEEN] += seen
    return len(cues)


@inner
def _sorted_keys(rows: Array, slots: Array, row: int, out: Array) -> int:
    """Write a row's keys in order, and return how many. In the order of their slots, they would load back slowly."""
    count = 0
    for slot in range(rows[row, START], rows[row, START] + rows[row, CAPACITY]):
        if slots[slot, 0]:
            out[count] = slots[slot, 0]
            count += 1
    out[:count].sort()
    return count


@kernel
def export(rows: Array, slots: Array, rule: Array, cues: Array, links: Array, work: Array) -> tuple[int, int]:
    """Fill ``cues`` with (cue, partner or 0, seen, first link, end of links) and ``links`` with (item, value).

    Both come in order. ``work`` has two lines as long as the longest row. Returns how many cues and links there are.
    """
    count, end = 0, 0
    step = 3 if rule[PAIRED] else 1
    partners, items = work[0], work[1]
    for cue in range(len(rows) // step):
        for index in range(-1, _sorted_keys(rows, slots, 3 * cue + 1, partners) if step == 3 else 0):
            other, row = 0, step * cue
            if index >= 0:
                other = partners[index]
                row = slots[_find(slots, rows[row + 1, START], rows[row + 1, CAPACITY], other), 1]
            if rows[row, SEEN]:
                cues[count, 0], cues[count, 1], cues[count, 2], cues[count, 3] = cue, other, rows[row, SEEN], end
                for item in items[: _sorted_keys(rows, slots, row, items)]:
                    slot = _find(slots, rows[row, START], rows[row, CAPACITY], item)
                    links[end, 0], links[end, 1] = item, slots[slot, 1]
                    end += 1
                cues[count, 4] = end
                count += 1
    return count, end


@kernel
def compact(rows: Array, slots: Array, order: Array) -> int:
    """Slide the tables of the rows, given in order of their starts, over the gaps. Returns the slots in use."""
    used = 0
    for row in order:
        for index in range(rows[row, CAPACITY]):
            old = rows[row, START] + index
            slots[used + index, 0], slots[used + index, 1] = slots[old, 0], slots[old, 1]
        rows[row, START] = used
        used += rows[row, CAPACITY]
    return used
