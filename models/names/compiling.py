"""Compile the matching loops quickly, and never from a cache that an edit has outdated."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from numba import extending

from ..compiled import compile_cached

_Function = TypeVar("_Function", bound=Callable[..., Any])

_SOURCES = (
    "acronym_search",
    "acronym_styles",
    "compiling",
    "instructions",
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
