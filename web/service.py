"""The engines behind the routes, each with its queue."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ..engine.onboarding import Desk, Finding, Rescreener
from ..engine.screening.assessor import Assessor
from ..index.records import Journalling
from ..index.store import Changes, Store
from ..index.watchlist import Watchlist
from ..models.alignment import Aligner, Alignment
from ..schemas.errors import AcrostreamError, NoWatchlistError, StoreError
from ..schemas.expansions import ExpansionEvent
from ..schemas.inputs import CustomerRecord, Document
from ..schemas.settings.base import CommonSettings
from ..schemas.settings.expansion import ExpansionSettings
from ..schemas.settings.screening import ScreeningSettings
from ..schemas.settings.web import WebSettings
from .attachments import Meters, Trail
from .batching import Batcher
from .keys import Keys
from .upkeep import Upkeep

if TYPE_CHECKING:
    from ..engine import Expander

_log = logging.getLogger("acrostream.web")
_In = TypeVar("_In")
_Out = TypeVar("_Out")

_BATCH_SIZE = 512
_STOP_SECONDS = 3
_LISTS = "taking up the watchlist"


class Screening(NamedTuple):
    """One request's records. Unless they are to be remembered, nothing is kept or queued."""

    records: Sequence[CustomerRecord]
    min_score: float | None = None
    remember: bool = True


class Service:
    """It starts with no list, or with the store away, and refuses to screen until it has a list."""

    def __init__(self, store: Store, meters: Meters, trail: Trail | None = None) -> None:
        self.settings, self.screening_settings = WebSettings.load(), ScreeningSettings.load()
        ExpansionSettings.load()  # A wrong one should stop the start, not the first document.
        self.keys = Keys(self.settings)
        self.store, self.meters, self._trail = store, meters, trail
        self.desk = Desk(store, Journalling.OUTBOX if trail else Journalling.IF_IN_USE)
        common = CommonSettings.load()
        self._aligner = Aligner(model=common.model, device=common.device)
        self.loaded: Assessor | None = None
        self._loading = threading.Lock()
        self._rescreener: Rescreener | None = None
        self._upkeep = Upkeep(meters.store_failed)
        sizes = {"batch_size": _BATCH_SIZE, "max_queued": self.settings.http_max_queued}
        self.screenings = Batcher("screen", self._screen, **sizes)
        self.expansions = Batcher("expand", self._expand, **sizes)
        self.alignments = Batcher("align", self._align, **sizes)

    def start(self) -> None:
        """Begin to load and follow the watchlist, rescreen, and write the journals."""
        interval = self.desk.settings.rescreen_interval
        self._upkeep.repeat(_LISTS, self.screening_settings.list_refresh_seconds, self._refresh)
        self._upkeep.repeat("rescreening", interval, self._rescreen)
        self._upkeep.repeat("measuring", interval, self._measure)
        if self._trail:
            self._upkeep.repeat("journalling", interval, self._trail.send_in_turn)

    def close(self) -> None:
        """Stop the threads. The store stays the caller's to close."""
        self._upkeep.stop(_STOP_SECONDS)
        for batcher in (self.screenings, self.expansions, self.alignments):
            batcher.close()
        if self._rescreener:
            with suppress(StoreError):
                self._rescreener.release()

    def assessor(self) -> Assessor:
        """Return the assessor, first waiting for it to load if need be."""
        with self._loading:
            if self.loaded is None:
                self.loaded = Assessor(Watchlist(self.store))
            return self.loaded

    def check_ready(self) -> None:
        """Raise the reason, if a screening would be refused or have to wait."""
        if self.loaded is None:
            problem = self._upkeep.problems.get(_LISTS)
            known = isinstance(problem, AcrostreamError) and not self._loading.locked()
            raise NoWatchlistError(str(problem) if known else "the watchlist is being loaded")
        self.loaded.list_warnings()

    def journal(self) -> None:
        """Send a decision or erasure to Kafka now. It stands either way, and waits in the store."""
        try:
            if self._trail:
                self._trail.send()
        except AcrostreamError as error:
            _log.warning("journalling failed, and will be tried again", exc_info=error)

    def _refresh(self) -> None:
        self.assessor().refresh()

    def _measure(self) -> None:
        self.meters.measure(self.loaded, self.desk)

    def _rescreen(self) -> None:
        if self.loaded is None:
            return
        self._rescreener = self._rescreener or Rescreener(self.loaded, self.desk)
        for progress in self._rescreener.run():
            self.meters.rescreened(progress)
            if self._upkeep.stopping.is_set():
                return

    def _screen(self, jobs: Sequence[Screening]) -> list[list[Finding] | Exception]:
        found = self._examine(jobs)
        results: list[list[Finding] | Exception] = [*found]
        remembered = [at for at, job in enumerate(jobs) if job.remember]
        records: Changes = {}
        try:
            records = self.desk.file([finding for at in remembered for finding in found[at]])
        except StoreError as error:
            self.meters.store_failed()
            for at in remembered:
                try:
                    self.desk.do_without_filing(found[at], error)
                except StoreError:
                    results[at] = error
        answered = [finding for one in results if isinstance(one, list) for finding in one]
        if self._trail:
            self._trail.record(answered, records)
        self.meters.screened(answered)
        return results

    def _examine(self, jobs: Sequence[Screening]) -> list[list[Finding]]:
        assessor, found = self.assessor(), dict[int, list[Finding]]()
        for least in {job.min_score for job in jobs}:
            alike = {at: job.records for at, job in enumerate(jobs) if job.min_score == least}
            findings = _together(
                list(alike.values()),
                lambda records, least=least: self.desk.examine(assessor, records, min_score=least),
            )
            found.update(zip(alike, findings, strict=True))
        return [found[at] for at in range(len(jobs))]

    @cached_property
    def _expander(self) -> "Expander":
        from ..engine import Expander

        return Expander(self.store)

    def _expand(self, jobs: Sequence[Sequence[Document]]) -> list[list[ExpansionEvent]]:
        results = _together(jobs, self._expander.expand)
        for documents, events in zip(jobs, results, strict=True):
            self.meters.expanded(list(zip(documents, events, strict=True)))
        return results

    def _align(self, jobs: Sequence[Sequence[tuple[str, str]]]) -> list[list[Alignment]]:
        return _together(jobs, self._aligner.align)


def _together(
    jobs: Sequence[Sequence[_In]], run: Callable[[list[_In]], list[_Out]]
) -> list[list[_Out]]:
    """Run all jobs' items as one batch, and give each job its own results."""
    results = iter(run([item for job in jobs for item in job]))
    return [list(islice(results, len(job))) for job in jobs]
