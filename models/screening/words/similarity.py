"""How alike two words are, from 0 to 1. Words are records of `layout.WORD`."""

from typing import Any

import numpy as np

from ...jit.compiling import inlined, inner
from ...jit.instructions import count_bits
from ..parsing.layout import MAX_LETTERS, NUMERALS, Floats, Records
from ..parsing.sounds import GAP, VOWELLESS_GAP
from ..parsing.weights import WORDS

_VOWELS = sum(1 << (letter & 31) for letter in b"AEIOU")
_ASCII = 127  # A mask, which tells the compiler that an index does not count from the end.
_ROUNDING = 1e-3
_RESPELLED, _EQUIVALENT, _CLIPPED = WORDS.respelled, WORDS.equivalent, WORDS.clipped
# One double would make every cell of the table convert back and forth.
_TRANSPOSITION, _FIRST_LETTER = np.float32(WORDS.transposition), np.float32(WORDS.first_letter)
_LONG_WORD, _PAST_LONG_WORD = WORDS.long_word, WORDS.past_long_word
_CONSONANTS_KEPT = WORDS.consonants_kept
_ONE_TYPO, _KNOWN_APART = WORDS.one_typo, WORDS.known_apart


@inlined
def same_text(one: Any, other: Any) -> bool:
    """Say whether two words have the same letters."""
    if one["size"] != other["size"]:
        return False
    at = 0
    while at < one["size"] and one["text"][at] == other["text"][at]:
        at += 1
    return at == one["size"]


@inner
def _one_typo_apart(one: Any, other: Any) -> bool:
    """A slip of the finger may break a rule of respelling, so it is looked for in the text."""
    left, right = int(one["size"]), int(other["size"])
    if abs(left - right) > 1:
        return False
    a, b = one["text"], other["text"]
    head = 0
    while head < min(left, right) and a[head] == b[head]:
        head += 1
    while min(left, right) > head and a[left - 1] == b[right - 1]:
        left, right = left - 1, right - 1
    if left - head == 2 and right - head == 2:
        return a[head] == b[head + 1] and a[head + 1] == b[head]
    return max(left, right) - head <= 1


@inner
def _edit_cost(one: Any, other: Any, most: float, costs: Floats, rows: Floats) -> float:
    """Weighted Damerau-Levenshtein distance of the sounds; gives up when past `most`."""
    a, b = one["sound"], other["sound"]
    height, width = int(one["sound_size"]), int(other["sound_size"])
    gap = VOWELLESS_GAP if one["vowelless"] != other["vowelless"] else GAP
    opening, least_before = _FIRST_LETTER * costs[a[0], b[0]], np.float32(0)
    rows[0, 0] = 0
    for j in range(width):
        rows[0, j + 1] = rows[0, j] + costs[b[j] & _ASCII, gap]
    for i in range(height):
        letter, before = a[i], a[i - 1] if i else 0
        swaps, above, row = costs[letter], rows[i], rows[i + 1]
        dropped = swaps[gap]
        left = above[0] + dropped
        row[0] = least = left
        for j in range(width):
            theirs = b[j] & _ASCII
            best = min(above[j] + swaps[theirs], above[j + 1] + dropped)
            if j and (before == theirs) & (letter == b[j - 1]):
                best = min(best, rows[i - 1, j - 1] + _TRANSPOSITION)
            row[j + 1] = left = min(best, left + costs[theirs, gap])
            least = min(least, left)
        # Every way to the end leads through this row, or over it by a transposition.
        if min(least, least_before + _TRANSPOSITION) + opening > most + _ROUNDING:
            return most + 1
        least_before = least
    return rows[height, width] + opening


@inlined
def similarity(one: Any, other: Any, least: float, costs: Floats, rows: Floats) -> float:
    """Compare spellings. Returns 0 in place of anything under `least`."""
    if same_text(one, other):
        return 1.0
    if min(one["group"], other["group"]) >= NUMERALS:
        return _RESPELLED if one["group"] == other["group"] else 0.0
    if one["number"] != other["number"]:
        return 0.0
    alike = _EQUIVALENT if one["group"] and one["group"] == other["group"] else 0.0
    size = (one["sound_size"] + other["sound_size"]) / 2
    size = min(size, _LONG_WORD + _PAST_LONG_WORD * (size - _LONG_WORD))
    letters = max(one["size"], other["size"])
    most, vowelless = (1 - least) * size, one["vowelless"] | other["vowelless"]
    if (
        abs(int(one["sound_size"]) - int(other["sound_size"])) <= 2.5 * most + 3 * vowelless
        and count_bits(int(one["consonants"] ^ other["consonants"])) <= 1 + 1.2 * most
    ):
        alike = max(alike, min(_RESPELLED, 1 - _edit_cost(one, other, most, costs, rows) / size))
    if letters >= 4 and _one_typo_apart(one, other):
        alike = max(alike, 1 - _ONE_TYPO / letters)
    if one["group"] and other["group"] and one["group"] != other["group"]:
        alike *= _KNOWN_APART
    return alike if alike >= least else 0.0


@inner
def _is_vowel(letter: int) -> bool:
    return _VOWELS >> (letter & 31) & 1 == 1


@inner
def clipping(short: Any, long: Any) -> float:
    """Score TECH for TECHNOLOGY, or SRVCS for SERVICES; else 0."""
    size = int(short["size"])
    if size < 3 or size >= long["size"] or short["number"] or short["text"][0] != long["text"][0]:
        return 0.0
    found, vowels, unbroken = 1, 0, True
    for at in range(1, long["size"]):
        letter = long["text"][at]
        if letter == short["text"][found]:
            vowels += _is_vowel(letter)
            found += 1
            if found == size:
                break
        else:
            unbroken = False
    consonants = 1
    for at in range(1, long["size"]):
        consonants += not _is_vowel(long["text"][at])
    if found < size or (not unbroken and (vowels or size < _CONSONANTS_KEPT * consonants)):
        return 0.0
    return _CLIPPED + 0.02 * min(size - 3, 4)


@inner
def join_words(words: Records, first: int, stop: int, joined: Any) -> None:
    """Write the words from `first` up to `stop` into `joined` as one."""
    size = sound_size = 0
    joined["consonants"] = joined["number"] = joined["group"] = 0
    joined["vowelless"] = words[first]["vowelless"]
    for at in range(first, stop):
        word = words[at]
        joined["consonants"] |= word["consonants"]
        joined["number"] += word["number"]
        for offset in range(min(int(word["size"]), MAX_LETTERS - size)):
            joined["text"][size] = word["text"][offset]
            size += 1
        for offset in range(min(int(word["sound_size"]), MAX_LETTERS - sound_size)):
            letter = word["sound"][offset]
            if not sound_size or letter < 65 or joined["sound"][sound_size - 1] != letter:
                joined["sound"][sound_size] = letter
                sound_size += 1
    joined["size"], joined["sound_size"] = size, sound_size
