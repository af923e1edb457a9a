"""Entries that stay text until one is asked for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from typing import Self, overload

import numpy as np
import orjson
from numpy.typing import NDArray
from pydantic import TypeAdapter
from xxhash import xxh3_64_intdigest

from ...schemas.entities import Entity
from .array_files import Arrays

LAYOUT = "1"
"""Raise this with any change to the arrays of `entry_arrays`."""
_ENTITIES = TypeAdapter(list[Entity])
# Within a string a quotation mark is escaped, so these are found in the structure alone.
_START = re.compile(rb'\{"list":')
_ID = re.compile(rb',"id":("[^"\\]*(?:\\.[^"\\]*)*")')
_MARKS = {"owned": rb'"kind":"owned_by"', "with_ofac_reference": rb'"ofac:'}
_REMEMBERED = 16_384


def canonical_text(entities: Sequence[Entity]) -> bytes:
    """Leaving defaults out keeps versions the same when a later release adds a field."""
    return _ENTITIES.dump_json(list(entities), exclude_defaults=True)


def entry_arrays(text: bytes) -> Arrays:
    """Find the entries in a list's canonical text, without parsing it."""
    found = (match.start() for match in _START.finditer(text))
    starts = np.fromiter(chain(found, [len(text)]), np.int64)
    view, bounds = memoryview(text), pairwise(starts.data)
    hashes = np.fromiter((xxh3_64_intdigest(view[a : b - 1]) for a, b in bounds), np.uint64)
    arrays: Arrays = {"text": np.frombuffer(text, np.uint8), "starts": starts, "hashes": hashes}
    for name, mark in _MARKS.items():
        places = np.fromiter((match.start() for match in re.finditer(mark, text)), np.int64)
        arrays[name] = np.unique(starts.searchsorted(places) - 1)
    return arrays


class ListEntries:
    """One list's entries, in order of id. Threads may share it."""

    def __init__(self, name: str, arrays: Arrays) -> None:
        self.name, self._arrays = name, arrays
        self.hashes: NDArray[np.uint64] = arrays["hashes"]
        """Entries with one hash are the same in every field."""
        text, starts = arrays["text"].data, arrays["starts"].data

        def read(row: int) -> Entity:
            return Entity.model_validate_json(bytes(text[starts[row] : starts[row + 1] - 1]))

        def id_at(row: int) -> str:
            match = _ID.search(text, starts[row])
            assert match, "every entry has an id"
            return orjson.loads(match[1])

        @lru_cache(_REMEMBERED)
        def row_of(entity_id: str) -> int | None:
            rows = range(len(starts) - 1)
            row = bisect_left(rows, entity_id, key=id_at)
            return row if row in rows and id_at(row) == entity_id else None

        self.read, self.at, self.row_of = read, lru_cache(_REMEMBERED)(read), row_of

    @classmethod
    def of(cls, name: str, entities: Sequence[Entity]) -> Self:
        """Take entries that are in order of id."""
        return cls(name, entry_arrays(canonical_text(entities)))

    def __len__(self) -> int:
        return len(self.hashes)

    def __iter__(self) -> Iterator[Entity]:
        return map(self.read, range(len(self)))

    def find(self, entity_id: str) -> Entity | None:
        """Look an entry up."""
        return None if (row := self.row_of(entity_id)) is None else self.at(row)

    def with_ownership(self) -> list[Entity]:
        """Return the entries that name an owner, and those owners."""
        rows = set[int | None](self._arrays["owned"].data)
        links = [link for row in self._arrays["owned"].data for link in self.read(row).links]
        rows |= {self.row_of(link.id) for link in links if link.kind == "owned_by" and link.id}
        return [self.read(row) for row in sorted(row for row in rows if row is not None)]

    def with_ofac_reference(self) -> Iterator[Entity]:
        """Yield the entries that refer to one of OFAC's, and perhaps a few more."""
        return map(self.read, self._arrays["with_ofac_reference"].data)


class Entries(Sequence[Entity]):
    """The entries of some lists, end to end. Threads may share it."""

    def __init__(self, lists: Iterable[ListEntries]) -> None:
        self.lists = {one.name: one for one in lists}
        self._ordered = list(self.lists.values())
        self._starts = [0, *accumulate(map(len, self._ordered))]

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Entity]:
        return chain.from_iterable(self._ordered)

    @overload
    def __getitem__(self, at: int) -> Entity: ...
    @overload
    def __getitem__(self, at: slice) -> list[Entity]: ...
    def __getitem__(self, at: int | slice) -> Entity | list[Entity]:
        if isinstance(at, slice):
            return [self[row] for row in range(len(self))[at]]
        at = range(self._starts[-1])[at]
        number = bisect_right(self._starts, at) - 1
        return self._ordered[number].at(at - self._starts[number])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entries | tuple) and tuple(self) == other

    __hash__ = None  # pyright: ignore[reportAssignmentType]

    def hashes(self) -> NDArray[np.uint64]:
        """Return each entry's hash."""
        return np.concatenate([np.empty(0, np.uint64), *(one.hashes for one in self._ordered)])

    def find(self, list_name: str, entity_id: str) -> Entity | None:
        """Look an entry up."""
        return one.find(entity_id) if (one := self.lists.get(list_name)) else None

    def with_ownership(self) -> list[Entity]:
        """Return the entries that name an owner, and those owners."""
        return [entity for one in self._ordered for entity in one.with_ownership()]

    def lacking_in(self, other: "Entries") -> Iterator[Entity]:
        """Yield the entries that the others lack, or have with a difference."""
        for name, one in self.lists.items():
            theirs = other.lists[name].hashes if name in other.lists else one.hashes[:0]
            if not np.array_equal(one.hashes, theirs):
                lacking = np.isin(one.hashes, theirs, assume_unique=True, invert=True)
                yield from map(one.read, np.flatnonzero(lacking).data)
