"""Find the listed names that share enough with a query to be worth comparing, and compare them."""

from typing import NamedTuple

import numpy as np

from ..compiled import compiled
from .layout import CORE, Floats, Ints, NameTable, Records
from .pairing import AGREED, MEASURES, WEIGHT_LEFT, Workspace, compare
from .search_keys import (
    MOST_PHRASE_KEYS,
    MOST_WORD_KEYS,
    KeyTable,
    key_table,
    phrase_keys,
    word_keys,
)
from .similarity import count_bits, similarity
from .weights import PRUNING

_WORD_ENTRY = np.dtype([("key", "<i4"), ("word", "<i4"), ("consonants", "<i4"), ("size", "<i4")])
_PHRASE_ENTRY = np.dtype([("key", "<i4"), ("name", "<i4"), ("weight", "<f4"), ("several", "<i4")])
_POSTING = np.dtype([("name", "<i4"), ("weight", "<f4")])
_TALLY = np.dtype([("words", "<i8"), ("weight", "<f4"), ("total", "<f4")])

_LEAST_ALIKE, _CONFLICT, _EXTRA = PRUNING.least_alike, PRUNING.conflict, PRUNING.extra
_SPARE = PRUNING.spare


class WordIndex(NamedTuple):
    """Listed names, their distinct words, and the names that each word occurs in."""

    table: NameTable
    totals: Floats
    vocabulary: Records
    near_words: KeyTable
    posting_starts: Ints
    postings: Records
    phrases: KeyTable


@compiled
def _mask_weight(words: Records, start: int, mask: int) -> float:
    total = 0.0
    while mask:
        if mask & 1 and words[start]["role"] == CORE:
            total += words[start]["weight"]
        mask, start = mask >> 1, start + 1
    return total


@compiled
def _list_word_keys(vocabulary: Records, costs: Floats, entries: Records) -> int:
    keys, count = np.empty(MOST_WORD_KEYS, np.int64), 0
    for at in range(len(vocabulary)):
        for found in range(word_keys(vocabulary[at], costs, keys)):
            if count < len(entries):
                entry = entries[count]
                entry["key"], entry["word"] = keys[found], at
                entry["consonants"] = vocabulary[at]["consonants"]
                entry["size"] = vocabulary[at]["sound_size"]
            count += 1
    return count


@compiled
def _list_phrase_keys(table: NameTable, work: Workspace, entries: Records) -> int:
    keys, count = np.empty((MOST_PHRASE_KEYS, 3), np.int64), 0
    for at in range(len(table.names)):
        start = table.names[at]["start"]
        words = table.words[start : start + table.names[at]["size"]]
        for found in range(phrase_keys(words, work.costs, work.joined[0], keys)):
            if count < len(entries):
                entry = entries[count]
                entry["key"], entry["name"], entry["several"] = keys[found, 0], at, keys[found, 2]
                entry["weight"] = _mask_weight(words, 0, keys[found, 1])
            count += 1
    return count


def build_word_index(table: NameTable, word_numbers: Ints, work: Workspace) -> WordIndex:
    """Index names. `word_numbers` is equal for the words of `table` that are spelled the same."""
    owners = np.repeat(np.arange(len(table.names)), table.names["size"])
    core = np.flatnonzero(table.words["role"] == CORE)
    core = core[np.argsort(word_numbers[core], kind="stable")]
    firsts = np.unique(word_numbers[core], return_index=True)[1]
    vocabulary = table.words[core[firsts]]
    postings = np.empty(len(core), _POSTING)
    postings["name"], postings["weight"] = owners[core], table.words["weight"][core]
    totals = np.bincount(postings["name"], postings["weight"], len(table.names))

    near = np.empty(_list_word_keys(vocabulary, work.costs, np.empty(0, _WORD_ENTRY)), _WORD_ENTRY)
    _list_word_keys(vocabulary, work.costs, near)
    phrases = np.empty(_list_phrase_keys(table, work, np.empty(0, _PHRASE_ENTRY)), _PHRASE_ENTRY)
    _list_phrase_keys(table, work, phrases)
    # One word meets only phrases and the reverse, so each kind gets its own keys.
    phrases["key"] ^= phrases["several"]
    return WordIndex(
        table,
        totals.astype(np.float32),
        vocabulary,
        key_table(near),
        np.append(firsts, len(core)).astype(np.int64),
        postings,
        key_table(phrases),
    )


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


