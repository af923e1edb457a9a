"""A cheap, model-free alignment of a short form's letters with a run of words."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ....jit.compiling import compiled, entry, inlined
from ...languages import Language
from .costs import crossing_cost, letter_gain, missing_cost, skip_cost, stands_for
from .weights import IMPOSSIBLE, RECORD, Weights
from .words import (
    ACRONYM,
    CAPITAL,
    DEPTH,
    END,
    FLAT,
    GAP,
    KIND,
    OTHER,
    PLURAL,
    SHAPE,
    SMALL,
    SPACE,
    START,
    UNSIGNED,
    Ints,
    encode,
    one_text,
    split_codes,
)

Scores = NDArray[np.float64]

MAX_LETTERS = 32
_MAX_TRACED_CHARS = 400


@compiled
def letters_of(characters: Ints, start: int, end: int) -> Ints:
    """Return the rows of a short form's letters, digits and ampersands."""
    letters = np.empty((MAX_LETTERS, 2), dtype=np.int32)
    count = 0
    for at in range(start, end):
        if characters[at, SHAPE] != OTHER and count < MAX_LETTERS:
            letters[count, FLAT], letters[count, SHAPE] = (
                characters[at, FLAT],
                characters[at, SHAPE],
            )
            count += 1
    last = count - 1
    if (
        count > 2
        and letters[last, FLAT] == ord("S")
        and letters[last, SHAPE] == SMALL != letters[last - 1, SHAPE]
    ):
        letters[last, SHAPE] = PLURAL
    return letters[:count]


@compiled
def turned(characters: Ints, start: int, end: int) -> Ints:
    """Return the letters with their suffix first, as `pHi` and `IFN-gamma` are said; or none."""
    letters = letters_of(characters, start, end)
    count = len(letters) - (len(letters) > 0 and letters[-1, SHAPE] == PLURAL)
    cut = seen = 0
    for at in range(start, end):
        if characters[at, SHAPE] != OTHER:
            cut = seen if seen and seen < count and characters[at - 1, SHAPE] == OTHER else cut
            seen += 1
    if not cut and count and letters[count - 1, SHAPE] != CAPITAL:
        cut = count - 1
        while cut and letters[cut - 1, SHAPE] == letters[count - 1, SHAPE]:
            cut -= 1
    result = np.empty((count if cut else 0, 2), dtype=np.int32)
    for index in range(len(result)):
        source = (index + cut) % count
        result[index, FLAT], result[index, SHAPE] = letters[source, FLAT], letters[source, SHAPE]
    return result


@compiled
def workspace(traced: int) -> tuple[Scores, Ints]:
    """Return tables for `align`. The second will hold the offsets of `traced` letters, or -1."""
    shape = (3, MAX_LETTERS + 1)
    return np.full(shape, IMPOSSIBLE), np.full((*shape, traced), -1, dtype=np.int32)


@entry
def align(
    characters: Ints, words: Ints, first: int, stop: int, letters: Ints, compounds: bool,
    w: Weights, scores: Scores, best: Scores, trail: Ints,
) -> None:  # fmt: skip
    """Set `scores[n]` for the span of words `first` to `first + n`, for every such span.

    `best` and `trail` come from `workspace`. Their rows are the states of the current word:
    unused so far, used, and used at its latest character. Columns count the letters spent.
    """
    count, wanted = len(letters), 0
    for index in range(count):
        wanted |= 1 << (letters[index, FLAT] & 63)
        best[0, index + 1] = best[1, index + 1] = best[2, index + 1] = IMPOSSIBLE
    best[0, 0] = 0.0
    for index in range(count):
        best[0, index + 1] = best[0, index] + missing_cost(letters, index, w)
    for word in range(first, stop):
        start, end = words[word, START], words[word, END]
        nested = characters[start, DEPTH] > characters[words[first, START], DEPTH]
        aside = nested and words[word, KIND] & ACRONYM > 0 and words[word, GAP] & SPACE > 0
        previous = start
        for at in range(start, start if aside else end):
            if at > start and not wanted >> (characters[at & UNSIGNED, FLAT] & 63) & 1:
                continue
            if at > previous + 1:
                for index in range(count + 1):
                    best[2, index] = IMPOSSIBLE
            previous = at
            for index in range(count - 1, -1, -1):
                best[2, index + 1] = IMPOSSIBLE
                letter = letters[index, FLAT]
                if letter != characters[at, FLAT] and not (
                    at == start and stands_for(characters, words, word, letters, index)
                ):
                    continue
                shape = letters[index, SHAPE]
                gain, entry = letter_gain(characters, words, word, at, shape, compounds, w)
                adjacent = gain if shape == PLURAL else max(gain, w.adjacent)
                score, row = best[0, index] + gain + entry, 0
                if best[1, index] + gain > score:
                    score, row = best[1, index] + gain, 1
                if best[2, index] + adjacent > score:
                    score, row = best[2, index] + adjacent, 2
                best[2, index + 1] = score
                for earlier in range(trail.shape[2]):
                    trail[2, index + 1, earlier] = (
                        at if earlier == index else trail[row, index, earlier]
                    )
                _improve(best, trail, 1, index + 1, score, 2, index + 1)
                for later in range(index + 1, count):
                    score = best[1, later] + missing_cost(letters, later, w)
                    _improve(best, trail, 1, later + 1, score, 1, later)
        if nested:
            skip = w.skip_definition if aside else w.skip_bracketed
        else:
            skip = skip_cost(characters, words, word, letters, w)
        crossing = crossing_cost(words, word, w) if word > first and not nested else 0.0
        for index in range(count + 1):
            best[0, index] += skip
            _improve(best, trail, 0, index, best[1, index], 1, index)
            best[0, index] += crossing
            best[1, index] = best[2, index] = IMPOSSIBLE
        scores[word - first] = best[0, count]


@inlined
def _improve(
    best: Scores, trail: Ints, row: int, index: int, score: float, from_row: int, from_index: int
) -> None:
    if trail.shape[2] and score > best[row, index]:
        for letter in range(trail.shape[2]):
            trail[row, index, letter] = trail[from_row, from_index, letter]
    best[row, index] = max(best[row, index], score)


@lru_cache(maxsize=16_384)
def fit(short: str, long: str, language: Language) -> tuple[float, tuple[int | None, ...]]:
    """Align with a whole long form. Return the score, and each letter's offset or None."""
    count, long = sum(map(str.isalnum, short)) + short.count("&"), long[:_MAX_TRACED_CHARS]
    places = np.empty(count, dtype=np.int32)
    score = _trace(*encode(short + long, language), len(short), RECORD, places)
    return score, tuple([None if place < 0 else place for place in places.tolist()])


@compiled
def _trace(
    codes: Ints, alphabet: Ints, lexicon: NDArray[np.int64], compounds: bool, short_size: int,
    w: Weights, places: Ints,
) -> float:  # fmt: skip
    places.fill(-1)
    sizes = np.empty(2, dtype=np.int32)
    sizes[0], sizes[1] = short_size, len(codes) - short_size
    both, both_words, bounds = split_codes(codes, alphabet, lexicon, compounds, sizes)
    letters = letters_of(both, 0, short_size)
    characters, words = one_text(both, both_words, bounds, 1)
    if len(letters) != len(places) or len(words) < 2:
        return IMPOSSIBLE
    scores, (best, trail) = np.empty(len(words) - 1), workspace(len(places))
    align(characters, words, 0, len(scores), letters, compounds, w, scores, best, trail)
    for index in range(len(places)):
        places[index] = trail[0, len(places), index]
    return scores[-1]
