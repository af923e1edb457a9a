"""The likely Latin spellings of a word, by the model that was learned for its script."""

import math
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import numpy as np

from .decoding import EDGE, KEY_BITS, Beams, NGrams, search
from .folders import LEARNED
from .scripts import model_of, sounded_letters

Spellings = dict[str, float]
"""Upper-case spellings, the likeliest first, with the nats by which each is less likely."""

MOST_LETTERS = 30
_BEAM = 32


def ranked(spellings: Iterable[tuple[str, float]]) -> Spellings:
    """Sort spellings by their cost, keeping each one's least."""
    best: Spellings = {}
    for spelling, cost in sorted(spellings, key=itemgetter(1)):
        best.setdefault(spelling, cost)
    best.pop("", None)
    return best


class SpellingModel:
    """One script's model. Threads may share it."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as saved:
            shares = np.exp(saved["log_shares"].astype(np.float32))
            self._grams = NGrams(np.cumsum(saved["key_steps"]), shares, int(saved["order"]))
            tokens: list[str] = saved["tokens"].tolist()
        # No word may have punctuation, and the Han model writes 々 as a hyphen.
        self._latin: list[str] = ["".join(filter(str.isalpha, one[1:])) for one in tokens]
        self._tokens: dict[str, tuple[int, int]] = {}
        for letter, group in groupby(range(EDGE + 1, len(tokens)), lambda at: tokens[at][0]):
            numbers = list(group)
            self._tokens[letter] = numbers[0], numbers[-1] + 1

    def spell(self, letters: str) -> tuple[Spellings, float]:
        """Also return the log probability of the letters as a word. Unknown ones give nothing."""
        if len(letters) > MOST_LETTERS or not all(map(self._tokens.__contains__, letters)):
            return {}, -math.inf
        steps = np.array([*map(self._tokens.__getitem__, letters), (EDGE, EDGE + 1)]).T.copy()
        shape = len(letters) + 2, _BEAM
        beams = Beams(np.zeros(shape), np.zeros(shape, np.int64), np.zeros(shape, np.int64))
        search(self._grams, steps[0], steps[1], np.empty(len(self._latin), np.float32), beams)
        tokens: list[list[int]] = (
            beams.histories & (1 << KEY_BITS // self._grams.order) - 1
        ).tolist()
        parents: list[list[int]] = beams.parents.tolist()
        chances: dict[str, float] = {}
        for last, chance in enumerate(beams.chances[-1].tolist()):
            spelling, path = "", last
            for row in range(len(letters) + 1, 0, -1):
                spelling, path = self._latin[tokens[row][path]] + spelling, parents[row][path]
            if chance:
                chances[spelling] = chances.get(spelling, 0) + chance
        best = max(chances.values())
        costs = ((spelling, math.log(best / chance)) for spelling, chance in chances.items())
        return ranked(costs), math.log(sum(chances.values()))


@cache
def spelling_model(script: str) -> SpellingModel | None:
    """Load a script's shipped model, if it has one."""
    path = LEARNED / f"{model_of(script)}.npz"
    return SpellingModel(path) if path.is_file() else None


def transliterate(word: str, script: str) -> Spellings:
    """Return a word's spellings, or none if no model knows its letters."""
    model = spelling_model(script)
    return model.spell(sounded_letters(word, script))[0] if model else {}
