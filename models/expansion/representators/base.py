"""The interface of a representator, and the vector space that it makes for one short form."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ..senses import Example
from ..technique import Technique

Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Space:
    """The examples of one short form as unit vectors, and how to put other texts beside them."""

    vectors: Any
    """One row for each example: a numpy array, or a scipy CSR array."""
    project: Callable[[str], Floats]
    """Gives a dense vector of at most unit length."""


class Representator(Technique, ABC):
    """Turns texts into vectors whose cosine says how alike their subjects are."""

    kind = "representator"

    pools_examples: ClassVar[bool] = False
    """True to see all the examples of a sense as one text."""

    generation: int = 0
    """Raised whenever earlier spaces go out of date, as after fitting again."""

    def prepare(self, examples: Sequence[Example], texts: Sequence[str]) -> None:
        """Hear what a batch is about to need, in order to do the work together."""

    @abstractmethod
    def space(self, examples: Sequence[Example]) -> Space:
        """Represent the examples of one short form."""


class Embedder(Representator, ABC):
    """A representator whose vector depends on the text alone. Write `embed`, and no more."""

    @abstractmethod
    def embed(self, texts: Sequence[str]) -> Floats:
        """Return one row for each text."""

    def space(self, examples: Sequence[Example]) -> Space:
        vectors = unit_rows(self.embed([example.text for example in examples]))
        return Space(vectors, lambda text: unit_rows(self.embed([text]))[0])


def unit_rows(vectors: Floats) -> Floats:
    """Scale each row to length one, leaving rows of zeros as they are."""
    rows = np.asarray(vectors, dtype=np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
