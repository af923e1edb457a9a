"""Pick the listed names that share enough with a query to be worth comparing.

A name that is picked from a list is also picked from any part of that list.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import inlined, inner
from ...jit.instructions import prefetch
from ..parsing.keys import rows_with
from ..parsing.layout import CORE, MAX_WORDS, Floats, Ints, Records, Workspace
from ..parsing.weights import PRUNING, RARITY
from .estimate import Outlines, new_outlines, note_near
from .index import WordIndex, mask_weight
from .letter_bags import joined_bag, likely_edit_cost
from .near_words import NearNotes, near_words, new_notes
from .pruning import PROBE, all_also_there, also_there, is_promising, trust_in
from .search_keys import phrase_keys, prefetch_buckets, signature
from .similarity import same_text

_HOPEFUL_ALIKE, _UNSEEN_ALIKE = PRUNING.hopeful_alike, PRUNING.unseen_alike
_FEW_NAMES, _MANY_NAMES, _FEW_PHRASES = PRUNING.few_names, PRUNING.many_names, PRUNING.few_phrases
_COMMON, _LIGHT_SHARE, _JOINED_ALIKE = RARITY.common_word, PRUNING.light_share, PRUNING.joined_alike
_POSTINGS_AT_ONCE = 512

Found = tuple[float, int, float, bool]
"""Words of a query that were found: their weight, their mask, the others' weight, and whether
they are `hopeful`."""


class Marks(NamedTuple):
    """One thread's notes. `names` has the tick of the `clock` at which each was last picked."""

    clock: Ints
    names: Ints
    picked: Ints
    probes: Records
    notes: NearNotes
    outlines: Outlines
    also: Floats
    promising: NDArray[np.bool_]


def new_marks(index: WordIndex) -> Marks:
    """Allocate notes for an index."""
    clock, names, picked = (np.zeros(size, np.int64) for size in (1, *[len(index.totals)] * 2))
    also, promising = np.empty(_POSTINGS_AT_ONCE, np.float32), np.empty(_POSTINGS_AT_ONCE, np.bool_)
    probes, notes = np.empty(MAX_WORDS, PROBE), new_notes(index.spellings)
    return Marks(clock, names, picked, probes, notes, new_outlines(index), also, promising)


@inner
def _lightest(probes: Records, total: float) -> int:
    """Mask the commonest of several words. The others find the names that have more than these."""
    mask, weight = 0, 0.0
    for _ in range(len(probes) - 1):
        least, lightest = np.inf, 0
        for probe in probes:
            if probe["weight"] < least and not mask >> probe["at"] & 1:
                least, lightest = probe["weight"], probe["at"]
        weight += least
        if mask and weight > _LIGHT_SHARE * total:
            break
        mask |= 1 << lightest
    return mask


@inlined
def pick(marks: Marks, name: int, count: int) -> int:
    """Add a name to the `count` that are picked, unless it is among them."""
    if marks.names[name] == marks.clock[0]:
        return count
    marks.names[name], marks.picked[count] = marks.clock[0], name
    return count + 1


@inlined
def _names_with(index: WordIndex, word: int) -> int:
    return int(index.posting_starts[word + 1] - index.posting_starts[word])


@inlined
def _note_near(index: WordIndex, near: Any, place: int, marks: Marks) -> None:
    """A word stands for those spelled the same, which follow it and have no postings."""
    for word in range(near["word"], len(index.outlines)):
        if word > near["word"] and _names_with(index, word):
            break
        note_near(marks.outlines, word, place, near["alike"], marks.clock[0])


@inlined
def _is_signed_apart(index: WordIndex, near: Any, probe: Any, work: Workspace) -> bool:
    """THOMSON is close to THOMPSON, but its names' signatures do not show that."""
    by_sound, by_group = signature(index.table.vocabulary[near["word"]], work)
    return by_sound != probe["by_sound"] and by_group != probe["by_group"]


@inlined
def _pick_by_postings(
    index: WordIndex, word: int, found: Found, probes: Records, marks: Marks, count: int
) -> int:
    weight, mask, rest, hopeful = np.float32(found[0]), found[1], np.float32(found[2]), found[3]
    end, block = index.posting_starts[word + 1], len(marks.also)
    for first in range(index.posting_starts[word], end, block):
        stop = min(first + block, end)
        rests, also, promising = index.rests[first:stop], marks.also, marks.promising
        all_also_there(probes, mask, index.posting_signatures[first:stop], also)
        for at in range(len(rests)):
            promising[at] = is_promising(weight, also[at], rest, rests[at], hopeful)
        for at in range(len(rests)):
            if promising[at]:
                count = pick(marks, index.posting_names[first + at], count)
    return count


