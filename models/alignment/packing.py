"""Lay many folded texts end to end, so that compiled code can walk them."""

from collections.abc import Sequence
from itertools import accumulate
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

    def part(self, rows: slice) -> "Packed":
        """Return some of the texts."""
        if rows == slice(None):
            return self
        starts, lengths = self.bounds[:-1][rows], np.diff(self.bounds)[rows]
        bounds = np.append(0, lengths.cumsum()).astype(np.int32)
        shifts = np.repeat(starts - bounds[:-1], lengths)
        return Packed(self.codes[shifts + np.arange(bounds[-1])], bounds)


def code_points(text: str) -> Ints:
    """Return a text's code points."""
    return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), dtype=np.int32)


def pack(texts: Sequence[str]) -> Packed:
    """Join texts into one array."""
    bounds = np.fromiter(accumulate(map(len, texts), initial=0), np.int32, len(texts) + 1)
    return Packed(code_points("".join(texts)), bounds)


_ASCII_SIGNIFICANT = np.array([is_significant(chr(code)) for code in range(128)])


def significant(codes: Ints) -> NDArray[np.bool_]:
    """Mark the characters that an acronym could take."""
    marks = _ASCII_SIGNIFICANT.take(codes, mode="clip")
    if len(beyond := (codes > 127).nonzero()[0]):
        marks[beyond] = [chr(code).isalnum() for code in codes[beyond].tolist()]
    return marks
