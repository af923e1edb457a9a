"""Which entries have a key, such as a word of their names. It is far cheaper than the matcher."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from ...schemas.entities import Entity
from ..screening.parsing.keys import KEY_MASK, hash_keys, keyed
from ..screening.parsing.layout import Arrays, Ints

Owners = NDArray[np.int32]
"""The numbers of some entries, rising."""

NOBODY: Owners = np.empty(0, np.int32)
_REMEMBERED = 65_536


Part = tuple[Arrays, Callable[[int], Entity | None], Ints]
"""A table of `keys`, its entries by number, and the numbers of those that are no longer listed."""


class Lookup:
    """The tables of a version's segments, as one. Entries are numbered through them."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._entities = [entity for _, entity, _ in parts]
        self._firsts = [0, *accumulate(len(arrays["hashes"]) for arrays, _, _ in parts)]
        tables = [
            (first, keyed(arrays, "keys"), gone)
            for first, (arrays, _, gone) in zip(self._firsts, parts, strict=False)
        ]

        # Keys come one at a time, and a call of compiled code costs more than this search.
        @lru_cache(_REMEMBERED)
        def owners(text: str) -> Owners:
            hashed = int.from_bytes(hash_keys([text]), "little", signed=True)
            key, found = hashed & KEY_MASK, NOBODY
            for first, (rows, starts, shift), gone in tables:
                start, stop = starts.item(key >> shift), starts.item((key >> shift) + 1)
                keys = rows["key"].data
                start, stop = (
                    bisect_left(keys, key, start, stop),
                    bisect_right(keys, key, start, stop),
                )
                if start < stop:
                    own = rows[start:stop]
                    own = own["owner"][own["check"] == hashed >> 32]
                    own = (own[np.isin(own, gone, invert=True)] if len(gone) else own) + first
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
            part = bisect_right(self._firsts, owner) - 1
            found += filter(None, [self._entities[part](owner - self._firsts[part])])
        return sorted(found, key=lambda entity: (entity.list, entity.id))


def in_both(some: Owners, others: Owners) -> Owners:
    """Intersect them, in time that follows the smaller."""
    few, many = sorted((some, others), key=len)
    return few[many.take(many.searchsorted(few), mode="clip") == few] if len(few) else few
