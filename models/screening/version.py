"""A hash of all that name scores depend on.

A new value changes every event id and rescreens every kept customer. So it hashes values under
fixed keys, and no name of a class, field or file.
"""

import hashlib
import json
from functools import cache

from ..languages.folders import tables_hash
from ..text.version import text_values
from .parsing import vocabulary, weights

_REVISION = 12
"""Raise this with any change of code that can change a result."""


@cache
def matching_version() -> str:
    """Hash the weights, the word lists, the tables of text and the revision of the code."""
    values = {"revision": _REVISION, **weights.TABLES, **_word_lists(), **text_values()}
    values["languages"] = tables_hash()
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def _word_lists() -> dict[str, object]:
    return {
        "stop_words": sorted(vocabulary.STOP_WORDS),
        "particles": sorted(vocabulary.PARTICLES),
        "titles": sorted(vocabulary.TITLES),
        "common_words": sorted(vocabulary.COMMON_WORDS),
        "common_names": sorted(vocabulary.COMMON_NAMES),
        "asides": sorted(vocabulary.ASIDES),
        "cues": vocabulary.CUES,
        "number_kinds": vocabulary.NUMBER_KINDS,
        "honorifics": sorted(vocabulary.HONORIFICS),
        "abbreviations": vocabulary.ABBREVIATIONS,
        "respellings": vocabulary.RESPELLINGS,
        "numbers": vocabulary.NUMBERS,
        "look_alikes": vocabulary.LOOK_ALIKES,
        "spelling": vocabulary.SPELLING_RULES,
        "equivalents": vocabulary.EQUIVALENTS,
    }
