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

UNSIGNED = 0x7FFFFFFF
"""Compiled code does not test an index masked with it for being negative."""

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
    while min(lexicon[slot, 0], lexicon[slot, 0] ^ value):  # Neither empty nor its own.
        slot = (slot + 1) & (len(lexicon) - 1)
    return slot


@compiled
def split_codes(
    codes: Ints, alphabet: Ints, lexicon: NDArray[np.int64], compounds: bool, sizes: Ints
) -> tuple[Ints, Ints, Ints]:
    """Do the work of `split`, for texts of these sizes."""
    characters = np.empty((len(codes), 3), dtype=np.int32)
    words = np.empty((len(codes) // 2 + 2 * len(sizes), 5), dtype=np.int32)
    edges = np.empty(len(codes) + 1, dtype=np.int32)
    bounds = np.zeros((len(sizes) + 1, 2), dtype=np.int32)
    for number in range(len(sizes)):
        start, first = bounds[number, 0], bounds[number, 1]
        end = start + sizes[number]
        own_characters, own_words = characters[start:end], words[first:]
        own_codes, previous = codes[start:end], 0
        count = _scan(own_codes, alphabet, own_characters, edges)
        for word in range(count):
            own_words[word, START], own_words[word, END] = edges[2 * word], edges[2 * word + 1]
            own_words[word, GAP] = _gap(own_codes, alphabet, previous, edges[2 * word])
            _classify(own_characters, own_words, word, lexicon, compounds)
            previous = edges[2 * word + 1]
        own_words[count, START] = own_words[count, END] = end - start
        own_words[count, KIND], own_words[count, GAP], own_words[count, SYMBOL] = 0, STOP, 0
        bounds[number + 1, 0], bounds[number + 1, 1] = end, first + count + 1
    return characters, words[: bounds[-1, 1]], bounds


@inner
def _scan(codes: Ints, alphabet: Ints, characters: Ints, edges: Ints) -> int:
    """Fill in the characters, and the start and end of each word in turn. Count the words."""
    count = depth = 0
    for at in range(len(codes)):
        code = codes[at] & UNSIGNED
        if code < len(alphabet):
            flat, shape = alphabet[code, FLAT], alphabet[code, SHAPE]
            depth += alphabet[code, DEPTH]
        else:
            flat, shape = code, SMALL if 0x3040 <= code < 0xD800 else OTHER
        characters[at, FLAT], characters[at, SHAPE], characters[at, DEPTH] = flat, shape, depth
        # Written at every character and kept at an edge, which is quicker than a branch.
        edges[count & UNSIGNED] = at
        count += (count & 1) ^ (shape != OTHER)
    edges[count] = len(codes)
    return (count + 1) // 2


@inlined
def _gap(codes: Ints, alphabet: Ints, start: int, end: int) -> int:
    gap = 0
    for at in range(start & UNSIGNED, end):
        code = codes[at] & UNSIGNED
        bits = alphabet[code, _BITS] if code < len(alphabet) else 0
        gap |= bits | (STOP if bits & gap & LINE else 0) | (COLON if bits & gap & HYPHEN else 0)
    return gap


@inlined
def _classify(
    characters: Ints, words: Ints, word: int, lexicon: NDArray[np.int64], compounds: bool
) -> None:
    start, end, gap = words[word, START], words[word, END], words[word, GAP]
    value = kind = capitals = digits = 0
    for back in range(1, end - start + 1):
        at = (end - back) & UNSIGNED
        value = (value * 131 + characters[at, FLAT]) & _HASH_MASK
        capitals += characters[at, SHAPE] == CAPITAL
        digits += characters[at, SHAPE] == DIGIT
        if compounds and back >= _MIN_HEAD_SUFFIX:
            kind |= lexicon[_slot(lexicon, value), 1] & HEAD
    slot = _slot(lexicon, value)
    kind |= lexicon[slot, 1]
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
