"""Representators that count words, and need no model."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..senses import Example
from ..technique import Options
from .base import Floats, Representator, Space

_WORD = re.compile(r"[^\W\d_][^\W_]+")
_STEM_CHARS = 6


def stems(text: str, stop_words: frozenset[str]) -> list[str]:
    """Return a text's content words, cut short so that their inflections agree in any language."""
    return [
        word.removesuffix("s")[:_STEM_CHARS]
        for word in _WORD.findall(text.lower())
        if word not in stop_words
    ]


class DocumentContextVector(Representator):
    """The word counts of each example."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._counted = lru_cache(maxsize=512)(self._count)

    def _count(self, text: str) -> tuple[list[str], Floats]:
        counts = Counter(stems(text, self.options.stop_words))
        return list(counts), self._scale(np.fromiter(counts.values(), np.float32, len(counts)))

    def _scale(self, counts: Floats) -> Floats:
        return counts

    def _weigh(self, frequencies: Floats, total: int) -> Floats:
        return np.ones_like(frequencies)

    def space(self, examples: Sequence[Example]) -> Space:
        from scipy.sparse import csr_array

        counted = [self._counted(example.text) for example in examples]
        columns: dict[str, int] = {}
        indices = np.array(
            [columns.setdefault(word, len(columns)) for words, _ in counted for word in words],
            dtype=np.int32,
        )
        # The last column stands for words that no example has, and stays empty.
        unseen = len(columns)
        frequencies = np.bincount(indices, minlength=unseen + 1).astype(np.float32)
        weights = self._weigh(frequencies, len(examples))
        sizes = [len(words) for words, _ in counted]
        rows = np.repeat(np.arange(len(examples)), sizes)
        values = np.concatenate([counts for _, counts in counted]) * weights[indices]
        values /= np.sqrt(np.bincount(rows, values**2))[rows].astype(np.float32)
        starts = np.cumsum([0, *sizes], dtype=np.int32)

        def project(text: str) -> Floats:
            words, counts = self._counted(text)
            places = np.array([columns.get(word, unseen) for word in words], dtype=np.intp)
            weighted = counts * weights[places]
            vector = np.zeros(unseen + 1, dtype=np.float32)
            vector[places] = weighted / max(float(np.linalg.norm(weighted)), 1e-12)
            vector[unseen] = 0
            return vector

        return Space(csr_array((values, indices, starts), (len(examples), unseen + 1)), project)


class ClassicContextVector(DocumentContextVector):
    """The word counts of all the examples of a sense together."""

    pools_examples = True


class TfIdf(DocumentContextVector):
    """Word counts, weighted by rarity among the examples of the short form."""

    def _scale(self, counts: Floats) -> Floats:
        return 1 + np.log(counts)

    def _weigh(self, frequencies: Floats, total: int) -> Floats:
        return 1 + np.log((1 + total) / (1 + frequencies))
