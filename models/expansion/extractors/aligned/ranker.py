"""The learned choice among a bracket's candidate long forms, or none of them."""

import json
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....jit.compiling import compiled
from .boundaries import CANDIDATES, offer, shortlist
from .features import ENDINGS, FEATURES, LETTERS, describe
from .letters import Scores
from .weights import IMPOSSIBLE, Weights
from .words import Ints, one_text

SHIPPED = Path(__file__).parents[2] / "data" / "ranker.json"
LANGUAGE = "en"

_PAIRS = ["".join(pair) for pair in product(LETTERS, repeat=2)]


class Ranker(NamedTuple):
    """A linear model of the log odds that a candidate is the long form, against none being."""

    features: Scores
    endings: Scores
    """A row for each of `ENDINGS`, and a column for each pair of letters."""

    @classmethod
    def from_json(cls, text: str) -> "Ranker":
        """Read what `to_json` wrote."""
        weights = json.loads(text)
        return cls(
            np.array([weights["features"][name] for name in FEATURES], dtype=np.float64),
            np.array([[weights[word].get(pair, 0.0) for pair in _PAIRS] for word in ENDINGS]),
        )

    def to_json(self) -> str:
        """Name each weight, and leave out the endings that hardly matter."""
        weights = {"features": dict(zip(FEATURES, self.features.round(3).tolist(), strict=True))}
        for word, row in zip(ENDINGS, self.endings.round(2).tolist(), strict=True):
            weights[word] = {pair: x for pair, x in zip(_PAIRS, row, strict=True) if abs(x) > 0.02}
        return json.dumps(weights, indent=1) + "\n"


@cache
def shipped_ranker() -> Ranker:
    """Return the weights that come with the package."""
    return Ranker.from_json(SHIPPED.read_text(encoding="utf-8"))


@compiled
def rank(
    characters: Ints, words: Ints, bounds: Ints, counts: Ints, proposals: Ints, priors: Scores,
    compounds: bool, w: Weights, feature_weights: Scores, ending_weights: Scores,
) -> tuple[Scores, Ints]:  # fmt: skip
    """Return each proposal's candidates, the best first, and whether the model ranked them.

    A candidate is its log odds, start and end. `counts` says how many proposals each text has.
    """
    found = np.full((len(proposals), CANDIDATES, 3), IMPOSSIBLE)
    ranked, stop = np.zeros(len(proposals), np.int32), 0
    for number in range(len(counts)):
        first, stop = stop, stop + counts[number]
        if first == stop:
            continue
        text, own_words = one_text(characters, words, bounds, number)
        own = proposals[first:stop]
        spans = shortlist(text, own_words, own, compounds, w)
        features, endings = describe(text, own_words, own, priors[first:stop], spans, w)
        for row in range(len(spans)):
            at = first + row
            ranked[at] = features[row, 0, 0]
            for place in range(CANDIDATES):
                score = IMPOSSIBLE if ranked[at] else spans[row, place, 0] + priors[at]
                if features[row, place, 0]:
                    score = 0.0
                    for column in range(len(feature_weights)):
                        score += feature_weights[column] * features[row, place, column]
                    for word in range(len(ending_weights)):
                        score += ending_weights[word, endings[row, place, word]]
                offer(found[at], score, int(spans[row, place, 1]), int(spans[row, place, 2]))
    return found, ranked
