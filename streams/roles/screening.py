"""customer-records in, match-events out."""

import gc
from collections.abc import Sequence

from ...engine.screening.assessor import Assessor
from ...index.store import Store
from ...index.watchlist import Watchlist
from ...schemas.errors import NoWatchlistError
from ...schemas.events import Origin
from ...schemas.inputs import CustomerRecord
from ...schemas.matches import MatchEvent
from ...schemas.settings.screening import ScreeningSettings
from ...schemas.settings.worker import WorkerSettings
from ..delivery.role import Chore, Outcome, Publish, Role
from ..kafka import Message, Topics
from ..logs import log
from ..onboarding import Onboarding
from ..reporting import count_matches, report_failed_updates, report_lists, report_model


class ScreeningRole(Role[CustomerRecord, MatchEvent]):
    """Screens from the list in memory, so an outage of the store only delays the next list."""

    name = "screening"
    schema = CustomerRecord
    _assessor: Assessor

    def __init__(self, store: Store) -> None:
        self.input_topic, self.output_topic = Topics.load().of_role(self.name)
        self.batch_size = WorkerSettings.load().record_batch_size
        self._refresh_seconds = ScreeningSettings.load().list_refresh_seconds
        self.further_topics = Onboarding.topics()
        self._store = store
        self._watchlist = Watchlist(store)

    def open(self) -> None:
        report_failed_updates(self._watchlist.failures(), ())
        assessor = self._assessor = Assessor(self._watchlist)
        self._onboarding = Onboarding(assessor, self._store)
        report_model(self.name, assessor.model_version, assessor.device)
        report_lists(assessor.snapshot)
        self._note_new_list()

    def events(
        self, inputs: Sequence[CustomerRecord], origins: Sequence[Origin]
    ) -> list[MatchEvent]:
        return self._onboarding.events(inputs, origins)

    def further_messages(
        self, outcomes: Sequence[Outcome[CustomerRecord, MatchEvent]]
    ) -> list[Message]:
        return self._onboarding.further_messages(outcomes)

    @property
    def holds_commits(self) -> bool:
        return self._onboarding.holds_commits

    def count(self, delivered: Sequence[tuple[CustomerRecord, MatchEvent]]) -> None:
        count_matches(delivered)

    def obstacle(self) -> str | None:
        try:
            self._assessor.list_warnings()
        except NoWatchlistError as error:
            return str(error)
        return None

    def chores(self) -> list[Chore]:
        refresh = Chore("refresh-list", self._refresh_seconds, self._refresh)
        return [refresh, *self._onboarding.chores()]

    def _refresh(self, _publish: Publish) -> None:
        if self._assessor.refresh():
            self._note_new_list()
        snapshot = self._assessor.snapshot
        report_lists(snapshot)
        report_failed_updates(self._watchlist.failures(), [info.name for info in snapshot.lists])

    def _note_new_list(self) -> None:
        # Every full garbage collection would otherwise walk the list, and stall a batch.
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        live = self._assessor.snapshot
        log.info(
            "list in use",
            version=live.version,
            activation=live.activation,
            entities=len(live.entities),
        )
