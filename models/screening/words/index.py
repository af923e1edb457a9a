"""Tables that lead from a word, or something like it, to the listed names that have it.

Most rows carry a signature of their names' words, so a search can tell without leaving the row
whether a second word of the query is there too. That is what keeps a long list cheap.

Weights depend on all the live lists. So the tables hold none, and `weigh_index` adds them.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import entry, inner
from ...jit.instructions import count_bits
from ..parsing.keys import KeyTable, bucket_starts, keyed, sorted_by_key
from ..parsing.layout import (
    CORE,
    NAME,
    OUTLINE,
    Arrays,
    Floats,
    Ints,
    ListedTable,
    NameTable,
    Records,
    Workspace,
)
from ..parsing.weights import PRUNING
from .letter_bags import letter_bag, outline_word
from .near_words import NEAR, Spellings, make_ready
from .search_keys import phrase_keys, signature, word_keys

_WORD_ROW = np.dtype([("key", "<i4"), ("owner", "<i4"), ("bag", "<i8")])
_PHRASE_ROW = np.dtype([("key", "<i4"), ("owner", "<i4"), ("first", "i1"), ("size", "i1")])


class WordIndex(NamedTuple):
    """Listed names, and the names that each word occurs in.

    Of the vocabulary's core words that are spelled the same, the first stands for all.
    """

    table: ListedTable
    spellings: Spellings
    word_phrases: KeyTable
    """The phrase keys of single words. `phrases` has those of several, by name."""
    phrases: KeyTable
    posting_starts: NDArray[np.int32]
    posting_names: NDArray[np.int32]
    posting_signatures: Ints
    parties: Records
    """By entry."""
    weights: Floats
    outlines: Records
    totals: Floats
    """By name, the weight of its core words."""
    rests: Floats
    """By posting, the weight of the name's other core words."""


@inner
def mask_weight(words: Records, mask: int) -> float:
    """Add up the weights of the core words in a mask."""
    total, at = 0.0, 0
    while mask:
        if mask & 1 and words[at]["role"] == CORE:
            total += words[at]["weight"]
        mask, at = mask >> 1, at + 1
    return total


@entry
def _list_word_keys(words: Records, work: Workspace, rows: Records) -> int:
    """Return how many rows there are, and write those that fit."""
    count = 0
    for at in range(len(words)):
        bag = letter_bag(words[at], work.costs)
        for found in range(word_keys(words[at], work)):
            if count < len(rows):
                row = rows[count]
                row["key"], row["owner"], row["bag"] = work.word_keys[found], at, bag
            count += 1
    return count


@entry
def _list_phrase_keys(
    table: NameTable, work: Workspace, signatures: NDArray[np.int64], rows: Records
) -> int:
    """Likewise, and sign each name."""
    keys, count = work.phrase_keys, 0
    for at in range(len(table.names)):
        start, size = table.names[at]["start"], table.names[at]["size"]
        words = table.words[start : start + size]
        for word in words:
            if word["role"] == CORE:
                by_sound, by_group = signature(word, work)
                signatures[at] |= by_sound | by_group
        for found in range(phrase_keys(words, work)):
            if count < len(rows):
                row, mask = rows[count], keys[found, 1]
                # A word's own key meets only derived ones and the reverse, so they are kept apart.
                row["key"], row["owner"] = keys[found, 0] ^ keys[found, 2], at
                row["first"], row["size"] = count_bits((mask & -mask) - 1), count_bits(mask)
            count += 1
    return count


def _phrases(table: NameTable, work: Workspace) -> tuple[Records, Records]:
    signatures, rows = np.zeros(len(table.names), np.int64), np.empty(0, _PHRASE_ROW)
    count = 6 * len(table.words) + 1
    while count > len(rows):
        rows = np.empty(count, _PHRASE_ROW)
        count = _list_phrase_keys(table, work, signatures, rows)
    return signatures, rows[:count]


def index_names(table: NameTable, work: Workspace) -> tuple[Records, Records]:
    """Return the names' signatures, and the rows of their phrases."""
    signatures, rows = _phrases(table, work)
    return signatures, rows[rows["size"] > 1]


