"""Bring kept customers up to date with the live list, in two steps that survive a crash.

First a scan marks as due the customers whom the changed entries may concern. Then each customer
who is due is screened against the whole list, and its mark goes in the same write as its result.
"""

import logging
import time
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from more_itertools import chunked

from ...schemas.entities import Entity
from ...schemas.errors import ModelError, NoWatchlistError, StoreError, StoreUnavailableError
from ...schemas.events import content_hash, timestamp
from ...schemas.inputs import CustomerRecord
from ...schemas.matches import MatchEvent
from ...schemas.reviews import Alert, KeptCustomer, ListUpdate
from ...storage.customers import Target, entry_hash, keep, mark_due, read_kept
from ...storage.customers.history import expire_results
from ...storage.customers.kept import SUMMARIES
from ...storage.records import Lease, OutgoingEvent, Transaction, transact, write_row
from ...storage.records.transaction import CUSTOMERS
from ...storage.reviews.queue import update_queue
from ...storage.watchlist import Snapshot, Watchlist
from ..screening.engine import ScreeningEngine
from ..screening.selection import Selection
from .case_manager import CaseManager
from .differences import difference, earlier_snapshot
from .evidence import note_sources
from .filing import fetch_for, keep_last_result, kept_row, lifted, summary_of
from .findings import Finding

_log = logging.getLogger("acrostream.rescreening")
# Where logging is not set up, Python would print the error's text, which may quote a customer.
_log.addHandler(logging.NullHandler())

_SCANNED_AT_ONCE = 4096
_SCREENED_AT_ONCE = 256
_RETRY_SECONDS = 60
_EXPIRY_SECONDS = 86_400


class Progress(NamedTuple):
    """One step of a rescreen, which is in the store by the time it is reported."""

    screened: int
    news: Sequence[tuple[CustomerRecord, MatchEvent]]
    pending: int


class _Changes(NamedTuple):
    """The entries to search, and the hashes of those whose alerts may be lifted."""

    entities: list[Entity]
    touched: set[int]


class _OvertakenError(Exception):
    """The list changed again, or another process took over."""


