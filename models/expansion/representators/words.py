"""Representators that count words, and need no model."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from ..senses import Example
from ..technique import Options
from ..vectors import Floats, Vectors
from .base import Representator, Space

_WORD = re.compile(r"[^\W\d_][^\W_]+")
_TOKEN = re.compile(r"[^\W\d]+|\d+|[^\w\s]")
_STEM_CHARS = 6
_MENTIONS_READ = 8

_Counted = tuple[list[str], Floats]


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
        # A document's acronyms share its words.
        self._count_words = lru_cache(maxsize=512)(self._count_stems)

    def _count_stems(self, text: str) -> _Counted:
        return self._counted(stems(text, self.options.stop_words))

    def _counter(self, short: str) -> Callable[[str], _Counted]:
        return self._count_words

    def _counted(self, features: Iterable[str]) -> _Counted:
        counts = Counter(features)
        return list(counts), self._scale(np.fromiter(counts.values(), np.float32, len(counts)))

    def _scale(self, counts: Floats) -> Floats:
        return counts

    def _weigh(self, frequencies: Floats, total: int) -> Floats:
        return np.ones_like(frequencies)

    def space(self, short: str, examples: Sequence[Example]) -> Space:
        from scipy.sparse import csr_array

        count = self._counter(short)
        counted = [count(example.text.replace(example.long, "")) for example in examples]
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
            words, counts = count(text)
            places = np.array([columns.get(word, unseen) for word in words], dtype=np.intp)
            weighted = counts * weights[places]
            vector = np.zeros(unseen + 1, dtype=np.float32)
            vector[places] = weighted / max(float(weighted @ weighted) ** 0.5, 1e-12)
            vector[unseen] = 0
            return vector

        matrix = csr_array((values, indices, starts), (len(examples), unseen + 1))
        return Space(Vectors([matrix]), project)


class ClassicContextVector(DocumentContextVector):
    """The word counts of all the examples of a sense together."""

    pools_examples = True


class TfIdf(DocumentContextVector):
    """Word counts, weighted by rarity among the examples of the short form."""

    share = 0.45

    def _scale(self, counts: Floats) -> Floats:
        return 1 + np.log(counts)

    def _weigh(self, frequencies: Floats, total: int) -> Floats:
        return 1 + np.log((1 + total) / (1 + frequencies))


class Neighbours(TfIdf):
    """The two words on each side of the short form, and how it is capitalised."""

    share = 0.03

    def _counter(self, short: str) -> Callable[[str], _Counted]:
        mention = re.compile(rf"{re.escape(short)}s?(?![^\W\d])", re.IGNORECASE)

        def count(text: str) -> _Counted:
            features: list[str] = []
            for found in islice(mention.finditer(text), _MENTIONS_READ):
                start, end = found.span()
                if text[start - 1 : start].isalpha():
                    continue
                before = _TOKEN.findall(text, max(0, start - 32), start)[:-3:-1]
                features.append("=" + found.group())
                for side, words in (("<", before), (">", _TOKEN.findall(text, end, end + 32))):
                    for mark, word in zip((side, "~"), words, strict=False):
                        features.append(
                            mark + ("0" if word.isdigit() else word.lower()[:_STEM_CHARS])
                        )
            return self._counted(features)

        return count
