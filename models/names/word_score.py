"""Turn the measures of a comparison into a score from 0 to 1."""

import numpy as np

from . import pairing
from .layout import Floats
from .weights import SCORES, NameCosts


def word_scores(measures: Floats, costs: NameCosts) -> Floats:
    """Score rows of measures: 1, less a cost for each way in which the names disagree."""
    column = measures.T
    agreed, differing = column[pairing.AGREED], column[pairing.DIFFERING]
    query_left, listed_left = column[pairing.WEIGHT_LEFT], column[pairing.WEIGHT_LEFT + 1]
    words_left = column[pairing.WORDS_LEFT] + column[pairing.WORDS_LEFT + 1]
    disagreeing = (
        costs.differing * differing
        + costs.query_left * query_left
        + costs.listed_left * listed_left
        + costs.conflict * np.minimum(query_left, listed_left)
    )
    # Names of common words alone are fine while they agree in everything.
    doubt = np.minimum(1, words_left + 8 * column[pairing.WORST] + 0.3)
    loss = (
        disagreeing / (agreed + differing + costs.cushion + 1e-6)
        + costs.worst * column[pairing.WORST]
        + costs.thin * doubt * np.maximum(0, costs.enough - agreed)
        + costs.few_letters
        * (column[pairing.WORST] > 0)
        * np.maximum(0, 8 - column[pairing.LETTERS])
        + costs.number * column[pairing.NUMBERS_LEFT]
        + costs.family * column[pairing.FAMILY_LEFT]
        + costs.first * column[pairing.FIRST_LEFT]
        + costs.last * column[pairing.LAST_LEFT]
        + costs.reordered * doubt * column[pairing.REORDERED]
        + costs.several_left * np.maximum(0, words_left - 1)
        + costs.lone_word * (column[pairing.PAIRS] <= 1) * (words_left > 0)
    )
    return np.clip(1 - SCORES.inexact - loss, 0, 1)
