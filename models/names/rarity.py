"""How much a word tells about who is meant, given how many listed parties have it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from .layout import CORE, NAME, WORD, NameTable
from .parsing import Name, Word
from .vocabulary import COMMON_NAMES, COMMON_WORDS
from .weights import RARITY


class Rarity:
    """Counts primary names only, so that adding an alias to an entry changes no other score."""

    def __init__(self, primary_names: Iterable[Name], entries: int) -> None:
        counts = Counter(
            stem for name in primary_names for stem in {word.stem for word in name.words}
        )
        size = max(entries, RARITY.least_list_size)
        self._by_stem = {stem: math.log(size / (count + 1)) for stem, count in counts.items()}

    def weight(self, word: Word) -> float:
        """Return a word's weight in nats."""
        if word.role != CORE:
            return RARITY.linking_word
        if word.text in COMMON_WORDS:
            most = RARITY.common_word
        elif word.text in COMMON_NAMES:
            most = RARITY.common_name
        else:
            most = min(RARITY.rarest, RARITY.per_letter * len(word.text))
        return max(RARITY.commonest, min(most, self._by_stem.get(word.stem, most)))

    def tabulate(self, names: Sequence[Name]) -> NameTable:
        """Lay names out for the compiled loops, with their words' weights."""
        words = [word for name in names for word in name.words]
        packed = np.frombuffer(bytearray().join([word.packed for word in words]), WORD)
        packed["weight"] = list(map(self.weight, words))
        rows: list[tuple[int, int, int]] = []
        start = 0
        for name in names:
            rows.append((start, len(name.words), name.family))
            start += len(name.words)
        return NameTable(np.array(rows, NAME), packed)