@inner
def _pick_by_words(
    index: WordIndex,
    words: Records,
    probes: Records,
    work: Workspace,
    marks: Marks,
    reach: float,
    count: int,
) -> int:
    total = mask_weight(words, (1 << len(words)) - 1)
    lightest = _lightest(probes, total)
    for probe in probes:
        word: Any = words[probe["at"]]
        bit, rest = 1 << probe["at"], total - probe["weight"]
        nears = marks.notes.near[: near_words(index.spellings, word, work, marks.notes)]
        for near in nears:
            prefetch(index.posting_starts, near["word"])
            prefetch(index.weights, near["word"])
            prefetch(marks.outlines.nearness, near["word"])
        for near in nears:
            prefetch(index.posting_signatures, index.posting_starts[near["word"]])
            prefetch(index.rests, index.posting_starts[near["word"]])
        hopes = _FEW_NAMES
        for near in nears:
            names, alike = _names_with(index, near["word"]), near["alike"]
            _note_near(index, near, probe["at"], marks)
            is_left_to_others = lightest & bit and names > _MANY_NAMES
            if not is_left_to_others or _is_signed_apart(index, near, probe, work):
                hopeful = alike >= _HOPEFUL_ALIKE and names <= hopes
                hopes -= names * hopeful
                weight = min(word["weight"], index.weights[near["word"]]) * trust_in(alike, reach)
                found = (weight, bit, rest, hopeful)
                count = _pick_by_postings(index, near["word"], found, probes, marks, count)
    return count


@inlined
def _has_key(index: WordIndex, row: Any, is_clipping: bool) -> bool:
    """Only common words are clipped, and which those are depends on the other lists."""
    return not is_clipping or float(index.weights[row["owner"]]) <= _COMMON


@inlined
def _may_be_alike(bag: int, other: int, size: int) -> bool:
    """Most words with the same consonants are far apart. Keys that are not by sound have no bag."""
    return not bag or likely_edit_cost(bag, other) <= (1 - _JOINED_ALIKE) * size


@inlined
def _span_weight(index: WordIndex, row: Any, our_bag: int) -> float:
    """Return the weight of some words of a name, or -1 if they are unlike ours."""
    first, weight, bag, size = index.table.names[row["owner"]]["start"] + row["first"], 0.0, 0, 0
    for word in index.table.words[first : first + row["size"]]:
        outline: Any = index.outlines[word]
        weight, size = weight + outline["weight"], size + outline["size"]
        bag = joined_bag(bag, outline["bag"])
    return weight if _may_be_alike(our_bag, bag, size) else -1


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
        mask, is_own, bag = keys[phrase, 1], not keys[phrase, 2], keys[phrase, 3]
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
            theirs: Any = index.outlines[row["owner"]]
            if _has_key(index, row, is_own) and _may_be_alike(bag, theirs["bag"], theirs["size"]):
                weight = max(ours, theirs["weight"]) * trust
                found = (weight, mask, total - ours, hopeful)
                count = _pick_by_postings(index, row["owner"], found, probes, marks, count)
        for row in of_names:
            prefetch(index.table.names, row["owner"])
            prefetch(index.totals, row["owner"])
        for row in of_names:
            prefetch(index.table.words, index.table.names[row["owner"]]["start"])
        for row in of_names:
            name = int(row["owner"])
            also = also_there(probes, mask, index.table.names[name]["signature"])
            weight = _span_weight(index, row, bag)
            rest = index.totals[name] - weight
            if weight >= 0 and is_promising(
                max(ours, weight) * trust, also, total - ours, rest, hopeful
            ):
                count = pick(marks, name, count)
    return count


@inner
def pick_names(
    index: WordIndex, words: Records, work: Workspace, marks: Marks, reach: float, count: int
) -> int:
    """Add the promising names to the `count` in `marks.picked`, and return how many there are."""
    cores = 0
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
    count = _pick_by_words(index, words, marks.probes[:cores], work, marks, reach, count)
    return _pick_by_phrases(index, words, marks.probes[:cores], work, marks, reach, count)
