"""Positional Decay Alignment: earlier characters of a word weigh more."""

import math

import numpy as np

from ..alignment_options import DECAY, DELIMITERS
from ..compiled import compiled
from ..text.folding import fold
from .exact import decode_exactly, paths
from .lattice import Lattice, sum_lattice
from .letters import letters_of
from .packing import Floats, Ints, Packed, code_points, pack


@compiled
def _weights(packed: Packed, delimiters: Ints, decay: float) -> Floats:
    weights = np.zeros(len(packed.codes), dtype=np.float32)
    for row in range(len(packed.bounds) - 1):
        depth = 0
        for position in range(packed.bounds[row], packed.bounds[row + 1]):
            weights[position] = math.exp(-decay * depth)
            depth += 1
            for delimiter in delimiters:
                if packed.codes[position] == delimiter:
                    depth = 0
    return weights


def pda_lattice(longs: Packed, decay: float = DECAY, delimiters: str = DELIMITERS) -> Lattice:
    """Weigh the character at depth `p` of its word as exp(-decay * p)."""
    return sum_lattice(longs, _weights(longs, code_points(delimiters), float(decay)))


def pda_positions(short: str, long: str) -> list[int] | None:
    """Align one pair without a model: an offset into `long` for each letter of `short`."""
    letters, folded = letters_of(short), fold(long)
    shorts = pack([letters.text])
    decoded = decode_exactly(pda_lattice(pack([folded.text])), shorts, np.zeros(1, dtype=np.int32))
    path = paths(decoded, shorts)[0]
    return None if path is None else letters.complete_positions(path, folded)
