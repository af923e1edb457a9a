"""Definitions at a distance: a name in one sentence, and its bare initials in another."""

from collections.abc import Iterable

import numpy as np

from ....compiled import compiled, inner
from ...passage import Span
from .proposals import Proposal
from .words import (
    ACRONYM,
    COMMON,
    END,
    FLAT,
    GAP,
    HYPHEN,
    KIND,
    PAUSE,
    PIECE,
    SMALL_WORD,
    START,
    TITLED,
    Ints,
    Text,
    word_from,
)

_REACH_WORDS = 2_000
# Fewer letters than these are the initials of some run of words by chance.
_MIN_NAME_LETTERS = 3
_MIN_PHRASE_LETTERS = 4


def at_a_distance(text: str, arrays: Text, shorts: Iterable[Span]) -> list[Proposal]:
    """Propose a run of words whose initials are exactly those of a short form."""
    plain = [
        (start, start + len(stem), end)
        for start, end in shorts
        for stem in [text[start:end].removesuffix("s")]
        if len(stem) >= _MIN_NAME_LETTERS and stem.isalpha() and stem.isupper()
    ]
    found = _find_initials(*arrays, np.array(plain, dtype=np.int32)).tolist() if plain else []
    return [
        Proposal(start, end, first, last, 0, 1.0 - 2.0 * (stem_end - start))
        for (start, stem_end, end), (first, last) in zip(plain, found, strict=True)
        if last
    ]


@compiled
def _find_initials(characters: Ints, words: Ints, shorts: Ints) -> Ints:
    """Return the span of the first capitalised name for each, or else of the first phrase."""
    found = np.zeros((len(shorts), 2), dtype=np.int32)
    for row in range(len(shorts)):
        at, end = shorts[row, 0], shorts[row, 1]
        middle = word_from(words, at)
        for first in range(
            max(0, middle - _REACH_WORDS), min(len(words) - 1, middle + _REACH_WORDS)
        ):
            if characters[words[first, START], FLAT] != characters[at, FLAT]:
                continue
            stop, titled = _spell(characters, words, first, at, end)
            if stop < 0 or words[first, GAP] == HYPHEN or words[stop, GAP] == HYPHEN:
                continue
            name = titled and not _cuts_name(words, first, stop)
            phrase = not titled and stop - first == end - at >= _MIN_PHRASE_LETTERS
            if name or (phrase and not found[row, 1]):
                found[row, 0], found[row, 1] = words[first, START], words[stop - 1, END]
            if name:
                break
    return found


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
