"""Turn per-character scores into the score of each step of an alignment.

CLSL gives every character one logit for each context: where the last letter before it was taken.
An alignment's likelihood multiplies, over all characters, the chance of being taken or passed
over. With running sums of the latter, a step from `i` to `j` costs two look-ups.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import compiled
from ..packing import Floats, Ints, Packed, significant

ADJACENT, SAME_WORD, NEXT_WORD, LATER_WORD, FIRST = range(5)
CONTEXTS = 5
ANY_CONTEXT = 5
"""The paper's own output: the chance of being taken, whatever else was."""
OUTPUTS = 6


class Lattice(NamedTuple):
    """A step in context `c` scores `leave[i, c] + enter[j, c]`; the last adds `finish[j]`."""

    codes: Ints
    bounds: Ints
    words: Ints
    enter: Floats
    leave: Floats
    finish: Floats


@compiled
def context(words: Ints, last: int, position: int) -> int:
    """Say how `position` lies relative to the last letter taken; -1 stands for none."""
    if last < 0:
        return FIRST
    if position == last + 1:
        return ADJACENT
    return SAME_WORD + min(words[position] - words[last], 2)


@compiled
def step_score(lattice: Lattice, last: int, position: int) -> float:
    """Score taking `position` next after `last`."""
    kind = context(lattice.words, last, position)
    score = float(np.float64(lattice.enter[position, kind]))
    return score if last < 0 else score + float(np.float64(lattice.leave[last, kind]))


def word_numbers(packed: Packed) -> Ints:
    """Number the words; what separates two of them counts with the second."""
    return _numbered(significant(packed.codes))


@compiled
def _numbered(marks: NDArray[np.bool_]) -> Ints:
    words = np.zeros(len(marks), dtype=np.int32)
    for at in range(1, len(marks)):
        words[at] = words[at - 1] + (marks[at - 1] and not marks[at])
    return words


def sum_lattice(packed: Packed, weights: Floats) -> Lattice:
    """The paper's objective: an alignment scores the sum of its characters' weights."""
    enter = np.repeat(weights.astype(np.float32)[:, None], CONTEXTS, axis=1)
    zeros = np.zeros_like(enter)
    return Lattice(*packed, word_numbers(packed), enter, zeros, np.zeros_like(zeros[:, 0]))


def likelihood_lattice(packed: Packed, logits: Floats) -> Lattice:
    """An alignment scores the log-probability of taking its characters and no others."""
    marks = significant(packed.codes)
    enter, leave = np.zeros((2, len(marks), CONTEXTS), dtype=np.float32)
    lattice = Lattice(*packed, _numbered(marks), enter, leave, np.zeros(len(marks), np.float32))
    _fill(lattice, np.ascontiguousarray(logits, dtype=np.float32), marks)
    return lattice


@compiled
def _fill(lattice: Lattice, logits: Floats, takeable: NDArray[np.bool_]) -> None:
    for row in range(len(lattice.bounds) - 1):
        start = lattice.bounds[row]
        length = lattice.bounds[row + 1] - start
        passed = np.zeros((length + 1, CONTEXTS))
        for j in range(length):
            for kind in range(CONTEXTS):
                logit = logits[start + j, kind]
                skip = -max(logit, 0.0) - math.log1p(math.exp(-abs(logit)))
                lattice.enter[start + j, kind] = passed[j, kind] + logit + skip
                passed[j + 1, kind] = passed[j, kind] + (skip if takeable[start + j] else 0.0)
        word_end = next_word_end = length
        for i in range(length - 1, -1, -1):
            if i + 1 < length and lattice.words[start + i + 1] != lattice.words[start + i]:
                word_end, next_word_end = i + 1, word_end
            total, begin = 0.0, i + 1
            for kind, limit in enumerate((min(i + 2, length), word_end, next_word_end, length)):
                end = max(begin, limit)
                lattice.leave[start + i, kind] = total - passed[begin, kind]
                total += passed[end, kind] - passed[begin, kind]
                begin = end
            lattice.finish[start + i] = total


@compiled
def path_score(lattice: Lattice, row: int, positions: Ints) -> float:
    """Score one alignment, given as rising offsets into the row."""
    total, last = 0.0, -1
    for offset in positions:
        position = lattice.bounds[row] + offset
        total += step_score(lattice, last, position)
        last = position
    return total + lattice.finish[last]
