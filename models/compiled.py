"""Compile inner loops with numba without losing their types."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile on first use and cache on disk. Other threads run meanwhile."""
    return cast("_Function", numba.njit(cache=True, nogil=True)(function))


def vectorised(function: _Function) -> _Function:
    """Like `compiled`, but free to reorder arithmetic. Values must be finite."""
    jit = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
    return cast("_Function", jit(function))
