"""Hold the live version of the lists ready to search, and turn records into events."""

import threading
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...models.corporate.links import changed_holdings
from ...models.corporate.ownership import entry_name
from ...models.screening.parsing.customers import read_customer
from ...models.screening.sketches import sketch
from ...models.screening.version import matching_version
from ...schemas.entities import Entity
from ...schemas.errors import InputError, NoWatchlistError, SettingsError
from ...schemas.events import Origin, content_hash, timestamp
from ...schemas.matches import Decision, Match, MatchEvent
from ...schemas.settings.groups import Settings
from ...storage.watchlist import Entries, Snapshot, Watchlist
from ..runtime.garbage import collector_paused
from .assessing import Assessor, owners_in
from .freshness import age_warnings
from .prepared import (
    matcher_of,
    policy_of,
    rules_of,
    rules_version,
    screening_clsl,
    setup_of,
    warm_up,
)
from .records import Records, parse_batch, read_batch
from .selection import Selection, join_sketches


class _Live(NamedTuple):
    snapshot: Snapshot
    assessor: Assessor


def _left_out_warnings(count: int) -> list[str]:
    return [f"{count} more alerts were left out; see ACROSTREAM_MAX_MATCHES"] if count else []


class ScreeningEngine:
    """The core of `Screener`, with its options. It knows nothing of customers or reviews.

    Threads may share it.
    """

    def __init__(
        self,
        source: Snapshot | Watchlist,
        settings: Settings,
        *,
        min_score: float | None = None,
        precompute: bool = True,
        exhaustive: bool = False,
    ) -> None:
        self.settings = settings.screening
        self._policy = policy_of(self.settings, exhaustive=exhaustive)
        self._least = self._floor(min_score)
        self._rules, self.setup = rules_of(self.settings), setup_of(self.settings)
        self._precompute = precompute
        self._watchlist = source if isinstance(source, Watchlist) else None
        snapshot = source.live() if isinstance(source, Watchlist) else source
        if not snapshot.entities:
            raise NoWatchlistError("the watchlist is empty, so there is nothing to screen against")
        self._clsl = screening_clsl(settings.common)
        self.model_version = content_hash(
            matching_version(),
            self._clsl.version,
            self._clsl.beam_width,
            *self._policy.thresholds,
            self._policy.weak_aliases,
            exhaustive,
            self.settings.max_matches,
            *rules_version(self.settings),
        )
        self._refreshing = threading.Lock()
        self._live = self._prepare(snapshot)
        warm_up(self._clsl)

    @property
    def snapshot(self) -> Snapshot:
        """The version of the lists that is being screened against."""
        return self._live.snapshot

    def _floor(self, min_score: float | None) -> float:
        if min_score is not None and not 0 <= min_score <= 1:
            raise SettingsError("the minimum score must be from 0 to 1")
        line = 1 if self._policy.lines else self.settings.review_threshold
        return min(1 if min_score is None else min_score, line)

    def _prepare(self, snapshot: Snapshot) -> _Live:
        matcher = matcher_of(snapshot, self._clsl, self._policy, scored=self._precompute)
        return _Live(snapshot, Assessor(snapshot, matcher, self._rules))

    def refresh(self) -> bool:
        """Take up the store's live version, and say whether it is another activation.

        On StoreError, and when the store has been flushed, the version in memory stays. When its
        last list was removed, screening stops until another is loaded.
        """
        with self._refreshing:
            if not self._watchlist or not (pointer := self._watchlist.latest()).activation:
                return False
            snapshot, assessor = self._live
            if pointer.version == snapshot.version:
                self._live = _Live(snapshot.with_pointer(pointer), assessor)
            elif not pointer.lists:
                self._live = _Live(
                    Snapshot(pointer.version, pointer.activation, Entries(()), ()), assessor
                )
            else:
                try:
                    self._live = self._prepare(self._watchlist.live())
                except NoWatchlistError:
                    return False
            return self._live.snapshot.activation != snapshot.activation

    def list_warnings(self) -> list[str]:
        """Name the stale lists, or raise NoWatchlistError if no list is fit to screen against."""
        return age_warnings(self.snapshot, self.settings)

    def decide(self, matches: Iterable[Match]) -> Decision:
        """Return the decision that these matches call for."""
        return self._rules.treatments.decide(matches)

    @collector_paused()
    def assess(
        self,
        records: Records,
        *,
        origins: Sequence[Origin | None] | None = None,
        min_score: float | None = None,
    ) -> tuple[Snapshot, list[MatchEvent]]:
        """Screen without touching the store, and return the version used with the events."""
        started = time.perf_counter()
        least = self._least if min_score is None else self._floor(min_score)
        snapshot, assessor = self._live
        stale = age_warnings(snapshot, self.settings)
        customers = read_batch(records)
        if origins is not None and len(origins) != len(customers):
            raise InputError("there must be one origin for each record")
        assessments = assessor.assess(customers, least, self.settings.max_matches)
        context = (snapshot.version, snapshot.activation, self.model_version, least, stale)
        emitted_at, latency_ms = timestamp(), round(1000 * (time.perf_counter() - started), 3)
        events: list[MatchEvent] = []
        for number, (customer, found) in enumerate(zip(customers, assessments, strict=True)):
            record, origin = customer.record, origins[number] if origins else None
            decision = self.decide(found.matches) if found.matches else "clear"
            if decision == "clear" and (found.doubtful or found.flags):
                decision = "review"
            events.append(
                MatchEvent(
                    event_id=content_hash(origin, vars(record), context),
                    id=record.id,
                    metadata=record.metadata,
                    origin=origin,
                    model_version=self.model_version,
                    emitted_at=emitted_at,
                    latency_ms=latency_ms,
                    decision=decision,
                    watchlist_version=snapshot.version,
                    watchlist_activation=snapshot.activation,
                    matches=found.matches,
                    matches_left_out=found.left_out,
                    suppressed=[],
                    flags=found.flags,
                    warnings=found.warnings + _left_out_warnings(found.left_out) + stale,
                )
            )
        return snapshot, events

    def sketches(self, records: Records) -> list[bytes]:
        """Parse records for `Selection.candidates`. Sketches hold for this `model_version`."""
        return [
            join_sketches([sketch(read_customer(one), self._clsl) for _, one in record.parties()])
            for record in parse_batch(records)
        ]

    def reowned_since(self, earlier: Snapshot) -> list[Entity]:
        """Return the entries that the live version's links give other blocked owners."""
        snapshot, assessor = self._live
        changed = changed_holdings(owners_in(earlier, self._rules), assessor.linked)
        entities = snapshot.entities.with_ownership() if changed else ()
        return [one for one in entities if entry_name(one.list, one.id) in changed]

    def restricted_to(self, entities: Iterable[Entity]) -> Selection:
        """Search only these entries, listed or not, with the scores that the live list gives."""
        matcher = self._live.assessor.matcher.restricted_to(list(entities))
        return Selection(matcher, self._policy.lowest_line)

    def leave_store(self) -> None:
        """Wait for a refresh that is under way, and make no more. The list in memory stays."""
        with self._refreshing:
            self._watchlist = None
