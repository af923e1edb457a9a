"""Measure what agrees in two names and what is left over, once their words are paired."""

from ...jit.compiling import entry, inner
from ..parsing.layout import CORE, NUMERALS, Floats, Ints, NameTable, Records, Workspace
from ..parsing.weights import WORDS
from .index import WordIndex
from .pairing import CLIPPED, INITIALS, JOINED, pair_words, span_mask
from .spellings import choose_spellings, discounted

# The places in a row of `layout.MEASURES` measures.
AGREED = 0  # weight of the paired words, times their similarity
DIFFERING = 1  # the rest of their weight
WORST = 2  # 1 less the similarity of the least similar pair
PAIRS = 3
SHORTENED_PAIRS = 4  # by initials or clipping
LETTERS = 5  # in the paired words
REORDERED = 6
NUMBERS_LEFT = 7
FAMILY_LEFT = 8  # sides whose surname, known from a comma, found no partner
FIRST_LEFT = 9  # sides whose first word found none
LAST_LEFT = 10  # likewise the last word, where the surname is not known
WEIGHT_LEFT = 11  # of the query; the next column has the listed name's
WORDS_LEFT = 13  # likewise
RENDERED = 15  # a paired word is a transliteration or translation

_PER_INITIAL = WORDS.weight_per_initial


@inner
def _weight(words: Records, first: int, size: int) -> float:
    total = 0.0
    for at in range(first, first + size):
        total += words[at]["weight"]
    return total


@inner
def _measure_left(words: Records, side: int, taken: int, family: int, measures: Floats) -> None:
    seen = last_left = 0
    for at in range(len(words)):
        if words[at]["role"] != CORE:
            continue
        last_left = 1 - (taken >> at & 1)
        if last_left:
            measures[WEIGHT_LEFT + side] += words[at]["weight"]
            measures[WORDS_LEFT + side] += 1
            measures[NUMBERS_LEFT] += words[at]["number"] != 0 or words[at]["group"] >= NUMERALS
            measures[FIRST_LEFT] += not seen
        seen = 1
    if family:
        measures[FAMILY_LEFT] += not taken & family
    else:
        measures[LAST_LEFT] += last_left


@inner
def measure(queries: NameTable, query: int, index: WordIndex, name: int, work: Workspace) -> int:
    """Fill in `work.measures` for two names, and return the number of links in `work.links`."""
    asked, listed, measures = queries.names[query], index.table.names[name], work.measures
    ours = queries.words[asked["start"] : asked["start"] + asked["size"] * asked["rows"]]
    theirs = work.listed[: listed["size"]]
    for at in range(len(theirs)):
        word = index.table.words[listed["start"] + at]
        theirs[at] = index.table.vocabulary[word]
        theirs[at]["weight"] = index.weights[word]
    if asked["rows"] > 1:
        choose_spellings(ours, asked["size"], theirs, work)
        ours = work.chosen[: asked["size"]]
    count = pair_words(ours, theirs, work)
    for column in range(len(measures)):
        measures[column] = 0
    our_taken = their_taken = 0
    for at in range(count):
        link = work.links[at]
        first, size = link["first"], link["size"]
        link["alike"] = alike = discounted(link["alike"], ours[first[0]], theirs[first[1]])
        if ours[first[0]]["doubt"] | theirs[first[1]]["doubt"]:
            measures[RENDERED] = 1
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
            measures[SHORTENED_PAIRS] += link["kind"] == INITIALS or link["kind"] == CLIPPED
            for before in range(at):
                earlier = work.links[before]["first"]
                if (earlier[0] < first[0]) != (earlier[1] < first[1]):
                    measures[REORDERED] = 1
    _measure_left(ours, 0, our_taken, asked["family"], measures)
    _measure_left(theirs, 1, their_taken, listed["family"], measures)
    return count


@entry
def link_pairs(
    queries: NameTable, index: WordIndex, listed: Ints, work: Workspace, links: Records, ends: Ints
) -> None:
    """Write the links of each query with its `listed` name, end to end."""
    count = 0
    for query in range(len(listed)):
        for at in range(measure(queries, query, index, listed[query], work)):
            links[count] = work.links[at]
            count += 1
        ends[query] = count
