"""The paper's two baselines, which read no context."""

import random
from collections.abc import Sequence

import numpy as np

from ..disambiguators import Disambiguator
from ..senses import Question
from ..vectors import Floats


class MostFrequent(Disambiguator):
    """The sense that most documents gave."""

    kind = "predictor"

    def weigh(self, questions: Sequence[Question]) -> list[Floats]:
        counts = [np.array([s.count for s in question.choices.senses]) for question in questions]
        return [count / count.sum() for count in counts]


class Random(Disambiguator):
    """Any sense; the same one whenever the text is the same."""

    kind = "predictor"

    def weigh(self, questions: Sequence[Question]) -> list[Floats]:
        answers: list[Floats] = []
        for question in questions:
            odds = np.ones(len(question.choices.senses))
            odds[random.Random(question.short + question.context).randrange(len(odds))] = 1.001
            answers.append(odds / odds.sum())
        return answers
