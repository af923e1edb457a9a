"""documents in, expansion-events out."""

from collections.abc import Sequence

from ...engine import Expander
from ...engine.runtime.scheduler import PeriodicTask
from ...schemas.events import Origin
from ...schemas.expansions import ExpansionEvent
from ...schemas.inputs import Document
from ...schemas.settings.groups import Settings
from ...storage.store import Store
from ...telemetry import metrics
from ...telemetry.devices import report_model
from ...telemetry.reporting import count_expansions
from ..delivery.role import Publish, Role
from ..kafka import Topics


class ExpansionRole(Role[Document, ExpansionEvent]):
    """Reads the expansion index for each batch, so documents wait while the store is away."""

    name = "expansion"
    schema = Document
    _expander: Expander

    def __init__(self, store: Store, settings: Settings) -> None:
        self.input_topic, self.output_topic = Topics.of(settings).of_role(self.name)
        self.batch_size = settings.worker.document_batch_size
        self._store, self._settings = store, settings
        self._lookups_counted = {"hit": 0, "miss": 0}
        self._has_had_documents = False

    def open(self) -> None:
        self._expander = Expander(self._store, settings=self._settings, auto_refresh=False)
        report_model(self.name, self._expander.model_version)
        self.count([])

    def events(self, inputs: Sequence[Document], origins: Sequence[Origin]) -> list[ExpansionEvent]:
        self._has_had_documents = True
        return self._expander.expand(inputs, origins=origins)

    def periodic_tasks(self, publish: Publish) -> list[PeriodicTask]:
        seconds = self._settings.screening.list_refresh_seconds
        return [PeriodicTask("refresh-list-for-documents", seconds, self._refresh)]

    def _refresh(self) -> None:
        # A worker that gets no documents need not hold the lists twice.
        if self._has_had_documents:
            self._expander.refresh()

    def count(self, delivered: Sequence[tuple[Document, ExpansionEvent]]) -> None:
        count_expansions(delivered)
        stats = self._expander.cache_stats
        for result, total in (("hit", stats.hits), ("miss", stats.misses)):
            metrics.CACHE_LOOKUPS.labels(result).inc(total - self._lookups_counted[result])
            self._lookups_counted[result] = total
