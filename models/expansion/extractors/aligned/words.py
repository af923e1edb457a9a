"""Split a text into arrays of characters and words that compiled code can read."""

import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....jit.compiling import compiled, entry, inlined, inner
from ....text.folding import fold_character
from ...languages import Language

Ints = NDArray[np.int32]

# Columns of `characters`, and the shapes that one can have.
FLAT, SHAPE, DEPTH = range(3)
OTHER, SMALL, CAPITAL, DIGIT, PLURAL = range(5)  # The last is for the `s` of `NGOs`.

# Columns of `words`. SYMBOL is the digit or sign that can stand for the word.
START, END, KIND, GAP, SYMBOL = range(5)
# Bits of KIND.
ARTICLE, CONNECTOR, CONJUNCTION, COMMON, HEAD, TITLED, ACRONYM, PIECE, GENERIC, CUE = (
    1 << n for n in range(10)
)
SMALL_WORD = ARTICLE | CONNECTOR | CONJUNCTION
# Bits of GAP, which describes what lies between a word and the one before.
SPACE, HYPHEN, QUOTE, COMMA, COLON, LINE, STOP, BRACKET, DOT = (1 << n for n in range(9))
PAUSE = QUOTE | COMMA | COLON | LINE | STOP | BRACKET

PHRASE_CHARS = 4
"""A cue longer than this, unlike "or" and "is", seldom joins a short form to anything else."""

_TABLE_SIZE = 0x2100
_BITS = 3
_HASH_MASK = (1 << 55) - 1
_MIN_HEAD_SUFFIX = 4
_PUNCTUATION = {
    " ": SPACE,
    "-–": HYPHEN,
    '"“”„«»‘<>': QUOTE,
    ",": COMMA,
    ":—": COLON,
    "\n": LINE | SPACE,
    ";=\t|*•%": STOP,
    "()[]{}": BRACKET,
    ".!?": DOT,
}


class Texts(NamedTuple):
    """Texts of one language, end to end. Offsets count from the start of their own text."""

    characters: Ints
    words: Ints
    """A row for each word, and a last for the end of each text."""
    bounds: Ints
    """The first character and the first word of each text, and a row for the end."""


@cache
def _alphabet() -> Ints:
    """Give each code point its folded form, its shape, its step in depth and its bits of GAP."""
    table = np.zeros((_TABLE_SIZE, 4), dtype=np.int32)
    for code in range(_TABLE_SIZE):
        character = chr(code)
        if character.isalnum() or character == "&":
            shape = CAPITAL if character.isupper() else SMALL if character.isalpha() else DIGIT
            greek = unicodedata.name(character, "").split() if 0x391 <= code <= 0x3C9 else ()
            flat = greek[-1] if greek else fold_character(character) or character
            table[code] = ord(flat[0]), shape, 0, 0
        elif character.isspace():
            table[code, FLAT] = ord(" ")
    for characters, bits in _PUNCTUATION.items():
        table[[ord(character) for character in characters], _BITS] = bits
    table[list(b"([{"), DEPTH], table[list(b")]}"), DEPTH] = 1, -1
    return table


def _hash(word: str) -> int:
    value = 0
    for character in reversed(word):
        code = ord(character)
        value = (
            value * 131 + (int(_alphabet()[code, FLAT]) if code < _TABLE_SIZE else code)
        ) & _HASH_MASK
    return value


@lru_cache(maxsize=64)
def _lexicon(language: Language) -> NDArray[np.int64]:
    """Return an open-addressed table with rows of hash, KIND and SYMBOL."""
    lists = {
        ARTICLE: language.articles,
        CONNECTOR: language.connectors,
        CONJUNCTION: language.conjunctions | {"&"},
        COMMON: language.common_words,
        HEAD: language.name_heads,
        GENERIC: language.generic_nouns,
        CUE: {
            max(cue.split(), key=len)
            for cue in language.short_cues | language.long_cues
            if len(cue) > PHRASE_CHARS and cue.replace(" ", "").isalpha()
        }
        - language.small_words,
    }
    entries = [(word, kind, 0) for kind, words in lists.items() for word in words]
    entries += [
        (word.strip(), 0, ord(symbol[:1] or " "))
        for symbol, words in language.symbols
        for word in words.split(",")
    ]
    table = np.zeros((1 << (4 * len(entries)).bit_length(), 3), dtype=np.int64)
    for word, kind, symbol in entries:
        slot = _slot(table, value := _hash(word))
        table[slot] = value, table[slot, 1] | kind, table[slot, 2] or symbol
    return table


def encode(text: str, language: Language) -> tuple[Ints, Ints, NDArray[np.int64], bool]:
    """Return the arguments with which `split_codes` begins."""
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), dtype=np.int32)
    return codes, _alphabet(), _lexicon(language), language.compounds


def split(texts: Sequence[str], language: Language) -> Texts:
    """Read texts. Words are runs of letters and digits."""
    sizes = np.array([*map(len, texts)], dtype=np.int32)
    return Texts(*split_codes(*encode("".join(texts), language), sizes))


@compiled
def one_text(characters: Ints, words: Ints, bounds: Ints, number: int) -> tuple[Ints, Ints]:
    """Return the characters and words of one of several texts."""
    return (
        characters[bounds[number, 0] : bounds[number + 1, 0]],
        words[bounds[number, 1] : bounds[number + 1, 1]],
    )


