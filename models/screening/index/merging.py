"""Join the rows of some entries with those of others. The result is as if all were read at once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...jit.pieces import pieces
from ..parsing.keys import sorted_by_key
from ..parsing.layout import WORD, Arrays, Ints, Records
from .rows import KEYED_BY_ENTRY, KEYED_BY_NAME, STRETCHES, bounds_of

_SPELLING_FIRST = ["text", "vowelless", "role", "doubt", "marks"]


class Part(NamedTuple):
    """Rows, and the number that each of their entries is to have; -1 for one to leave out."""

    rows: Arrays
    entries: Ints


def merge(parts: Sequence[Part]) -> Arrays:
    """Return the rows in order of entry, with one vocabulary and the keyed tables sorted."""
    entries = [part.entries for part in parts]
    owners = [part.entries[part.rows["names"]["entry"]] for part in parts]
    order = _in_order(np.concatenate(owners))
    numbers = np.full(sum(map(len, owners)), -1)
    numbers[order] = np.arange(len(order))
    names = np.split(numbers, np.cumsum([len(own) for own in owners])[:-1])

    merged = {
        "entries": _joined(parts, "entries").take(_in_order(np.concatenate(entries))),
        "names": _joined(parts, "names").take(order),
    }
    vocabulary_starts = bounds_of([len(part.rows["vocabulary"]) for part in parts])
    for table in STRETCHES:
        shifts = vocabulary_starts if table == "words" else None
        merged[table], merged[f"{table}_bounds"] = _stretches(parts, table, order, shifts)
    merged["names"]["entry"] = np.concatenate(owners)[order]
    merged["names"]["start"] = merged["words_bounds"][:-1]
    merged["vocabulary"], merged["words"] = _distinct(_joined(parts, "vocabulary"), merged["words"])
    for tables, new in ((KEYED_BY_NAME, names), (KEYED_BY_ENTRY, entries)):
        merged |= {table: sorted_by_key(renumbered(parts, table, new)) for table in tables}
    shorts = renumbered(parts, "shorts", names)
    return merged | {"shorts": shorts.take(np.lexsort((shorts["owner"], shorts["text"][:, 0])))}


def _in_order(numbers: Ints) -> Ints:
    return np.argsort(numbers, kind="stable")[np.count_nonzero(numbers < 0) :]


def _join(tables: Sequence[Records]) -> Records:
    """numpy would copy records field by field, which takes many times as long."""
    first = tables[0]
    joined = np.concatenate([one.reshape(-1).view(np.uint8) for one in tables])
    return joined.view(first.dtype).reshape(-1, *first.shape[1:])


def _joined(parts: Sequence[Part], table: str) -> Records:
    return _join([part.rows[table] for part in parts])


def _stretches(
    parts: Sequence[Part], table: str, order: Ints, shifts: Ints | None
) -> tuple[Records, Records]:
    joined = _joined(parts, table)
    if shifts is not None:
        joined += np.repeat(shifts[:-1], [len(part.rows[table]) for part in parts]).astype(np.int32)
    bounds = bounds_of(np.concatenate([np.diff(part.rows[f"{table}_bounds"]) for part in parts]))
    starts, ends = bounds[order], bounds[order + 1]
    return pieces(joined, starts, ends), bounds_of(ends - starts).astype(np.uint32)


def _distinct(vocabulary: Records, words: Records) -> tuple[Records, Records]:
    """Keep each word that is used, once, with those that are spelled the same together."""
    used = np.flatnonzero(np.bincount(words, minlength=len(vocabulary)))
    raw = vocabulary.take(used).view(np.uint8).reshape(-1, WORD.itemsize)
    # All other fields follow from these.
    fields: Any = WORD.fields
    columns = np.concatenate([np.arange(WORD[f].itemsize) + fields[f][1] for f in _SPELLING_FIRST])
    keys = np.ascontiguousarray(raw[:, columns]).view(f"S{len(columns)}").reshape(-1)
    _, firsts, rows = np.unique(keys, return_index=True, return_inverse=True)
    numbers = np.zeros(len(vocabulary), np.int32)
    numbers[used] = rows
    return vocabulary.take(used[firsts]), numbers[words]


def renumbered(parts: Sequence[Part], table: str, numbers: Sequence[Ints]) -> Records:
    """Join a table's rows, with their owners' new numbers. Those that have none are left out."""
    rows = _joined(parts, table)
    owners = (new[part.rows[table]["owner"]] for part, new in zip(parts, numbers, strict=True))
    rows["owner"] = np.concatenate(list(owners))
    return rows.compress(rows["owner"] >= 0)
