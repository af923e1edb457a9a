"""Rows of vectors whose columns are partly dense and partly sparse."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]


class Vectors:
    """Blocks of columns, each a numpy array or a scipy CSR array, kept apart for speed."""

    def __init__(self, blocks: Sequence[Any]) -> None:
        self.blocks = blocks
        self._starts: list[int] = [0, *accumulate(block.shape[1] for block in blocks)]

    def dot(self, vector: Floats) -> Floats:
        """Return each row's product with a vector, which is their cosine."""
        products = [
            block @ vector[start:stop]
            for block, start, stop in zip(self.blocks, self._starts, self._starts[1:], strict=False)
        ]
        return np.sum(products, axis=0) if len(products) > 1 else products[0]

    def gram(self) -> Floats:
        """Return the products of the rows with each other."""
        products: list[Any] = [block @ block.T for block in self.blocks]
        return np.sum([p.toarray() if hasattr(p, "toarray") else p for p in products], axis=0)

    def matrix(self) -> Any:
        """Return one matrix, as scikit-learn takes it: sparse if any block is."""
        if not any(hasattr(block, "toarray") for block in self.blocks):
            return np.hstack(self.blocks)
        from scipy.sparse import csr_array, hstack

        return cast("Any", hstack([csr_array(block) for block in self.blocks], format="csr"))


def unit_rows(vectors: Floats) -> Floats:
    """Scale each row to length one, leaving rows of zeros as they are."""
    rows = np.asarray(vectors, dtype=np.float32)
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
