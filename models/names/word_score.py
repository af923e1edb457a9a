"""Turn the measures of a comparison into a score from 0 to 1."""

import numpy as np

from . import measures as m
from .layout import Floats
from .weights import NAME_COSTS, SCORES, NameCosts


def word_scores(measures: Floats, is_person: bool, costs: NameCosts = NAME_COSTS) -> Floats:
    """Score rows of measures: 1, less a cost for each way in which the names disagree."""
    column, party = measures.T, 0 if is_person else 1
    agreed, differing = column[m.AGREED], column[m.DIFFERING]
    query_left, listed_left = column[m.WEIGHT_LEFT], column[m.WEIGHT_LEFT + 1]
    words_left = column[m.WORDS_LEFT] + column[m.WORDS_LEFT + 1]
    disagreeing = (
        costs.differing[party] * differing
        + costs.query_left[party] * query_left
        + costs.listed_left[party] * listed_left
        + costs.conflict[party] * np.minimum(query_left, listed_left)
    )
    # Names of common words alone are fine while they agree in everything.
    doubt = np.minimum(1, words_left + 8 * column[m.WORST] + 0.3)
    loss = (
        disagreeing / (agreed + differing + costs.cushion[party] + 1e-6)
        + costs.worst[party] * column[m.WORST]
        + costs.far[party] * np.maximum(0, column[m.WORST] - costs.near[party])
        + costs.thin[party] * doubt * np.maximum(0, costs.enough[party] - agreed)
        + costs.few_letters[party] * (column[m.WORST] > 0) * np.maximum(0, 8 - column[m.LETTERS])
        + costs.number[party] * column[m.NUMBERS_LEFT]
        + costs.family[party] * column[m.FAMILY_LEFT]
        + costs.first[party] * column[m.FIRST_LEFT]
        + costs.last[party] * column[m.LAST_LEFT]
        + costs.reordered[party] * doubt * column[m.REORDERED]
        + costs.several_left[party] * np.maximum(0, words_left - 1)
        + costs.lone_word[party] * (column[m.PAIRS] <= 1) * (words_left > 0)
    )
    # A name that matches by shortened words alone is an acronym, to be weighed against chance.
    return np.clip(1 - SCORES.inexact - loss, 0, 1) * (column[m.PAIRS] > column[m.SHORTENED_PAIRS])
