"""Hash keys that near spellings of a word share."""

from typing import Any

from ...jit.compiling import inlined, inner
from ...jit.instructions import prefetch
from ..parsing.keys import KEY_BITS, KEY_MASK, KeyTable
from ..parsing.layout import CORE, MOST_INITIALS, MOST_JOINED, Ints, Records, Workspace
from ..parsing.sounds import FAMILY
from ..parsing.weights import RARITY
from .letter_bags import letter_bag
from .pairing import span_mask
from .similarity import join_words

_BASE, _SPREAD = 131, 0x61C8864680B583EB  # Products wrap round at 64 bits.
# The kinds of key.
_SKELETON, _SOUND, _GROUP, _TEXT = 1, 2, 3, 4
_COMMON = RARITY.common_word
_SIGNED_CONSONANTS = 3
_ROWS_AHEAD = 64  # By then the processor has seen the pattern. Two rows share a cache line.
_OPENING = 5
"""Long words that begin with these many consonants alike may end as they please."""
_SELECTIVE = 4
"""A skeleton of this many consonants still narrows the search with one of them missing."""


@inner
def prefetch_buckets(table: KeyTable, keys: Ints) -> None:
    """Start loading where each key's records begin."""
    for key in keys:
        prefetch(table.starts, key >> table.shift)
    for key in keys:
        first, stop = table.starts[key >> table.shift], table.starts[(key >> table.shift) + 1]
        for at in range(first, min(stop, first + _ROWS_AHEAD), 2):
            prefetch(table.entries, at)


@inlined
def _key(kind: int, value: int) -> int:
    return (value * 8 + kind) * _SPREAD >> 64 - KEY_BITS & KEY_MASK


@inlined
def _polynomial(letters: Any, first: int, stop: int) -> int:
    value = 0
    for at in range(stop - 1, first - 1, -1):
        value = value * _BASE + letters[at]
    return value


@inlined
def _letters_key(kind: int, letters: Any, size: int) -> int:
    return _key(kind, _polynomial(letters, 0, size))


@inlined
def _put_shorter(keys: Ints, count: int, kind: int, letters: Any, size: int) -> int:
    """Add the key of the letters less each one in turn. Each follows from the one before."""
    value, power = _polynomial(letters, 1, size), 1
    for at in range(size):
        keys[count + at] = _key(kind, value)
        value += (int(letters[at]) - int(letters[min(at + 1, size - 1)])) * power
        power *= _BASE
    return count + size


@inlined
def _skeleton(word: Any, work: Workspace) -> int:
    """Write the families of a word's consonants to `work.skeleton`, and count them."""
    size = previous = 0
    for at in range(word["sound_size"]):
        work.skeleton[size] = family = int(work.costs[word["sound"][at], FAMILY])
        size += (family != 0) & (family != previous)
        previous = family
    return size


@inlined
def _sound_key(word: Any) -> int:
    return _letters_key(_SOUND, word["sound"], word["sound_size"])


@inlined
def text_key(word: Any, letters: int) -> int:
    """Hash the first letters of a word."""
    return _letters_key(_TEXT, word["text"], letters)


@inlined
def group_key(word: Any) -> int:
    """Hash the word's line of equivalents."""
    return _key(_GROUP, word["group"])


@inner
def word_keys(word: Any, work: Workspace) -> int:
    """Write `work.word_keys` and count them. Words a consonant or a typo apart share one."""
    keys, size, sounds = work.word_keys, _skeleton(word, work), int(word["sound_size"])
    by_sound = word["number"] or sounds < 2 or not size
    keys[0] = _sound_key(word) if by_sound else _letters_key(_SKELETON, work.skeleton, size)
    count = 1
    if word["group"]:
        keys[count], count = group_key(word), count + 1
    if size >= _SELECTIVE:
        count = _put_shorter(keys, count, _SKELETON, work.skeleton, size)
    if size > _OPENING:
        keys[count], count = _letters_key(_SKELETON, work.skeleton, _OPENING), count + 1
    if size <= _SELECTIVE and sounds >= 3:
        keys[count], count = _sound_key(word), count + 1
    if size <= _SELECTIVE and sounds > 3:
        count = _put_shorter(keys, count, _SOUND, word["sound"], sounds)
    if word["size"] >= 3:
        keys[count], count = text_key(word, word["size"]), count + 1
    if word["size"] > 3:
        count = _put_shorter(keys, count, _TEXT, word["text"], word["size"])
    return count


@inlined
def text_keys(word: Any) -> int:
    """Count the last of `word_keys`, which are made of its letters as written."""
    return int(word["size"] >= 3) + word["size"] * int(word["size"] > 3)


@inlined
def _three_bits(key: int) -> int:
    return 1 << (key >> 13 & 63) | 1 << (key >> 19 & 63) | 1 << (key >> 25 & 63)


@inlined
def signature(word: Any, work: Workspace) -> tuple[int, int]:
    """Return bits that most spellings of a word share, and bits that its equivalents share."""
    size = min(_skeleton(word, work), _SIGNED_CONSONANTS)
    by_sound = _three_bits(
        _letters_key(_SKELETON, work.skeleton, size) if size else _sound_key(word)
    )
    return by_sound, _three_bits(group_key(word)) if word["group"] else by_sound


@inlined
def _joined_key(word: Any, work: Workspace) -> int:
    size = _skeleton(word, work)
    return _letters_key(_SKELETON, work.skeleton, size) if size >= _SELECTIVE else _sound_key(word)


@inlined
def _put(keys: Ints, count: int, key: int, mask: int, derived: int, bag: int) -> int:
    keys[count, 0], keys[count, 1], keys[count, 2], keys[count, 3] = key, mask, derived, bag
    return count + 1


@inner
def phrase_keys(words: Records, work: Workspace) -> int:
    """Write `work.phrase_keys` and count them.

    Each has the key, a mask of words, whether it is derived, and for a key by sound their bag.
    A word's own keys meet those derived from words run together, their initials, or a clipping.
    """
    keys, joined, count = work.phrase_keys, work.joined[0], 0
    for first in range(len(words)):
        word, is_core = words[first], words[first]["role"] == CORE
        if is_core and word["size"] > 1:
            count = _put(
                keys, count, _joined_key(word, work), 1 << first, 0, letter_bag(word, work.costs)
            )
            count = _put(keys, count, text_key(word, word["size"]), 1 << first, 0, 0)
            for letters in range(3, min(word["size"], 6) if word["weight"] <= _COMMON else 0):
                count = _put(keys, count, text_key(word, letters), 1 << first, 1, 0)
        has_core = is_core
        for stop in range(first + 2, min(first + MOST_JOINED, len(words)) + 1):
            has_core = has_core or words[stop - 1]["role"] == CORE
            if has_core:
                join_words(words, first, stop, joined)
                mask = span_mask(first, stop - first)
                count = _put(
                    keys, count, _joined_key(joined, work), mask, 1, letter_bag(joined, work.costs)
                )
                count = _put(keys, count, text_key(joined, joined["size"]), mask, 1, 0)
        value, power, initials = 0, 1, 0
        for last in range(first, len(words) if is_core else 0):
            if words[last]["role"] == CORE and initials < MOST_INITIALS:
                value += words[last]["text"][0] * power
                power, initials = power * _BASE, initials + 1
                if initials >= 3:
                    mask = span_mask(first, last + 1 - first)
                    count = _put(keys, count, _key(_TEXT, value), mask, 1, 0)
    return count
