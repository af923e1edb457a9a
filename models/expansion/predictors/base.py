"""The interface of a predictor."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..representators.base import Floats
from ..senses import Sense
from ..technique import Technique

Judge = Callable[[Floats], Floats]
"""Takes the vector of a context and gives a probability for each sense."""


@dataclass(frozen=True)
class Training:
    """The examples of one short form. Every sense has at least one row: its own long form."""

    vectors: Any
    """Unit rows, as a numpy array or a scipy CSR array."""
    labels: NDArray[np.intp]
    """For each row, the index of its sense. Rows of one sense are together, senses in order."""
    senses: Sequence[Sense]


class Predictor(Technique, ABC):
    """Learns to tell the senses of one short form apart."""

    kind = "predictor"

    @abstractmethod
    def fit(self, training: Training) -> Judge:
        """Return a judge for these senses. It is kept until they change."""


def softmax(scores: Floats) -> Floats:
    """Turn scores into probabilities."""
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()
