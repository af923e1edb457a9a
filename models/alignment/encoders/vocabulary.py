"""The compact encoder's alphabet: ASCII, Greek and Cyrillic, and buckets for all else."""

import numpy as np

from ..packing import Ints

_ASCII = 128
_GREEK_AND_CYRILLIC = range(0x390, 0x430)
_BUCKETS = 32
SIZE = _ASCII + len(_GREEK_AND_CYRILLIC) + _BUCKETS


def character_ids(codes: Ints) -> Ints:
    """Map folded code points to rows of the embedding."""
    first, stop = _GREEK_AND_CYRILLIC.start, _GREEK_AND_CYRILLIC.stop
    beyond = np.where(
        (codes >= first) & (codes < stop),
        _ASCII + codes - first,
        SIZE - _BUCKETS + codes % _BUCKETS,
    )
    return np.where(codes < _ASCII, codes, beyond).astype(np.int32)
