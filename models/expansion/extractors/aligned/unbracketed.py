"""Pick out the bare acronyms that words beside them, or a name at a distance, might define."""

import numpy as np

from ....jit.compiling import compiled, inner
from .words import (
    ACRONYM,
    ARTICLE,
    CAPITAL,
    COMMON,
    CUE,
    END,
    FLAT,
    GAP,
    HYPHEN,
    KIND,
    PAUSE,
    PIECE,
    QUOTE,
    SHAPE,
    SMALL,
    SMALL_WORD,
    START,
    SYMBOL,
    TITLED,
    Ints,
    one_text,
)

_MENTIONS_TRIED = 2
_REACH_WORDS = 2_000
_CUE_REACH_WORDS = 3
_SPARE_WORDS = 4
# Fewer letters than these are the initials of some run of words by chance. Two will do for a
# name with an article: "the United Nations".
_MIN_NAME_LETTERS = 3
_MIN_PHRASE_LETTERS = 4


@compiled
def promising(characters: Ints, words: Ints, bounds: Ints) -> Ints:
    """Return rows of a text, a word's span, whether to look beside it, and a distant span."""
    rows = np.empty((len(words), 6), dtype=np.int32)
    count = 0
    for number in range(len(bounds) - 1):
        own_characters, own_words = one_text(characters, words, bounds, number)
        seen = np.zeros(8 * len(own_words) + 1, dtype=np.int32)
        count += _pick(own_characters, own_words, number, seen, rows[count:])
    return rows[:count]


@inner
def _pick(characters: Ints, words: Ints, number: int, seen: Ints, rows: Ints) -> int:
    count = 0
    for word in range(len(words) - 1):
        kind, start, end = words[word, KIND], words[word, START], words[word, END]
        quoted = words[word, GAP] & words[word + 1, GAP] & QUOTE
        if not kind & TITLED or not (kind & ACRONYM or quoted):
            continue
        slot = 0
        for at in range(start, end):
            slot = (slot * 131 + characters[at, FLAT]) % len(seen)
        seen[slot] += 1
        if seen[slot] > _MENTIONS_TRIED:
            continue
        near = _has_cue(words, word) or _has_initials(characters, words, word)
        first, last = _distant(characters, words, word) if seen[slot] == 1 else (0, 0)
        if near or last:
            rows[count, 0], rows[count, 1], rows[count, 2] = number, start, end
            rows[count, 3], rows[count, 4], rows[count, 5] = near, first, last
            count += 1
    return count


@inner
def _has_cue(words: Ints, word: int) -> bool:
    for other in range(
        max(0, word - _CUE_REACH_WORDS), min(len(words), word + _CUE_REACH_WORDS + 1)
    ):
        if words[other, KIND] & CUE:
            return True
    return False


@inner
def _has_initials(characters: Ints, words: Ints, word: int) -> bool:
    """Say whether the initials on one side have the first capital, and all but one more."""
    start, end = words[word, START], min(words[word, END], words[word, START] + 12)
    reach = end - start + _SPARE_WORDS
    for first, stop in (
        (max(0, word - reach), word),
        (word + 1, min(len(words) - 1, word + 1 + reach)),
    ):
        lacking = matched = 0
        for at in range(start, end):
            other = first
            letter = characters[at, FLAT]
            while other < stop and letter not in (
                characters[words[other, START], FLAT],
                words[other, SYMBOL],
            ):
                other += 1
            if other < stop:
                first, matched = other + 1, matched + 1
            elif characters[at, SHAPE] != SMALL:
                lacking += 2 if at == start or end - start < 3 else 1
        if lacking < 2 <= matched:
            return True
    return False


@inner
def _distant(characters: Ints, words: Ints, word: int) -> tuple[int, int]:
    """Return the span of the first name with just these initials, or else of the first phrase."""
    at, end = words[word, START], words[word, END]
    if characters[end - 1, SHAPE] == SMALL and characters[end - 1, FLAT] == ord("S"):
        end -= 1
    found_start = found_end = 0
    for letter in range(at, end):
        if characters[letter, SHAPE] != CAPITAL or end - at < 2:
            return 0, 0
    for first in range(max(0, word - _REACH_WORDS), min(len(words) - 1, word + _REACH_WORDS)):
        if characters[words[first, START], FLAT] != characters[at, FLAT]:
            continue
        stop, titled = _spell(characters, words, first, at, end)
        if stop < 0 or words[first, GAP] == HYPHEN or words[stop, GAP] == HYPHEN:
            continue
        announced = end - at >= _MIN_NAME_LETTERS or (
            words[first - 1, KIND] & ARTICLE > 0 and stop - first == 2
        )
        if titled and announced and not _cuts_name(words, first, stop):
            return words[first, START], words[stop - 1, END]
        if not titled and stop - first == end - at >= _MIN_PHRASE_LETTERS and not found_end:
            found_start, found_end = words[first, START], words[stop - 1, END]
    return found_start, found_end


@inner
def _spell(characters: Ints, words: Ints, first: int, at: int, end: int) -> tuple[int, bool]:
    """Return the word after those that spell the letters, or -1, and whether all have capitals."""
    word, titled, skipped = first, True, 0
    while at < end:
        kind = words[word, KIND]
        if word > first and words[word, GAP] & PAUSE:
            return -1, False
        if kind & SMALL_WORD and word > first and skipped < 2:
            skipped += 1
        elif kind & (SMALL_WORD | COMMON | ACRONYM | PIECE):
            return -1, False
        elif characters[words[word, START], FLAT] == characters[at, FLAT]:
            at, skipped = at + 1, 0
            titled &= kind & TITLED > 0 or words[word, GAP] == HYPHEN
        else:
            return -1, False
        word += 1
    return word, titled


@inner
def _cuts_name(words: Ints, first: int, stop: int) -> bool:
    before = words[first - 1, KIND] & (TITLED | SMALL_WORD | COMMON) == TITLED
    after = words[stop, KIND] & TITLED > 0
    return (before and not words[first, GAP] & PAUSE) or (after and not words[stop, GAP] & PAUSE)
