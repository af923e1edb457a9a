"""Put one event in the outbox for each version of the watchlist that goes live."""

from itertools import pairwise
from typing import Literal

from pydantic import BaseModel

from ...schemas.events import content_hash, timestamp
from ...schemas.watchlist_events import ListChange, WatchlistEvent
from ...storage.records import OutgoingEvent, Transaction, read_row, transact, write_row
from ...storage.store import Store
from ...storage.watchlist import Release, Watchlist
from .differences import count_difference, earlier_snapshot

_ANNOUNCED = ("journal", "announced")


class _Announced(BaseModel):
    schema_version: Literal[1] = 1
    activation: int


def announce_list_changes(store: Store) -> None:
    """Catch up with the versions that went live meanwhile; the first time, with the live one."""
    watchlist = Watchlist(store)

    def work(transaction: Transaction) -> None:
        stored, pointer = transaction.get(*_ANNOUNCED), watchlist.latest()
        if not pointer.activation:
            return
        last = read_row(_Announced, stored).activation if stored else pointer.activation - 1
        for before, release in pairwise([None, *reversed(pointer.history), pointer]):
            if release and release.activation > last:
                event = _describe(watchlist, before, release)
                place = (release.activation, event.event_id, release.version)
                OutgoingEvent("watchlist", *place, write_row(event)).enqueue(transaction)
                transaction.put(*_ANNOUNCED, write_row(_Announced(activation=release.activation)))

    transact(store, work)


def _describe(watchlist: Watchlist, before: Release | None, release: Release) -> WatchlistEvent:
    old = {info.name: info.digest for info in before.lists} if before else {}
    new = {info.name: info.digest for info in release.lists}
    sizes = {info.name: info.entities for info in release.lists}
    counts = _count(watchlist, before, release) if before else [sizes, {}, {}]
    lists: list[ListChange] = []
    for name in sorted(name for name in old | new if old.get(name) != new.get(name)):
        added, changed, removed = [one.get(name, 0) for one in counts] or [None] * 3
        size = sizes.get(name, 0)
        lists.append(
            ListChange(name=name, entities=size, added=added, changed=changed, removed=removed)
        )
    return WatchlistEvent(
        event_id=content_hash(release.version, release.activation),
        emitted_at=timestamp(),
        watchlist_version=release.version,
        watchlist_activation=release.activation,
        previous_version=before.version if before else None,
        lists=lists,
    )


def _count(watchlist: Watchlist, before: Release, release: Release) -> list[dict[str, int]]:
    """Count the added, the changed and the removed entries by list, if both versions are kept."""
    old, new = (earlier_snapshot(watchlist, one.version) for one in (before, release))
    return count_difference(old, new) if old and new else []
