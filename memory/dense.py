"""Kernels over a whole batch of cues. Each distinct cue's strengths are worked out once, and added eight at a time."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from cogagent.memory.compiled import intrinsic, kernel

Array = NDArray[Any]
LANES = 8


@intrinsic
def _add_lines(_: Any, table: Any, codes: Any, low: Any, high: Any, out: Any) -> Any:
    """``out[:] = table[codes[low:high]].sum(axis=0)`` in one vector register, which numba does not find by itself."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        table, codes, out = (context.make_array(signature.args[n])(context, builder, args[n]).data for n in (0, 1, 4))
        vector = ir.VectorType(ir.DoubleType(), LANES)
        lines = builder.bitcast(table, vector.as_pointer())
        total = cgutils.alloca_once_value(builder, vector([0.0] * LANES))
        with cgutils.for_range(builder, args[3], start=args[2]) as loop:
            code = builder.zext(builder.load(builder.gep(codes, [loop.index])), ir.IntType(64))
            builder.store(builder.fadd(builder.load(total), builder.load(builder.gep(lines, [code]), align=8)), total)
        builder.store(builder.load(total), builder.bitcast(out, vector.as_pointer()), align=8)

    return types.void(table, codes, types.int64, types.int64, out), build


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


@kernel
def activations(table: Array, bounds: Array, codes: Array, items: int) -> Array:
    """Each line's activation of each item."""
    out = np.empty((len(bounds) - 1, items))
    sums = np.empty(LANES)
    for block in range(len(table)):
        lines = table[block]
        for line in range(len(out)):
            _add_lines(lines, codes, bounds[line], bounds[line + 1], sums)
            for lane in range(min(LANES, items - block * LANES)):
                out[line, block * LANES + lane] = sums[lane]
    return out


@kernel
def winners(lines: Array, bounds: Array, codes: Array, items: int) -> Array:
    """Each line's first most active item, of eight at most."""
    out = np.empty(len(bounds) - 1, np.int64)
    sums = np.empty(LANES)
    for line in range(len(out)):
        _add_lines(lines, codes, bounds[line], bounds[line + 1], sums)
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
