"""The append-only log of analysts' decisions. The latest on an alert is the one that holds."""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from typing import Any

from ...schemas.errors import InputError, StoreError
from ...schemas.events import content_hash, timestamp
from ...schemas.inputs import CustomerRecord
from ...schemas.reviews import Alert, ReviewDecision, Ruling
from ...schemas.searches import DecisionSearch, Page
from ..indexes import Card, find
from ..indexes.paging import key_at, selected
from ..records import Journalling, Transaction, read_row, sound_row, transact, write_row
from ..records.transaction import DECISIONS
from ..store import Store
from .flags import reweigh_flags
from .groups import each_entry
from .indexing import (
    ALERT_INDEX,
    DECISION_INDEX,
    decision_card,
    decision_query,
    page_of,
    proposed_card,
)
from .queue import VERDICTS, is_decided, latest_decision, read_alert, read_waiting, update_queue

_SUBJECT = {
    *("customer_id", "event_id", "trigger", "party", "flag"),
    *("list", "entity_id", "listed_name", "score"),
}

LAST_NAMED = ("decision-names", "last")
"""Changes when the log's index gains a name, so that an erasure which missed it starts again."""

Recall = Callable[[Transaction, ReviewDecision], Alert]
"""Makes again the alert that a decision took out of the queue."""


class UnknownAlertError(InputError):
    """No alert of this id waits, and none was decided."""


class ConflictError(InputError):
    """The decision clashes with one that was made before, which is `latest`."""

    def __init__(self, message: str, latest: ReviewDecision | None = None) -> None:
        super().__init__(message)
        self.latest = latest


def bare_alert(_transaction: Transaction, decision: ReviewDecision) -> Alert:
    """Recall an alert of which the log is all that is left."""
    return Alert(
        alert_id=decision.alert_id,
        raised_at=decision.decided_at,
        event_id=decision.event_id,
        customer=CustomerRecord(id=decision.customer_id, name=""),
        match=None,
        entity=None,
        warnings=["the store no longer holds the record that raised this alert"],
        trigger=decision.trigger,
    )


def reopen(transaction: Transaction, proposal: ReviewDecision, recall: Recall) -> None:
    """Queue a decided alert again, so that a second reviewer sees the proposal to overrule."""
    waiting = read_waiting(transaction, proposal.customer_id).alerts
    if waiting.keys().isdisjoint([proposal.alert_id, *proposal.covers]):
        update_queue(transaction, proposal.customer_id, raised=[recall(transaction, proposal)])


def index_decision(transaction: Transaction, decision: ReviewDecision, name: str) -> None:
    """Have a decision found, by its customer's name too."""
    DECISION_INDEX.put(transaction, decision.decision_id, decision_card(decision, name))
    if name:
        transaction.put(*LAST_NAMED, decision.decision_id.encode())


def forget_name(transaction: Transaction, customer_id: str) -> bool:
    """Take a customer's name out of the log's index, and say whether it was there."""
    transaction.get(*LAST_NAMED)
    cards = _cards_of(transaction.store, customer_id)
    named = [key for key, card in cards.items() if card.name]
    transaction.fetch_all({DECISIONS: named, DECISION_INDEX.cards: named})
    for key in named:
        decision = sound_row(ReviewDecision, transaction.get(DECISIONS, key))
        DECISION_INDEX.put(transaction, key, decision and decision_card(decision, ""))
    return bool(named)


def _cards_of(store: Store, customer_id: str) -> dict[str, Card]:
    query = decision_query(DecisionSearch(customer_id=customer_id))
    return {key_at(place): card for place, card in selected(store, DECISION_INDEX, query) if card}


def append(transaction: Transaction, decision: ReviewDecision) -> None:
    """Add a decision to the log. Decisions may come in any order, as in a rebuild."""
    row = write_row(decision)
    transaction.put(DECISIONS, decision.decision_id, row)
    latest = latest_decision(transaction, decision.alert_id)
    if latest is None or latest.decided_at <= decision.decided_at:
        transaction.put(VERDICTS, decision.alert_id, row)
        if decision.final:
            update_queue(transaction, decision.customer_id, closed={decision.alert_id})
        elif card := ALERT_INDEX.card(transaction, decision.alert_id):
            ALERT_INDEX.put(transaction, decision.alert_id, proposed_card(card))


