"""A cheap, model-free alignment of a short form's letters with a run of words."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ....compiled import compiled, inner
from ...languages import Language
from .weights import RECORD, Weights
from .words import (
    ACRONYM,
    ARTICLE,
    BRACKET,
    CAPITAL,
    COLON,
    COMMA,
    COMMON,
    CONJUNCTION,
    DEPTH,
    DIGIT,
    END,
    FLAT,
    GAP,
    HYPHEN,
    KIND,
    LINE,
    OTHER,
    PIECE,
    QUOTE,
    SHAPE,
    SMALL,
    SMALL_WORD,
    SPACE,
    START,
    SYMBOL,
    TITLED,
    Ints,
    split,
)

Scores = NDArray[np.float64]

IMPOSSIBLE = -1e9
MAX_LETTERS = 32
PLURAL = 4
"""A shape of its own for the `s` of `NGOs`."""

_MAX_TRACED_CHARS = 400
_VOWELS = sum(1 << (ord(vowel) - 64) for vowel in "AEIOU")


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
        and letters[last, FLAT] == 83
        and letters[last, SHAPE] == SMALL != letters[last - 1, SHAPE]
    ):
        letters[last, SHAPE] = PLURAL
    return letters[:count]


@compiled
def workspace(traced: int) -> tuple[Scores, Ints]:
    """Return tables for `align`. The second will hold the offsets of `traced` letters, or -1."""
    shape = (3, MAX_LETTERS + 1)
    return np.full(shape, IMPOSSIBLE), np.full((*shape, traced), -1, dtype=np.int32)


@inner
def crossing_cost(words: Ints, word: int, w: Weights) -> float:
    """Return the cost of a long form running on from the word before into this one."""
    gap = words[word, GAP]
    cost = w.comma * (gap & COMMA > 0) + w.colon * (gap & COLON > 0) + w.quote * (gap & QUOTE > 0)
    if gap & LINE and words[word, KIND] & TITLED:
        cost += w.line_end
    if words[word - 1, KIND] & CONJUNCTION and (
        words[word, KIND] & ARTICLE or words[word - 1, GAP] & BRACKET
    ):
        cost += w.new_phrase
    return cost


@inner
def _skip_cost(characters: Ints, words: Ints, word: int, letters: Ints, w: Weights) -> float:
    kind = words[word, KIND]
    if kind & SMALL_WORD:
        return w.skip_small
    if kind & PIECE:
        for index in range(len(letters)):
            if letters[index, SHAPE] == DIGIT and letters[index, FLAT] in (
                words[word, SYMBOL],
                characters[words[word, START], FLAT],
            ):
                return w.skip_reordered
        return w.skip_locant if words[word + 1, GAP] == HYPHEN else w.skip_piece
    if (words[word, GAP] | words[word + 1, GAP]) & HYPHEN:
        return w.skip_hyphenated
    if kind & TITLED:
        return w.skip_name
    return w.skip_common if kind & COMMON else w.skip_word


@inner
def _missing_cost(letters: Ints, index: int, w: Weights) -> float:
    shape = letters[index, SHAPE]
    if shape == PLURAL:
        return 0.0
    cost = w.missing_digit if shape == DIGIT else w.missing_capital
    if shape == SMALL and (letters[0, SHAPE] == CAPITAL or letters[-1, SHAPE] != SMALL):
        cost = w.missing_small
    return cost + (w.missing_first if index == 0 else 0.0)


@inner
def _stands_for(characters: Ints, words: Ints, word: int, letters: Ints, index: int) -> bool:
    """Say whether a letter is a symbol for a word, as in "3D", "CXO", "W3C" and "R&D"."""
    letter, start = letters[index, FLAT], words[word, START]
    if letter == words[word, SYMBOL]:
        return True
    if letter == ord("X"):
        return (
            characters[start, FLAT] == ord("E")
            and words[word, END] > start + 1
            and characters[start + 1, FLAT] == letter
        )
    repeats = (
        index > 0
        and word > 0
        and ord("2") <= letter <= ord("4")
        and letters[index - 1, SHAPE] == CAPITAL
    )
    return (
        repeats
        and letters[index - 1, FLAT]
        == characters[start, FLAT]
        == characters[words[word - 1, START], FLAT]
    )


@inner
def _inner_gain(characters: Ints, at: int, compounds: bool, w: Weights) -> tuple[float, float]:
    """Return what a letter inside a word earns, and the cost of it being the word's first used."""
    shape, before = characters[at, SHAPE], characters[at - 1, SHAPE]
    if shape != before and (shape != SMALL or before == DIGIT):
        return w.marked, 0.0
    if shape != SMALL:
        return w.adjacent, w.headless
    vowel = characters[at, FLAT] < 91 and _VOWELS >> (characters[at, FLAT] - 64) & 1
    return (w.inner_vowel if vowel else w.inner_consonant) + w.compound * compounds, w.headless


