"""customer-records in, match-events out."""

import gc
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from ...engine.monitoring import Delivery, Erasure, Finding, StoreScreening
from ...engine.monitoring.filing import finding_of
from ...engine.runtime.scheduler import PeriodicTask
from ...schemas.errors import NoWatchlistError, StoreError
from ...schemas.events import Origin
from ...schemas.inputs import CustomerRecord
from ...schemas.matches import MatchEvent
from ...schemas.reviews import Position
from ...schemas.settings.groups import Settings
from ...storage.records import Journalling, Outbox, Transaction
from ...storage.store import Changes, Store
from ...telemetry import metrics
from ...telemetry.logs import log
from ...telemetry.monitoring import report_backlogs, report_progress, report_screening
from ...telemetry.reporting import count_matches
from ..delivery.decoding import origin_of
from ..delivery.role import Outcome, Publish, Role
from ..kafka import Message, Record, Topics
from ..monitoring import OutboxRelay

_Item = Delivery | Erasure

_MOST_UNFILED = 20_000


class ScreeningRole(Role[CustomerRecord, MatchEvent]):
    """Screens from the list in memory, so an outage of the store only delays the next list.

    Meanwhile events go out, and what is to be filed waits in memory. Offsets wait with it, so a
    crash in an outage loses nothing. When too much waits, so do events.
    """

    name = "screening"
    schema = CustomerRecord
    is_quick = True

    def __init__(self, store: Store, settings: Settings) -> None:
        self.input_topic, self.output_topic = Topics.of(settings).of_role(self.name)
        self.batch_size = settings.worker.record_batch_size
        self._refresh_seconds = settings.screening.list_refresh_seconds
        self._screening = StoreScreening(store, settings, Journalling.OUTBOX)
        self._cases, self._relay = self._screening.cases, OutboxRelay(store, settings)
        self.further_topics = self._relay.topics
        self._findings: dict[tuple[int, int], Finding] = {}
        self._begun: Transaction | None = None
        """What was read for the batch in hand."""
        self._unfiled: list[_Item] = []
        self._outbox = Outbox(store)
        self._being_journalled: Changes = {}
        self._journalled: deque[Changes] = deque()
        self._filing = threading.Lock()

    def open(self) -> None:
        report_screening(self._screening)  # Failed updates may be why no list loads.
        self._engine = self._screening.engine()
        report_screening(self._screening)
        # Every full garbage collection would otherwise walk the libraries, and stall a batch.
        gc.collect()
        gc.freeze()
        self._note_new_list()

    @property
    def holds_commits(self) -> bool:
        return bool(self._unfiled)

    def events(
        self, inputs: Sequence[CustomerRecord], origins: Sequence[Origin]
    ) -> list[MatchEvent]:
        return self._events_of(self._cases.find(self._engine, inputs, origins), origins)

    def begin(
        self, inputs: Sequence[CustomerRecord], origins: Sequence[Origin]
    ) -> list[MatchEvent] | Callable[[], list[MatchEvent]]:
        findings = self._cases.find(self._engine, inputs, origins)
        if any(one.event.decision != "clear" or one.record.monitor for one in findings):
            return partial(self._events_of, findings, origins)
        return [finding.event for finding in findings]

    def _events_of(self, findings: list[Finding], origins: Sequence[Origin]) -> list[MatchEvent]:
        self._begun = Transaction(self._cases.store)
        self._cases.apply_dismissals(self._engine, findings, self._begun)
        for origin, finding in zip(origins, findings, strict=True):
            if self._cases.needs_filing(finding):
                self._findings[origin.partition, origin.offset] = finding
        return [finding.event for finding in findings]

    def further_messages(
        self, outcomes: Sequence[Outcome[CustomerRecord, MatchEvent]]
    ) -> list[Message]:
        """File a batch in the order read, and return its journal entries."""
        items = [item for outcome in outcomes if (item := self._to_file(outcome))]
        begun, self._begun = self._begun, None
        messages = self._file(items, begun) if items else []
        self._findings.clear()
        return messages

    def count(self, delivered: Sequence[tuple[CustomerRecord, MatchEvent]]) -> None:
        count_matches(delivered)
        if self._being_journalled:
            self._journalled.append(self._being_journalled)
            self._being_journalled = {}

    def obstacle(self) -> str | None:
        try:
            self._engine.list_warnings()
        except NoWatchlistError as error:
            return str(error)
        return self._screening.store_fault

    def periodic_tasks(self, publish: Publish) -> list[PeriodicTask]:
        interval = self._cases.settings.rescreen_interval
        return [
            PeriodicTask("refresh-list", self._refresh_seconds, self._refresh),
            PeriodicTask("journal", interval, lambda: self._journal(publish)),
            PeriodicTask("rescreen", interval, self._rescreen),
        ]

    def _refresh(self) -> None:
        if self._engine.refresh():
            self._note_new_list()
        report_screening(self._screening)

    def _note_new_list(self) -> None:
        live = self._engine.snapshot
        log.info(
            "list in use",
            version=live.version,
            activation=live.activation,
            entities=len(live.entities),
        )

    def _to_file(self, outcome: Outcome[CustomerRecord, MatchEvent]) -> _Item | None:
        record = outcome.record
        if outcome.erases:
            return Erasure(outcome.erases, _position(record))
        finding = self._findings.get((record.partition, record.offset))
        answered = isinstance(outcome.result, MatchEvent)
        return Delivery(finding, _position(record)) if finding and answered else None

    def _file(self, items: list[_Item], begun: Transaction | None) -> list[Message]:
        with self._filing:
            try:
                messages, self._being_journalled = self._file_now([*self._unfiled, *items], begun)
            except StoreError as error:
                self._erase_ahead(items)
                if len(self._unfiled) >= _MOST_UNFILED:
                    raise
                metrics.STORE_ERRORS.labels("screening").inc()
                if not self._unfiled:
                    log.warning("commits wait for the store", exc_info=error)
                self._unfiled += items
                return []
            self._unfiled = []
            return messages

    def _erase_ahead(self, items: list[_Item]) -> None:
        """A store that is too full for records still takes erasures, and may then have room."""
        erasures = [item for item in items if isinstance(item, Erasure)]
        if erasures and self._cases.settings.erasure_approval:
            # Alerts that have yet to be queued need a second reviewer too.
            findings = filter(None, map(finding_of, [*self._unfiled, *items]))
            alerting = {one.record.id for one in findings if one.event.decision != "clear"}
            erasures = [one for one in erasures if one.customer_id not in alerting]
        with suppress(StoreError):
            self._cases.file(erasures)

    def _file_now(
        self, items: list[_Item], begun: Transaction | None = None
    ) -> tuple[list[Message], Changes]:
        """Return the journal entries, and their rows as stored."""
        stored: Changes = {}
        whole: Changes = {}
        markers: Changes = {}
        for filed in self._cases.file_in_steps(items, Journalling.BY_CALLER, begun):
            stored |= filed.stored
            whole |= filed.whole
            markers |= filed.markers
            if outdated := [one.position for one in filed.outdated if isinstance(one, Delivery)]:
                where = vars(outdated[0].origin)
                log.info("records yielded to later ones or erasures", **where, count=len(outdated))
        return self._relay.messages(whole, markers), stored

    def _journal(self, publish: Publish) -> None:
        report_backlogs(self._cases)
        if batches := self._journalled.copy():
            self._outbox.correct({slot: row for rows in batches for slot, row in rows.items()})
            for _ in batches:
                self._journalled.popleft()
        self._relay.send_in_turn(publish)
        with self._filing:
            if self._unfiled:
                messages, stored = self._file_now(self._unfiled)
                publish(messages)
                self._journalled.append(stored)
                self._unfiled = []

    def _rescreen(self) -> None:
        for progress in self._screening.rescreener.run():
            report_progress(progress)


def _position(record: Record) -> Position:
    at = record.timestamp if record.timestamp > 0 else time.time_ns() // 1_000_000
    return Position(at=at, origin=origin_of(record))
