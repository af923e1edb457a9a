"""A version of the watchlist in memory, and the bytes that each of its lists is stored as."""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple, Self

from xxhash import xxh3_64_hexdigest

from ...schemas.entities import Entity
from ...schemas.errors import InputError, NoWatchlistError
from ..store import Store
from .cache import Cache, Key
from .entries import LAYOUT, Entries, ListEntries, canonical_text, entry_arrays
from .pointer import ListInfo, Release, now, version_of
from .repeats import with_original_weakness
from .sealing import CorruptError, seal, unseal
from .segments import Segment, in_segments, is_large


class PackedList(NamedTuple):
    """One list's entries in their canonical order and text."""

    info: ListInfo
    text: bytes

    def stored(self) -> bytes:
        """Return the value to store under the list's digest."""
        return seal(zlib.compress(self.text, zlib.Z_BEST_SPEED))


@dataclass(frozen=True)
class Snapshot:
    """Entities come sorted by list and id, so a version always has them in the same order."""

    version: str
    activation: int
    """Zero for one that no store holds."""
    entities: Entries = field(repr=False)
    lists: tuple[ListInfo, ...]
    store: Store | None = field(default=None, repr=False, compare=False)

    @classmethod
    def from_entities(cls, entities: Iterable[Entity]) -> Self:
        """Make the version that loading these entities into an empty store would make."""
        packed = pack_lists(entities)
        if not packed:
            raise NoWatchlistError("no list was given, so there is nothing to screen against")
        lists = tuple(one.info for one in packed)
        entries = [ListEntries(one.info.name, entry_arrays(one.text)) for one in packed]
        return cls(version_of(lists), 0, with_original_weakness(entries), lists)

    def segments(self) -> list[Segment]:
        """Return the parts in which this version is indexed."""
        entries = self.entities.lists
        return [
            Segment(lists, Entries(entries[info.name] for info in lists), self.store)
            for lists in in_segments(self.lists)
        ]

    def with_pointer(self, pointer: Release) -> Self:
        """Take the activation and check times from a pointer to this same version."""
        if pointer.version != self.version:
            raise ValueError("the pointer is to another version")
        return replace(self, activation=pointer.activation, lists=pointer.lists)


def pack_lists(
    entities: Iterable[Entity], released_on: Mapping[str, str | None] = {}
) -> list[PackedList]:
    """Group entities by list, in order of name. The publishers' dates are by list."""
    by_list = defaultdict[str, list[Entity]](list)
    for entity in entities:
        by_list[entity.list].append(entity)
    packed: list[PackedList] = []
    time = now()
    for name, members in sorted(by_list.items()):
        members.sort(key=attrgetter("id"))
        for one, other in pairwise(map(attrgetter("id"), members)):
            if one == other:
                raise InputError(f"the list {name} has two entries with the id {one}")
        text = canonical_text(members)
        info = ListInfo(
            name=name,
            digest=hashlib.sha256(text).hexdigest(),
            entities=len(members),
            names=sum(1 + len(one.aliases) + len(one.weak_aliases) for one in members),
            checked_at=time,
            changed_at=time,
            released_on=released_on.get(name),
        )
        packed.append(PackedList(info, text))
    return packed


def list_text(info: ListInfo, stored: bytes | None) -> bytes:
    """Return a stored list's text, if it is exactly the one that the pointer names."""
    text = zlib.decompress(_unsealed(info, stored))
    if hashlib.sha256(text).hexdigest() != info.digest:
        raise _corrupt(f"the stored list {info.name} is corrupt: its checksum is another list's")
    return text


def _unsealed(info: ListInfo, stored: bytes | None) -> bytes:
    if stored is None:
        raise _corrupt(f"the stored list {info.name} is missing")
    try:
        return unseal(stored, f"the stored list {info.name}")
    except CorruptError as error:
        raise _corrupt(str(error)) from None


def _corrupt(what: str) -> CorruptError:
    return CorruptError(f"{what}; load it again, or roll back")


def list_entries(store: Store, info: ListInfo, stored: bytes | None) -> ListEntries:
    """Return a stored list's entries. A large one is unpacked once for each host, and mapped."""
    cache = Cache(None, store.cache_folder if is_large(info) else None)
    key = Key(info.digest, "entries", xxh3_64_hexdigest(_unsealed(info, stored)), LAYOUT)
    with cache.turn(key):
        arrays = cache.read(key) or cache.keep(key, entry_arrays(list_text(info, stored)))
    return ListEntries(info.name, arrays)
