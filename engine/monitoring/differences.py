"""How two versions of the watchlist differ."""

from typing import NamedTuple

from ...schemas.entities import Entity
from ...storage.watchlist import Snapshot, Watchlist
from ...storage.watchlist.sealing import CorruptError


class Difference(NamedTuple):
    """`changed` holds entries as they now are."""

    added: list[Entity]
    changed: list[Entity]
    removed: list[Entity]


def difference(old: Snapshot, new: Snapshot) -> Difference:
    """Compare two versions, reading only the entries that differ."""
    found = Difference([], [], [])
    for entity in new.entities.lacking_in(old.entities):
        (found.changed if old.entities.find(entity.list, entity.id) else found.added).append(entity)
    gone = old.entities.lacking_in(new.entities)
    found.removed.extend(one for one in gone if not new.entities.find(one.list, one.id))
    return found


def earlier_snapshot(watchlist: Watchlist, version: str) -> Snapshot | None:
    """Read a version to compare with; None if it is no longer kept, or damaged."""
    try:
        return watchlist.snapshot(version)
    except CorruptError:
        return None