@compiled
def _tally_words(
    index: WordIndex, words: Records, work: Workspace, counters: Tally, keys: Ints
) -> int:
    tally, touched, seen = counters
    entries, starts, shift = index.near_words
    postings, posting_starts, vocabulary = index.postings, index.posting_starts, index.vocabulary
    costs, rows, count = work.costs, work.rows, 0
    for at in range(len(words)):
        word, bit = words[at], 1 << at
        seen[-1] += 1
        most_bits = 1 if word["sound_size"] < 5 else 2
        for key in keys[: word_keys(word, costs, keys) if word["role"] == CORE else 0]:
            for row in range(starts[key >> shift], starts[(key >> shift) + 1]):
                entry = entries[row]
                if entry["key"] != key or not (
                    word["group"]
                    or count_bits(int(entry["consonants"] ^ word["consonants"])) <= most_bits + 1
                ):
                    continue
                if seen[entry["word"]] == seen[-1]:
                    continue
                seen[entry["word"]] = seen[-1]
                first, stop = posting_starts[entry["word"]], posting_starts[entry["word"] + 1]
                alike = similarity(word, vocabulary[entry["word"]], _LEAST_ALIKE, costs, rows)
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


@compiled
def _tally_phrases(index: WordIndex, keys: Ints, tally: Records, touched: Ints, count: int) -> int:
    entries, starts, shift = index.phrases
    for at in range(len(keys)):
        key, mask = keys[at, 0] ^ (1 - keys[at, 2]), keys[at, 1]
        for row in range(starts[key >> shift], starts[(key >> shift) + 1]):
            entry = entries[row]
            if entry["key"] == key:
                counter = tally[entry["name"]]
                if not counter["words"]:
                    touched[count] = entry["name"]
                    count += 1
                if mask & ~counter["words"]:
                    counter["words"] |= mask
                    counter["weight"] += entry["weight"]
    return count


@compiled
def search_words(
    index: WordIndex, queries: NameTable, work: Workspace, counters: Tally, reach: float
) -> tuple[Ints, Floats]:
    """Return rows of query and name, and their measures. Infinite `reach` compares every name."""
    pairs, measures = np.empty((64, 2), np.int64), np.empty((64, MEASURES), np.float32)
    tally, touched, found = counters.names, counters.touched, 0
    keys, phrases = np.empty(MOST_WORD_KEYS, np.int64), np.empty((MOST_PHRASE_KEYS, 3), np.int64)
    for query in range(len(queries.names)):
        start, size = queries.names[query]["start"], queries.names[query]["size"]
        words = queries.words[start : start + size]
        total = _mask_weight(words, 0, (1 << size) - 1)
        count = _tally_words(index, words, work, counters, keys)
        listed = phrase_keys(words, work.costs, work.joined[0], phrases)
        count = _tally_phrases(index, phrases[:listed], tally, touched, count)
        mask, ours = 0, 0.0
        for at in range(len(tally) if reach == np.inf else count):
            name = at if reach == np.inf else touched[at]
            counter = tally[name]
            if counter["words"] != mask:
                mask = counter["words"]
                ours = _mask_weight(words, 0, mask)
            shared, left = (ours + counter["weight"]) / 2, total - ours
            their_left = max(counter["total"] - counter["weight"], 0.0)
            counter["words"], counter["weight"] = 0, 0
            doubt = _CONFLICT * min(left, their_left) + _EXTRA * abs(left - their_left)
            if reach != np.inf and shared * reach < doubt + min(_SPARE, left + their_left):
                continue
            if found == len(pairs):
                pairs, measures = np.vstack((pairs, pairs)), np.vstack((measures, measures))
            row = measures[found]
            compare(queries, query, index.table, name, work, row)
            if row[AGREED] > min(row[WEIGHT_LEFT], row[WEIGHT_LEFT + 1]):
                pairs[found, 0], pairs[found, 1] = query, name
                found += 1
    return pairs[:found], measures[:found]
