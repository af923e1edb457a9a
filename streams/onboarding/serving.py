"""What `acrostream serve` borrows from the worker: its metrics, and with Kafka its audit trail."""

from collections.abc import Sequence
from contextlib import suppress

from prometheus_client import generate_latest

from ...engine.onboarding import Desk, Finding
from ...engine.onboarding.rescreening import Progress
from ...engine.screening.assessor import Assessor
from ...index.store import Changes, Store
from ...index.watchlist import Watchlist
from ...schemas.errors import StoreError
from ...schemas.expansions import ExpansionEvent
from ...schemas.inputs import Document
from ...schemas.settings.kafka import KafkaSettings
from .. import metrics, reporting
from ..delivery.encoding import event_message
from ..kafka import BlockingPublisher, Topics
from .journals import Relay
from .reporting import report_backlogs, report_progress

_PATIENCE_SECONDS = 10


class Meters:
    """Counts what comes over HTTP in the worker's catalogue, so one dashboard shows both."""

    def screened(self, findings: Sequence[Finding]) -> None:
        """Count answers that were given."""
        reporting.count_matches([(finding.record, finding.event) for finding in findings])

    def expanded(self, delivered: Sequence[tuple[Document, ExpansionEvent]]) -> None:
        """Count answers that were given."""
        reporting.count_expansions(delivered)

    def rescreened(self, progress: Progress) -> None:
        """Count one step of a rescreen."""
        report_progress(progress)

    def store_failed(self) -> None:
        """Count a failed attempt to use the store."""
        metrics.STORE_ERRORS.labels("api").inc()

    def measure(self, assessor: Assessor | None, desk: Desk) -> None:
        """Read the gauges."""
        lists = assessor.snapshot.lists if assessor else ()
        if assessor:
            reporting.report_model("screening", assessor.model_version, assessor.device)
            reporting.report_lists(assessor.snapshot)
        failures = Watchlist(desk.store).failures()
        reporting.report_failed_updates(failures, [info.name for info in lists])
        report_backlogs(desk)

    def exposition(self) -> bytes:
        """Return the metrics in Prometheus' text format."""
        return generate_latest(metrics.REGISTRY)


class KafkaTrail:
    """The topics, for a process that has a caller waiting. Threads may share it."""

    def __init__(self, store: Store) -> None:
        settings = KafkaSettings.load()
        left_unset = {"kafka_timeout", "kafka_delivery_timeout"} - settings.model_fields_set
        impatient = dict.fromkeys(left_unset, _PATIENCE_SECONDS)
        self._publisher = BlockingPublisher(settings.model_copy(update=impatient))
        self._relay, self._match_events = Relay(store), Topics.load().match_events

    def connect(self) -> None:
        """Check that Kafka answers and has the topics."""
        self._publisher.connect(Relay.topics())

    def record(self, findings: Sequence[Finding], records: Changes) -> None:
        """Write events, after the journal entries that they led to."""
        events = [event_message(self._match_events, finding.event) for finding in findings]
        self._publisher.publish([*self._relay.messages(records), *events])

    def send(self) -> None:
        """Send all that waits in the store's outbox."""
        self._relay.send(self._publisher.publish)

    def send_in_turn(self) -> None:
        """Announce list changes too, unless that is another process's job."""
        self._relay.send_in_turn(self._publisher.publish)

    def close(self) -> None:
        """Disconnect, and let another process take over."""
        with suppress(StoreError):
            self._relay.release()
        self._publisher.close()
