"""Arrays that were derived from some lists, kept in the store while those are likely to be used.

A key is `SOURCE:KIND:CONTENT:MAKER`: the version of those lists alone, what the arrays are for,
a hash of the entries as they are screened, and a hash of all else that they depend on.
"""

import logging
import time
from collections.abc import Collection, Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import cramjam
import numpy as np

from ...schemas.errors import StoreError
from ..store import Slot, Store
from .array_files import ArrayFolder, Arrays, from_parts, to_parts

VALUES = "watchlist-cache"
# Listing a table reads its values, so the times of writing stand in a small table of their own.
TIMES = "watchlist-cache-times"
_NEEDS = ":needs:"
_MAKERS_PER_KIND = 3
_PENDING_SECONDS = 3600

_log = logging.getLogger("acrostream.cache")


class Key(NamedTuple):
    """Names one set of arrays."""

    source: str
    kind: str
    content: str
    maker: str

    def __str__(self) -> str:
        return ":".join(self)

    def as_base(self) -> Arrays:
        """Return what other arrays add to their own, if they are of no use without these."""
        return {"base": np.frombuffer(str(self).encode(), np.uint8)}


def base_of(arrays: Arrays) -> Key | None:
    """Return the key of the arrays that these need."""
    return Key(*arrays["base"].tobytes().decode().split(":")) if "base" in arrays else None


class Cache:
    """Looks in a local folder, then in the store. What is damaged counts as absent.

    Either may be left out. Without a usable folder, arrays are in this process's own memory.
    """

    def __init__(self, store: Store | None, folder: Path | None) -> None:
        self._store, self._folder = store, ArrayFolder(folder) if folder else None

    @contextmanager
    def turn(self, key: Key) -> Generator[None]:
        """Let one process of this host at a time fetch or make the arrays."""
        with ExitStack() as stack:
            with self._unless_folder_fails():
                if self._folder:
                    stack.enter_context(self._folder.turn(str(key)))
            yield

    def read(self, key: Key) -> Arrays | None:
        """Return the arrays, if they are kept."""
        is_stored = self._store and self._store.get(VALUES, str(key))
        if self._folder and (arrays := self._folder.read(str(key))):
            if not is_stored:  # The store was emptied, and other hosts need them.
                self._write(key, arrays)
            return arrays
        if not is_stored:
            return None
        with self._unless_folder_fails():
            if self._folder:
                self._folder.write(str(key), self._parts(key))
                return self._folder.read(str(key))
        return from_parts(self._parts(key))

    def keep(self, key: Key, arrays: Arrays) -> Arrays:
        """Store arrays, and return the copy to use."""
        with self._unless_folder_fails():
            if self._folder:
                self._folder.write(str(key), to_parts(arrays))
                arrays = self._folder.read(str(key)) or arrays
        self._write(key, arrays)
        return arrays

    def newest_like(self, key: Key) -> Key | None:
        """Name the last arrays of this kind that this maker made of other entries."""
        others = (one for one in _newest_first(self._store) if one != key) if self._store else ()
        return next((one for one in others if (one.kind, one.maker) == (key.kind, key.maker)), None)

    @contextmanager
    def _unless_folder_fails(self) -> Generator[None]:
        try:
            yield
        except OSError as error:
            _log.warning("each process holds its own index; see ACROSTREAM_CACHE: %s", error)
            self._folder = None

    def _parts(self, key: Key) -> Iterator[bytes]:
        """Stop at a part that is missing or damaged, which the checksum then shows."""
        assert self._store
        with suppress(cramjam.DecompressionError, ValueError):
            for number in range(int(self._store.get(VALUES, str(key)) or 0)):
                if not (part := self._store.get(VALUES, f"{key}:{number}")):
                    return
                yield bytes(cramjam.zstd.decompress(part))

    def _write(self, key: Key, arrays: Arrays) -> None:
        """Write a part at a time, since Redis answers nobody else meanwhile, and the count last."""
        if not (store := self._store):
            return
        now, count, base = repr(time.time()).encode(), 0, base_of(arrays)
        # A store that is full or read-only only costs other hosts some time.
        with suppress(StoreError):
            rivals = [one for one in _newest_first(store) if one[:2] == key[:2] and one != key]
            _remove(store, rivals[_MAKERS_PER_KIND - 1 :])
            try:
                for count, part in enumerate(to_parts(arrays), 1):
                    name, packed = f"{key}:{count - 1}", bytes(cramjam.zstd.compress(part, 1))
                    store.write({(VALUES, name): packed, (TIMES, name): now})
                last = {(VALUES, str(key)): str(count).encode(), (TIMES, str(key)): now}
                store.write(last | ({(TIMES, f"{key}{_NEEDS}{base.source}"): now} if base else {}))
            except StoreError:
                _remove(store, [key])


def expired_caches(
    store: Store, *, wanted: Collection[str], retired: Collection[str]
) -> dict[Slot, None]:
    """Return the changes that drop the caches of all but the wanted sources, and their bases.

    A recent one of an unknown source stays: another loader may be about to make it live.
    """
    cutoff, times = time.time() - _PENDING_SECONDS, _times(store)
    expired = {
        name
        for name, written in times.items()
        if (source := name.partition(":")[0]) not in wanted
        and (source in retired or written < cutoff)
    }
    bases = {name.partition(_NEEDS)[2] for name in times.keys() - expired}
    return _removal([name for name in expired if name.partition(":")[0] not in bases])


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
