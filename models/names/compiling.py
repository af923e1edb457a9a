"""Compile the matching loops quickly, and never from a cache that an edit has outdated."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from llvmlite import ir
from numba import extending, types

from ..compiled import compile_cached

_Function = TypeVar("_Function", bound=Callable[..., Any])

_SOURCES = (
    "acronym_search",
    "acronym_styles",
    "compiling",
    "layout",
    "letter_bags",
    "measures",
    "pairing",
    "promise",
    "search_keys",
    "similarity",
    "sounds",
    "weights",
    "word_index",
    "word_picking",
    "word_score",
    "word_search",
)
_DIGEST = hashlib.sha256(
    b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in _SOURCES)
).hexdigest()[:12]
# These loops allocate nothing, so they need no reference counts, which would double their time.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def entry(function: _Function) -> _Function:
    """Compile a function that Python calls. Other threads run meanwhile."""
    return compile_cached(function, _DIGEST, **_OPTIONS)


def inner(function: _Function) -> _Function:
    """Compile a function into the entries that call it."""
    return extending.register_jitable(**_OPTIONS)(function)


def inlined(function: _Function) -> _Function:
    """Like `inner`, for a few lines in a hot loop, where the call would cost more than they do."""
    return extending.register_jitable(forceinline=True, **_OPTIONS)(function)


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


prefetch: Callable[[Any, int], None] = extending.intrinsic(_prefetch)
"""Start loading `array[at]` into the cache, so that a long list's misses overlap."""


def _count_bits(_typing: Any, _bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), emit


count_bits: Callable[[int], int] = extending.intrinsic(_count_bits)
"""Count the set bits."""
