"""Find the listed names that share enough with a query to be worth comparing, and compare them."""

from typing import NamedTuple

import numpy as np

from .compiling import entry, inner
from .layout import CORE, Floats, Ints, NameTable, Records, Workspace
from .measures import AGREED, WEIGHT_LEFT, measure
from .search_keys import phrase_keys, word_keys
from .similarity import count_bits, similarity
from .weights import PRUNING
from .word_index import WordIndex, mask_weight

_TALLY = np.dtype([("words", "<i8"), ("weight", "<f4"), ("total", "<f4")])

_LEAST_ALIKE, _CONFLICT, _EXTRA = PRUNING.least_alike, PRUNING.conflict, PRUNING.extra
_SPARE = PRUNING.spare


class Tally(NamedTuple):
    """One thread's counters. A search leaves them ready for the next."""

    names: Records
    touched: Ints
    seen: Ints
    """For each word of the vocabulary, when it was last met; the clock is the last item."""


def new_tally(index: WordIndex) -> Tally:
    """Allocate counters for an index."""
    names = np.zeros(len(index.totals), _TALLY)
    names["total"] = index.totals
    return Tally(
        names, np.empty(len(names), np.int64), np.zeros(len(index.vocabulary) + 1, np.int64)
    )


@inner
def _tally_words(index: WordIndex, words: Records, work: Workspace, counters: Tally) -> int:
    tally, touched, seen = counters
    keys = work.word_keys
    entries, starts, shift = index.near_words
    postings, posting_starts, vocabulary = index.postings, index.posting_starts, index.vocabulary
    costs, rows, count = work.costs, work.rows, 0
    for at in range(len(words)):
        word, bit = words[at], 1 << at
        seen[-1] += 1
        most_bits = 1 if word["sound_size"] < 5 else 2
        for key in keys[: word_keys(word, costs, keys) if word["role"] == CORE else 0]:
            for row in range(starts[key >> shift], starts[(key >> shift) + 1]):
                near = entries[row]
                if near["key"] != key or not (
                    word["group"]
                    or count_bits(int(near["consonants"] ^ word["consonants"])) <= most_bits + 1
                ):
                    continue
                if seen[near["word"]] == seen[-1]:
                    continue
                seen[near["word"]] = seen[-1]
                first, stop = posting_starts[near["word"]], posting_starts[near["word"] + 1]
                alike = similarity(word, vocabulary[near["word"]], _LEAST_ALIKE, costs, rows)
                for posting in range(first, stop if alike else first):
                    name = postings[posting]["name"]
                    counter = tally[name]
                    if not counter["words"]:
                        touched[count] = name
                        count += 1
                    if not counter["words"] & bit:
                        counter["words"] |= bit
                        counter["weight"] += postings[posting]["weight"] * alike
    return count


@inner
def _tally_phrases(index: WordIndex, keys: Ints, tally: Records, touched: Ints, count: int) -> int:
    entries, starts, shift = index.phrases
    for at in range(len(keys)):
        key, mask = keys[at, 0] ^ (1 - keys[at, 2]), keys[at, 1]
        for row in range(starts[key >> shift], starts[(key >> shift) + 1]):
            near = entries[row]
            if near["key"] == key:
                counter = tally[near["name"]]
                if not counter["words"]:
                    touched[count] = near["name"]
                    count += 1
                if mask & ~counter["words"]:
                    counter["words"] |= mask
                    counter["weight"] += near["weight"]
    return count


@entry
def search_words(
    index: WordIndex,
    queries: NameTable,
    work: Workspace,
    counters: Tally,
    reach: float,
    pairs: Ints,
    measures: Floats,
) -> int:
    """Write rows of query and name, and their measures. Infinite `reach` compares every name.

    Returns the number of rows. Unless that is under the room for them, some were not written.
    """
    tally, touched, found = counters.names, counters.touched, 0
    for query in range(len(queries.names)):
        start, size = queries.names[query]["start"], queries.names[query]["size"]
        words = queries.words[start : start + size]
        total = mask_weight(words, 0, (1 << size) - 1)
        count = _tally_words(index, words, work, counters)
        phrases = phrase_keys(words, work.costs, work.joined[0], work.phrase_keys)
        count = _tally_phrases(index, work.phrase_keys[:phrases], tally, touched, count)
        mask, ours = 0, 0.0
        for at in range(len(tally) if reach == np.inf else count):
            name = at if reach == np.inf else touched[at]
            counter = tally[name]
            if counter["words"] != mask:
                mask = counter["words"]
                ours = mask_weight(words, 0, mask)
            shared, left = (ours + counter["weight"]) / 2, total - ours
            their_left = max(counter["total"] - counter["weight"], 0.0)
            counter["words"], counter["weight"] = 0, 0
            doubt = _CONFLICT * min(left, their_left) + _EXTRA * abs(left - their_left)
            if reach != np.inf and shared * reach < doubt + min(_SPARE, left + their_left):
                continue
            row = min(found, len(pairs) - 1)
            measure(queries, query, index.table, name, work, measures[row])
            if measures[row, AGREED] > min(
                measures[row, WEIGHT_LEFT], measures[row, WEIGHT_LEFT + 1]
            ):
                pairs[row, 0], pairs[row, 1] = query, name
                found += 1
    return found
