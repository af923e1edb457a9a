"""Acronym expansion in parts that are chosen by name. These are the bases of a new technique."""

from .disambiguators import Disambiguator
from .extractors.base import Definition, Extractor
from .languages import Language
from .predictors.base import Predictor, Training
from .representators.base import Embedder
from .senses import Question
from .technique import Options

__all__ = [
    "Definition",
    "Disambiguator",
    "Embedder",
    "Extractor",
    "Language",
    "Options",
    "Predictor",
    "Question",
    "Training",
]
