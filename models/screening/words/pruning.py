"""Guess, from one word found and a signature of the rest, whether a name is worth comparing."""

from typing import Any, NamedTuple

import numpy as np

from ...jit.compiling import inlined, inner
from ..parsing.layout import Floats, Ints, NameTable, Records
from ..parsing.weights import ACRONYM_FIELDS, FIELDS, PRUNING, SCORES

PROBE = np.dtype([("by_sound", "<i8"), ("by_group", "<i8"), ("weight", "<f4"), ("at", "<i4")])
"""A core word of the query: its signatures, its weight and its place."""

# In single precision, twice as many postings are weighed at once.
_HOPEFUL, _STRICT = (tuple(map(np.float32, pair)) for pair in (PRUNING.hopeful, PRUNING.strict))
_SPARE, _ZERO, _DISTRUST = np.float32(PRUNING.spare), np.float32(0), PRUNING.distrust
_SAME_COUNTRY, _SAME_BIRTH_DATE = ACRONYM_FIELDS.same_country, FIELDS.same_birth_date
_LEAST_SUPPORTED = SCORES.least_supported


class Queries(NamedTuple):
    """Customers' names, the `PARTY` of each, and the least score that a match needs in all."""

    table: NameTable
    parties: Records
    least: float


@inlined
def least_for(least: float, ours: Any, theirs: Any) -> float:
    """Return the lowest score of a name that two parties' other fields could lift to `least`."""
    support = _SAME_COUNTRY * (ours["countries"] & theirs["countries"] != 0)
    support += _SAME_BIRTH_DATE * (ours["years"] & theirs["years"] != 0)
    return min(least, max(least - support, _LEAST_SUPPORTED))


@inlined
def _holds(there: int, by_sound: int, by_group: int) -> bool:
    return (by_sound & ~there == 0) | (by_group & ~there == 0)


@inlined
def also_there(probes: Records, taken: int, there: int) -> float:
    """Return the weight of the query's words outside `taken` that a signature seems to hold."""
    weight = 0.0
    for at in range(len(probes)):
        probe = probes[at]
        is_there = _holds(there, probe["by_sound"], probe["by_group"])
        weight += probe["weight"] * (is_there & ~(taken >> probe["at"]) & 1)
    return weight


@inner
def all_also_there(probes: Records, taken: int, signatures: Ints, weights: Floats) -> None:
    """Write `also_there` for many signatures, in loops that take several at once."""
    for at in range(len(signatures)):
        weights[at] = 0
    for probe in probes:
        by_sound, by_group, weight = probe["by_sound"], probe["by_group"], probe["weight"]
        for at in range(0 if taken >> probe["at"] & 1 else len(signatures)):
            weights[at] += weight if _holds(signatures[at], by_sound, by_group) else np.float32(0)


@inlined
def is_promising(weight: Any, also: Any, our_rest: Any, their_rest: Any, hopeful: bool) -> bool:
    """Weigh the word found, and those that seem to be there too, against what would be left.

    A close spelling that leads to few names is `hopeful`: the index may have missed another word.
    """
    ours, theirs = our_rest - also, max(their_rest - also, _ZERO)
    conflict, extra = _HOPEFUL if hopeful else _STRICT
    doubt = conflict * min(ours, theirs) + extra * abs(ours - theirs)
    return weight + also >= doubt + min(_SPARE, ours + theirs)


@inlined
def trust_in(alike: float, reach: float) -> float:
    """Return the share of its weight that a word so alike counts for."""
    return reach * (1 - _DISTRUST * (1 - alike))
