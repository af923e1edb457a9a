"""Lay many folded texts end to end, so that compiled code can walk them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..text.folding import is_significant

Ints = NDArray[np.int32]
Floats = NDArray[np.float32]


class Packed(NamedTuple):
    """Text `r` is `codes[bounds[r]:bounds[r + 1]]`."""

    codes: Ints
    bounds: Ints


def code_points(text: str) -> Ints:
    """Return a text's code points."""
    return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), dtype=np.int32)


def pack(texts: Sequence[str]) -> Packed:
    """Join texts into one array."""
    bounds = np.zeros(len(texts) + 1, dtype=np.int32)
    bounds[1:] = np.cumsum([len(text) for text in texts])
    return Packed(code_points("".join(texts)), bounds)


_ASCII_SIGNIFICANT = np.array([is_significant(chr(code)) for code in range(128)])


def significant(codes: Ints) -> NDArray[np.bool_]:
    """Mark the characters that an acronym could take."""
    marks = _ASCII_SIGNIFICANT[np.minimum(codes, 127)]
    beyond = np.flatnonzero(codes > 127)
    marks[beyond] = [chr(code).isalnum() for code in codes[beyond].tolist()]
    return marks
