"""What findings and erasures change in the store."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from ...schemas.reviews import Alert, KeptCustomer, Position
from ...storage.customers import Summary, Target, entry_hash, erased_at, keep, sound_kept
from ...storage.customers.erasure import marker_key
from ...storage.customers.erasure_log import PROPOSALS
from ...storage.customers.history import RESULT_RANGES, add_result
from ...storage.records import Transaction
from ...storage.records.forms import brief_customer
from ...storage.records.outbox import withdraw_events
from ...storage.records.transaction import ALERTS, CUSTOMERS, ERASURES
from ...storage.reviews.indexing import ALERT_INDEX
from ...storage.reviews.queue import BY_CUSTOMER, VERDICTS, read_waiting, update_queue
from .erasing import Erasure, apply_erasure, now
from .evidence import note_sources
from .findings import Finding
from .identities import record_identity

_MOST_MATCHES = 100


class Delivery(NamedTuple):
    """A finding on a record from Kafka, which says when it was produced."""

    finding: Finding
    position: Position


Item = Finding | Delivery | Erasure


def finding_of(item: Item) -> Finding | None:
    """Return what screening found, unless the item is an erasure."""
    if isinstance(item, Erasure):
        return None
    return item.finding if isinstance(item, Delivery) else item


def fetch_for(transaction: Transaction, items: Sequence[Item]) -> None:
    """Read in one round trip all that filing these will ask for."""
    findings = list(filter(None, map(finding_of, items)))
    erased = [item.customer_id for item in items if isinstance(item, Erasure)]
    ids = [*erased, *(finding.record.id for finding in findings)]
    alerts = [key for finding in findings for key in finding.subjects]
    transaction.fetch_all(
        {
            CUSTOMERS: [*erased, *(one.record.id for one in findings if one.record.monitor)],
            BY_CUSTOMER: ids,
            ERASURES: map(marker_key, ids),
            **dict.fromkeys((VERDICTS, ALERTS, ALERT_INDEX.cards), alerts),
            PROPOSALS: erased,
            RESULT_RANGES: ids,
        }
    )


def file_items(
    transaction: Transaction,
    items: Sequence[Item],
    *,
    queue: bool,
    days: int = 0,
    erasure_approval: bool = False,
) -> list[bool]:
    """Apply each item unless the store holds a later one, and say which took effect.

    So the order in which they come, and how often, makes no difference. Results are kept for an
    auditor if `days` is not 0.
    """
    fetch_for(transaction, items)
    effects: list[bool] = []
    erased: set[str] = set()
    for item in items:
        if isinstance(item, Erasure):
            effects.append(apply_erasure(transaction, item, approval=erasure_approval))
            if transaction.get(CUSTOMERS, item.customer_id) is None:
                erased.add(item.customer_id)
        elif isinstance(item, Delivery):
            effects.append(_file(transaction, item.finding, item.position, queue, days))
        else:
            effects.append(_file(transaction, item, None, queue, days))
    withdraw_events(transaction, erased)
    note_sources(transaction, filter(None, map(finding_of, items)), days)
    return effects


def _file(
    transaction: Transaction, finding: Finding, given: Position | None, queue: bool, days: int
) -> bool:
    event, marker = finding.event, erased_at(transaction, finding.record.id)
    before = sound_kept(transaction, event.id) if finding.record.monitor else None
    held = before and before.position
    position = given or _position_of_call(finding, [marker, held])
    if marker and _yields(position, marker):
        return False
    closed: set[str] = set()
    is_stale = bool(held and _yields(position, held))
    if days:
        _keep_result(transaction, finding, before, position, is_stale)
    if before and held and is_stale:
        _repeat_rows(transaction, event.id)
        is_raised = queue and not position.shares_partition(held)
        alerts = _not_replaced(finding.alerts(position), finding, before) if is_raised else []
    else:
        position = position.after([marker, held])
        alerts = finding.alerts(position) if queue else []
        if finding.record.monitor:
            due = not _target_for(transaction, finding).is_met_by(event)
            row = kept_row(finding, event.emitted_at, position)
            keep(transaction, row, summary_of(finding), due=due)
            closed = lifted(before, finding) if before else closed
    update_queue(transaction, event.id, raised=alerts, closed=closed)
    return not is_stale


def _keep_result(
    transaction: Transaction,
    finding: Finding,
    before: KeptCustomer | None,
    position: Position,
    is_stale: bool,
) -> None:
    """Keep the result that will not be in the customer's row."""
    event = finding.event
    if before and event.origin and before.event.event_id == event.event_id:
        return
    if is_stale or not finding.record.monitor:
        row = kept_row(finding, event.emitted_at, position)
        add_result(transaction, event.id, brief_customer(row))
    else:
        keep_last_result(transaction, event.id)


