"""Copy many stretches of an array into one."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compiling import entry

_Bytes = NDArray[np.uint8]
_Ints = NDArray[np.int64]


@entry
def _copy(joined: _Bytes, starts: _Ints, ends: _Ints, copy: _Bytes) -> None:
    size = 0
    for piece in range(len(starts)):
        source, target = joined[starts[piece] : ends[piece]], copy[size:]
        for at in range(len(source)):
            target[at] = source[at]
        size += len(source)


def pieces(rows: NDArray[Any], starts: NDArray[Any], ends: NDArray[Any]) -> NDArray[Any]:
    """Return the rows from each start up to its end, end to end."""
    copy = np.empty(((ends - starts).sum(), *rows.shape[1:]), rows.dtype)
    source, target = (one.reshape(-1).view(np.uint8) for one in (rows, copy))
    size = np.int64(rows.itemsize * math.prod(rows.shape[1:]))
    _copy(source, starts * size, ends * size, target)
    return copy
