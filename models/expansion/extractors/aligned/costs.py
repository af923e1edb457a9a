"""What each letter, skipped word and punctuation mark adds to an alignment."""

from ....jit.compiling import inlined, inner
from .weights import IMPOSSIBLE, Weights
from .words import (
    ARTICLE,
    BRACKET,
    CAPITAL,
    COLON,
    COMMA,
    COMMON,
    CONJUNCTION,
    DIGIT,
    END,
    FLAT,
    GAP,
    HYPHEN,
    KIND,
    LINE,
    PIECE,
    PLURAL,
    QUOTE,
    SHAPE,
    SMALL,
    SMALL_WORD,
    START,
    SYMBOL,
    TITLED,
    Ints,
)

_VOWELS = sum(1 << (ord(vowel) - 64) for vowel in "AEIOU")


@inlined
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
def is_number_of(characters: Ints, words: Ints, word: int, letters: Ints) -> bool:
    """Say whether a word is a number that the short form has: "1", "II", "third"."""
    number = words[word, SYMBOL]
    if not number and words[word, KIND] & PIECE:
        number = characters[words[word, START], FLAT]
    for index in range(len(letters) if number else 0):
        if letters[index, SHAPE] == DIGIT and letters[index, FLAT] == number:
            return True
    return False


@inlined
def skip_cost(characters: Ints, words: Ints, word: int, letters: Ints, w: Weights) -> float:
    """Return the cost of a word in which no letter falls."""
    kind = words[word, KIND]
    if kind & SMALL_WORD:
        return w.skip_small
    if is_number_of(characters, words, word, letters):
        return w.skip_reordered
    if kind & PIECE:
        return w.skip_locant if words[word + 1, GAP] == HYPHEN else w.skip_piece
    if (words[word, GAP] | words[word + 1, GAP]) & HYPHEN:
        return w.skip_hyphenated
    if kind & TITLED:
        return w.skip_name
    return w.skip_common if kind & COMMON else w.skip_word


@inlined
def missing_cost(letters: Ints, index: int, w: Weights) -> float:
    """Return the cost of a letter that falls nowhere."""
    shape = letters[index, SHAPE]
    if shape == PLURAL:
        return 0.0
    cost = w.missing_digit if shape == DIGIT else w.missing_capital
    if shape == SMALL and (letters[0, SHAPE] == CAPITAL or letters[-1, SHAPE] != SMALL):
        cost = w.missing_small
    return cost + (w.missing_first if index == 0 else 0.0)


@inlined
def stands_for(characters: Ints, words: Ints, word: int, letters: Ints, index: int) -> bool:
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


@inlined
def letter_gain(
    characters: Ints, words: Ints, word: int, at: int, written: int, compounds: bool, w: Weights
) -> tuple[float, float]:
    """Return what a letter earns at an offset, and the cost of it being the word's first used.

    `written` is its shape in the short form.
    """
    if written == PLURAL:
        return (w.plural if at + 1 == words[word, END] else IMPOSSIBLE), 0.0
    if at == words[word, START]:
        small = words[word, KIND] & SMALL_WORD > 0 and not words[word, KIND] & TITLED
        return (w.small_word_initial if small and written == CAPITAL else w.initial), 0.0
    shape, before = characters[at, SHAPE], characters[at - 1, SHAPE]
    if shape != before and (shape != SMALL or before == DIGIT):
        return w.marked, 0.0
    if shape != SMALL:
        return w.adjacent, w.headless
    vowel = characters[at, FLAT] < 91 and _VOWELS >> (characters[at, FLAT] - 64) & 1
    return (w.inner_vowel if vowel else w.inner_consonant) + w.compound * compounds, w.headless
