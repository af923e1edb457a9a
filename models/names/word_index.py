"""Tables that lead from a word, or something like it, to the listed names that have it."""

from typing import NamedTuple

import numpy as np

from .compiling import entry, inner
from .layout import CORE, Floats, Ints, NameTable, Records, Workspace
from .search_keys import KeyTable, key_table, phrase_keys, word_keys

_WORD_ENTRY = np.dtype([("key", "<i4"), ("word", "<i4"), ("consonants", "<i4")])
_PHRASE_ENTRY = np.dtype([("key", "<i4"), ("name", "<i4"), ("weight", "<f4"), ("derived", "<i4")])
_POSTING = np.dtype([("name", "<i4"), ("weight", "<f4")])


class WordIndex(NamedTuple):
    """Listed names, their distinct words, and the names that each word occurs in."""

    table: NameTable
    totals: Floats
    vocabulary: Records
    near_words: KeyTable
    posting_starts: Ints
    postings: Records
    phrases: KeyTable


@inner
def mask_weight(words: Records, start: int, mask: int) -> float:
    """Add up the weights of the core words in a mask."""
    total = 0.0
    while mask:
        if mask & 1 and words[start]["role"] == CORE:
            total += words[start]["weight"]
        mask, start = mask >> 1, start + 1
    return total


@entry
def _list_word_keys(vocabulary: Records, work: Workspace, entries: Records) -> int:
    """Return how many entries there are, and write those that fit."""
    keys, count = work.word_keys, 0
    for at in range(len(vocabulary)):
        for found in range(word_keys(vocabulary[at], work.costs, keys)):
            if count < len(entries):
                row = entries[count]
                row["key"], row["word"] = keys[found], at
                row["consonants"] = vocabulary[at]["consonants"]
            count += 1
    return count


@entry
def _list_phrase_keys(table: NameTable, work: Workspace, entries: Records) -> int:
    keys, count = work.phrase_keys, 0
    for at in range(len(table.names)):
        start = table.names[at]["start"]
        words = table.words[start : start + table.names[at]["size"]]
        for found in range(phrase_keys(words, work.costs, work.joined[0], keys)):
            if count < len(entries):
                row = entries[count]
                row["key"], row["name"], row["derived"] = keys[found, 0], at, keys[found, 2]
                row["weight"] = mask_weight(words, 0, keys[found, 1])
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

    near = np.empty(_list_word_keys(vocabulary, work, np.empty(0, _WORD_ENTRY)), _WORD_ENTRY)
    _list_word_keys(vocabulary, work, near)
    phrases = np.empty(_list_phrase_keys(table, work, np.empty(0, _PHRASE_ENTRY)), _PHRASE_ENTRY)
    _list_phrase_keys(table, work, phrases)
    # A word's own key meets only derived ones and the reverse, so the kinds are kept apart.
    phrases["key"] ^= phrases["derived"]
    return WordIndex(
        table,
        totals.astype(np.float32),
        vocabulary,
        key_table(near),
        np.append(firsts, len(core)).astype(np.int64),
        postings,
        key_table(phrases),
    )
