"""Customers parsed once into flat bytes, so that many can be tried against a few entries quickly.

A sketch does not depend on any list, but it does on the model version.
"""

import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...schemas.errors import StoreError
from ..alignment.clsl import Clsl
from ..jit.pieces import pieces
from .acronyms.forms import is_long_form, pack_short, short_forms
from .parsing.customers import Customer
from .parsing.keys import Keys, hash_keys
from .parsing.layout import (
    MAX_LETTERS,
    MAX_SHORT_LETTERS,
    MAX_WORDS,
    MOST_SPELLINGS,
    NAME,
    PARTY,
    SHORT,
    WORD,
    Ints,
    Records,
)
from .signals.family_names import dated_keys

_FORMAT = 2
# The format, the countries, and where the names, words and short forms end. Keys fill the rest.
_HEADER = struct.Struct("<Bqiii")
_HEADERS = np.dtype([("format", "u1"), ("countries", "<i8"), ("ends", "<i4", 3)])
_SKETCHED_NAME = np.dtype([("size", "<i4"), ("family", "<i8"), ("rows", "u1"), ("is_long", "?")])
_pack_name = struct.Struct("<iqB?").pack


class Sketches(NamedTuple):
    """Many sketches' parts end to end, and for each part the position of its sketch."""

    names: Records
    name_owners: Ints
    parties: Records
    words: Records
    long_names: Ints
    long_countries: Ints
    shorts: Records
    short_owners: Ints
    keys: Keys


def sketch(customer: Customer, clsl: Clsl) -> bytes:
    """Write all that the compiled searches need to know of a customer."""
    names, countries = customer.names, customer.all_country_bits()
    rows = b"".join(
        [_pack_name(len(n.words), n.family, 1 + len(n.spellings), is_long_form(n)) for n in names]
    )
    words = b"".join(
        [word.packed for n in names for row in (n.words, *n.spellings) for word in row]
    )
    shorts = b"".join([pack_short(f, countries, clsl) for n in names for f in short_forms(n)])
    keys = {key for name in names for key in name.keys}
    keys.update(key for name in names for key in dated_keys(customer, name))
    keys.update(given.number.key for given in customer.numbers)
    names_end = _HEADER.size + len(rows)
    words_end = names_end + len(words)
    header = _HEADER.pack(_FORMAT, countries, names_end, words_end, words_end + len(shorts))
    return b"".join((header, rows, words, shorts, hash_keys(sorted(keys))))


def _pieces(joined: Records, starts: Ints, ends: Ints, kind: np.dtype[Any]) -> Records:
    return pieces(joined, starts, ends).view(kind)


def read_sketches(sketches: Sequence[bytes]) -> Sketches:
    """Unpack sketches, checking all that the compiled loops take on trust."""
    damaged = StoreError("a kept customer's sketch is damaged, or from another release")
    sizes = np.fromiter(map(len, sketches), np.int64, len(sketches))
    if (sizes < _HEADER.size).any():
        raise damaged
    joined, starts = np.frombuffer(bytearray().join(sketches), np.uint8), np.cumsum(sizes) - sizes
    headers = _pieces(joined, starts, starts + _HEADER.size, _HEADERS)
    bounds = np.column_stack((np.full(len(sizes), _HEADER.size), headers["ends"], sizes))
    kinds = (_SKETCHED_NAME, WORD, SHORT, np.dtype("<i8"))
    counts, rests = np.divmod(np.diff(bounds), [kind.itemsize for kind in kinds])
    if (headers["format"] != _FORMAT).any() or (counts < 0).any() or rests.any():
        raise damaged
    edges = np.ascontiguousarray(bounds.T + starts)
    rows, words, shorts, keys = (
        _pieces(joined, edges[at], edges[at + 1], kind) for at, kind in enumerate(kinds)
    )
    limits = ((rows["size"], MAX_WORDS), (shorts["size"], MAX_SHORT_LETTERS))
    limits += ((words["size"], MAX_LETTERS), (words["sound_size"], MAX_LETTERS))
    limits += ((rows["rows"], MOST_SPELLINGS),)
    spelled = rows["size"] * rows["rows"]
    if spelled.sum() != len(words) or any(((v < 1) | (v > most)).any() for v, most in limits):
        raise damaged
    name_owners, _, short_owners, key_owners = (
        np.repeat(np.arange(len(sizes)), count) for count in counts.T
    )
    names = np.empty(len(rows), NAME)
    names["size"], names["family"], names["rows"] = rows["size"], rows["family"], rows["rows"]
    names["start"] = np.cumsum(spelled) - spelled
    long_names = np.flatnonzero(rows["is_long"])
    parties = np.zeros(len(names), PARTY)
    parties["countries"], parties["years"] = headers["countries"][name_owners], -1
    countries = parties["countries"][long_names]
    return Sketches(
        names,
        name_owners,
        parties,
        words,
        long_names,
        countries,
        shorts,
        short_owners,
        Keys(keys, key_owners),
    )
