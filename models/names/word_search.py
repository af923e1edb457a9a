"""Find the listed names that share enough with a query to be worth comparing, and compare them.

A name that is picked from a list is also picked from any part of that list.
"""

from typing import Any, NamedTuple

import numpy as np

from .compiling import entry, inner
from .layout import CORE, MAX_WORDS, Floats, Ints, NameTable, Records, Workspace
from .measures import AGREED, WEIGHT_LEFT, measure
from .search_keys import phrase_keys, signature, sound_key, word_keys
from .similarity import same_text, similarity
from .weights import PRUNING
from .word_index import WordIndex, mask_weight

_PROBE = np.dtype([("by_sound", "<i8"), ("by_group", "<i8"), ("weight", "<f4"), ("at", "<i4")])

_LEAST_ALIKE, _HOPEFUL, _STRICT = PRUNING.least_alike, PRUNING.hopeful, PRUNING.strict
_SPARE, _UNSEEN_ALIKE, _SELECTIVE = PRUNING.spare, PRUNING.unseen_alike, PRUNING.selective_letters
_HOPEFUL_ALIKE, _MANY_NAMES = PRUNING.hopeful_alike, PRUNING.many_names
_FEW_PHRASES = PRUNING.few_phrases
_DISTRUST, _FEW_NAMES = PRUNING.distrust, PRUNING.few_names


class Marks(NamedTuple):
    """One thread's notes. The clock's ticks say when a word or name was last met."""

    clock: Ints
    words: Ints
    names: Ints
    picked: Ints
    probes: Records


def new_marks(index: WordIndex) -> Marks:
    """Allocate notes for an index."""
    sizes = (1, len(index.vocabulary), len(index.summaries), len(index.summaries))
    clock, words, names, picked = (np.zeros(size, np.int64) for size in sizes)
    return Marks(clock, words, names, picked, np.empty(MAX_WORDS, _PROBE))


@inner
def _also_there(probes: Records, taken: int, there: int) -> float:
    """Return the weight of the query's words outside `taken` that a signature seems to hold."""
    weight = 0.0
    for at in range(len(probes)):
        probe = probes[at]
        absent = (probe["by_sound"] & ~there != 0) & (probe["by_group"] & ~there != 0)
        if not absent and not taken >> probe["at"] & 1:
            weight += probe["weight"]
    return weight


@inner
def _is_promising(
    weight: float, also: float, our_rest: float, their_rest: float, hopeful: bool
) -> bool:
    """Weigh the word found, and those that seem to be there too, against what would be left.

    A close spelling that leads to few names is `hopeful`: the index may have missed another word.
    """
    ours, theirs = our_rest - also, max(their_rest - also, 0.0)
    conflict, extra = _HOPEFUL if hopeful else _STRICT
    doubt = conflict * min(ours, theirs) + extra * abs(ours - theirs)
    return weight + also >= doubt + min(_SPARE, ours + theirs)


@inner
def _trust(alike: float, reach: float) -> float:
    return reach * (1 - _DISTRUST * (1 - alike))


@inner
def _lightest(probes: Records) -> int:
    """Return the commonest of several words. The others find the names that have more than it."""
    lightest = 0
    for at in range(len(probes)):
        if probes[at]["weight"] < probes[lightest]["weight"]:
            lightest = at
    return probes[lightest]["at"] if len(probes) > 1 else -1


