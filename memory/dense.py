"""Kernels over a whole batch of cues. Each distinct cue's strengths are worked out once, and added eight at a time."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from cogagent.memory.compiled import intrinsic, kernel, leaf

Array = NDArray[Any]
LANES = 8
_RECENT_BITS = 14


@intrinsic
def _add_lines(_: Any, table: Any, codes: Any, low: Any, high: Any, start: Any, out: Any) -> Any:
    """``out[:] = start + table[codes[low:high]].sum(axis=0)`` in one vector register, which numba does not find."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        table, codes, start, out = (
            context.make_array(signature.args[n])(context, builder, args[n]).data for n in (0, 1, 4, 5)
        )
        vector = ir.VectorType(ir.DoubleType(), LANES)
        lines = builder.bitcast(table, vector.as_pointer())
        total = cgutils.alloca_once_value(builder, builder.load(builder.bitcast(start, vector.as_pointer()), align=8))
        with cgutils.for_range(builder, args[3], start=args[2]) as loop:
            code = builder.zext(builder.load(builder.gep(codes, [loop.index])), ir.IntType(64))
            builder.store(builder.fadd(builder.load(total), builder.load(builder.gep(lines, [code]), align=8)), total)
        builder.store(builder.load(total), builder.bitcast(out, vector.as_pointer()), align=8)

    return types.void(table, codes, types.int64, types.int64, start, out), build


def lay_out(strengths: Array) -> Array:
    """A cues × items table as blocks of eight items, each line on a cache line of its own."""
    cues, items = strengths.shape
    blocks = -(-items // LANES)
    spare = np.zeros((blocks * cues + 1) * LANES)
    skip = -spare.ctypes.data % 64 // 8
    table = spare[skip : skip + blocks * cues * LANES].reshape(blocks, cues, LANES)
    for block in range(blocks):
        part = strengths[:, block * LANES : (block + 1) * LANES]
        table[block, :, : part.shape[1]] = part
    return table


def lay_out_pairs(strengths: Array, known: Array, cues: int) -> Array:
    """The strengths of the ``known`` cues and then of their pairs, so that ``[block, a, b]`` is for a with b.

    ``[block, -1, b]`` is for b alone.
    """
    one, other = (known[side] for side in np.triu_indices(len(known), 1))
    rows = np.full((cues + 1, cues), len(strengths))
    rows[-1, known] = np.arange(len(known))
    rows[one, other] = rows[other, one] = np.arange(len(known), len(strengths))
    table = lay_out(np.pad(strengths, ((0, 1), (0, 0)))[rows.ravel()])
    return table.reshape(len(table), *rows.shape, LANES)


@kernel
def activations(table: Array, bounds: Array, codes: Array, items: int) -> Array:
    """Each line's activation of each item."""
    out = np.empty((len(bounds) - 1, items))
    zeros, sums = np.zeros(LANES), np.empty(LANES)
    for block in range(len(table)):
        lines = table[block]
        for line in range(len(out)):
            _add_lines(lines, codes, bounds[line], bounds[line + 1], zeros, sums)
            for lane in range(min(LANES, items - block * LANES)):
                out[line, block * LANES + lane] = sums[lane]
    return out


@kernel
def pair_activations(table: Array, bounds: Array, codes: Array, lines: Array, items: int) -> Array:
    """The same with pairs, for some ``lines``. It adds in the order of a single call, so that ties fall alike."""
    out = np.zeros((len(lines), len(table) * LANES))
    for block in range(len(table)):
        for number, line in enumerate(lines):
            _add_pairs(table[block], codes, bounds[line], bounds[line + 1], out[number, block * LANES :])
    return out[:, :items]


@leaf
def _add_pairs(table: Array, codes: Array, low: int, high: int, sums: Array) -> None:
    _add_lines(table[-1], codes, low, high, sums, sums)
    for first in range(low, high):
        _add_lines(table[codes[first]], codes, first + 1, high, sums, sums)


@kernel
def distinct_lines(bounds: Array, codes: Array) -> tuple[Array, Array]:
    """The lines that repeat no recent one, and for each line the place of its like among those."""
    recent = np.full(1 << _RECENT_BITS, -1)
    firsts, places = np.empty(len(bounds) - 1, np.int64), np.empty(len(bounds) - 1, np.int64)
    count = 0
    for line in range(len(places)):
        slot = _hashed(codes, bounds[line], bounds[line + 1]) >> (32 - _RECENT_BITS)
        if recent[slot] < 0 or not _alike(bounds, codes, line, firsts[recent[slot]]):
            recent[slot], firsts[count] = count, line
            count += 1
        places[line] = recent[slot]
    return firsts[:count], places


@leaf
def _hashed(codes: Array, low: int, high: int) -> Any:
    """A sum of mixed codes, whose terms need not wait for each other."""
    total = np.uint32(0)
    for code in codes[low:high]:
        mixed = np.uint32(code * np.uint32(2654435769))
        total = np.uint32(total + np.uint32(mixed * (mixed >> np.uint32(15))))
    return total


@leaf
def _alike(bounds: Array, codes: Array, line: int, other: int) -> bool:
    ours, theirs = codes[bounds[line] : bounds[line + 1]], codes[bounds[other] : bounds[other + 1]]
    if len(ours) != len(theirs):
        return False
    differences = np.uint32(0)
    for index in range(len(ours)):
        differences = np.uint32(differences | (ours[index] ^ theirs[index]))
    return not differences


@kernel
def winners(lines: Array, bounds: Array, codes: Array, items: int) -> Array:
    """Each line's first most active item, of eight at most."""
    out = np.empty(len(bounds) - 1, np.int64)
    zeros, sums = np.zeros(LANES), np.empty(LANES)
    for line in range(len(out)):
        _add_lines(lines, codes, bounds[line], bounds[line + 1], zeros, sums)
        best, top = 0, sums[0]
        for lane in range(1, LANES):
            better = (sums[lane] > top) & (lane < items)
            best = lane if better else best
            top = sums[lane] if better else top
        out[line] = best
    return out


@kernel
def drop_repeats(bounds: Array, codes: Array, names: int) -> int:
    """Keep the first of each code in each line, in place. Returns how many codes are left."""
    last_line = np.zeros(names, np.int64)
    kept, low = 0, 0
    for line in range(1, len(bounds)):
        for index in range(low, bounds[line]):
            if last_line[codes[index]] != line:
                last_line[codes[index]] = line
                codes[kept] = codes[index]
                kept += 1
        low, bounds[line] = bounds[line], kept
    return kept
