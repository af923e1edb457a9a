"""The compact encoder's forward pass, compiled for the CPU.

It takes one name at a time, so a lone name is as cheap as one of many, its result cannot depend
on its batch, and a worker without a GPU never has to import torch.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...compiled import vectorised
from ..lattice import OUTPUTS
from ..packing import Floats, Ints, pack
from .vocabulary import character_ids

Shorts = NDArray[np.int16]

_HALF, _ONE = np.float32(0.5), np.float32(1)
_SATURATED = np.float32(4.97)


class CompiledCompact:
    """Scores folded long forms with the weights of a CompactEncoder."""

    def __init__(self, weights: Mapping[str, Floats], layers: int) -> None:
        def both(layer: int, name: str) -> Floats:
            sides = [weights[f"{side}.{layer}.{name}_l0"] for side in ("rightward", "leftward")]
            return np.ascontiguousarray(np.stack([side.T for side in sides]), dtype=np.float32)

        biases = np.stack([both(n, "bias_ih") + both(n, "bias_hh") for n in range(layers)])
        first = np.einsum("ve,deg->dvg", weights["embedding.weight"], both(0, "weight_ih"))
        # A step reads all recurrent weights and waits for memory, so 16 bits take half the time.
        recurrent = np.stack([both(n, "weight_hh") for n in range(layers)])
        self._unit = np.float32((np.abs(recurrent).max() or 1) / np.iinfo(np.int16).max)
        arrays = (
            # The first layer's input depends on the character alone, so it is a look-up.
            np.ascontiguousarray(first + biases[0][:, None], dtype=np.float32),
            np.stack([both(n, "weight_ih") for n in range(1, layers)]),
            biases[1:],
            np.round(recurrent / self._unit).astype(np.int16),
            weights["head.weight"].astype(np.float32),
            weights["head.bias"].astype(np.float32),
        )
        self._arrays = [_aligned(array) for array in arrays]

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Return the logits of all characters, end to end."""
        codes, bounds = pack(texts)
        return _forward(character_ids(codes), bounds, self._unit, *self._arrays)


def _aligned(array: NDArray[Any]) -> NDArray[Any]:
    """Copy to the start of a cache line, or every wide read would straddle two."""
    room = np.empty(array.size + 64, dtype=array.dtype)
    skip = -room.ctypes.data % 64 // array.itemsize
    copy = room[skip : skip + array.size].reshape(array.shape)
    copy[:] = array
    return copy


@vectorised
def _tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction: within 1e-4, and unlike libm's it vectorises."""
    x = min(max(x, -_SATURATED), _SATURATED)
    s = x * x
    above = np.float32(135135) + s * (np.float32(17325) + s * (np.float32(378) + s))
    below = np.float32(62370) + s * (np.float32(3150) + s * np.float32(28))
    return x * above / (np.float32(135135) + s * below)


@vectorised
def _sigmoid(x: np.float32) -> np.float32:
    return _HALF * (_ONE + _tanh(_HALF * x))


@vectorised
def _add_product(out: Floats, vector: Floats, matrix: Shorts) -> None:
    """Add `vector @ matrix`, eight rows at a time."""
    for k in range(0, len(matrix), 8):
        rows = matrix[k : k + 8]
        a, b, c, d = vector[k], vector[k + 1], vector[k + 2], vector[k + 3]
        e, f, g, h = vector[k + 4], vector[k + 5], vector[k + 6], vector[k + 7]
        for j in range(len(out)):
            out[j] += (a * rows[0, j] + b * rows[1, j] + c * rows[2, j] + d * rows[3, j]) + (
                e * rows[4, j] + f * rows[5, j] + g * rows[6, j] + h * rows[7, j]
            )


@vectorised
def _add_products(out: Floats, vectors: Floats, matrix: Floats) -> None:
    """Add `vectors @ matrix` four vectors at a time, so that each weight read serves four."""
    for block in range(0, len(matrix), 16):
        for t in range(0, len(vectors), 4):
            p, q, r, s = out[t], out[t + 1], out[t + 2], out[t + 3]
            for k in range(block, block + 16, 4):
                rows, v = matrix[k : k + 4], vectors[t : t + 4]
                p0, p1, p2, p3 = v[0, k], v[0, k + 1], v[0, k + 2], v[0, k + 3]
                q0, q1, q2, q3 = v[1, k], v[1, k + 1], v[1, k + 2], v[1, k + 3]
                r0, r1, r2, r3 = v[2, k], v[2, k + 1], v[2, k + 2], v[2, k + 3]
                s0, s1, s2, s3 = v[3, k], v[3, k + 1], v[3, k + 2], v[3, k + 3]
                for j in range(len(p)):
                    a, b, c, d = rows[0, j], rows[1, j], rows[2, j], rows[3, j]
                    p[j] += p0 * a + p1 * b + p2 * c + p3 * d
                    q[j] += q0 * a + q1 * b + q2 * c + q3 * d
                    r[j] += r0 * a + r1 * b + r2 * c + r3 * d
                    s[j] += s0 * a + s1 * b + s2 * c + s3 * d


@vectorised
def _recur(gates: Floats, recurrent: Shorts, unit: np.float32, side: int, states: Floats) -> None:
    """Run one direction over gates that already hold the input's share."""
    size = recurrent.shape[0]
    hidden, cell = np.zeros(size, dtype=np.float32), np.zeros(size, dtype=np.float32)
    for step in range(len(gates)):
        t = len(gates) - 1 - step if side else step
        row = gates[t]
        _add_product(row, hidden, recurrent)
        admit, keep = row[:size], row[size : 2 * size]
        new, emit = row[2 * size : 3 * size], row[3 * size :]
        for j in range(size):
            cell[j] = _sigmoid(keep[j]) * cell[j] + _sigmoid(admit[j]) * _tanh(new[j])
        state = states[t, side * size : (side + 1) * size]
        for j in range(size):
            state[j] = _sigmoid(emit[j]) * _tanh(cell[j])
        for j in range(size):
            hidden[j] = state[j] * unit


@vectorised
def _copy(target: Floats, source: Floats) -> None:
    for j in range(len(target)):
        target[j] = source[j]


@vectorised
def _forward(
    ids: Ints,
    bounds: Ints,
    unit: np.float32,
    first: Floats,
    inputs: Floats,
    biases: Floats,
    recurrent: Shorts,
    head: Floats,
    head_bias: Floats,
) -> Floats:
    logits = np.empty((len(ids), OUTPUTS), dtype=np.float32)
    width = head.shape[1]
    for row in range(len(bounds) - 1):
        start, length = bounds[row], bounds[row + 1] - bounds[row]
        padded = (length + 3) // 4 * 4
        gates = np.zeros((2, padded, first.shape[2]), dtype=np.float32)
        states = np.zeros((padded, width), dtype=np.float32)
        for layer in range(len(recurrent)):
            for side in range(2):
                for t in range(length):
                    initial = biases[layer - 1, side] if layer else first[side, ids[start + t]]
                    _copy(gates[side, t], initial)
                if layer:
                    _add_products(gates[side], states, inputs[layer - 1, side])
            for side in range(2):
                _recur(gates[side, :length], recurrent[layer, side], unit, side, states)
        for t in range(length):
            for output in range(OUTPUTS):
                total = head_bias[output]
                for k in range(width):
                    total += states[t, k] * head[output, k]
                logits[start + t, output] = total
    return logits