@inner
def _pick_by_words(
    index: WordIndex, words: Records, probes: Records, work: Workspace, marks: Marks, reach: float
) -> int:
    rows, starts, shift = index.near_words
    total, count, began = mask_weight(words, (1 << len(words)) - 1), 0, marks.clock[0]
    lightest = _lightest(probes)
    for probe in probes:
        word: Any = words[probe["at"]]
        bit, rest = 1 << probe["at"], total - probe["weight"]
        marks.clock[0] += 1
        sound, now = sound_key(word, -1), marks.clock[0]
        selective = word["sound_size"] >= _SELECTIVE or word["group"] != 0
        for key in work.word_keys[: word_keys(word, work.costs, work.word_keys)]:
            for at in range(starts[key >> shift], starts[(key >> shift) + 1]):
                row = rows[at]
                if row["key"] != key:
                    continue
                trusted = selective or row["sound"] == sound
                most = 1.0 if trusted else _UNSEEN_ALIKE
                weight = word["weight"] * _trust(most, reach)
                also = _also_there(probes, bit, row["signature"])
                if not _is_promising(weight, also, rest, row["rest"], trusted):
                    continue
                if marks.words[row["word"]] == now:
                    continue
                marks.words[row["word"]] = now
                first = int(index.posting_starts[row["word"]])
                stop = int(index.posting_starts[row["word"] + 1])
                if probe["at"] == lightest and stop - first > _MANY_NAMES:
                    continue
                other = index.vocabulary[row["word"]]
                alike = min(most, similarity(word, other, _LEAST_ALIKE, work.costs, work.rows))
                hopeful = alike >= _HOPEFUL_ALIKE and stop - first <= _FEW_NAMES
                trust = _trust(alike, reach)
                for posting in index.postings[first : stop if alike else first]:
                    weight = min(word["weight"], posting["weight"]) * trust
                    also = _also_there(probes, bit, posting["signature"])
                    if (
                        _is_promising(weight, also, rest, posting["rest"], hopeful)
                        and marks.names[posting["name"]] <= began
                    ):
                        marks.names[posting["name"]], marks.picked[count] = now, posting["name"]
                        count += 1
    return count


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
    rows, starts, shift = index.phrases
    total, now = mask_weight(words, (1 << len(words)) - 1), marks.clock[0]
    began, keys = now - len(probes), work.phrase_keys
    for phrase in range(phrase_keys(words, work.costs, work.joined[0], keys)):
        key, mask = keys[phrase, 0] ^ (1 - keys[phrase, 2]), keys[phrase, 1]
        ours, trust = mask_weight(words, mask), _trust(_UNSEEN_ALIKE, reach)
        first, stop = int(starts[key >> shift]), int(starts[(key >> shift) + 1])
        while first < stop and rows[first]["key"] < key:
            first += 1
        while first < stop and rows[stop - 1]["key"] > key:
            stop -= 1
        for at in range(first, stop):
            row = rows[at]
            summary: Any = index.summaries[row["name"]]
            also = _also_there(probes, mask, summary["signature"])
            weight, rest = max(ours, row["weight"]), summary["total"] - row["weight"]
            if (
                _is_promising(
                    weight * trust, also, total - ours, rest, stop - first <= _FEW_PHRASES
                )
                and marks.names[row["name"]] <= began
            ):
                marks.names[row["name"]], marks.picked[count] = now, row["name"]
                count += 1
    return count


@inner
def _pick(index: WordIndex, words: Records, work: Workspace, marks: Marks, reach: float) -> int:
    """Put the numbers of the promising names in `marks.picked`, and return how many there are."""
    cores = 0
    for at in range(len(words)):
        repeats = 0
        for before in range(at):
            repeats += same_text(words[at], words[before])
        # A word said over and over would seem to be in every name that has it once.
        if words[at]["role"] == CORE and repeats < 2:
            probe = marks.probes[cores]
            by_sound, by_group = signature(words[at], work.costs)
            if words[at]["size"] == 1:
                by_sound = 0  # an initial could go with any name
            probe["by_sound"], probe["by_group"] = by_sound, by_group
            probe["weight"], probe["at"] = words[at]["weight"], at
            cores += 1
    count = _pick_by_words(index, words, marks.probes[:cores], work, marks, reach)
    return _pick_by_phrases(index, words, marks.probes[:cores], work, marks, reach, count)


@entry
def search_words(
    index: WordIndex,
    queries: NameTable,
    work: Workspace,
    marks: Marks,
    reach: float,
    pairs: Ints,
    measures: Floats,
) -> int:
    """Write rows of query and name, and their measures. Infinite `reach` compares every name.

    Returns the number of rows. Unless that is under the room for them, some were not written.
    """
    found, every = 0, reach == np.inf
    for query in range(len(queries.names)):
        start, size = queries.names[query]["start"], queries.names[query]["size"]
        words = queries.words[start : start + size]
        for at in range(len(marks.names) if every else _pick(index, words, work, marks, reach)):
            name, row = at if every else marks.picked[at], min(found, len(pairs) - 1)
            measure(queries, query, index.table, name, work, measures[row])
            left = min(measures[row, WEIGHT_LEFT], measures[row, WEIGHT_LEFT + 1])
            if measures[row, AGREED] > left:
                pairs[row, 0], pairs[row, 1] = query, name
                found += 1
    return found