def keep_last_result(transaction: Transaction, customer_id: str) -> None:
    """Keep the result in a customer's row, which is about to be replaced."""
    if row := transaction.get(CUSTOMERS, customer_id):
        add_result(transaction, customer_id, row)


def _position_of_call(finding: Finding, held: Sequence[Position | None]) -> Position:
    """A record that a caller hands over is as old as its event, or as the origin given with it."""
    at = round(1000 * datetime.fromisoformat(finding.event.emitted_at).timestamp())
    position, present = Position(at=at, origin=finding.event.origin), now()
    if same := [one.at for one in held if one and position.shares_partition(one)]:
        return Position(at=min(same), origin=position.origin)  # Offsets alone decide.
    # What is stored cannot be from the future, so another's clock is ahead.
    return position.after(one for one in held if one and one.at > present)


def _yields(position: Position, held: Position) -> bool:
    """Of two from the same millisecond the held one stays, or a redelivery would undo it."""
    is_tied = position.at == held.at and not position.shares_partition(held)
    return position.precedes(held) or (is_tied and position.origin is not None)


def _repeat_rows(transaction: Transaction, customer_id: str) -> None:
    """Whoever filed a record first may have died before it journalled the rows."""
    alerts = read_waiting(transaction, customer_id).alerts
    transaction.fetch(ALERTS, alerts)
    for slot in [(CUSTOMERS, customer_id), *((ALERTS, key) for key in alerts)]:
        if row := transaction.get(*slot):
            transaction.put(*slot, row)


def _not_replaced(alerts: list[Alert], older: Finding, kept: KeptCustomer) -> list[Alert]:
    """An overtaken record may never have been filed, so it raises what would have outlived it."""
    if record_identity(older.record) == record_identity(kept.record):
        return []
    subjects, replaced = older.subjects, set(kept.alerts.values())
    return [one for one in alerts if subjects.get(one.alert_id) not in replaced]


def kept_row(finding: Finding, kept_at: str, position: Position | None) -> KeptCustomer:
    """Make the row of a monitored customer, small enough for a journal to take."""
    event = finding.event
    if max(len(event.matches), len(event.suppressed)) > _MOST_MATCHES:
        cut = {
            "matches": event.matches[:_MOST_MATCHES],
            "suppressed": event.suppressed[:_MOST_MATCHES],
            "warnings": [*event.warnings, f"truncated: the best {_MOST_MATCHES} matches are kept"],
        }
        event = event.model_copy(update=cut)
    return KeptCustomer(
        record=finding.record,
        kept_at=kept_at,
        event=event,
        result=finding.result,
        alerts=finding.subjects,
        position=position,
    )


def summary_of(finding: Finding) -> Summary:
    """Make what a list change reads of a monitored customer."""
    entries = tuple(entry_hash(hit.entity.list, hit.entity.id) for hit in finding.hits.values())
    return Summary(finding.event.model_version, entries, finding.sketch)


def lifted(before: KeptCustomer, finding: Finding) -> set[str]:
    """Return the alerts that no longer need an analyst.

    New details from the customer only replace an alert: a change of name must not make one vanish.
    """
    subjects = finding.subjects
    gone = before.alerts.keys() - subjects.keys()
    if not gone or record_identity(before.record) == record_identity(finding.record):
        return gone
    # An alert that the new record also raises replaces nothing: it is on another party.
    entries = {subjects[key] for key in subjects.keys() - before.alerts.keys()}
    return {key for key in gone if before.alerts[key] in entries}


def _target_for(transaction: Transaction, finding: Finding) -> Target:
    if target := Target.read(transaction):
        return target
    event, behind = finding.event, [""] if transaction.store.count(CUSTOMERS) else None
    target = Target(
        version=event.watchlist_version, model_version=event.model_version, behind=behind
    )
    target.write(transaction)
    return target