class DecisionLog:
    """The decisions of one store. Unless it `keeps_names`, only monitored customers' are found."""

    def __init__(
        self,
        store: Store,
        journalling: Journalling = Journalling.IF_IN_USE,
        *,
        recall: Recall = bare_alert,
        keeps_names: bool = False,
    ) -> None:
        self._store, self._journalling = store, journalling
        self._recall, self._keeps_names = recall, keeps_names

    def decide(
        self, alert_id: str, ruling: Ruling, *, second_approval: bool = False
    ) -> ReviewDecision:
        """Confirm or dismiss an open alert, approve a proposal, or overrule a decision.

        It is logged for each entry of a group, and returned as it is for this id.
        """
        if not (reviewer := ruling.reviewer):
            raise InputError("reviewer: a decision needs the name of who made it")

        def work(transaction: Transaction) -> ReviewDecision:
            # In this order, an alert that is decided between the two reads is not taken for gone.
            alert = read_alert(transaction, alert_id)
            latest = latest_decision(transaction, alert_id)
            subjects = _subjects(transaction, alert_id, alert, latest)
            shared = {
                "verdict": ruling.verdict,
                "final": _is_final(ruling, reviewer, latest, second_approval),
                "reviewer": reviewer,
                "reason": ruling.reason,
                "covers": list(subjects) if len(subjects) > 1 else [],
            }
            logged = [_log(transaction, key, shared | own) for key, own in subjects.items()]
            decision = logged[0]
            customer = (alert or self._recall(transaction, decision)).customer
            name = customer.name if customer.monitor or self._keeps_names else ""
            transaction.fetch(DECISION_INDEX.cards, [one.decision_id for one in logged])
            for one in logged:
                index_decision(transaction, one, name)
            if not decision.final:
                reopen(transaction, decision, self._recall)
            elif decision.verdict == "dismiss":
                reweigh_flags(transaction, decision.customer_id, subjects.keys())
            return decision

        return transact(self._store, work, self._journalling)

    def dismissals(
        self, alert_ids: Collection[str], reading: Transaction | None = None
    ) -> tuple[dict[str, str], set[str]]:
        """Return the id of each alert's deciding dismissal, and the alerts with a damaged one."""
        reading = reading or Transaction(self._store)
        reading.fetch(VERDICTS, alert_ids)
        dismissed, damaged = dict[str, str](), set[str]()
        for alert_id in alert_ids:
            row = reading.get(VERDICTS, alert_id)
            try:
                decision = None if row is None else read_row(ReviewDecision, row)
            except StoreError:
                damaged.add(alert_id)
                continue
            if decision and decision.final and decision.verdict == "dismiss":
                dismissed[alert_id] = decision.decision_id
        return dismissed, damaged

    def search(self, search: DecisionSearch) -> tuple[Page, list[tuple[ReviewDecision, str]]]:
        """Return one page of what is indexed, newest first, each with its customer's name."""
        query = decision_query(search)
        found = find(self._store, DECISION_INDEX, query, search.cursor, search.limit)
        rows = self._store.get_many(DECISIONS, list(found.cards))
        named = [
            (decision, card.name)
            for row, card in zip(rows, found.cards.values(), strict=True)
            if (decision := sound_row(ReviewDecision, row))
        ]
        return page_of(found, len(rows) - len(named)), named

    def decisions(self, customer_id: str | None = None) -> list[ReviewDecision]:
        """Return the whole log, or one customer's part of it, oldest first."""
        if customer_id is not None and DECISION_INDEX.is_whole(self._store):
            rows = self._store.get_many(DECISIONS, list(_cards_of(self._store, customer_id)))
        else:
            rows = (row for _, row in self._store.items(DECISIONS))
        every = (read_row(ReviewDecision, row) for row in rows if row is not None)
        wanted = (one for one in every if customer_id in (None, one.customer_id))
        return sorted(wanted, key=lambda one: (one.decided_at, one.decision_id))


def _log(transaction: Transaction, alert_id: str, said: dict[str, Any]) -> ReviewDecision:
    latest = latest_decision(transaction, alert_id)
    place = {"previous": latest and latest.decision_id, "decided_at": _after(latest)}
    fields = {"alert_id": alert_id, **place, **said}
    decision = ReviewDecision.model_validate({"decision_id": content_hash(fields)} | fields)
    append(transaction, decision)
    return decision


def _subjects(
    transaction: Transaction, alert_id: str, alert: Alert | None, latest: ReviewDecision | None
) -> dict[str, dict[str, Any]]:
    """Return what a decision is about, by the id of each entry that it covers, this id first."""
    if alert and (alert.match or not latest):
        own, *others = each_entry(alert)
        undecided = [one for one in others if not is_decided(transaction, one.alert_id)]
        return {one.alert_id: _subject(one) for one in (own, *undecided)}
    if not latest:
        raise UnknownAlertError("no such alert waits; it may have been lifted or erased")
    covered = [latest_decision(transaction, key) for key in latest.covers if key != alert_id]
    state = latest.verdict, latest.final
    alike = [one for one in covered if one and (one.verdict, one.final) == state]
    return {one.alert_id: one.model_dump(include=_SUBJECT) for one in (latest, *alike)}


def _subject(alert: Alert) -> dict[str, Any]:
    match, flag = alert.match, alert.flag
    return {
        "customer_id": alert.customer.id,
        "event_id": alert.event_id,
        "list": match and match.list,
        "entity_id": match and match.entity_id,
        "listed_name": match and match.name,
        "score": match and match.score,
        "party": getattr(match or flag, "party", None),
        "flag": flag and flag.kind,
        "trigger": alert.trigger,
    }


def _is_final(
    ruling: Ruling, reviewer: str, latest: ReviewDecision | None, second_approval: bool
) -> bool:
    if ruling.previous not in ("", latest and latest.decision_id):
        happened = _told(latest) if latest else "this alert has no decision"
        raise ConflictError(f"{happened}, which is not what `previous` says was seen", latest)
    if latest is None:
        return not second_approval
    if latest.final:
        if latest.verdict == ruling.verdict:
            raise ConflictError(_told(latest), latest)
        # Two analysts may have one alert open, and the slower must not clear it unawares.
        if ruling.verdict == "dismiss" and not ruling.previous:
            advice = f"to overrule that, give {latest.decision_id} as `previous`"
            raise ConflictError(f"{_told(latest)}; {advice}", latest)
        return not second_approval
    if latest.verdict != ruling.verdict:
        return False
    if latest.reviewer.casefold() == reviewer.casefold():
        raise ConflictError("the second approval must come from another reviewer", latest)
    return True


def _told(decision: ReviewDecision) -> str:
    done = f"{decision.verdict}ed" if decision.final else f"proposed to {decision.verdict}"
    return f"{decision.reviewer} has already {done} this alert"


def _after(latest: ReviewDecision | None) -> str:
    """Keep an alert's decisions in order of time, even if two machines' clocks differ."""
    now = timestamp()
    if latest is None or latest.decided_at < now:
        return now
    return timestamp(datetime.fromisoformat(latest.decided_at) + timedelta(milliseconds=1))