def index_words(table: ListedTable, work: Workspace) -> Arrays:
    """Make the tables that lead from words. The vocabulary has those spelled the same together."""
    vocabulary = table.vocabulary
    core = np.flatnonzero(vocabulary["role"] == CORE)
    texts, vowelless = vocabulary["text"][core], vocabulary["vowelless"][core]
    is_first = np.ones(len(core), np.bool_)
    is_first[1:] = (texts[1:] != texts[:-1]).any(axis=1) | (vowelless[1:] != vowelless[:-1])
    firsts, standing_for = core[is_first], np.full(len(vocabulary), -1, np.int32)
    standing_for[core] = firsts[is_first.cumsum() - 1]
    starts, names = _postings(table, standing_for)
    signatures = table.names["signature"][names]

    words = vocabulary[firsts]
    near = np.empty(_list_word_keys(words, work, np.empty(0, _WORD_ROW)), _WORD_ROW)
    _list_word_keys(words, work, near)
    words["weight"] = 0  # Any word may be common in the live lists, and then be clipped.
    alone = np.zeros(len(words), NAME)
    alone["start"], alone["size"] = np.arange(len(words)), 1
    arrays: Arrays = {
        "posting_starts": starts,
        "posting_names": names,
        "posting_signatures": signatures,
    }
    phrases = _phrases(NameTable(alone, words), work)[1]
    for name, rows in (("near_words", near), ("word_phrases", phrases)):
        rows["owner"] = firsts[rows["owner"]]
        arrays[name] = sorted_by_key(rows)
        arrays[f"{name}_starts"] = bucket_starts(arrays[name])
    arrays |= {"ready_starts": np.empty(0, np.int32), "ready": np.empty(0, NEAR)}
    common = np.flatnonzero(np.diff(starts) >= PRUNING.ready_from)
    arrays["ready_starts"], arrays["ready"] = make_ready(_spellings(table, arrays), common, work)
    return arrays


def _spellings(table: ListedTable, arrays: Arrays) -> Spellings:
    keys, texts = keyed(arrays, "near_words"), keyed(arrays, "word_phrases")
    return Spellings(table.vocabulary, keys, texts, arrays["ready_starts"], arrays["ready"])


def _postings(table: ListedTable, standing_for: Records) -> tuple[Records, Records]:
    words = standing_for[table.words].astype(np.int64)
    owners = np.repeat(np.arange(len(table.names)), table.names["size"])
    pairs = np.sort((words << 32 | owners)[words >= 0])
    starts = pairs.searchsorted(np.arange(len(standing_for) + 1) << 32)
    return starts.astype(np.int32), pairs.astype(np.int32)


@entry
def _add_up(index: WordIndex, costs: Floats) -> None:
    names, words, vocabulary = index.table
    for word in range(len(vocabulary)):
        outline_word(vocabulary[word], index.weights[word], costs, index.outlines[word])
    for at in range(len(names)):
        total = 0.0
        for word in words[names[at]["start"] : names[at]["start"] + names[at]["size"]]:
            total += index.outlines[word]["weight"]
        index.totals[at] = total
    for word in range(len(vocabulary)):
        for at in range(index.posting_starts[word], index.posting_starts[word + 1]):
            index.rests[at] = index.totals[index.posting_names[at]] - index.weights[word]


def weigh_index(table: ListedTable, arrays: Arrays, weights: Floats, work: Workspace) -> WordIndex:
    """Make the tables ready to search, given the weight of each word of the vocabulary."""
    index = WordIndex(
        table=table,
        spellings=_spellings(table, arrays),
        word_phrases=keyed(arrays, "word_phrases"),
        phrases=keyed(arrays, "phrases"),
        posting_starts=arrays["posting_starts"],
        posting_names=arrays["posting_names"],
        posting_signatures=arrays["posting_signatures"],
        parties=arrays["entries"],
        weights=weights,
        outlines=np.empty(len(weights), OUTLINE),
        totals=np.empty(len(table.names), np.float32),
        rests=np.empty(len(arrays["posting_names"]), np.float32),
    )
    _add_up(index, work.costs)
    return index
