"""Two processor instructions that numba has no function for. They work in compiled code only."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import extending, types


def _prefetch(_typing: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        start = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(start, [arguments[1]]), ir.IntType(8).as_pointer())
        options = [ir.IntType(32)(value) for value in (0, 3, 1)]  # Read, keep near, data.
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(one.type for one in options)])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(function, [address, *options])
        return context.get_dummy_value()

    return types.none(array, types.int64), emit


prefetch = cast("Callable[[Any, Any], None]", extending.intrinsic(_prefetch))
"""Start loading `array[at]` into the cache, so that a long list's misses overlap."""


def _count_bits(_typing: Any, _bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), emit


count_bits = cast("Callable[[int], int]", extending.intrinsic(_count_bits))
"""Count the set bits."""