@entry
def word_from(words: Ints, offset: int) -> int:
    """Return the first word that starts at or after an offset."""
    low, high = 0, len(words) - 1
    while low < high:
        middle = (low + high) // 2
        if words[middle, START] < offset:
            low = middle + 1
        else:
            high = middle
    return low


@inlined
def _slot(lexicon: NDArray[np.int64], value: int) -> int:
    slot = value & (len(lexicon) - 1)
    while lexicon[slot, 0] != 0 and lexicon[slot, 0] != value:
        slot = (slot + 1) & (len(lexicon) - 1)
    return slot


@compiled
def split_codes(
    codes: Ints, alphabet: Ints, lexicon: NDArray[np.int64], compounds: bool, sizes: Ints
) -> tuple[Ints, Ints, Ints]:
    """Do the work of `split`, for texts of these sizes."""
    characters = np.empty((len(codes), 3), dtype=np.int32)
    words = np.empty((len(codes) // 2 + 2 * len(sizes), 5), dtype=np.int32)
    sums = np.empty((len(words), 2), dtype=np.int64)
    bounds = np.zeros((len(sizes) + 1, 2), dtype=np.int32)
    for number in range(len(sizes)):
        start, first = bounds[number, 0], bounds[number, 1]
        end = start + sizes[number]
        own_characters, own_words = characters[start:end], words[first:]
        count = _scan(codes[start:end], alphabet, own_characters, own_words, sums)
        for word in range(count):
            _classify(own_characters, own_words, word, sums, lexicon, compounds)
        own_words[count, START] = own_words[count, END] = end - start
        own_words[count, KIND], own_words[count, GAP], own_words[count, SYMBOL] = 0, STOP, 0
        bounds[number + 1, 0], bounds[number + 1, 1] = end, first + count + 1
    return characters, words[: bounds[-1, 1]], bounds


@inner
def _scan(
    codes: Ints, alphabet: Ints, characters: Ints, words: Ints, sums: NDArray[np.int64]
) -> int:
    """Find the words, each with its hash and its counts of capitals and digits; say how many.

    The current word's row is written at every character, which is quicker than a branch.
    """
    count = depth = gap = length = value = tally = 0
    power = 1
    for at in range(len(codes)):
        code = codes[at] & 0x1FFFFF
        if code < len(alphabet):
            flat, shape, bits = alphabet[code, FLAT], alphabet[code, SHAPE], alphabet[code, _BITS]
            depth += alphabet[code, DEPTH]
        else:
            flat, shape, bits = code, SMALL if 0x3040 <= code < 0xD800 else OTHER, 0
        characters[at, FLAT], characters[at, SHAPE], characters[at, DEPTH] = flat, shape, depth
        inside = -int(shape != OTHER)  # All bits or none.
        ended = -int(length > 0) & ~inside
        count, gap = count - ended & 0x7FFFFFFF, gap & ~ended
        gap |= bits | STOP * (bits & gap & LINE > 0) | COLON * (bits & gap & HYPHEN > 0)
        length, value = length + 1 & inside, value + flat * power & inside
        tally = tally + (shape == CAPITAL) + (int(shape == DIGIT) << 32) & inside
        power = power * 131 & inside | 1
        words[count, START], words[count, END], words[count, GAP] = at + 1 - length, at + 1, gap
        sums[count, 0], sums[count, 1] = value, tally
    return count + (length > 0)


@inlined
def _classify(
    characters: Ints, words: Ints, word: int, sums: NDArray[np.int64], lexicon: NDArray[np.int64],
    compounds: bool,
) -> None:  # fmt: skip
    start, end, gap = words[word, START], words[word, END], words[word, GAP]
    slot = _slot(lexicon, sums[word, 0] & _HASH_MASK)
    kind, digits, capitals = lexicon[slot, 1], sums[word, 1] >> 32, sums[word, 1] & 0xFFFFFFFF
    suffix = 0
    for at in range(end - 1, start - 1 if compounds else end, -1):
        suffix = (suffix * 131 + characters[at, FLAT]) & _HASH_MASK
        if end - at >= _MIN_HEAD_SUFFIX:
            kind |= lexicon[_slot(lexicon, suffix), 1] & HEAD
    titled = characters[start, SHAPE] == CAPITAL
    if titled:
        kind |= TITLED
    if capitals > titled or (capitals and digits):
        kind |= ACRONYM
    if end - start == 1 or digits == end - start:
        kind |= PIECE
    if gap & HYPHEN and gap & SPACE and gap & ~(HYPHEN | SPACE | LINE) == 0 and word:
        # "micro- and macro" keeps its hyphen, while "NRB - Norvale" has a dash.
        if characters[words[word - 1, END], FLAT] == ord(" "):
            gap ^= HYPHEN | COLON
        elif not titled and not kind & CONJUNCTION:
            gap = HYPHEN  # A word broken at the end of a line.
    if gap & DOT and gap & SPACE and word and (titled or digits):
        abbreviated = (
            words[word - 1, END] - words[word - 1, START] < 5 and words[word - 1, KIND] & TITLED
        )
        gap |= COLON if abbreviated and not words[word - 1, KIND] & ACRONYM else STOP
    if gap & COMMA and not gap & SPACE:
        gap ^= COMMA | HYPHEN  # As in "4,5-bisphosphate".
    if word == 0:
        gap |= STOP
    words[word, KIND], words[word, GAP], words[word, SYMBOL] = kind, gap, lexicon[slot, 2]
