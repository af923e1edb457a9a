"""The one place where screening meets the store's customers, alerts and dismissals."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from more_itertools import constrained_batches
from pydantic import BaseModel, Field

from ...schemas.errors import StoreError
from ...schemas.events import Origin
from ...schemas.inputs import CustomerRecord
from ...schemas.matches import MatchEvent
from ...schemas.reviews import ErasureLine, ReviewDecision, Ruling
from ...schemas.searches import DecisionSearch, Page
from ...schemas.settings.onboarding import OnboardingSettings
from ...storage.customers import KeptCustomers
from ...storage.customers.erasure import markers_of
from ...storage.customers.erasure_log import ErasureLog, proposed_erasure
from ...storage.records import Journalling, Transaction, transact
from ...storage.reviews import DecisionLog, ReviewQueue
from ...storage.reviews.indexing import DECISION_INDEX
from ...storage.store import Changes, Store
from ..runtime.breaker import Breaker
from ..screening.engine import ScreeningEngine
from ..screening.records import Records, parse_batch
from .erasing import Erasure, reject_erasure
from .filing import Item, fetch_for, file_items, finding_of
from .findings import Finding
from .recall import index_decisions, recall_alert

DISMISSALS_UNREAD = "dismissals could not be read from the store, so every alert stands"
DECISION_DAMAGED = "the stored decision on an alert is damaged, so that alert stands"
NOT_QUEUED = "the store could not be written to, so these alerts are not in the review queue"

# Counts records and alerts. Redis answers nobody else during one write.
_FILED_AT_ONCE = 1024


class Filed(NamedTuple):
    """What one write changed: its records as they are stored, and whole, for their journals."""

    stored: Changes
    whole: Changes
    outdated: list[Item]
    """Findings that yielded to a later record or erasure."""
    markers: Changes
    """Those of the customers among the records."""


class Erased(BaseModel):
    """What came of a request to erase a customer."""

    id: str = Field(description="The customer's id.")
    erased: bool = Field(description="False if the store held nothing of it, or it is proposed.")
    proposed: bool = Field(
        default=False,
        exclude_if=lambda proposed: not proposed,
        description="Given, and true, while it waits for a second reviewer.",
    )


class CaseManager:
    """Queues alerts, applies dismissals and keeps monitored customers. Thread-safe.

    A clear record that is not monitored never touches the store.
    """

    def __init__(
        self, store: Store, settings: OnboardingSettings, journalling: Journalling
    ) -> None:
        self.store, self.settings, self.journalling = store, settings, journalling
        self.customers = KeptCustomers(store)
        self.queue = ReviewQueue(store)
        self.log = DecisionLog(
            store, journalling, recall=recall_alert, keeps_names=settings.evidence_days > 0
        )
        self.erasures = ErasureLog(store)
        self._breaker = Breaker(self.queue.count)

    def screen(
        self,
        engine: ScreeningEngine,
        records: Records,
        origins: Sequence[Origin | None] | None = None,
    ) -> list[MatchEvent]:
        """Examine records and file what is found."""
        findings = self.examine(engine, parse_batch(records), origins)
        try:
            self.file(findings)
        except StoreError as error:
            self.do_without_filing(findings, error)
        return [finding.event for finding in findings]

    def examine(
        self,
        engine: ScreeningEngine,
        records: Sequence[CustomerRecord],
        origins: Sequence[Origin | None] | None = None,
        *,
        min_score: float | None = None,
    ) -> list[Finding]:
        """Screen records and apply dismissals, writing nothing. An outage is only a warning."""
        return self.apply_dismissals(engine, self.find(engine, records, origins, min_score))

    def find(
        self,
        engine: ScreeningEngine,
        records: Sequence[CustomerRecord],
        origins: Sequence[Origin | None] | None = None,
        min_score: float | None = None,
    ) -> list[Finding]:
        """Do the half of `examine` that needs no store."""
        snapshot, events = engine.assess(records, origins=origins, min_score=min_score)
        findings = [
            Finding.of(record, event, snapshot, engine.decide, engine.setup)
            for record, event in zip(records, events, strict=True)
        ]
        if monitored := [finding for finding in findings if finding.record.monitor]:
            sketches = engine.sketches([finding.record for finding in monitored])
            for finding, sketch in zip(monitored, sketches, strict=True):
                finding.sketch = sketch
        return findings

    def apply_dismissals(
        self, engine: ScreeningEngine, findings: list[Finding], filing: Transaction | None = None
    ) -> list[Finding]:
        """Do the other half. The same round trip reads for `file_in_steps`, if given `filing`."""
        if alerting := [finding for finding in findings if finding.hits or finding.flags]:
            try:
                with self._breaker.guard():
                    if filing:
                        fetch_for(filing, list(filter(self.needs_filing, findings)))
                    keys = {key for one in alerting for key in one.subjects}
                    dismissals, damaged = self.log.dismissals(keys, filing)
            except StoreError:
                dismissals, damaged = {}, set[str]()
                for finding in alerting:
                    finding.event.warnings.append(DISMISSALS_UNREAD)
            for finding in alerting if dismissals or damaged else ():
                if not damaged.isdisjoint(finding.subjects):
                    finding.event.warnings.append(DECISION_DAMAGED)
                finding.suppress(dismissals, engine.decide)
        return findings

    def needs_filing(self, finding: Finding) -> bool:
        """Say whether filing a finding would change the store."""
        queued = self.settings.review_queue and finding.event.decision != "clear"
        return queued or finding.record.monitor

    def file(self, items: Sequence[Item]) -> Changes:
        """Keep, queue and erase, and return the records that changed, if Kafka is at hand."""
        steps = self.file_in_steps(items, self.journalling)
        return {slot: row for step in steps for slot, row in step.whole.items()}

    def file_in_steps(
        self, items: Sequence[Item], journalling: Journalling, begun: Transaction | None = None
    ) -> Iterator[Filed]:
        """After StoreError some items may have been filed, and filing them again is harmless."""

        def work(transaction: Transaction, some: Sequence[Item]) -> Filed:
            effects = self._file_items(transaction, some)
            unused = (item for item, effect in zip(some, effects, strict=True) if not effect)
            stored = transaction.records()
            whole = {} if journalling is Journalling.IF_IN_USE else transaction.whole(stored)
            outdated = list(filter(finding_of, unused))
            return Filed(stored, whole, outdated, markers_of(transaction, stored))

        wanted = (i for i in items if not (one := finding_of(i)) or self.needs_filing(one))
        for some in constrained_batches(wanted, _FILED_AT_ONCE, get_len=_rows, strict=False):
            with self._breaker.guard():
                filed = transact(self.store, lambda t, some=some: work(t, some), journalling, begun)
            begun = None
            yield filed

    def _file_items(self, transaction: Transaction, items: Sequence[Item]) -> list[bool]:
        return file_items(
            transaction,
            items,
            queue=self.settings.review_queue,
            days=self.settings.evidence_days,
            erasure_approval=self.settings.erasure_approval,
        )

    def do_without_filing(self, findings: Sequence[Finding], error: StoreError) -> None:
        """Warn of alerts that were not queued. A customer who was not kept raises the error."""
        if any(finding.record.monitor for finding in findings):
            raise error
        for finding in filter(self.needs_filing, findings):
            finding.event.warnings.append(NOT_QUEUED)

    def erase(self, customer_id: str, by: str | None = None) -> bool:
        """Delete a customer's record, results and open alerts, and say whether any went."""
        return self.ask_to_erase(customer_id, by).erased

    def ask_to_erase(self, customer_id: str, by: str | None = None) -> Erased:
        """Erase a customer, or propose to, or approve another reviewer's proposal."""

        def work(transaction: Transaction) -> Erased:
            (erased,) = self._file_items(transaction, [Erasure(customer_id, by=by)])
            proposed = proposed_erasure(transaction, customer_id) is not None
            return Erased(id=customer_id, erased=erased, proposed=proposed)

        return transact(self.store, work, self.journalling)

    def reject_erasure(self, customer_id: str, by: str | None) -> ErasureLine:
        """Drop a proposal to erase a customer."""
        erasure = Erasure(customer_id, by=by)
        return transact(self.store, lambda change: reject_erasure(change, erasure))

    def index(self) -> None:
        """Index the alerts and decisions of format 1, and restored decisions."""
        self.queue.index()
        DECISION_INDEX.mend(self.store, index_decisions)

    def search_log(self, search: DecisionSearch) -> tuple[Page, list[tuple[ReviewDecision, str]]]:
        """Return one page of decisions, newest first, each with its customer's name."""
        self.index()
        return self.log.search(search)

    def decide(self, alert_id: str, ruling: Ruling) -> ReviewDecision:
        """Log an analyst's decision."""
        return self.log.decide(alert_id, ruling, second_approval=self.settings.second_approval)


def _rows(item: Item) -> int:
    return 1 + len(finding.hits) if (finding := finding_of(item)) else 1
