"""Compile inner loops with numba without losing their types, and never from an outdated cache."""

import re
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba import extending

from .notice import announce_compiling

_Function = TypeVar("_Function", bound=Callable[..., Any])
_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (.*)", re.MULTILINE)
# Counting references to arrays would double the time of a loop that makes none.
_NO_ALLOCATION: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}
# Nothing is called through a C pointer, and such a wrapper is a second copy to optimise.
_NO_POINTER: dict[str, Any] = {"no_cfunc_wrapper": True}
_INNER = _NO_ALLOCATION | _NO_POINTER


@cache
def _read(path: Path) -> tuple[bytes, set[Path]]:
    """Return a module's source, and the modules of ours that it imports."""
    source = path.read_bytes()
    imported: list[Path] = []
    for dots, module, names in _RELATIVE_IMPORT.findall(source.decode()):
        place = path.parents[len(dots) - 1].joinpath(*module.split("."))
        imported += [place, *(place / name for name in re.findall(r"\w+", names))]
    return source, {file for place in imported if (file := place.with_suffix(".py")).is_file()}


@cache
def _checksum(path: Path) -> int:
    """Cover every source from which a module could take a function or a constant."""
    reached, waiting = set[Path](), {path}
    while waiting:
        reached |= waiting
        waiting = {file for one in waiting for file in _read(one)[1]} - reached
    return zlib.crc32(b"".join(_read(file)[0] for file in sorted(reached)))


def _compile(function: _Function, **options: Any) -> _Function:
    announce_compiling()
    options |= _NO_POINTER
    # numba's cache notices changes to a function's own file only.
    function.__qualname__ += f"_{_checksum(Path(function.__code__.co_filename)):x}"
    try:
        return cast("_Function", numba.njit(cache=True, nogil=True, **options)(function))
    except RuntimeError:  # No folder can be written to, as in a read-only container.
        return cast("_Function", numba.njit(nogil=True, **options)(function))


def compiled(function: _Function) -> _Function:
    """Compile on first use and cache on disk. Other threads run meanwhile."""
    return _compile(function)


def vectorised(function: _Function) -> _Function:
    """Like `compiled`, but free to reorder arithmetic. Values must be finite."""
    return _compile(function, fastmath=True, error_model="numpy")


def entry(function: _Function) -> _Function:
    """Like `compiled`, for a function that makes no array."""
    return _compile(function, **_NO_ALLOCATION)


def inner(function: _Function) -> _Function:
    """Compile a function that makes no array into those that call it. Python does not call it."""
    return extending.register_jitable(**_INNER)(function)


def inlined(function: _Function) -> _Function:
    """Like `inner`, for a few lines in a hot loop, where the call would cost more than they do."""
    return extending.register_jitable(forceinline=True, **_INNER)(function)
