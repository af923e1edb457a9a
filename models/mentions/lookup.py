"""Which entries have a key, such as a word of their names. It is far cheaper than the matcher."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ...schemas.entities import Entity
from ..screening.parsing.keys import KEY_MASK, KeyTable, hash_keys

Owners = NDArray[np.int32]
"""The numbers of some entries, rising."""

NOBODY: Owners = np.empty(0, np.int32)
_REMEMBERED = 65_536


class Lookup:
    """The tables of a version's segments, as one. Entries are numbered through them."""

    def __init__(self, segments: Sequence[tuple[Sequence[Entity], KeyTable]]) -> None:
        self._entities = [entities for entities, _ in segments]
        self._firsts = [0, *accumulate(map(len, self._entities))]
        tables = [
            (first, rows, rows["key"].data, starts.data, shift)
            for first, (_, (rows, starts, shift)) in zip(self._firsts, segments, strict=False)
        ]

        # Keys come one at a time, and a call of compiled code costs more than this search.
        @lru_cache(_REMEMBERED)
        def owners(text: str) -> Owners:
            hashed = int.from_bytes(hash_keys([text]), "little", signed=True)
            key, found = hashed & KEY_MASK, NOBODY
            for first, rows, keys, starts, shift in tables:
                start, stop = starts[key >> shift], starts[(key >> shift) + 1]
                start, stop = (
                    bisect_left(keys, key, start, stop),
                    bisect_right(keys, key, start, stop),
                )
                if start < stop:
                    own = rows[start:stop]
                    own = own["owner"][own["check"] == hashed >> 32] + first
                    found = np.concatenate((found, own)) if len(found) else own
            return found

        self.owners = owners

    def count(self, key: str) -> int:
        """Count the entries that have a key."""
        return len(self.owners(key))

    def entries(self, key: str) -> list[Entity]:
        """Read the entries that have a key, in order of list and id."""
        found: list[Entity] = []
        for owner in self.owners(key).data:
            segment = bisect_right(self._firsts, owner) - 1
            found.append(self._entities[segment][owner - self._firsts[segment]])
        return sorted(found, key=lambda entity: (entity.list, entity.id))


def in_both(some: Owners, others: Owners) -> Owners:
    """Intersect them, in time that follows the smaller."""
    few, many = sorted((some, others), key=len)
    return few[many.take(many.searchsorted(few), mode="clip") == few] if len(few) else few
