"""The parts in which a version is indexed, so that a change leaves the other parts as they are."""

from collections.abc import Iterable
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from ..store import Store
from .array_files import Arrays
from .cache import Build, Cache, Key
from .entries import Entries
from .pointer import ListInfo, version_of

LARGE_LIST = 100_000
"""From so many entries a list is a segment. The rest share one, as each costs a search."""
_WORTH_MAPPING = 1000


class Segment(NamedTuple):
    """Some lists of a version. Without a store, nothing that is derived from them is kept."""

    lists: tuple[ListInfo, ...]
    entities: Entries
    store: Store | None

    def derived(self, kind: str, maker: str, build: Build) -> Arrays:
        """Return arrays that depend on these entries and on `maker` alone, made only once."""
        return self._get(kind, maker, build) or build(None)

    def cached(self, kind: str, maker: str) -> Arrays | None:
        """Return such arrays if they have been made."""
        return self._get(kind, maker, None)

    def _get(self, kind: str, maker: str, build: Build | None) -> Arrays | None:
        if not self.store:
            return None
        first, content = self.lists[0], xxh3_64_hexdigest(self.entities.hashes().data)
        # Arrays are built upon the maker's newest, which must be those of this segment.
        maker = xxh3_64_hexdigest(f"{maker} {first.name * is_large(first)}".encode())
        cache = Cache(self.store, on_disk=len(self.entities) >= _WORTH_MAPPING)
        return cache.get(Key(version_of(self.lists), kind, content, maker), build)


def is_large(info: ListInfo) -> bool:
    """Say whether a list is a segment of its own."""
    return info.entities >= LARGE_LIST


def in_segments(lists: Iterable[ListInfo]) -> list[tuple[ListInfo, ...]]:
    """Group the lists of a version."""
    lists = list(lists)
    small = tuple(info for info in lists if not is_large(info))
    return [*([small] if small else []), *((info,) for info in lists if is_large(info))]
