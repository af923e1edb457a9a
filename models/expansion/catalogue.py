"""Every technique by name: the built-in ones, and those that other packages register."""

import importlib
from collections.abc import Iterator
from importlib.metadata import entry_points
from typing import NamedTuple, TypeVar

from ...schemas.errors import SettingsError
from .disambiguators import Composed, Disambiguator
from .extractors.base import Extractor
from .predictors.base import Predictor
from .representators.base import Representator
from .technique import Options, Technique

ENTRY_POINT_GROUP = "acrostream.techniques"

# Modules are imported when their technique is chosen, since some have heavy dependencies.
_BUILT_IN = {
    "aligned": "extractors.aligned.extractor:Aligned",
    "schwartz-hearst": "extractors.schwartz_hearst:SchwartzHearst",
    "tfidf": "representators.words:TfIdf",
    "cossim": "predictors.similarity:CosineSimilarity",
}

_Kind = TypeVar("_Kind", bound=Technique)


def _find(name: str) -> type[Technique]:
    module, _, attribute = _BUILT_IN[name].partition(":")
    return getattr(importlib.import_module(f".{module}", __package__), attribute)


def build_extractor(name: str, options: Options) -> Extractor:
    return _find(name)(options)


def build_disambiguator(name: str, options: Options) -> Disambiguator:
    predictor, _, representator = name.partition(":")
    return Composed(_find(predictor)(options), _find(representator)(options))
