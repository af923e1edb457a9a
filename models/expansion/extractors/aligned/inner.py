"""Compile the small functions of inner loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def inner(function: _Function) -> _Function:
    """Compile a function that makes no array, sparing it the counting of references to arrays.

    That counting would otherwise take most of the time.
    """
    return cast("_Function", numba.njit(cache=True, nogil=True, _nrt=False)(function))
