"""Pick the pairs of short and long form that are worth CLSL's time."""

import math
from typing import Any, NamedTuple

import numpy as np

from .acronym_styles import style_likelihood
from .compiling import entry, inner
from .layout import CORE, Floats, Ints, NameTable, Records
from .similarity import count_bits
from .weights import PRUNING

SYMBOLS = 36

RESULT = np.dtype(
    [("short", "<i4"), ("long", "<i4"), ("likelihood", "<f4"), ("odds", "<f4"), ("spare", "<f4")]
)

_LATE_START = PRUNING.late_start
_INNER_LETTER, _SKIPPED_WORD = PRUNING.inner_letter, PRUNING.skipped_word


class Needs(NamedTuple):
    """The log odds that a pair must reach, by what is known of the countries."""

    same_country: float
    unknown_country: float
    other_country: float


@inner
def symbol(letter: int) -> int:
    """Number the ASCII capitals and digits from 0."""
    return int(letter) - 65 if letter >= 65 else int(letter) - 22


@entry
def describe_longs(table: NameTable, longs: Records) -> None:
    """Fill in the letters, initials and size of each long form."""
    for long in longs:
        name = table.names[long["name"]]
        for word in table.words[name["start"] : name["start"] + name["size"]]:
            long["initials"] |= 1 << symbol(word["text"][0])
            if not long["core_initials"]:
                long["leading"] = long["initials"]
            if word["role"] == CORE and word["size"] > 1:
                long["core_initials"] |= 1 << symbol(word["text"][0])
            long["size"] += word["size"] + 1
            for at in range(word["size"]):
                long["letters"] |= 1 << symbol(word["text"][at])


@inner
def _needed(short: Any, long: Any, needs: Needs, prune: bool) -> float:
    """Return the log likelihood that a pair needs, or infinity if it plainly cannot have it."""
    if short["letters"] & ~long["letters"] or 2 * short["size"] > long["size"]:
        return np.inf
    need = needs.unknown_country
    if short["countries"] and long["countries"]:
        need = needs.same_country if short["countries"] & long["countries"] else needs.other_country
    need -= short["odds"]
    within = count_bits(short["letters"] & ~long["initials"])
    skipped = count_bits(long["core_initials"] & ~short["letters"])
    bound = -_INNER_LETTER * (within + min(within, 1)) - _SKIPPED_WORD * (skipped + min(skipped, 1))
    if not long["leading"] >> symbol(short["text"][0]) & 1:
        bound = min(bound - _LATE_START, -2 * _LATE_START)
    return np.inf if prune and bound < need else need


@inner
def _is_spelled_by(short: Any, words: Records) -> bool:
    """Say whether the letters come in order, from a word's initial, and are not just its start."""
    text, size, found = short["text"], short["size"], 0
    for word in words:
        for at in range(word["size"] if found or word["text"][0] == text[0] else 0):
            found += word["text"][at] == text[found]
            if found == size:
                begun = 0
                while begun <= at and word["text"][begun] == text[min(begun, size - 1)]:
                    begun += 1
                return begun < size
    return False


@entry
def search_acronyms(
    shorts: Records,
    longs: Records,
    table: NameTable,
    starts: Ints,
    query_is_short: bool,
    needs: Needs,
    styles: Floats,
    prune: bool,
    paths: Floats,
    results: Records,
) -> int:
    """Write the pairs that may match, as many as fit, and return how many there are.

    The listed side's forms are grouped by initial, and `starts` says where each group begins.
    """
    found = 0
    for query in range(len(shorts) if query_is_short else len(longs)):
        initials = (
            1 << symbol(shorts[query]["text"][0]) if query_is_short else longs[query]["initials"]
        )
        for initial in range(SYMBOLS):
            for at in range(starts[initial], starts[initial + (initials >> initial & 1)]):
                short, long = (query, at) if query_is_short else (at, query)
                need = _needed(shorts[short], longs[long], needs, prune)
                if need == np.inf:
                    continue
                name = table.names[longs[long]["name"]]
                words = table.words[name["start"] : name["start"] + name["size"]]
                if not _is_spelled_by(shorts[short], words):
                    continue
                likelihood = 0.0
                for style in range(len(styles)):
                    likelihood += style_likelihood(shorts[short], words, styles[style], paths)
                if likelihood and math.log(likelihood) >= need:
                    if found < len(results):
                        result = results[found]
                        result["short"], result["long"] = short, longs[long]["name"]
                        result["likelihood"], result["odds"] = (
                            math.log(likelihood),
                            shorts[short]["odds"],
                        )
                        result["spare"] = math.log(likelihood) - need
                    found += 1
    return found