@inner
def align(
    characters: Ints, words: Ints, first: int, stop: int, letters: Ints, compounds: bool, w: Weights,
    scores: Scores, best: Scores, trail: Ints,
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
        best[0, index + 1] = best[0, index] + _missing_cost(letters, index, w)
    for word in range(first, stop):
        start, end = words[word, START], words[word, END]
        nested = characters[start, DEPTH] > characters[words[first, START], DEPTH]
        aside = nested and words[word, KIND] & ACRONYM > 0 and words[word, GAP] & SPACE > 0
        previous = start
        for at in range(start, start if aside else end):
            if at > start and not wanted >> (characters[at, FLAT] & 63) & 1:
                continue
            if at > previous + 1:
                for index in range(count + 1):
                    best[2, index] = IMPOSSIBLE
            previous = at
            for index in range(count - 1, -1, -1):
                best[2, index + 1] = IMPOSSIBLE
                letter = letters[index, FLAT]
                if letter != characters[at, FLAT] and not (
                    at == start and _stands_for(characters, words, word, letters, index)
                ):
                    continue
                if letters[index, SHAPE] == PLURAL:
                    gain, entry = (w.plural if at + 1 == end else IMPOSSIBLE), 0.0
                elif at > start:
                    gain, entry = _inner_gain(characters, at, compounds, w)
                elif words[word, KIND] & SMALL_WORD and letters[index, SHAPE] == CAPITAL:
                    gain, entry = (
                        (w.initial if characters[at, SHAPE] == CAPITAL else w.small_word_initial),
                        0.0,
                    )
                else:
                    gain, entry = w.initial, 0.0
                score, row = best[0, index] + gain + entry, 0
                if best[1, index] + gain > score:
                    score, row = best[1, index] + gain, 1
                if (
                    best[2, index] + max(gain, w.adjacent) > score
                    and letters[index, SHAPE] != PLURAL
                ):
                    score, row = best[2, index] + max(gain, w.adjacent), 2
                best[2, index + 1] = score
                for earlier in range(trail.shape[2]):
                    trail[2, index + 1, earlier] = (
                        at if earlier == index else trail[row, index, earlier]
                    )
                _improve(best, trail, 1, index + 1, score, 2, index + 1)
                for later in range(index + 1, count):
                    score = best[1, later] + _missing_cost(letters, later, w)
                    _improve(best, trail, 1, later + 1, score, 1, later)
        if nested:
            skip = w.skip_definition if aside else w.skip_bracketed
        else:
            skip = _skip_cost(characters, words, word, letters, w)
        crossing = crossing_cost(words, word, w) if word > first and not nested else 0.0
        for index in range(count + 1):
            best[0, index] += skip
            _improve(best, trail, 0, index, best[1, index], 1, index)
            best[0, index] += crossing
            best[1, index] = best[2, index] = IMPOSSIBLE
        scores[word - first] = best[0, count]


@inner
def _improve(
    best: Scores, trail: Ints, row: int, index: int, score: float, from_row: int, from_index: int
) -> None:
    if score > best[row, index]:
        best[row, index] = score
        for letter in range(trail.shape[2]):
            trail[row, index, letter] = trail[from_row, from_index, letter]


@lru_cache(maxsize=16_384)
def fit(short: str, long: str, language: Language) -> tuple[float, tuple[int | None, ...]]:
    """Align a short form with a whole long form: the score, and an offset or None for each letter."""
    significant = [
        character if character.isalnum() or character == "&" else "" for character in short
    ]
    count = len("".join(significant))
    letters = letters_of(split(short, language).characters, 0, len(short))
    characters, words = split(long[:_MAX_TRACED_CHARS], language)
    if len(letters) != count or len(words) < 2:
        return IMPOSSIBLE, (None,) * count
    scores, (best, trail) = np.empty(len(words) - 1), workspace(count)
    align(
        characters, words, 0, len(scores), letters, language.compounds, RECORD, scores, best, trail
    )
    return float(scores[-1]), tuple(
        None if place < 0 else place for place in trail[0, count].tolist()
    )
