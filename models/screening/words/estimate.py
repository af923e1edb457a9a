"""Guess generously what two names would score, from the outlines of their words.

Most names that are picked share one word with the query and no more. This tells so in a fraction of
the time that comparing the words would take.
"""

from typing import Any, NamedTuple

import numpy as np

from ...jit.compiling import inlined
from ..parsing.layout import (
    MAX_WORDS,
    MOST_JOINED,
    MOST_SPELLINGS,
    OUTLINE,
    Floats,
    Records,
    Workspace,
)
from ..parsing.weights import PRUNING, RARITY, WORDS
from . import measures as m
from .index import WordIndex
from .letter_bags import joined_bag, letters_beyond, likely_edit_cost
from .score import word_score

_NEARNESS = np.dtype([("places", "<i8"), ("alike", "<f4"), ("tick", "<i4")])
_PARTNER = np.dtype([("alike", "<f4"), ("shared", "<f4"), ("own", "<f4")])
"""How alike a word's best partner is, the weight that they share, and the word's own."""
_LEAST, _LEAST_JOINED = WORDS.least, WORDS.least_joined
_UNSEEN, _SHORTENED = PRUNING.unseen_alike, PRUNING.shortened_alike


class Outlines(NamedTuple):
    """One thread's notes. `nearness` says which of the query's words each listed one is near."""

    nearness: Records
    ours: Records
    theirs: Records
    our_partners: Records
    their_partners: Records


def new_outlines(index: WordIndex) -> Outlines:
    """Allocate notes for an index."""
    return Outlines(
        np.zeros(len(index.outlines), _NEARNESS),
        np.empty(MAX_WORDS * MOST_SPELLINGS, OUTLINE),
        np.empty(MAX_WORDS, OUTLINE),
        np.empty(MAX_WORDS, _PARTNER),
        np.empty(MAX_WORDS, _PARTNER),
    )


@inlined
def note_near(notes: Outlines, word: int, place: int, alike: float, tick: int) -> None:
    """Remember that a listed word is near the query's word at some place."""
    noted: Any = notes.nearness[word]
    is_current = noted["tick"] == np.int32(tick)
    noted["places"] = noted["places"] * is_current | 1 << place
    noted["alike"], noted["tick"] = max(noted["alike"] * is_current, alike), tick


@inlined
def _offer(partner: Any, alike: float, shared: float) -> None:
    partner["alike"], partner["shared"] = (
        max(partner["alike"], alike),
        max(partner["shared"], shared),
    )


@inlined
def _likely_alike(bag: int, size: int, other: Any) -> float:
    return 1 - likely_edit_cost(bag, other["bag"]) / max(size, other["size"], 1)


@inlined
def _may_be_shortened(one: Any, other: Any) -> bool:
    """Allow for one letter that is respelled otherwise, as the S of SHARA is."""
    short, long = (one, other) if one["size"] < other["size"] else (other, one)
    return short["weight"] > 0 and letters_beyond(short["bag"], long["bag"]) <= 1


@inlined
def _offer_span(partner: Any, others: Records, alike: float, shared: float) -> None:
    _offer(partner, alike, shared)
    for at in range(len(others)):
        _offer(others[at], alike, 0.0 if at else shared)


@inlined
def _offer_spans(
    words: Records, partners: Records, others: Records, other_partners: Records, costs: Floats
) -> None:
    """Let a word stand for several others, as their initials or as they are run together."""
    for at in range(len(words)):
        word = words[at]
        for first in range(len(others) - 1 if word["weight"] else 0):
            one, following = others[first], others[first + 1]
            goes_on = (following["first"] == word["second"]) | (following["weight"] == 0)
            if (one["first"] == word["first"]) & goes_on & (word["size"] <= len(others) - first):
                weight = WORDS.weight_per_initial * (len(others) - first)
                _offer_span(partners[at], other_partners[first:], WORDS.initials, weight)
            if costs[one["sound"], word["sound"]] >= 1:
                continue
            bag, size, weight = one["bag"], int(one["size"]), one["weight"]
            for last in range(first + 1, min(first + MOST_JOINED, len(others))):
                bag = joined_bag(bag, others[last]["bag"])
                size, weight = size + others[last]["size"], weight + others[last]["weight"]
                alike = _likely_alike(bag, size, word)
                if (-2 <= size - word["size"] <= 3) & (alike >= _LEAST_JOINED):
                    span = other_partners[first : last + 1]
                    _offer_span(partners[at], span, alike, weight + RARITY.linking_word * len(span))


