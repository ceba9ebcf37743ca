"""How kernels are compiled, and a hint to the processor that the associative memory's share."""

from typing import Any

import numba
import numba.extending
from llvmlite import ir
from numba import types
from numba.core import cgutils

_njit: Any = numba.njit  # Its annotations leave out the options below, and get intrinsics' arguments wrong.
intrinsic: Any = numba.extending.intrinsic
_inside: Any = numba.extending.register_jitable
kernel = _njit(cache=True, error_model="numpy", no_cfunc_wrapper=True)
inner = _inside(error_model="numpy")
"""For what only kernels call. It needs no way in from Python and no cache, which would be much of its compiling."""
leaf = _inside(error_model="numpy", _nrt=False, forceinline=True)
"""For helpers that allocate nothing. They skip the counting of references, which would take most of their time."""


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to load the entry at a flat index, so that many such waits overlap. Any index is harmless."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, flag, flag, flag])
        read, keep, as_data = flag(0), flag(3), flag(1)
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, read, keep, as_data]
        )

    return types.void(array, types.int64), build
