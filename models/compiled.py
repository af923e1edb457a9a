"""Compile inner loops with numba without losing their types."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from .compile_notice import announce_compiling

CACHE_LINE = 64
"""Bytes that a processor reads from memory at once."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


@cache
def _checksum(folder: Path) -> int:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return zlib.crc32(b"".join(source for source in sources if b"compiled import" in source))


def compile_cached(function: _Function, sources_digest: str, **options: Any) -> _Function:
    """Compile on first use, into a cache that is named after all the sources involved."""
    announce_compiling()
    # numba's cache notices changes to a function's own file only, not to those that it calls.
    function.__qualname__ += f"_{sources_digest}"
    try:
        return cast("_Function", numba.njit(cache=True, nogil=True, **options)(function))
    except RuntimeError:  # No folder can be written to, as in a read-only container.
        return cast("_Function", numba.njit(nogil=True, **options)(function))


def _compile(function: _Function, **options: Any) -> _Function:
    folder = Path(function.__code__.co_filename).parent
    return compile_cached(function, f"{_checksum(folder):x}", **options)


def compiled(function: _Function) -> _Function:
    """Compile on first use and cache on disk. Other threads run meanwhile."""
    return _compile(function)


def inner(function: _Function) -> _Function:
    """Like `compiled`, for a small function that makes no array.

    It is spared the counting of references to arrays, which would take most of its time.
    """
    return _compile(function, _nrt=False)


def vectorised(function: _Function) -> _Function:
    """Like `compiled`, but free to reorder arithmetic. Values must be finite."""
    return _compile(function, fastmath=True, error_model="numpy")
