"""Pair the words of two names, and measure what agrees and what is left over."""

from typing import NamedTuple

import numpy as np

from ..compiled import compiled
from .layout import CORE, MAX_LETTERS, MAX_WORDS, WORD, Floats, NameTable, Records
from .similarity import clipping, join_words, same_text, similarity
from .weights import WORDS

LINK_KINDS = ("same", "similar", "joined", "clipped", "initials")
SAME, SIMILAR, JOINED, CLIPPED, INITIALS = range(5)

# Side 0 is the customer's name and side 1 the listed one.
LINK = np.dtype(
    [("first", "<i4", 2), ("size", "<i4", 2), ("kind", "<i4"), ("alike", "<f4"), ("rank", "<f4")]
)
_MOST_LINKS = 8 * MAX_WORDS
MOST_JOINED = 4

# Columns of a comparison. Those with a side take two.
AGREED, DIFFERING, WORST, PAIRS, NUMBERS_LEFT, FAMILY_LEFT, FIRST_LEFT, LAST_LEFT = range(8)
WEIGHT_LEFT, WORDS_LEFT, REORDERED, LETTERS, MEASURES = 8, 10, 12, 13, 14

_LEAST, _LEAST_JOINED, _INITIALS = WORDS.least, WORDS.least_joined, WORDS.initials
_PER_INITIAL = WORDS.weight_per_initial


class Workspace(NamedTuple):
    """Scratch memory for one thread's comparisons."""

    costs: Floats
    rows: Floats
    joined: Records
    links: Records


def new_workspace(costs: Floats) -> Workspace:
    """Allocate scratch memory."""
    rows = np.empty((MAX_LETTERS + 1, MAX_LETTERS + 1), np.float32)
    return Workspace(costs, rows, np.zeros(1, WORD), np.empty(_MOST_LINKS, LINK))


@compiled
def span_mask(first: int, size: int) -> int:
    """Return the mask of `size` words from `first`."""
    return ((1 << size) - 1) << first


@compiled
def _propose(
    links: Records,
    count: int,
    side: int,
    at: int,
    first: int,
    size: int,
    kind: int,
    alike: float,
    letters: int,
) -> int:
    """Link word `at` of one side to `size` words of the other."""
    if not alike or count == _MOST_LINKS - 1:
        return count
    link = links[count]
    link["first"][side], link["size"][side] = at, 1
    link["first"][1 - side], link["size"][1 - side] = first, size
    link["kind"], link["alike"], link["rank"] = kind, alike, (alike - 0.55) * (letters + 6)
    return count + 1


@compiled
def _initials_end(words: Records, at: int, others: Records, first: int, taken: int) -> int:
    """Return where the words end whose initials spell word `at`, starting at `first`; else 0."""
    word, found = words[at], 0
    for other in range(first, len(others)):
        if taken >> other & 1:
            break
        if others[other]["text"][0] == word["text"][found] and not others[other]["number"]:
            found += 1
            if found == word["size"]:
                return other + 1
        elif others[other]["role"] == CORE or not found:
            break
    return 0


@compiled
def _propose_spans(
    words: Records, others: Records, side: int, own: int, taken: int, count: int, work: Workspace
) -> int:
    """Propose links in which one word of `side` is the shorter, or stands for several."""
    costs, rows, joined, links = work
    for at in range(len(words)):
        word = words[at]
        if own >> at & 1 or word["role"] != CORE:
            continue
        letters = int(word["size"])
        for first in range(len(others)):
            if taken >> first & 1:
                continue
            if others[first]["text"][0] == word["text"][0]:
                alike = clipping(word, others[first])
                count = _propose(links, count, side, at, first, 1, CLIPPED, alike, letters)
                size = _initials_end(words, at, others, first, taken) - first
                if size > 0 and others[first]["role"] == CORE:
                    count = _propose(links, count, side, at, first, size, INITIALS, _INITIALS, size)
            if costs[others[first]["sound"][0], word["sound"][0]] >= 1:
                continue
            sounds = int(others[first]["sound_size"])
            for last in range(first + 1, min(first + MOST_JOINED, len(others))):
                sounds += others[last]["sound_size"]
                if taken >> last & 1 or sounds > word["sound_size"] + 3:
                    break
                if sounds + 2 >= word["sound_size"]:
                    join_words(others, first, last + 1, joined[0])
                    alike = 1.0
                    if not same_text(word, joined[0]):
                        alike = similarity(word, joined[0], _LEAST_JOINED, costs, rows)
                    size = last + 1 - first
                    count = _propose(
                        links, count, side, at, first, size, JOINED, alike, letters + 1
                    )
    return count


