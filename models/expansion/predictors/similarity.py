"""Predictors that compare a context with the examples."""

import numpy as np

from .base import Judge, Predictor, Training, softmax


class CosineSimilarity(Predictor):
    """The sense of the single most similar example."""

    def fit(self, training: Training) -> Judge:
        firsts = np.searchsorted(training.labels, np.arange(len(training.senses)))
        return lambda vector: softmax(20 * np.maximum.reduceat(training.vectors @ vector, firsts))
