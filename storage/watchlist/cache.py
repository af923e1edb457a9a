"""Arrays that were derived from some lists, kept in the store while those are likely to be used.

A key is `SOURCE:KIND:CONTENT:MAKER`: the version of those lists alone, what the arrays are for,
a hash of the entries as they are screened, and a hash of all else that they depend on.
"""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, suppress
from typing import NamedTuple

import cramjam

from ...schemas.errors import StoreError
from ..store import Slot, Store
from .array_files import ArrayFolder, Arrays, from_parts, to_parts

VALUES = "watchlist-cache"
# Listing a table reads its values, so the times of writing stand in a small table of their own.
TIMES = "watchlist-cache-times"
_MAKERS_PER_KIND = 3
_PENDING_SECONDS = 3600

_log = logging.getLogger("acrostream.cache")

Build = Callable[[Arrays | None], Arrays]
"""Makes the arrays, given the newest that the same maker made of other entries, if any."""


class Key(NamedTuple):
    """Names one set of arrays."""

    source: str
    kind: str
    content: str
    maker: str

    def __str__(self) -> str:
        return ":".join(self)


class Cache:
    """Looks on the local disk, then in the store. What is damaged counts as absent."""

    def __init__(self, store: Store, *, on_disk: bool) -> None:
        self._store = store
        self._folder = ArrayFolder(store.cache_folder) if on_disk and store.cache_folder else None

    def get(self, key: Key, build: Build | None) -> Arrays | None:
        """Return the arrays. With `build`, missing ones are made and kept."""
        with ExitStack() as stack:
            try:
                if self._folder:
                    stack.enter_context(self._folder.turn(str(key)))
            except OSError as error:
                self._do_without_folder(error)
            arrays = self._read(key)
            if arrays is None and build:
                arrays = self._mapped(key, build(self._earlier(key)))
                self._write(key, arrays)
            elif arrays is not None and not self._store.get(VALUES, str(key)):
                self._write(key, arrays)  # The store was emptied, and other hosts need them.
            return arrays

    def _do_without_folder(self, error: OSError) -> None:
        _log.warning("the index stays in each process's memory; see ACROSTREAM_CACHE: %s", error)
        self._folder = None

    def _read(self, key: Key) -> Arrays | None:
        if self._folder and (arrays := self._folder.read(str(key))):
            return arrays
        if not self._store.get(VALUES, str(key)):
            return None
        if self._folder:
            try:
                self._folder.write(str(key), self._parts(key))
                return self._folder.read(str(key))
            except OSError as error:
                self._do_without_folder(error)
        return from_parts(self._parts(key))

    def _mapped(self, key: Key, arrays: Arrays) -> Arrays:
        if self._folder:
            try:
                self._folder.write(str(key), to_parts(arrays))
                return self._folder.read(str(key)) or arrays
            except OSError as error:
                self._do_without_folder(error)
        return arrays

    def _parts(self, key: Key) -> Iterator[bytes]:
        """Stop at a part that is missing or damaged, which the checksum then shows."""
        with suppress(cramjam.DecompressionError, ValueError):
            for number in range(int(self._store.get(VALUES, str(key)) or 0)):
                if not (part := self._store.get(VALUES, f"{key}:{number}")):
                    return
                yield bytes(cramjam.zstd.decompress(part))

    def _earlier(self, key: Key) -> Arrays | None:
        for other in _newest_first(self._store):
            if other != key and (other.kind, other.maker) == (key.kind, key.maker):
                return self._read(other)
        return None

    def _write(self, key: Key, arrays: Arrays) -> None:
        """Write a part at a time, since Redis answers nobody else meanwhile, and the count last."""
        store, now, count = self._store, repr(time.time()).encode(), 0
        # A store that is full or read-only only costs other hosts some time.
        with suppress(StoreError):
            rivals = [one for one in _newest_first(store) if one[:2] == key[:2] and one != key]
            _remove(store, rivals[_MAKERS_PER_KIND - 1 :])
            try:
                for count, part in enumerate(to_parts(arrays), 1):
                    name, packed = f"{key}:{count - 1}", bytes(cramjam.zstd.compress(part, 1))
                    store.write({(VALUES, name): packed, (TIMES, name): now})
                store.write({(VALUES, str(key)): str(count).encode(), (TIMES, str(key)): now})
            except StoreError:
                _remove(store, [key])


def expired_caches(
    store: Store, *, wanted: Collection[str], retired: Collection[str]
) -> dict[Slot, None]:
    """Return the changes that drop the caches of all but the wanted sources.

    A recent one of an unknown source stays: another loader may be about to make it live.
    """
    cutoff = time.time() - _PENDING_SECONDS
    return _removal(
        [
            name
            for name, written in _times(store).items()
            if (source := name.partition(":")[0]) not in wanted
            and (source in retired or written < cutoff)
        ]
    )


def _times(store: Store) -> dict[str, float]:
    def seconds(value: bytes) -> float:
        try:
            return float(value)
        except ValueError:
            return 0

    return {name: seconds(value) for name, value in store.items(TIMES)}


def _newest_first(store: Store) -> list[Key]:
    times = _times(store)
    names = (name.split(":") for name in sorted(times, key=times.__getitem__, reverse=True))
    return [Key(*fields) for fields in names if len(fields) == len(Key._fields)]


def _remove(store: Store, keys: Collection[Key]) -> None:
    if keys:
        own = tuple(map(str, keys))
        store.write(_removal([name for name in _times(store) if name.startswith(own)]))


def _removal(names: Collection[str]) -> dict[Slot, None]:
    return {(table, name): None for name in names for table in (VALUES, TIMES)}
