"""Build the index of a segment, reading only the entries that an earlier index lacks."""

from collections.abc import Sequence

import numpy as np

from ....schemas.entities import Entity
from ...alignment.clsl import Clsl
from ..acronyms.listed import index_forms
from ..parsing.keys import bucket_starts
from ..parsing.layout import Arrays, Ints, ListedTable, Records
from ..words.index import index_words
from ..words.matcher import workspace
from ..words.rarity import count_stems
from .merging import Part, merge
from .rows import KEYED_BY_ENTRY, KEYED_BY_NAME, read_rows

LAYOUT = 4
"""Raise this with any change to the arrays."""
_READ_AT_ONCE = 20_000


def listed_table(arrays: Arrays) -> ListedTable:
    """Return an index's names."""
    return ListedTable(arrays["names"], arrays["words"], arrays["vocabulary"])


def build_index(
    entities: Sequence[Entity],
    clsl: Clsl,
    *,
    weak_aliases: bool,
    scored: bool,
    hashes: Records | None = None,
    earlier: Arrays | None = None,
) -> Arrays:
    """Return the same arrays with or without `earlier`. Entries with one hash are the same."""
    unread, parts = np.arange(len(entities)), list[Part]()
    if earlier and hashes is not None:
        parts.append(Part(earlier, positions(earlier["hashes"], hashes)))
        unread = np.setdiff1d(unread, parts[0].entries, assume_unique=True)
    for start in range(0, len(unread) or 1, _READ_AT_ONCE):
        some = unread[start : start + _READ_AT_ONCE]
        read = [entities[at] for at in some.data]
        parts.append(Part(read_rows(read, clsl, weak_aliases=weak_aliases, scored=scored), some))
    arrays = merge(parts)
    table = listed_table(arrays)
    for name in (*KEYED_BY_NAME, *KEYED_BY_ENTRY):
        arrays[f"{name}_starts"] = bucket_starts(arrays[name])
    arrays |= index_words(table, workspace())
    arrays |= index_forms(table, arrays["entries"]["countries"], arrays["shorts"])
    arrays["stems"] = count_stems(table, np.flatnonzero(table.names["is_primary"]))
    return arrays if hashes is None else arrays | {"hashes": hashes}


def positions(wanted: Records, hashes: Records) -> Ints:
    """Return where each wanted hash stands among the others, or -1."""
    _, theirs, ours = np.intersect1d(wanted, hashes, assume_unique=True, return_indices=True)
    positions = np.full(len(wanted), -1)
    positions[theirs] = ours
    return positions
