"""The compact encoder's forward pass, compiled for the CPU.

It takes one name at a time, so a lone name is as cheap as one of many, its result cannot depend
on its batch, and a worker without a GPU never has to import torch.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ...compiled import vectorised
from ..lattice import OUTPUTS
from ..packing import Floats, Ints, pack
from .vocabulary import character_ids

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
        self._arrays = (
            # The first layer's input depends on the character alone, so it is a look-up.
            np.ascontiguousarray(first + biases[0][:, None], dtype=np.float32),
            np.stack([both(n, "weight_ih") for n in range(1, layers)]),
            biases[1:],
            np.stack([both(n, "weight_hh") for n in range(layers)]),
            weights["head.weight"].astype(np.float32),
            weights["head.bias"].astype(np.float32),
        )

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Return the logits of all characters, end to end."""
        codes, bounds = pack(texts)
        return _forward(character_ids(codes), bounds, *self._arrays)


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
def _add_product(out: Floats, vector: Floats, matrix: Floats, first: int, stop: int) -> None:
    """Add rows `first:stop` of the matrix, weighted by the vector, eight rows at a time."""
    for k in range(first, stop, 8):
        rows = matrix[k : k + 8]
        a, b, c, d = vector[k], vector[k + 1], vector[k + 2], vector[k + 3]
        e, f, g, h = vector[k + 4], vector[k + 5], vector[k + 6], vector[k + 7]
        for j in range(len(out)):
            out[j] += (a * rows[0, j] + b * rows[1, j] + c * rows[2, j] + d * rows[3, j]) + (
                e * rows[4, j] + f * rows[5, j] + g * rows[6, j] + h * rows[7, j]
            )


@vectorised
def _recur(gates: Floats, recurrent: Floats, side: int, states: Floats) -> None:
    """Run one direction over gates that already hold the input's share."""
    size = recurrent.shape[0]
    hidden, cell = np.zeros(size, dtype=np.float32), np.zeros(size, dtype=np.float32)
    for step in range(len(gates)):
        t = len(gates) - 1 - step if side else step
        row = gates[t]
        _add_product(row, hidden, recurrent, 0, size)
        admit, keep = row[:size], row[size : 2 * size]
        new, emit = row[2 * size : 3 * size], row[3 * size :]
        for j in range(size):
            cell[j] = _sigmoid(keep[j]) * cell[j] + _sigmoid(admit[j]) * _tanh(new[j])
        for j in range(size):
            hidden[j] = _sigmoid(emit[j]) * _tanh(cell[j])
        _copy(states[t, side * size : (side + 1) * size], hidden)


@vectorised
def _copy(target: Floats, source: Floats) -> None:
    for j in range(len(target)):
        target[j] = source[j]


@vectorised
def _forward(
    ids: Ints,
    bounds: Ints,
    first: Floats,
    inputs: Floats,
    biases: Floats,
    recurrent: Floats,
    head: Floats,
    head_bias: Floats,
) -> Floats:
    logits = np.empty((len(ids), OUTPUTS), dtype=np.float32)
    width = head.shape[1]
    for row in range(len(bounds) - 1):
        start, length = bounds[row], bounds[row + 1] - bounds[row]
        gates = np.empty((2, length, first.shape[2]), dtype=np.float32)
        states = np.empty((length, width), dtype=np.float32)
        for layer in range(len(recurrent)):
            for side in range(2):
                for t in range(length):
                    initial = biases[layer - 1, side] if layer else first[side, ids[start + t]]
                    _copy(gates[side, t], initial)
                # A block of 16 rows stays in the fastest cache while every character uses it.
                for k in range(0, width if layer else 0, 16):
                    for t in range(length):
                        _add_product(gates[side, t], states[t], inputs[layer - 1, side], k, k + 16)
            for side in range(2):
                _recur(gates[side], recurrent[layer, side], side, states)
        for t in range(length):
            for output in range(OUTPUTS):
                total = head_bias[output]
                for k in range(width):
                    total += states[t, k] * head[output, k]
                logits[start + t, output] = total
    return logits
