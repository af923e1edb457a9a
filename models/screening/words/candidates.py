"""Pick the listed names that share enough with a query to be worth comparing.

A name that is picked from a list is also picked from any part of that list.
"""

from typing import Any, NamedTuple

import numpy as np

from ...jit.compiling import inlined, inner
from ...jit.instructions import prefetch
from ..parsing.keys import rows_with
from ..parsing.layout import CORE, MAX_WORDS, Ints, Records, Workspace
from ..parsing.weights import PRUNING, RARITY
from .index import WordIndex, mask_weight
from .letter_bags import differing_bits, letter_bag, likely_edit_cost, most_differing_bits
from .pruning import PROBE, also_there, is_promising, trust_in
from .search_keys import group_key, phrase_keys, prefetch_buckets, signature, word_keys
from .similarity import same_text, similarity

# `cap` is the most similarity that the word is credited with.
_NEAR = np.dtype([("word", "<i4"), ("cap", "<f4")])

_LEAST_ALIKE, _HOPEFUL_ALIKE = PRUNING.least_alike, PRUNING.hopeful_alike
_UNSEEN_ALIKE, _SELECTIVE = PRUNING.unseen_alike, PRUNING.selective_letters
_FEW_NAMES, _MANY_NAMES, _FEW_PHRASES = PRUNING.few_names, PRUNING.many_names, PRUNING.few_phrases
_COMMON = RARITY.common_word

Found = tuple[float, int, float, bool]
"""Words of a query that were found: their weight, their mask, the others' weight, and whether
they are `hopeful`."""


class Marks(NamedTuple):
    """One thread's notes. The two clocks' ticks say when a word, and a name, was last met."""

    clock: Ints
    words: Ints
    names: Ints
    picked: Ints
    compared: Ints
    probes: Records
    rows: Ints
    near: Records


def new_marks(index: WordIndex) -> Marks:
    """Allocate notes for an index."""
    sizes = (2, len(index.weights), *[len(index.totals)] * 3)
    clock, words, names, picked, compared = (np.zeros(size, np.int64) for size in sizes)
    probes, near = np.empty(MAX_WORDS, PROBE), np.empty(len(words), _NEAR)
    rows = np.empty(np.diff(index.near_words.starts).max(), np.int64)
    return Marks(clock, words, names, picked, compared, probes, rows, near)


@inlined
def _close_rows(bucket: Records, key: int, bag: int, most_bits: int, close: Ints) -> int:
    """List the rows whose bags are like this one. Counting keeps a row, as a branch is costly."""
    count = 0
    for at in range(len(bucket)):
        close[count] = at
        count += (bucket[at]["key"] == key) & (differing_bits(bag, bucket[at]["bag"]) <= most_bits)
    return count


@inner
def _near_words(
    index: WordIndex,
    word: Any,
    probes: Records,
    bit: int,
    rest: float,
    reach: float,
    work: Workspace,
    marks: Marks,
) -> int:
    """Put the listed words that may be worth comparing in `marks.near`, and count them."""
    rows, starts, shift = index.near_words
    keys = work.word_keys[: word_keys(word, work)]
    prefetch_buckets(index.near_words, keys)
    bag, per_edit, count = letter_bag(word, work.costs), 1 / max(word["sound_size"], 1), 0
    selective = word["sound_size"] >= _SELECTIVE or word["group"] != 0
    for key in keys:
        by_spelling = not word["group"] or key != group_key(word)
        bucket = rows[starts[key >> shift] : starts[(key >> shift) + 1]]
        most_bits = most_differing_bits((1 - _LEAST_ALIKE) / per_edit) if by_spelling else 64
        for at in marks.rows[: _close_rows(bucket, key, bag, most_bits, marks.rows)]:
            row: Any = bucket[at]
            likely = 1 - by_spelling * per_edit * likely_edit_cost(bag, row["bag"])
            cap = 1.0 if selective | (row["bag"] == bag) else _UNSEEN_ALIKE
            alike = min(likely, cap)
            weight = word["weight"] * trust_in(alike, reach)
            also = also_there(probes, bit, row["signature"])
            found, hopeful = row["owner"], alike >= _HOPEFUL_ALIKE
            worthy = is_promising(weight, also, rest, index.least_rests[found], hopeful)
            if worthy and marks.words[found] != marks.clock[0]:
                marks.words[found] = marks.clock[0]
                marks.near[count]["word"], marks.near[count]["cap"] = found, cap
                prefetch(index.table.vocabulary, found)
                prefetch(index.posting_starts, found)
                count += 1
    return count


@inner
def _lightest(probes: Records) -> int:
    """Return the commonest of several words. The others find the names that have more than it."""
    lightest = 0
    for at in range(len(probes)):
        if probes[at]["weight"] < probes[lightest]["weight"]:
            lightest = at
    return probes[lightest]["at"] if len(probes) > 1 else -1


@inlined
def _pick(marks: Marks, name: int, count: int) -> int:
    if marks.names[name] == marks.clock[1]:
        return count
    marks.names[name], marks.picked[count] = marks.clock[1], name
    return count + 1


@inlined
def _names_with(index: WordIndex, word: int) -> int:
    return int(index.posting_starts[word + 1] - index.posting_starts[word])


