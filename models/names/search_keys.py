"""Hash keys that near spellings of a word share, and tables to look them up in."""

from typing import Any, NamedTuple

import numpy as np

from .compiling import inner
from .instructions import prefetch
from .layout import CORE, MOST_INITIALS, MOST_JOINED, Floats, Ints, Records
from .pairing import span_mask
from .similarity import join_words
from .sounds import FAMILY
from .weights import RARITY

KEY_BITS = 31
_KEY_MASK = (1 << KEY_BITS) - 1
# Each kind of key starts its hash from another number.
_SKELETON, _SOUND, _GROUP, _TEXT = 1, 2, 3, 4
_COMMON = RARITY.common_word
_SIGNED_CONSONANTS = 3
_OPENING = 5
"""Long words that begin with these many consonants alike may end as they please."""
_SELECTIVE = 4
"""A skeleton of this many consonants still narrows the search with one of them missing."""


class KeyTable(NamedTuple):
    """Records sorted by their `key`; `starts[key >> shift]` is where to begin looking."""

    entries: Records
    starts: Ints
    shift: int


def key_table(entries: Records) -> KeyTable:
    """Sort records that have a `key` field into a table."""
    entries = entries[np.argsort(entries["key"], kind="stable")]
    bits = max(len(entries) // 2, 1).bit_length()
    shift = KEY_BITS - bits
    starts = np.searchsorted(entries["key"], np.arange((1 << bits) + 1) << shift)
    return KeyTable(entries, starts.astype(np.int64), shift)


@inner
def prefetch_buckets(table: KeyTable, keys: Ints) -> None:
    """Start loading where each key's records begin."""
    for key in keys:
        prefetch(table.starts, key >> table.shift)
    for key in keys:
        prefetch(table.entries, table.starts[key >> table.shift])


@inner
def _mix(key: int, value: int) -> int:
    key = ((key ^ int(value)) * 1_540_483_477 + 97) & _KEY_MASK
    return key ^ (key >> 15)


@inner
def _skeleton_key(word: Any, skipped: int, costs: Floats) -> tuple[int, int]:
    """Hash the families of the consonants but one; returns the key and the skeleton's length."""
    key, size, previous = _SKELETON << 20, 0, 0
    for at in range(word["sound_size"]):
        family = int(costs[word["sound"][at], FAMILY])
        if family and family != previous:
            key = key if size == skipped else _mix(key, family)
            size += 1
        previous = family
    return key, size


@inner
def _sound_key(word: Any, skipped: int) -> int:
    """Hash the respelled word, less the letter at `skipped`."""
    key = _SOUND << 20
    for at in range(word["sound_size"]):
        key = key if at == skipped else _mix(key, word["sound"][at])
    return key


@inner
def _opening_key(word: Any, costs: Floats, consonants: int) -> int:
    """Hash the families of so many first consonants; of a word with none, the sound."""
    key, size, previous = _SKELETON << 20, 0, 0
    for at in range(word["sound_size"]):
        family = int(costs[word["sound"][at], FAMILY])
        if family and family != previous and size < consonants:
            key, size = _mix(key, family), size + 1
        previous = family
    return key if size else _sound_key(word, -1)


@inner
def _text_key(word: Any, letters: int, skipped: int) -> int:
    key = _TEXT << 20
    for at in range(letters):
        key = key if at == skipped else _mix(key, word["text"][at])
    return key


@inner
def group_key(word: Any) -> int:
    """Hash the word's line of equivalents."""
    return _mix(_GROUP << 20, word["group"])


@inner
def word_keys(word: Any, costs: Floats, keys: Ints) -> int:
    """Write a word's keys and count them. Words a consonant or a typo apart share one."""
    keys[0], size = _skeleton_key(word, -1, costs)
    if word["number"] or word["sound_size"] < 2 or not size:
        keys[0] = _sound_key(word, -1)
    count = 1
    if word["group"]:
        keys[count] = group_key(word)
        count += 1
    if size >= _SELECTIVE:
        for skipped in range(size):
            keys[count] = _skeleton_key(word, skipped, costs)[0]
            count += 1
    if size > _OPENING:
        keys[count] = _opening_key(word, costs, _OPENING)
        count += 1
    if size <= _SELECTIVE and word["sound_size"] >= 3:
        for skipped in range(-1, int(word["sound_size"]) if word["sound_size"] > 3 else 0):
            keys[count] = _sound_key(word, skipped)
            count += 1
    if word["size"] >= 3:
        for skipped in range(-1, int(word["size"]) if word["size"] > 3 else 0):
            keys[count] = _text_key(word, word["size"], skipped)
            count += 1
    return count


@inner
def _three_bits(key: int) -> int:
    return 1 << (key & 63) | 1 << (key >> 6 & 63) | 1 << (key >> 12 & 63)


@inner
def signature(word: Any, costs: Floats) -> tuple[int, int]:
    """Return bits that most spellings of a word share, and bits that its equivalents share."""
    by_sound = _three_bits(_mix(_opening_key(word, costs, _SIGNED_CONSONANTS), 0))
    return by_sound, _three_bits(group_key(word)) if word["group"] else by_sound


@inner
def _joined_key(word: Any, costs: Floats) -> int:
    key, size = _skeleton_key(word, -1, costs)
    return key if size >= _SELECTIVE else _sound_key(word, -1)


@inner
def _put(keys: Ints, count: int, key: int, mask: int, derived: int) -> int:
    keys[count, 0], keys[count, 1], keys[count, 2] = key, mask, derived
    return count + 1


@inner
def phrase_keys(words: Records, costs: Floats, joined: Any, keys: Ints) -> int:
    """Write rows of key, mask of words and whether the key is derived; return their number.

    A word's own keys meet those derived from words run together, their initials, or a clipping.
    """
    count = 0
    for first in range(len(words)):
        word, is_core = words[first], words[first]["role"] == CORE
        if is_core and word["size"] > 1:
            count = _put(keys, count, _joined_key(word, costs), 1 << first, 0)
            count = _put(keys, count, _text_key(word, word["size"], -1), 1 << first, 0)
            for letters in range(3, min(word["size"], 6) if word["weight"] <= _COMMON else 0):
                count = _put(keys, count, _text_key(word, letters, -1), 1 << first, 1)
        has_core = is_core
        for stop in range(first + 2, min(first + MOST_JOINED, len(words)) + 1):
            has_core = has_core or words[stop - 1]["role"] == CORE
            if has_core:
                join_words(words, first, stop, joined)
                mask = span_mask(first, stop - first)
                count = _put(keys, count, _joined_key(joined, costs), mask, 1)
                count = _put(keys, count, _text_key(joined, joined["size"], -1), mask, 1)
        key, initials = _TEXT << 20, 0
        for last in range(first, len(words) if is_core else 0):
            if words[last]["role"] == CORE and initials < MOST_INITIALS:
                key, initials = _mix(key, words[last]["text"][0]), initials + 1
                if initials >= 3:
                    count = _put(keys, count, key, span_mask(first, last + 1 - first), 1)
    return count
