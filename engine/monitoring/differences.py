"""How two versions of the watchlist differ."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from ...schemas.entities import Entity
from ...storage.watchlist import Entries, Snapshot, Watchlist
from ...storage.watchlist.sealing import CorruptError

_MOST_HELD = 50_000
"""Entries take over a kilobyte each as objects, and a new list may have a million."""


class Difference(NamedTuple):
    """`changed` holds entries as they now are."""

    added: list[Entity]
    changed: list[Entity]
    removed: list[Entity]


def difference(old: Snapshot, new: Snapshot) -> Difference | None:
    """Compare two versions, reading only the entries that differ; None if too many do."""
    fresh = [*islice(new.entities.lacking_in(old.entities), _MOST_HELD + 1)]
    gone = [*islice(old.entities.lacking_in(new.entities), _MOST_HELD + 1)]
    if max(len(fresh), len(gone)) > _MOST_HELD:
        return None
    found = Difference([], [], [one for one in gone if not new.entities.find(one.list, one.id)])
    for entity in fresh:
        (found.changed if old.entities.find(entity.list, entity.id) else found.added).append(entity)
    return found


def count_difference(old: Snapshot, new: Snapshot) -> list[dict[str, int]]:
    """Count the added, the changed and the removed entries by list, and hold none of them."""
    before, after = old.entities.lists, new.entities.lists
    added = Counter({name: len(one) for name, one in after.items() if name not in before})
    changed = Counter[str]()
    in_both = Entries(one for name, one in after.items() if name in before)
    for entity in in_both.lacking_in(old.entities):
        (changed if old.entities.find(entity.list, entity.id) else added)[entity.list] += 1
    removed = {name: len(before[name]) + added[name] - len(after.get(name, ())) for name in before}
    return [added, changed, removed]


def earlier_snapshot(watchlist: Watchlist, version: str) -> Snapshot | None:
    """Read a version to compare with; None if it is no longer kept, or damaged."""
    try:
        return watchlist.snapshot(version)
    except CorruptError:
        return None
