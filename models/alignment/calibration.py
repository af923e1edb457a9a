"""Decide whether an alignment is a match: nearly any short string is a subsequence of something."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from .packing import Floats

_WORD = re.compile(r"[^\W_]+|&")


def features(long: str, path: Sequence[int], log_likelihood: float, chance: float) -> list[float]:
    """Describe rising offsets into a folded long form."""
    size, taken = len(path), set(path)
    words = [word.span() for word in _WORD.finditer(long)]
    starts = {start for start, _ in words}
    stray = sum(offset not in starts and offset - 1 not in taken for offset in path)
    full_words = [start for start, end in words if end - start > 3]
    # Beyond these bounds training has no examples, and the answer is plain anyway.
    ratio = min(max(log_likelihood - chance, -25.0), 25.0)
    return [
        ratio / 5,
        ratio / size,
        max(chance / size, -6.0) + 3,
        math.log(min(size, 16) / 4),
        math.log(min(max(len(long), 8), 160) / 40),
        len(taken & starts) / size,
        min(stray, 4) / 2,
        float(path[0] in starts),
        sum(start in taken for start in full_words) / max(1, len(full_words)),
    ]


class Calibrator(NamedTuple):
    """A one-layer network from `features` to the log-odds of a real pair against a chance one."""

    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def fit(cls, rows: Sequence[Sequence[float]], real: Sequence[bool], seed: int) -> Self:
        """Fit by cross-entropy, which makes the outputs probabilities."""
        import warnings

        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        network: Any = MLPClassifier(
            (8,), activation="tanh", solver="lbfgs", alpha=1.0, max_iter=300, random_state=seed
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(np.array(rows), np.array(real))
        (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
        arrays = (hidden, hidden_bias, np.ravel(output), output_bias)
        return cls(*(np.ascontiguousarray(array, dtype=np.float32) for array in arrays))

    def log_odds(self, row: Sequence[float]) -> float:
        """Judge one alignment."""
        hidden = np.tanh(np.array(row) @ self.hidden + self.hidden_bias)
        return float(hidden @ self.output + self.output_bias[0])
