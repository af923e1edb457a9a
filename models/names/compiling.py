"""Compile the matching loops quickly, and never from a cache that an edit has outdated."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import extending

_Function = TypeVar("_Function", bound=Callable[..., Any])

_SOURCES = (
    "acronym_search",
    "acronym_styles",
    "compiling",
    "layout",
    "measures",
    "pairing",
    "search_keys",
    "similarity",
    "sounds",
    "weights",
    "word_index",
    "word_search",
)
_DIGEST = hashlib.sha256(
    b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in _SOURCES)
).hexdigest()[:12]
# These loops allocate nothing, so they need no reference counts, which would double their time.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


def entry(function: _Function) -> _Function:
    """Compile a function that Python calls. Other threads run meanwhile."""
    # numba notices edits to a function's own file only, but it names the cache after the function.
    function.__qualname__ += f"_{_DIGEST}"
    try:
        return cast("_Function", numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # No folder can be written to, as in a read-only container.
        return cast("_Function", numba.njit(nogil=True, **_OPTIONS)(function))


def inner(function: _Function) -> _Function:
    """Compile a function into the entries that call it."""
    return extending.register_jitable(**_OPTIONS)(function)
