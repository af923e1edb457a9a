"""The parts in which a version is indexed, so that a change leaves the other parts as they are."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from ...schemas.entities import Entity
from ..store import Store
from .array_files import Arrays
from .cache import Cache, Key, base_of
from .entries import Entries, ListEntries
from .pointer import ListInfo, version_of

LARGE_LIST = 100_000
"""From so many entries a list is a segment. The rest share one, as each costs a search."""
_WORTH_MAPPING = 1000
_MOST_PATCHED = 0.02
"""The share of a large list's entries that may come and go before its base is built again."""
_NONE = np.empty(0, np.int64)

Build = Callable[[Entries, Arrays | None], Arrays]
"""Makes arrays of some entries, with their `hashes`. It may take rows from earlier arrays."""


class Derived(NamedTuple):
    """Arrays of some entries, which they number from 0. Those in `gone` are no longer listed."""

    arrays: Arrays
    entity: Callable[[int], Entity | None]
    gone: NDArray[np.int64] = _NONE


class Segment(NamedTuple):
    """Some lists of a version. Without a store, nothing that is derived from them is kept."""

    lists: tuple[ListInfo, ...]
    entities: Entries
    store: Store | None

    @property
    def name(self) -> str:
        """That of the large list, or else the empty one."""
        return self.lists[0].name if is_large(self.lists[0]) else ""

    def derived(self, kind: str, maker: str, build: Build) -> list[Derived]:
        """Return arrays that depend on these entries and on `maker` alone, made only once.

        After a change to a large list they come in two parts: its base, and a patch.
        """
        cache, key = self._place(kind, maker)
        with cache.turn(key):
            if found := self._parts(cache, cache.read(key)):
                return found
            return self._built(cache, key, build)

    def cached(self, kind: str, maker: str) -> list[Derived] | None:
        """Return such arrays if they have been made."""
        cache, key = self._place(kind, maker)
        with cache.turn(key):
            return self._parts(cache, cache.read(key))

    def _place(self, kind: str, maker: str) -> tuple[Cache, Key]:
        folder = self.store.cache_folder if self.store else None
        cache = Cache(self.store, folder if len(self.entities) >= _WORTH_MAPPING else None)
        content = xxh3_64_hexdigest(self.entities.hashes().data)
        # Arrays are built upon the maker's newest, which must be those of this segment.
        maker = xxh3_64_hexdigest(f"{maker} {self.name}".encode())
        return cache, Key(version_of(self.lists), kind, content, maker)

    def _parts(self, cache: Cache, arrays: Arrays | None) -> list[Derived] | None:
        if arrays is None:
            return None
        if (key := base_of(arrays)) is None:
            return [Derived(arrays, self.entities.__getitem__)]
        return self._patched(base, arrays) if (base := _base(cache, key)) else None

    def _patched(self, base: Arrays, patch: Arrays) -> list[Derived]:
        entities, added, gone = self.entities, patch["added"], patch["gone"]
        # The entries that stayed are in the same order as before.
        rows = np.zeros(len(base["hashes"]), np.int32)
        rows[gone] = -1
        rows[rows == 0] = np.delete(np.arange(len(entities)), added)

        def of_base(at: int) -> Entity | None:
            return None if (row := rows.item(at)) < 0 else entities[row]

        def of_patch(at: int) -> Entity:
            return entities[int(added[at])]

        return [Derived(base, of_base, gone), *([Derived(patch, of_patch)] if len(added) else [])]

    def _built(self, cache: Cache, key: Key, build: Build) -> list[Derived]:
        base_key = cache.newest_like(key)
        base, patch = base_key and cache.read(base_key), None
        if base and (needed := base_of(base)):
            base_key, base, patch = needed, _base(cache, needed), base
        if base and base_key and self.name:
            ours, theirs = self.entities.hashes(), base["hashes"]
            _, *shared = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
            added, gone = (
                np.delete(np.arange(len(one)), at)
                for one, at in zip((ours, theirs), shared, strict=True)
            )
            if len(added) + len(gone) <= _MOST_PATCHED * len(ours):
                new = ListEntries.of(self.name, [self.entities[at] for at in added.tolist()])
                earlier = patch if patch and len(patch["added"]) else None
                patch = build(Entries([new]), earlier) if len(new) else {}
                patch |= {"added": added, "gone": gone, **base_key.as_base()}
                return self._patched(base, cache.keep(key, patch))
        return [Derived(cache.keep(key, build(self.entities, base)), self.entities.__getitem__)]


def _base(cache: Cache, key: Key) -> Arrays | None:
    """A base that was lost may have come back as a patch of another."""
    return arrays if (arrays := cache.read(key)) and base_of(arrays) is None else None


def is_large(info: ListInfo) -> bool:
    """Say whether a list is a segment of its own."""
    return info.entities >= LARGE_LIST


def in_segments(lists: Iterable[ListInfo]) -> list[tuple[ListInfo, ...]]:
    """Group the lists of a version."""
    lists = list(lists)
    small = tuple(info for info in lists if not is_large(info))
    return [*([small] if small else []), *((info,) for info in lists if is_large(info))]
