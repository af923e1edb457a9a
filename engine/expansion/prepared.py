"""What expansion derives from the lists: one table of keys for each segment, kept in the cache."""

import numpy as np

from ...models.mentions.context import mention_values
from ...models.mentions.listed_words import WordKeys
from ...models.mentions.lookup import Lookup
from ...models.screening.index.building import positions
from ...models.screening.index.merging import Part, renumbered
from ...models.screening.parsing.keys import Keys, bucket_starts, sorted_by_key
from ...models.screening.version import matching_version
from ...schemas.events import content_hash
from ...storage.watchlist import Arrays, Snapshot
from ...storage.watchlist.entries import Entries
from ..runtime.garbage import collector_paused
from .listed import listed_keys

_LAYOUT = 2
"""Raise this with any change to the keys or the arrays."""
_READ_AT_ONCE = 20_000


def lookup_of(snapshot: Snapshot | None) -> Lookup:
    """Map a version's tables, and first make those that the cache lacks."""
    maker = content_hash(_LAYOUT, matching_version(), mention_values())
    segments = snapshot.segments() if snapshot else ()
    return Lookup([part for one in segments for part in one.derived("mentions", maker, _build)])


@collector_paused()
def _build(entities: Entries, earlier: Arrays | None) -> Arrays:
    """Read only the entries that the earlier arrays lack."""
    hashes, words = entities.hashes(), WordKeys()
    unread, parts = np.arange(len(entities)), list[Part]()
    if earlier:
        parts.append(Part(earlier, positions(earlier["hashes"], hashes)))
        unread = unread[np.isin(unread, parts[0].entries, invert=True)]
    for start in range(0, len(unread), _READ_AT_ONCE):
        some = unread[start : start + _READ_AT_ONCE]
        read = map(entities.__getitem__, some.tolist())
        keys = Keys.of([[*{*words.of(entity), *listed_keys(entity)}] for entity in read])
        parts.append(Part({"keys": keys.rows()}, some))
    rows = sorted_by_key(renumbered(parts, "keys", [part.entries for part in parts]))
    return {"keys": rows, "keys_starts": bucket_starts(rows), "hashes": hashes}