class Rescreener:
    """Any number may share a store; one at a time works. For use from one thread."""

    def __init__(self, engine: ScreeningEngine, cases: CaseManager) -> None:
        self._engine, self._cases, self._store = engine, cases, cases.store
        self._watchlist = Watchlist(cases.store)
        self._lease = Lease(cases.store, "rescreen", cases.settings.rescreen_lease)
        self._retry_at = self._expire_at = 0.0
        self._expiring = expire_results(cases.store, cases.settings.evidence_days)
        self._last_seen = engine.snapshot
        self._news: dict[str, dict[tuple[str, str], Literal["added", "changed"]]] = {}
        """What the version of our last scan did to each entry."""
        self.failed: set[str] = set()
        """Customers who could not be read or screened. They stay due."""

    def run(self) -> Iterator[Progress]:
        """Do what there is to do now, unless the engine is behind or another process is at it."""
        snapshot, pointer = self._engine.snapshot, self._watchlist.pointer()
        previous, self._last_seen = self._last_seen, snapshot
        if not pointer or pointer.activation != snapshot.activation:
            return
        self._expire_results()
        if not self._cases.customers.count() or not self._lease.hold():
            return
        try:
            target = transact(self._store, lambda change: self._aim(change, snapshot))
            if target.behind is not None:
                yield from self._select(target, self._changes(target, previous, snapshot))
                target = transact(self._store, lambda change: _scanned(change, target))
            if time.monotonic() > self._retry_at:
                self.failed.clear()
            due = (key for key in self._cases.customers.due() if key not in self.failed)
            for ids in chunked(due, _SCREENED_AT_ONCE):
                news = self._screen_again(ids, target)
                yield Progress(len(ids), news, self._cases.customers.count_due())
                self._keep_lease()
        except _OvertakenError:
            return

    def is_current(self) -> bool:
        """Say whether all but the `failed` customers are up to date with the live list."""
        if not self._cases.customers.count():
            return True
        target, pointer = Target.read(Transaction(self._store)), self._watchlist.pointer()
        if not target or not pointer or target.version != pointer.version:
            return False
        return target.behind is None and self.failed.issuperset(self._cases.customers.due())

    def release(self) -> None:
        """Let another process take over at once."""
        self._lease.release()

    def _expire_results(self) -> None:
        """Go through them all once a day, a page at each call, so that no rescreen waits."""
        if time.monotonic() >= self._expire_at and not next(self._expiring, False):
            self._expire_at = time.monotonic() + _EXPIRY_SECONDS
            self._expiring = expire_results(self._store, self._cases.settings.evidence_days)

    def _keep_lease(self) -> None:
        if not self._lease.hold():
            raise _OvertakenError

    def _aim(self, transaction: Transaction, snapshot: Snapshot) -> Target:
        old, model = Target.read(transaction), self._engine.model_version
        if old and (old.version, old.model_version) == (snapshot.version, model):
            return old
        behind = sorted({old.version, *(old.behind or ())}) if old else [""]
        target = Target(version=snapshot.version, model_version=model, behind=behind)
        target.write(transaction)
        return target

    def _changes(self, target: Target, previous: Snapshot, live: Snapshot) -> _Changes | None:
        """Return None if a version to compare with is gone, or differs in very many entries."""
        listed: dict[tuple[str, str], Entity] = {}
        touched: set[int] = set()
        news: dict[tuple[str, str], Literal["added", "changed"]] = {}
        for version in set(target.behind or ()) - {live.version}:
            in_memory = version == previous.version
            old = previous if in_memory else earlier_snapshot(self._watchlist, version)
            if not old or not (found := difference(old, live)):
                return None
            added, changed, removed = found
            listed |= {(entity.list, entity.id): entity for entity in added + changed}
            news.update(((one.list, one.id), "changed") for one in changed)
            news.update(((one.list, one.id), "added") for one in added)
            touched |= {entry_hash(entity.list, entity.id) for entity in changed + removed}
            touched |= {entry_hash(one.list, one.id) for one in self._engine.reowned_since(old)}
        self._news = {live.version: news}
        return _Changes(list(listed.values()), touched)

    def _select(self, target: Target, changes: _Changes | None) -> Iterator[Progress]:
        entities, touched = changes or _Changes([], set())
        selection = self._engine.restricted_to(entities) if entities else None
        customers = self._cases.customers
        unscanned, due = customers.count(), list[str]()
        for page in customers.sketches(target.model_version, touched, _SCANNED_AT_ONCE):
            due += _concerned(page, selection) if changes else page
            # Each write waits for the disk, and a scan that is cut short starts again anyway.
            if len(due) >= _SCANNED_AT_ONCE:
                customers.mark_due(due)
                due.clear()
            unscanned = max(0, unscanned - len(page))
            yield Progress(0, (), unscanned + len(due) + customers.count_due())
            self._keep_lease()
        customers.mark_due(due)

    def _screen_again(
        self, ids: list[str], target: Target
    ) -> list[tuple[CustomerRecord, MatchEvent]]:
        try:
            return transact(
                self._store,
                lambda change: self._renew(change, ids, target),
                self._cases.journalling,
            )
        except (_OvertakenError, StoreUnavailableError, NoWatchlistError, ModelError):
            raise
        except Exception as error:
            if len(ids) > 1:
                return [news for key in ids for news in self._screen_again([key], target)]
            _log.error("a kept customer could not be screened again, and stays due", exc_info=error)
            self.failed.update(ids)
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            return []

    def _renew(
        self, transaction: Transaction, ids: list[str], target: Target
    ) -> list[tuple[CustomerRecord, MatchEvent]]:
        if Target.read(transaction) != target:
            raise _OvertakenError
        transaction.fetch(CUSTOMERS, ids)
        kept = [customer for key in ids if (customer := read_kept(transaction, key))]
        findings = self._cases.examine(self._engine, [customer.record for customer in kept])
        if findings and not target.is_met_by(findings[0].event):
            raise _OvertakenError
        for key in ids:
            mark_due(transaction, key, due=False)
        news: list[tuple[KeptCustomer, Finding]] = []
        for before, finding in zip(kept, findings, strict=True):
            if finding.result == before.result:
                transaction.put(SUMMARIES, before.record.id, summary_of(finding).to_bytes())
            else:
                news.append((before, finding))
        fetch_for(transaction, [finding for _, finding in news])
        note_sources(transaction, [one for _, one in news], self._cases.settings.evidence_days)
        for before, finding in news:
            self._announce(transaction, before, finding)
        return [(finding.record, finding.event) for _, finding in news]

    def _announce(self, transaction: Transaction, before: KeptCustomer, finding: Finding) -> None:
        event = finding.event
        event.trigger = "list_change"
        event.event_id = content_hash(event.event_id, event.trigger, before.event.event_id)
        if self._cases.settings.evidence_days:
            keep_last_result(transaction, event.id)
        row = kept_row(finding, before.kept_at, before.position)
        keep(transaction, row, summary_of(finding), due=False)
        raised = finding.alerts() if self._cases.settings.review_queue else ()
        for alert in raised:
            alert.position = before.position
            alert.list_update = self._update_behind(alert, before.event, finding.snapshot)
        update_queue(transaction, event.id, raised=raised, closed=lifted(before, finding))
        if transaction.is_journalled(self._cases.journalling):
            place = (event.watchlist_activation, event.event_id, event.id)
            OutgoingEvent("match", *place, write_row(event)).enqueue(transaction)

    def _update_behind(self, alert: Alert, last: MatchEvent, live: Snapshot) -> ListUpdate | None:
        """Where another process made the scan, only the list's time of change is known."""
        news, lists = self._news.get(live.version), {info.name: info for info in live.lists}
        for match in filter(None, [alert.match, *(one.match for one in alert.grouped)]):
            changed_at = timestamp(lists[match.list].changed_at)
            entry = news.get((match.list, match.entity_id)) if news else None
            if entry or (news is None and changed_at > last.emitted_at):
                return ListUpdate(list=match.list, changed_at=changed_at, entry=entry)
        return None


def _scanned(transaction: Transaction, target: Target) -> Target:
    if Target.read(transaction) != target:
        raise _OvertakenError
    done = target.model_copy(update={"behind": None})
    done.write(transaction)
    return done


def _concerned(page: dict[str, bytes | None], selection: Selection | None) -> list[str]:
    due = [key for key, sketch in page.items() if not sketch]
    if selection is None or len(due) == len(page):
        return due
    searched = [key for key, sketch in page.items() if sketch]
    try:
        found = selection.candidates(list(filter(None, page.values())))
    except StoreError:
        return list(page)  # One sketch is damaged, and screening writes each anew.
    return due + [searched[at] for at in found]
