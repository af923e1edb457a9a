"""All that an analyst needs to decide one alert, with its entries as they are listed now."""

from typing import Literal, TypeVar

from more_itertools import unique_everseen
from pydantic import BaseModel, Field

from ...schemas.entities import Entity
from ...schemas.flags import Flag
from ...schemas.inputs import CustomerRecord, RelatedParty
from ...schemas.matches import Decision, Match, Trigger
from ...schemas.reviews import Alert, GroupedEntry, ReviewDecision
from ...schemas.searches import AlertSearch, DecisionSearch
from ...storage.records import Transaction
from ...storage.records.transaction import CUSTOMERS
from ...storage.reviews import UnknownAlertError
from ...storage.reviews.groups import each_entry
from ...storage.reviews.queue import latest_decision, read_alert
from ...storage.watchlist import Snapshot
from .case_manager import CaseManager
from .comparison import ComparedField, compare
from .findings import for_review
from .recall import recall_alert, results_of

_Listed = TypeVar("_Listed", bound=Alert | GroupedEntry)
_MOST_SHOWN = 50


class CaseEntry(BaseModel):
    """One of the entries that an alert covers."""

    match: Match = Field(description="The match, as it was made.")
    state: Literal["current", "changed", "removed", "unknown"] = Field(
        description="What has become of the entry since. It is `unknown` with no list loaded."
    )
    fields: list[ComparedField] = Field(description="The party beside the whole entry.")


class PastScreening(BaseModel):
    """One of a customer's results."""

    at: str = Field(description="When: RFC 3339, in UTC.")
    trigger: Trigger = Field(description="Whether a record or a rescreen gave it.")
    name: str = Field(description="The customer's name then.")
    decision: Decision = Field(description="The event's decision.")


class OtherAlert(BaseModel):
    """A further open alert of the customer."""

    alert_id: str = Field(description="Its id.")
    subject: str = Field(description="The listed name, or the flag's kind.")


class History(BaseModel):
    """What the store holds of the customer. Each list has the first 50."""

    monitored: bool = Field(description="Whether the customer is kept and rescreened.")
    screenings: list[PastScreening] = Field(description="Newest first.")
    decisions: list[ReviewDecision] = Field(description="On any of its alerts, newest first.")
    other_alerts: list[OtherAlert] = Field(description="Best score first.")
    flags: list[Flag] = Field(description="The alert's own, or else those of its event.")


class Case(BaseModel):
    """An alert, open or decided, with all that bears on it."""

    alert: Alert = Field(description="A decided one is made again from the customer's results.")
    latest: ReviewDecision | None = Field(description="Its id is a ruling's `previous`.")
    party: RelatedParty | None = Field(description="The related party that the alert is about.")
    customer_fields: list[ComparedField] = Field(description="The party's fields alone.")
    entries: list[CaseEntry] = Field(description="The alert's entry, then its group's.")
    history: History = Field(description="The customer's past.")


def as_listed_now(alert: _Listed, live: Snapshot | None) -> _Listed:
    """Put the live entries in an alert. One that is no longer listed stays as it was."""
    news: dict[str, object] = {}
    if (
        live
        and alert.match
        and (now := live.entities.find(alert.match.list, alert.match.entity_id))
    ):
        match = alert.match.model_copy(update={"entity": now.summary()})
        news = {"match": match, "entity": for_review(now)}
    if isinstance(alert, Alert):
        news["grouped"] = [as_listed_now(one, live) for one in alert.grouped]
    return alert.model_copy(update=news)


def read_case(cases: CaseManager, alert_id: str, live: Snapshot | None) -> Case:
    """Gather an alert's case."""
    reading = Transaction(cases.store)
    waiting, latest = read_alert(reading, alert_id), latest_decision(reading, alert_id)
    if not (alert := waiting or (latest and recall_alert(reading, latest))):
        raise UnknownAlertError("no such alert waits; it may have been lifted or erased")
    path = getattr(alert.match or alert.flag, "party", None)
    party = dict(alert.customer.parties()).get(path, alert.customer)
    return Case(
        alert=as_listed_now(alert, live),
        latest=latest,
        party=party if isinstance(party, RelatedParty) else None,
        customer_fields=compare(party),
        entries=[
            _entry(party, one.match, one.entity, live, is_summary=latest is not None)
            for one in each_entry(alert)
            if one.match and one.entity
        ],
        history=_history(cases, reading, alert),
    )


def _entry(
    party: CustomerRecord, match: Match, then: Entity, live: Snapshot | None, *, is_summary: bool
) -> CaseEntry:
    """Of a decided alert's entry only the summary may be left to compare with."""
    if not (now := live and live.entities.find(match.list, match.entity_id)):
        state = "removed" if live else "unknown"
        return CaseEntry(match=match, state=state, fields=compare(party, then, match))
    is_same = for_review(now) == then or (is_summary and match.entity in (None, now.summary()))
    state = "current" if is_same else "changed"
    return CaseEntry(match=match, state=state, fields=compare(party, now, match))


def _history(cases: CaseManager, reading: Transaction, alert: Alert) -> History:
    key = alert.customer.id
    results = results_of(reading, key)
    # A redelivery from Kafka is the same screening.
    distinct = unique_everseen(
        results, lambda row: (row.event.event_id, row.event.origin is None and row.event.emitted_at)
    )
    screenings = [
        PastScreening(
            at=row.event.emitted_at,
            trigger=row.event.trigger,
            name=row.record.name,
            decision=row.event.decision,
        )
        for row in distinct
    ]
    _, decisions = cases.search_log(DecisionSearch(customer_id=key, limit=_MOST_SHOWN))
    _, waiting = cases.queue.search(AlertSearch(customer_id=key, limit=_MOST_SHOWN))
    others = [one for one in waiting if one.alert_id != alert.alert_id]
    raising = next((row.event for row in results if row.event.event_id == alert.event_id), None)
    flags = raising.flags if raising else [one.flag for one in others if one.flag]
    return History(
        monitored=reading.get(CUSTOMERS, key) is not None,
        screenings=screenings[:_MOST_SHOWN],
        decisions=[decision for decision, _ in decisions],
        other_alerts=[OtherAlert(alert_id=one.alert_id, subject=_subject(one)) for one in others],
        flags=[alert.flag] if alert.flag else flags,
    )


def _subject(alert: Alert) -> str:
    if alert.match:
        return alert.match.name
    return alert.flag.kind if alert.flag else "Could not be screened"