@inlined
def _add_side(partners: Records, side: int, measures: Floats) -> None:
    """Words choose partners without regard to each other, so each side overstates what agrees."""
    agreed = differing = worst = 0.0
    pairs = 0
    for partner in partners:
        alike, shared = partner["alike"], partner["shared"]
        agreed, differing = agreed + shared * alike, differing + shared * (1 - alike)
        worst, pairs = max(worst, (1 - alike) * (shared >= 1)), pairs + (shared > 0)
        is_left = (alike == 0) & (partner["own"] > 0)
        measures[m.WEIGHT_LEFT + side] += partner["own"] * is_left
        measures[m.WORDS_LEFT + side] += is_left
    measures[m.FIRST_LEFT] += (partners[0]["alike"] == 0) & (partners[0]["own"] > 0)
    measures[m.AGREED] = min(measures[m.AGREED], agreed)
    measures[m.DIFFERING] = min(measures[m.DIFFERING], differing)
    measures[m.WORST] = min(measures[m.WORST], worst)
    measures[m.PAIRS] = min(measures[m.PAIRS], pairs)


@inlined
def estimated_score(
    index: WordIndex, asked: Any, name: int, notes: Outlines, tick: int, work: Workspace
) -> float:
    """The query's words are in `notes.ours`, and their near words were noted at this tick."""
    listed, size, measures = index.table.names[name], asked["size"], work.measures
    words = index.table.words[listed["start"] : listed["start"] + listed["size"]]
    theirs, their_partners = notes.theirs[: len(words)], notes.their_partners[: len(words)]
    our_partners = notes.our_partners[:size]
    for at in range(len(words)):
        theirs[at], partner = index.outlines[words[at]], their_partners[at]
        partner["alike"], partner["shared"], partner["own"] = 0, 0, theirs[at]["weight"]
    for partner in our_partners:
        partner["alike"], partner["shared"], partner["own"] = 0, 0, np.inf
    for row in range(asked["rows"]):
        ours = notes.ours[row * size : (row + 1) * size]
        for place in range(size):
            word, partner = ours[place], our_partners[place]
            partner["own"] = min(partner["own"], word["weight"])
            for at in range(len(words)):
                noted: Any = notes.nearness[words[at]]
                other = theirs[at]
                alike = _likely_alike(word["bag"], word["size"], other)
                if (noted["tick"] == np.int32(tick)) & noted["places"] >> place & 1:
                    alike = max(alike, noted["alike"])
                elif alike >= _LEAST and word["weight"] * other["weight"]:
                    alike = _UNSEEN  # The index would have found a closer spelling.
                if word["first"] == other["first"] and _may_be_shortened(word, other):
                    alike = max(alike, _SHORTENED)
                if alike >= _LEAST:
                    shared = max(min(word["weight"], other["weight"]), RARITY.linking_word)
                    _offer(partner, alike, shared)
                    _offer(their_partners[at], alike, shared)
        _offer_spans(ours, our_partners, theirs, their_partners, work.costs)
        _offer_spans(theirs, their_partners, ours, our_partners, work.costs)
    for at in range(len(measures)):
        measures[at] = np.inf if at <= m.PAIRS or at == m.LETTERS else 0
    _add_side(our_partners, 0, measures)
    _add_side(their_partners, 1, measures)
    return word_score(measures, listed["is_person"])
