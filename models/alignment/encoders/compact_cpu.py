"""The compact encoder's forward pass, compiled for the CPU.

Nothing is padded or summed across names, so a name's result cannot depend on its batch, and a
worker without a GPU never has to import torch.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...jit.compiling import vectorised
from ..decoders.lattice import OUTPUTS
from ..packing import Floats, Ints, pack
from .integer_products import STEPS, Shorts, add_products, tiled
from .vocabulary import character_ids

_HALF, _ONE = np.float32(0.5), np.float32(1)
_SATURATED = np.float32(4.97)
_GROUP = 16
"""So many names take each step together, as fetching the weights costs as much as using them."""


class _Network(NamedTuple):
    first: Floats
    inputs: Shorts
    input_units: Floats
    biases: Floats
    recurrent: Shorts
    recurrent_units: Floats
    head: Floats
    head_bias: Floats


class CompiledCompact:
    """Scores folded long forms with the weights of a CompactEncoder."""

    def __init__(self, weights: Mapping[str, Floats], layers: int) -> None:
        def both(layer: int, name: str) -> Floats:
            sides = [weights[f"{side}.{layer}.{name}_l0"] for side in ("rightward", "leftward")]
            return np.ascontiguousarray(np.stack([side.T for side in sides]), dtype=np.float32)

        biases = np.stack([both(n, "bias_ih") + both(n, "bias_hh") for n in range(layers)])
        first = np.einsum("ve,deg->dvg", weights["embedding.weight"], both(0, "weight_ih"))
        self._network = _Network(
            # The first layer's input depends on the character alone, so it is a look-up.
            np.ascontiguousarray(first + biases[0][:, None], dtype=np.float32),
            *tiled(np.stack([both(n, "weight_ih") for n in range(1, layers)])),
            biases[1:],
            *tiled(np.stack([both(n, "weight_hh") for n in range(layers)])),
            weights["head.weight"].astype(np.float32) / STEPS,
            weights["head.bias"].astype(np.float32),
        )

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Return the logits of all characters, end to end."""
        codes, bounds = pack(texts)
        lengths = bounds[1:] - bounds[:-1]
        order = (-lengths).argsort()
        ids = codes if all(map(str.isascii, texts)) else character_ids(codes)
        return _forward(self._network, ids, bounds[order], lengths[order])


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
def _advance(gates: Floats, cell: Floats, state: Shorts) -> None:
    """Take one step of one name, from the sums for its gates."""
    size = len(cell)
    admit, keep = gates[:size], gates[size : 2 * size]
    new, emit = gates[2 * size : 3 * size], gates[3 * size :]
    for j in range(size):
        cell[j] = _sigmoid(keep[j]) * cell[j] + _sigmoid(admit[j]) * _tanh(new[j])
    for j in range(size):
        state[j] = np.int32(np.rint(STEPS * _sigmoid(emit[j]) * _tanh(cell[j])))


@vectorised
def _copy(target: Floats | Shorts, source: Floats | Shorts) -> None:
    for j in range(len(source)):
        target[j] = source[j]


@vectorised
def _recur(
    net: _Network, layer: int, side: int, ids: Ints, starts: Ints, lengths: Ints, states: Shorts
) -> None:
    """Run one direction of one layer over a group of names, the longest first."""
    count, size = len(lengths), states.shape[3] // 2
    hidden, cells = np.zeros((count, size), np.int16), np.zeros((count, size), np.float32)
    inputs = np.empty((count, 2 * size), np.int16)
    gates = np.zeros((count, net.recurrent_units[0, 0].size), np.float32)
    here, below = (layer, side), (layer - 1, side)
    for step in range(lengths[0]):
        while lengths[count - 1] <= step:
            count -= 1
        for name in range(count):
            t = lengths[name] - 1 - step if side else step
            if layer:
                _copy(gates[name], net.biases[below])
                _copy(inputs[name], states[layer - 1, name, t])
            else:
                _copy(gates[name], net.first[side, ids[starts[name] + t]])
        if layer:
            add_products(gates, inputs[:count], net.inputs[below], net.input_units[below], step)
        if step:
            add_products(
                gates, hidden[:count], net.recurrent[here], net.recurrent_units[here], step
            )
        for name in range(count):
            t = lengths[name] - 1 - step if side else step
            _advance(gates[name], cells[name], hidden[name])
            _copy(states[layer, name, t, side * size :], hidden[name])


@vectorised
def _forward(net: _Network, ids: Ints, starts: Ints, lengths: Ints) -> Floats:
    logits = np.empty((len(ids), OUTPUTS), dtype=np.float32)
    layers, head, width = len(net.recurrent), net.head, net.head.shape[1]
    for first in range(0, len(starts), _GROUP):
        own_starts, own_lengths = starts[first : first + _GROUP], lengths[first : first + _GROUP]
        states = np.empty((layers, len(own_starts), own_lengths[0], width), np.int16)
        for layer in range(layers):
            for side in range(2):
                _recur(net, layer, side, ids, own_starts, own_lengths, states)
        for name in range(len(own_starts)):
            last = states[layers - 1, name]
            for t in range(own_lengths[name]):
                for output in range(OUTPUTS):
                    total = net.head_bias[output]
                    for k in range(width):
                        total += np.float32(last[t, k]) * head[output, k]
                    logits[own_starts[name] + t, output] = total
    return logits