@compiled
def pair_words(query: Records, listed: Records, work: Workspace) -> int:
    """Put the best links, none sharing a word, first in `work.links`. Returns their number."""
    costs, rows, _, links = work
    count = query_taken = listed_taken = 0
    for at in range(len(query)):
        for other in range(len(listed)):
            word = query[at]
            # Short words may yet be parts of a joined one, so they wait their turn.
            if (
                word["size"] > 3
                and not listed_taken >> other & 1
                and same_text(word, listed[other])
            ):
                count = _propose(links, count, 0, at, other, 1, SAME, 1.0, MAX_LETTERS)
                query_taken |= 1 << at
                listed_taken |= 1 << other
                break
    chosen = count
    for at in range(len(query)):
        for other in range(len(listed)):
            if not (query_taken >> at | listed_taken >> other) & 1:
                cores = int(query[at]["role"] == CORE) + int(listed[other]["role"] == CORE)
                least = _LEAST if cores == 2 else _LEAST_JOINED if cores else 1.0
                alike = similarity(query[at], listed[other], least, costs, rows)
                kind = SAME if alike == 1 else SIMILAR
                letters = int(min(query[at]["size"], listed[other]["size"])) if cores else -5
                count = _propose(links, count, 0, at, other, 1, kind, alike, letters)
    count = _propose_spans(query, listed, 0, query_taken, listed_taken, count, work)
    count = _propose_spans(listed, query, 1, listed_taken, query_taken, count, work)
    while True:
        best = -1
        for at in range(chosen, count):
            link = links[at]
            clash = query_taken & span_mask(link["first"][0], link["size"][0])
            clash |= listed_taken & span_mask(link["first"][1], link["size"][1])
            if not clash and (best < 0 or link["rank"] > links[best]["rank"]):
                best = at
        if best < 0:
            return chosen
        links[_MOST_LINKS - 1] = links[best]
        links[best] = links[chosen]
        links[chosen] = link = links[_MOST_LINKS - 1]
        query_taken |= span_mask(link["first"][0], link["size"][0])
        listed_taken |= span_mask(link["first"][1], link["size"][1])
        chosen += 1


@compiled
def _weight(words: Records, first: int, size: int) -> float:
    total = 0.0
    for at in range(first, first + size):
        total += words[at]["weight"]
    return total


@compiled
def _measure_left(words: Records, side: int, taken: int, family: int, measures: Floats) -> None:
    seen = last_left = 0
    for at in range(len(words)):
        if words[at]["role"] != CORE:
            continue
        last_left = 1 - (taken >> at & 1)
        if last_left:
            measures[WEIGHT_LEFT + side] += words[at]["weight"]
            measures[WORDS_LEFT + side] += 1
            measures[NUMBERS_LEFT] += words[at]["number"] != 0
            measures[FIRST_LEFT] += not seen
        seen = 1
    if family:
        measures[FAMILY_LEFT] += not taken & family
    else:
        measures[LAST_LEFT] += last_left


@compiled
def compare(
    queries: NameTable, query: int, names: NameTable, name: int, work: Workspace, measures: Floats
) -> int:
    """Fill in `measures` for two names, and return the number of links in `work.links`."""
    asked, listed = queries.names[query], names.names[name]
    ours = queries.words[asked["start"] : asked["start"] + asked["size"]]
    theirs = names.words[listed["start"] : listed["start"] + listed["size"]]
    count = pair_words(ours, theirs, work)
    measures[:] = 0
    our_taken = their_taken = 0
    for at in range(count):
        link = work.links[at]
        first, size, alike = link["first"], link["size"], link["alike"]
        our_taken |= span_mask(first[0], size[0])
        their_taken |= span_mask(first[1], size[1])
        one, other = _weight(ours, first[0], size[0]), _weight(theirs, first[1], size[1])
        weight = min(one, other)
        if link["kind"] == INITIALS:
            weight = min(max(one, other), _PER_INITIAL * max(size[0], size[1]))
        elif link["kind"] == JOINED:
            weight = one if size[0] > 1 else other
        measures[AGREED] += weight * alike
        measures[DIFFERING] += weight * (1 - alike)
        if weight >= 1:
            measures[WORST] = max(measures[WORST], 1 - alike)
            measures[LETTERS] += max(ours[first[0]]["size"], theirs[first[1]]["size"])
            measures[PAIRS] += 1
            for before in range(at):
                earlier = work.links[before]["first"]
                if (earlier[0] < first[0]) != (earlier[1] < first[1]):
                    measures[REORDERED] = 1
    _measure_left(ours, 0, our_taken, asked["family"], measures)
    _measure_left(theirs, 1, their_taken, listed["family"], measures)
    return count
