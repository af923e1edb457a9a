"""How words lie in memory for the compiled loops."""

import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Records = NDArray[Any]
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

MAX_LETTERS = 40
"""Of a longer word, only this many letters are compared."""
MAX_WORDS = 48
"""Sets of words are bit masks, which limits how many of a name's words are compared."""

# Roles. All but CORE weigh next to nothing.
CORE, LINKING, LEGAL = 0, 1, 2

WORD = np.dtype(
    [
        ("weight", "<f4"),
        ("consonants", "<i4"),  # a bit for each family of consonants in the sound
        ("number", "<i4"),  # hash of the digits, or 0
        ("group", "<i2"),  # line of equivalents, or 0
        ("role", "i1"),
        ("vowelless", "i1"),  # from a script that leaves vowels out
        ("size", "i1"),
        ("sound_size", "i1"),
        ("text", "i1", MAX_LETTERS),
        ("sound", "i1", MAX_LETTERS),
    ],
    align=True,
)
pack_word = struct.Struct(f"<4xIIHBBBB{MAX_LETTERS}s{MAX_LETTERS}s2x").pack

NAME = np.dtype(
    [
        ("start", "<i4"),
        ("size", "<i4"),
        ("family", "<i8"),  # mask of the words that are probably the surname
    ]
)


class NameTable(NamedTuple):
    """Names, each a stretch of `words`."""

    names: Records
    words: Records
