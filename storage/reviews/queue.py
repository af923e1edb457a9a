"""The alerts that wait for an analyst."""

import heapq
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Literal

from more_itertools import chunked
from pydantic import BaseModel, Field

from ...schemas.reviews import Alert, OpenAlert, Position, ReviewDecision
from ...schemas.searches import AlertSearch, Page
from ..indexes import Query, find
from ..indexes.cards import DAMAGED
from ..indexes.paging import key_at, selected
from ..records import Transaction, forms, read_row, sound_row, write_row
from ..records.rows import DamagedRowError
from ..records.transaction import ALERTS, SUBJECTS
from ..store import PAGE_SIZE, Store
from .groups import best_score, ids_of, regrouped
from .indexing import ALERT_INDEX, UNSCORED, alert_card, alert_query, page_of

BY_CUSTOMER = "customer-alerts"
VERDICTS = "alert-verdicts"
"""The latest decision on each alert."""
_CAUSE = ("trigger", "watchlist_version", "list_update")


class Waiting(BaseModel):
    """One customer's open alerts: all that ordering the queue and erasing need."""

    schema_version: Literal[1] = 1
    alerts: dict[str, tuple[float, str]] = Field(default_factory=lambda: {})
    """The score and `raised_at` by alert id."""
    sources: dict[str, tuple[str, list[Any]]] = Field(default_factory=lambda: {})
    """The key and the position of the record that raised each, but those of format 1."""

    def position(self, alert_id: str) -> Position | None:
        """Return the position of the record that raised an alert."""
        source = self.sources.get(alert_id)
        return source and forms.position_from(source[1])


def latest_decision(transaction: Transaction, alert_id: str) -> ReviewDecision | None:
    """Return the decision that holds for an alert, or waits to."""
    stored = transaction.get(VERDICTS, alert_id)
    return sound_row(ReviewDecision, stored) if stored else None


def read_waiting(transaction: Transaction, customer_id: str) -> Waiting:
    """Return a customer's open alerts."""
    return sound_row(Waiting, transaction.get(BY_CUSTOMER, customer_id)) or Waiting()


def read_alert(transaction: Transaction, alert_id: str) -> Alert | None:
    """Return an open alert."""
    if not (stored := transaction.get(ALERTS, alert_id)):
        return None
    key = forms.subject_key(stored)
    subject = transaction.get(SUBJECTS, key) if key else None
    if key and subject is None and transaction.store.get(ALERTS, alert_id) != stored:
        return read_alert(Transaction(transaction.store), alert_id)  # It changed between the reads.
    return forms.read_alert(stored, subject)


def sound_alert(transaction: Transaction, alert_id: str) -> Alert | None:
    """Return an open alert, unless it is damaged."""
    try:
        return read_alert(transaction, alert_id)
    except DamagedRowError:
        return None


def is_decided(transaction: Transaction, alert_id: str) -> bool:
    """Say whether a final decision holds for an alert."""
    return bool((decision := latest_decision(transaction, alert_id)) and decision.final)


def index_alert(transaction: Transaction, alert: Alert) -> None:
    """Bring an open alert's card up to date."""
    proposed = latest_decision(transaction, alert.alert_id) is not None
    ALERT_INDEX.put(transaction, alert.alert_id, alert_card(alert, proposed=proposed))


def _remove(transaction: Transaction, alert_id: str) -> None:
    transaction.put(ALERTS, alert_id, None)
    ALERT_INDEX.put(transaction, alert_id, None)


def _fetch_alerts(transaction: Transaction, ids: Sequence[str]) -> None:
    transaction.fetch_all({VERDICTS: ids, ALERTS: ids})
    rows = (transaction.get(ALERTS, key) or b"" for key in ids)
    transaction.fetch(SUBJECTS, map(forms.subject_key, rows))


def _index_alerts(transaction: Transaction, ids: Sequence[str]) -> None:
    _fetch_alerts(transaction, ids)
    for key in ids:
        if alert := sound_alert(transaction, key):
            index_alert(transaction, alert)
        else:
            ALERT_INDEX.put(transaction, key, DAMAGED)


def _with_proposal(transaction: Transaction, alert: Alert) -> OpenAlert:
    return OpenAlert(**vars(alert), proposal=latest_decision(transaction, alert.alert_id))


