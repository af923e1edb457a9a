"""Tables of rows that are sorted by a hash key, and looked up by it."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_digest

from ...jit.compiling import entry, inlined
from .layout import Arrays, Ints, Records

KEY_BITS = 31
KEY_MASK = (1 << KEY_BITS) - 1
KEYED = np.dtype([("key", "<i4"), ("check", "<i4"), ("owner", "<i4")])
"""The hash of a text in two halves, and the name or entry that has it."""


class KeyTable(NamedTuple):
    """Records sorted by their `key`; `starts[key >> shift]` is where to begin looking."""

    entries: Records
    starts: NDArray[np.int32]
    shift: int


def sorted_by_key(rows: Records) -> Records:
    """Sort by key, then owner. Stretches that are in order already cost next to nothing."""
    return rows.take(np.argsort(rows["key"].astype(np.int64) << 32 | rows["owner"], kind="stable"))


def bucket_starts(rows: Records) -> NDArray[np.int32]:
    """Return the `starts` of sorted rows."""
    bits = max(len(rows) // 4, 1).bit_length()
    sizes = np.bincount(rows["key"] >> KEY_BITS - bits, minlength=1 << bits)
    return np.append(0, sizes.cumsum()).astype(np.int32)


def key_table(rows: Records, starts: NDArray[np.int32]) -> KeyTable:
    """Put sorted rows and their `bucket_starts` together."""
    return KeyTable(rows, starts, KEY_BITS + 1 - len(starts).bit_length())


def keyed(arrays: Arrays, name: str) -> KeyTable:
    """Return one of an index's tables."""
    return key_table(arrays[name], arrays[f"{name}_starts"])


@inlined
def rows_with(table: KeyTable, key: int) -> tuple[int, int]:
    """Return where the rows that have a key start and stop."""
    rows, starts, shift = table
    first, stop = int(starts[key >> shift]), int(starts[(key >> shift) + 1])
    while first < stop and rows[first]["key"] < key:
        first += 1
    while first < stop and rows[stop - 1]["key"] > key:
        stop -= 1
    return first, stop


def hash_keys(keys: Iterable[str]) -> bytes:
    """Hash exact-name and identifier keys to eight bytes each."""
    return b"".join([xxh3_64_digest(key.encode()) for key in keys])


class Keys(NamedTuple):
    """Hashed texts, each with the position of the one who has it."""

    hashes: Ints
    owners: Ints

    @classmethod
    def of(cls, each: Sequence[Sequence[str]]) -> "Keys":
        """Hash the keys of several."""
        hashes = np.frombuffer(bytearray(hash_keys(chain.from_iterable(each))), np.int64)
        return cls(hashes, np.repeat(np.arange(len(each)), np.fromiter(map(len, each), np.int64)))

    def rows(self) -> Records:
        """Return them as `KEYED` rows."""
        rows = np.empty(len(self.hashes), KEYED)
        rows["key"], rows["check"] = self.hashes & KEY_MASK, self.hashes >> 32
        rows["owner"] = self.owners
        return rows


@entry
def _find(table: KeyTable, hashes: Ints, owners: Ints, pairs: Ints) -> int:
    """Return how many pairs there are, and write those that fit."""
    count = 0
    for at in range(len(hashes)):
        first, stop = rows_with(table, hashes[at] & KEY_MASK)
        for row in table.entries[first:stop]:
            if row["check"] == hashes[at] >> 32:
                if count < len(pairs):
                    pairs[count, 0], pairs[count, 1] = owners[at], row["owner"]
                count += 1
    return count


def owners_of(table: KeyTable, keys: Keys) -> Ints:
    """Return an asker and a listed owner for each key that they share."""
    pairs, count = np.empty((0, 2), np.int64), 256
    while count > len(pairs):
        pairs = np.empty((count, 2), np.int64)
        count = _find(table, *keys, pairs)
    return pairs[:count]


def find_keys(table: KeyTable, keys: Keys) -> list[tuple[int, int]]:
    """Return in order the pairs of an asker and a listed owner who share a key."""
    return sorted({(asker, owner) for asker, owner in owners_of(table, keys).tolist()})