@inner
def _pick_by_postings(
    index: WordIndex, word: int, found: Found, probes: Records, marks: Marks, count: int
) -> int:
    weight, mask, rest, hopeful = found
    for at in range(index.posting_starts[word], index.posting_starts[word + 1]):
        also = also_there(probes, mask, index.postings[at]["signature"])
        if is_promising(weight, also, rest, index.rests[at], hopeful):
            count = _pick(marks, index.postings[at]["name"], count)
    return count


@inner
def _pick_by_words(
    index: WordIndex, words: Records, probes: Records, work: Workspace, marks: Marks, reach: float
) -> int:
    total, count = mask_weight(words, (1 << len(words)) - 1), 0
    lightest = _lightest(probes)
    for probe in probes:
        word: Any = words[probe["at"]]
        bit, rest = 1 << probe["at"], total - probe["weight"]
        marks.clock[0] += 1
        nears = marks.near[: _near_words(index, word, probes, bit, rest, reach, work, marks)]
        for near in nears:
            prefetch(index.postings, index.posting_starts[near["word"]])
            prefetch(index.rests, index.posting_starts[near["word"]])
        for near in nears:
            names = _names_with(index, near["word"])
            if probe["at"] == lightest and names > _MANY_NAMES:
                continue
            other = index.table.vocabulary[near["word"]]
            alike = min(near["cap"], similarity(word, other, _LEAST_ALIKE, work.costs, work.rows))
            if alike:
                weight = min(word["weight"], index.weights[near["word"]]) * trust_in(alike, reach)
                found = (weight, bit, rest, alike >= _HOPEFUL_ALIKE and names <= _FEW_NAMES)
                count = _pick_by_postings(index, near["word"], found, probes, marks, count)
    return count


@inlined
def _has_key(index: WordIndex, row: Any, is_clipping: bool) -> bool:
    """Only common words are clipped, and which those are depends on the other lists."""
    return not is_clipping or index.weights[row["owner"]] <= _COMMON


@inlined
def _span_weight(index: WordIndex, row: Any) -> float:
    first, weight = index.table.names[row["owner"]]["start"] + row["first"], 0.0
    for word in index.table.words[first : first + row["size"]]:
        weight += index.core_weights[word]
    return weight


@inner
def _pick_by_phrases(
    index: WordIndex,
    words: Records,
    probes: Records,
    work: Workspace,
    marks: Marks,
    reach: float,
    count: int,
) -> int:
    total, trust = mask_weight(words, (1 << len(words)) - 1), trust_in(_UNSEEN_ALIKE, reach)
    keys = work.phrase_keys[: phrase_keys(words, work)]
    prefetch_buckets(index.word_phrases, keys[:, 0])
    prefetch_buckets(index.phrases, keys[:, 0])
    for phrase in range(len(keys)):
        mask, is_own = keys[phrase, 1], not keys[phrase, 2]
        key, ours = keys[phrase, 0] ^ is_own, mask_weight(words, mask)
        first, stop = rows_with(index.word_phrases, key)
        of_words = index.word_phrases.entries[first:stop]
        first, stop = rows_with(index.phrases, key) if is_own else (0, 0)
        of_names = index.phrases.entries[first:stop]
        names = len(of_names)
        for row in of_words:
            names += _has_key(index, row, is_own) and _names_with(index, row["owner"])
        hopeful = names <= _FEW_PHRASES
        for row in of_words:
            if _has_key(index, row, is_own):
                weight = max(ours, index.weights[row["owner"]]) * trust
                found = (weight, mask, total - ours, hopeful)
                count = _pick_by_postings(index, row["owner"], found, probes, marks, count)
        for row in of_names:
            prefetch(index.table.names, row["owner"])
            prefetch(index.totals, row["owner"])
        for row in of_names:
            prefetch(index.table.words, index.table.names[row["owner"]]["start"])
        for row in of_names:
            also = also_there(probes, mask, index.table.names[row["owner"]]["signature"])
            theirs = _span_weight(index, row)
            rest = index.totals[row["owner"]] - theirs
            if is_promising(max(ours, theirs) * trust, also, total - ours, rest, hopeful):
                count = _pick(marks, row["owner"], count)
    return count


@inner
def pick_names(
    index: WordIndex, words: Records, work: Workspace, marks: Marks, reach: float
) -> int:
    """Put the numbers of the promising names in `marks.picked`, and return how many there are."""
    cores = 0
    marks.clock[1] += 1
    for at in range(len(words)):
        repeats = 0
        for before in range(at):
            repeats += same_text(words[at], words[before])
        # A word said over and over would seem to be in every name that has it once.
        if words[at]["role"] == CORE and repeats < 2:
            probe = marks.probes[cores]
            by_sound, by_group = signature(words[at], work)
            if words[at]["size"] == 1:
                by_sound = 0  # an initial could go with any name
            probe["by_sound"], probe["by_group"] = by_sound, by_group
            probe["weight"], probe["at"] = words[at]["weight"], at
            cores += 1
    count = _pick_by_words(index, words, marks.probes[:cores], work, marks, reach)
    return _pick_by_phrases(index, words, marks.probes[:cores], work, marks, reach, count)