def update_queue(
    transaction: Transaction,
    customer_id: str,
    *,
    raised: Iterable[Alert] = (),
    closed: Container[str] = (),
) -> None:
    """Queue those of a customer's alerts that are undecided, and take others out.

    An alert that already waits keeps its time and cause, and gets any newer evidence.
    """
    before = read_waiting(transaction, customer_id)
    after = Waiting(
        alerts={key: one for key, one in before.alerts.items() if key not in closed},
        sources={key: one for key, one in before.sources.items() if key not in closed},
    )
    if gone := before.alerts.keys() - after.alerts.keys():
        transaction.fetch(ALERT_INDEX.cards, gone)
    for alert_id in gone:
        _remove(transaction, alert_id)
    customer, subject, subjects = None, "", {key for key, _ in before.sources.values()}
    for group in raised:
        decided = {key for key in ids_of(group) if is_decided(transaction, key)}
        if not (alert := regrouped(group, decided, after.alerts)):
            continue
        (key, *others), position = ids_of(alert), alert.position
        if (held := after.position(key)) and position and position.precedes(held):
            continue
        for other in after.alerts.keys() & others:
            del after.alerts[other]
            after.sources.pop(other, None)
            _remove(transaction, other)
        if alert.customer is not customer:
            subject, value = forms.subject_of(customer := alert.customer)
            transaction.put(SUBJECTS, subject, value)
            subjects.add(subject)
        if key in before.alerts:
            position = position.after([held]) if position else held
            kept = {"raised_at": before.alerts[key][1], "position": position}
            first = sound_alert(transaction, key) or alert
            alert = alert.model_copy(update=kept | {name: vars(first)[name] for name in _CAUSE})
        after.alerts[key] = best_score(alert) or UNSCORED, alert.raised_at
        after.sources[key] = subject, forms.position_parts(position)
        transaction.put_record(ALERTS, key, forms.brief_alert(alert, subject), alert)
        index_alert(transaction, alert)
    for unused in subjects - {key for key, _ in after.sources.values()}:
        transaction.put(SUBJECTS, unused, None)
    if (after.alerts, after.sources) != (before.alerts, before.sources):
        transaction.put(BY_CUSTOMER, customer_id, write_row(after) if after.alerts else None)


class ReviewQueue:
    """Reads the open alerts of one store."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def count(self) -> int:
        """Return how many alerts wait."""
        return self._store.count(ALERTS)

    def get(self, alert_id: str) -> OpenAlert | None:
        """Return one alert, unless it has left the queue."""
        return next(self._read([alert_id]), None)

    def index(self) -> None:
        """Index the alerts that format 1 stored. It costs one round trip if there are none."""
        ALERT_INDEX.mend(self._store, _index_alerts)

    def search(self, search: AlertSearch) -> tuple[Page, list[OpenAlert]]:
        """Return one page, in the order of `ids`, whatever the size of the queue."""
        self.index()
        place = search.cursor, search.limit, search.offset
        found = find(self._store, ALERT_INDEX, alert_query(search), *place)
        reading = Transaction(self._store)
        _fetch_alerts(reading, list(found.cards))
        alerts, damaged = list[OpenAlert](), 0
        for key in found.cards:
            try:
                alert = read_alert(reading, key)
            except DamagedRowError:
                damaged += 1
            else:
                alerts += [_with_proposal(reading, alert)] if alert else []
        return page_of(found, damaged), alerts

    def every(self, search: AlertSearch) -> Iterator[OpenAlert]:
        """Yield the alerts of all pages."""
        while True:
            page, alerts = self.search(search)
            yield from alerts
            if not page.next:
                return
            search = search.model_copy(update={"cursor": page.next})

    def ids(self, customer_id: str | None = None, *, limit: int | None = None) -> list[str]:
        """Return the ids of all alerts, or of one customer's: best score first, then oldest."""
        # Unlike a search, this must not write to a store of format 1.
        if customer_id is None and limit is not None and ALERT_INDEX.is_whole(self._store):
            found = selected(self._store, ALERT_INDEX, Query())
            return list(islice((key_at(place) for place, card in found if card), limit))
        if customer_id is None:
            rows = (read_row(Waiting, row).alerts for _, row in self._store.items(BY_CUSTOMER))
        else:
            rows = [read_waiting(Transaction(self._store), customer_id).alerts]
        places = ((-score, at, key) for row in rows for key, (score, at) in row.items())
        ordered = sorted(places) if limit is None else heapq.nsmallest(limit, places)
        return [alert_id for *_, alert_id in ordered]

    def alerts(
        self, customer_id: str | None = None, *, offset: int = 0, limit: int | None = None
    ) -> Iterator[OpenAlert]:
        """Yield a stretch of the queue, in the order of `ids`."""
        ids = self.ids(customer_id, limit=None if limit is None else offset + limit)
        for page in chunked(ids[offset:], PAGE_SIZE):
            yield from self._read(page)

    def _read(self, ids: list[str]) -> Iterator[OpenAlert]:
        reading = Transaction(self._store)
        _fetch_alerts(reading, ids)
        for key in ids:
            if alert := read_alert(reading, key):
                yield _with_proposal(reading, alert)
