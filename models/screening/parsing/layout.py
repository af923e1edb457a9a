"""How words lie in memory for the compiled loops."""

import struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.instructions import LINE_LETTERS

Records = NDArray[Any]
Arrays = dict[str, Records]
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

MAX_LETTERS = 40
"""Of a longer word, only this many letters are compared."""
MAX_WORDS = 48
"""Sets of words are bit masks, which limits how many of a name's words are compared."""

MAX_SHORT_LETTERS = 12
MOST_JOINED = 4
MOST_INITIALS = 8
MOST_SPELLINGS = 32
MOST_LINKS = 8 * MAX_WORDS
MEASURES = 16
NUMERALS = 10_000
"""The number N, in digits or in words, is in the group of equivalents NUMERALS + N."""

# Roles. All but CORE weigh next to nothing.
CORE, LINKING, LEGAL = 0, 1, 2
# Marks of a rendered word: see `languages.pieces.Piece`; and it only fills its row of spellings.
SYLLABIC, REPEATED = 1, 2

WORD = np.dtype(
    [
        ("weight", "<f4"),  # in nats
        ("stem", "<i4"),  # hash that spellings of one word share, for counting it
        ("consonants", "<i4"),  # a bit for each family of consonants in the sound
        ("number", "<i4"),  # hash of the digits, or 0
        ("group", "<i2"),  # line of equivalents, or 0
        ("role", "i1"),
        ("vowelless", "i1"),  # from a script that leaves vowels out
        ("size", "i1"),
        ("sound_size", "i1"),
        ("text", "i1", MAX_LETTERS),
        ("sound", "i1", MAX_LETTERS),
        ("doubt", "i1"),  # hundredths to take off a rendered word's similarity
        ("marks", "i1"),
    ]
)
pack_word = struct.Struct(f"<fiIIHBBBB{MAX_LETTERS}s{MAX_LETTERS}s2x").pack

NAME = np.dtype(
    [
        ("start", "<i4"),
        ("size", "<i4"),
        ("family", "<i8"),  # mask of the words that are probably the surname
        ("rows", "<i8"),  # `size` words follow for each way to spell the name
    ]
)

LISTED = np.dtype(
    [
        ("signature", "<i8"),  # bits of its core words
        ("family", "<i8"),
        ("start", "<i4"),
        ("size", "<i4"),
        ("entry", "<i4"),
        ("is_person", "?"),
        ("is_long", "?"),  # an acronym could be made of it
        ("is_distinct", "?"),  # it is no weak alias, and more than legal forms and titles
        ("is_primary", "?"),
    ]
)

OUTLINE = np.dtype(
    [
        ("bag", "<i8"),  # of its letters
        ("weight", "<f4"),  # 0 unless it is a core word
        ("size", "i1"),  # of its sound
        ("sound", "i1"),  # the first
        ("first", "i1"),  # letter
        ("second", "i1"),
    ]
)
"""A word in a sixth of the bytes."""

PARTY = np.dtype(
    [("countries", "<i8"), ("years", "<i8"), ("is_person", "?"), ("has_acronyms", "?")]
)
"""A customer or an entry, with its countries and years of birth hashed to bits."""

SHORT = np.dtype(
    [
        ("countries", "<i8"),  # hashed to bits
        ("letters", "<i8"),
        ("odds", "<f4"),  # its part of the log odds of a match
        ("size", "<i4"),
        ("text", "i1", MAX_SHORT_LETTERS),
        ("owner", "<i4"),  # its name, if that is listed
    ]
)
pack_short_form = struct.Struct(f"<qqfi{MAX_SHORT_LETTERS}s4x").pack

LONG = np.dtype(
    [
        ("countries", "<i8"),
        ("letters", "<i8"),
        ("initials", "<i8"),
        ("core_initials", "<i8"),
        ("leading", "<i8"),  # initials up to that of the first core word
        ("name", "<i4"),
        ("size", "<i4"),  # in letters
        ("line", "<i8"),
    ]
)

LINE = np.dtype([("text", "i1", LINE_LETTERS)])
"""The first letters of a long form, with no spaces, to be compared all at once."""


# Side 0 is the customer's name and side 1 the listed one.
LINK = np.dtype(
    [("first", "<i4", 2), ("size", "<i4", 2), ("kind", "<i4"), ("alike", "<f4"), ("rank", "<f4")]
)
unpack_links = struct.Struct("<5i2f").iter_unpack


class NameTable(NamedTuple):
    """Names, each a stretch of `words`."""

    names: Records
    words: Records


class ListedTable(NamedTuple):
    """Many names, each a stretch of `words`, which are rows of the vocabulary."""

    names: Records
    words: NDArray[np.int32]
    vocabulary: Records


class Workspace(NamedTuple):
    """Scratch memory for one thread, since the compiled loops allocate none."""

    costs: Floats
    rows: Floats
    joined: Records
    chosen: Records
    listed: Records
    best: Floats
    links: Records
    measures: Floats
    skeleton: Ints
    word_keys: Ints
    phrase_keys: Ints


def new_workspace(costs: Floats) -> Workspace:
    """Allocate scratch memory."""
    return Workspace(
        costs,
        np.empty((MAX_LETTERS + 1, MAX_LETTERS + 1), np.float32),
        np.zeros(1, WORD),
        np.empty(MAX_WORDS, WORD),
        np.empty(MAX_WORDS, WORD),
        np.empty(MAX_WORDS, np.float32),
        np.empty(MOST_LINKS, LINK),
        np.empty(MEASURES, np.float32),
        np.empty(MAX_LETTERS + 1, np.int64),
        np.empty(3 * MAX_LETTERS + 5, np.int64),
        np.empty((MAX_WORDS * (5 + 2 * MOST_JOINED + MOST_INITIALS), 4), np.int64),
    )
