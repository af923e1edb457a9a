"""Find the listed words that are spelled much like a given one."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import entry, inlined, inner
from ...jit.instructions import prefetch
from ..parsing.keys import KeyTable, rows_with
from ..parsing.layout import Ints, Records, Workspace
from ..parsing.weights import PRUNING
from .letter_bags import differing_bits, letter_bag, most_differing_bits
from .search_keys import group_key, prefetch_buckets, text_key, text_keys, word_keys
from .similarity import same_text, similarity

NEAR = np.dtype([("word", "<i4"), ("alike", "<f4")])
_LEAST_ALIKE, _UNSEEN_ALIKE = PRUNING.least_alike, PRUNING.unseen_alike
_SELECTIVE = PRUNING.selective_letters


class Spellings(NamedTuple):
    """A vocabulary by its search keys, and the near words of its commoner words, ready made."""

    vocabulary: Records
    keys: KeyTable
    texts: KeyTable
    """Has the `text_key` of each word, among others."""
    ready_starts: NDArray[np.int32]
    ready: Records


class NearNotes(NamedTuple):
    """One thread's notes. `met` has the tick of the `clock` at which a word was last met."""

    clock: Ints
    met: Ints
    rows: Ints
    near: Records


def new_notes(spellings: Spellings) -> NearNotes:
    """Allocate notes for a vocabulary."""
    words, longest = len(spellings.vocabulary), np.diff(spellings.keys.starts).max()
    clock, met, rows = (np.zeros(size, np.int64) for size in (1, words, longest))
    return NearNotes(clock, met, rows, np.empty(words, NEAR))


@inlined
def _close_rows(bucket: Records, key: int, bag: int, most_bits: int, close: Ints) -> int:
    """List the rows whose bags are like this one. Counting keeps a row, as a branch is costly."""
    count = 0
    for at in range(len(bucket)):
        close[count] = at
        count += (bucket[at]["key"] == key) & (differing_bits(bag, bucket[at]["bag"]) <= most_bits)
    return count


@inner
def _with_shared_key(spellings: Spellings, word: Any, work: Workspace, notes: NearNotes) -> int:
    """Note the words to compare, each with the most similarity that it may be credited with."""
    rows, starts, shift = spellings.keys
    keys = work.word_keys[: word_keys(word, work)]
    prefetch_buckets(spellings.keys, keys)
    bag, count = letter_bag(word, work.costs), 0
    selective = word["sound_size"] >= _SELECTIVE or word["group"] != 0
    notes.clock[0] += 1
    for number, key in enumerate(keys):
        # Equivalents sound nothing alike, and a slip of the finger may break a rule of respelling.
        by_sound = number < len(keys) - text_keys(word) and key != group_key(word)
        bucket = rows[starts[key >> shift] : starts[(key >> shift) + 1]]
        most_cost = (1 - _LEAST_ALIKE) * max(word["sound_size"], 1)
        most_bits = most_differing_bits(most_cost) if by_sound else 64
        for at in notes.rows[: _close_rows(bucket, key, bag, most_bits, notes.rows)]:
            row: Any = bucket[at]
            if notes.met[row["owner"]] != notes.clock[0]:
                notes.met[row["owner"]], near = notes.clock[0], notes.near[count]
                near["word"] = row["owner"]
                near["alike"] = 1.0 if selective | (row["bag"] == bag) else _UNSEEN_ALIKE
                prefetch(spellings.vocabulary, row["owner"])
                count += 1
    return count


@inner
def _search(spellings: Spellings, word: Any, work: Workspace, notes: NearNotes) -> int:
    near, count = notes.near, 0
    for at in range(_with_shared_key(spellings, word, work, notes)):
        other, most = near[at]["word"], near[at]["alike"]
        alike = similarity(word, spellings.vocabulary[other], _LEAST_ALIKE, work.costs, work.rows)
        if alike:
            place, alike, count = count, np.float32(min(alike, most)), count + 1
            while place and near[place - 1]["alike"] < alike:
                near[place], place = near[place - 1], place - 1
            near[place]["word"], near[place]["alike"] = other, alike
    return count


@inner
def near_words(spellings: Spellings, word: Any, work: Workspace, notes: NearNotes) -> int:
    """Put the words in `notes.near`, the most alike first, and count them."""
    first, stop = rows_with(spellings.texts, text_key(word, word["size"]))
    for row in spellings.texts.entries[first:stop]:
        listed, start = spellings.vocabulary[row["owner"]], spellings.ready_starts[row["owner"]]
        count = int(spellings.ready_starts[row["owner"] + 1] - start)
        if count and same_text(word, listed) and word["vowelless"] == listed["vowelless"]:
            for at in range(count):
                notes.near[at] = spellings.ready[start + at]
            return count
    return _search(spellings, word, work, notes)


@entry
def _search_each(
    spellings: Spellings,
    words: Ints,
    work: Workspace,
    notes: NearNotes,
    sizes: Ints,
    found: Records,
) -> int:
    """Stop before the word that there is no room for, and return how many are done."""
    written = 0
    for done in range(len(words)):
        count = _search(spellings, spellings.vocabulary[words[done]], work, notes)
        if written + count > len(found):
            return done
        for at in range(count):
            found[written + at] = notes.near[at]
        sizes[words[done]], written = count, written + count
    return len(words)


def make_ready(spellings: Spellings, words: Ints, work: Workspace) -> tuple[Records, Records]:
    """Return `ready_starts` and `ready` for some words of the vocabulary, in rising order."""
    notes, sizes = new_notes(spellings), np.zeros(len(spellings.vocabulary), np.int64)
    parts = [np.empty(0, NEAR)]
    while len(words):
        found = np.empty(4 * len(sizes), NEAR)
        done = _search_each(spellings, words, work, notes, sizes, found)
        parts.append(found[: sizes[words[:done]].sum()])
        words = words[done:]
    return np.append(0, sizes.cumsum()).astype(np.int32), np.concatenate(parts)
