"""Follow the live version of the lists, for expansion."""

import threading
from typing import NamedTuple

from ...schemas.errors import NoWatchlistError
from ...schemas.expansions import NO_WATCHLIST
from ...storage.watchlist import Snapshot, Watchlist
from ...storage.watchlist.sealing import CorruptError
from .listed import Listed
from .parties import PartyFinder
from .pipeline import ExpansionPipeline
from .prepared import lookup_of

_UNREADABLE = "the stored watchlist cannot be read, so parties and hits may be incomplete"


class Lists(NamedTuple):
    """One version, ready for documents. Without a list there is no `version`."""

    version: str | None
    activation: int
    listed: Listed
    parties: PartyFinder | None
    is_unreadable: bool = False
    """The store has another version, which is lost or corrupt."""

    @property
    def warnings(self) -> list[str]:
        """What each event must say."""
        return [_UNREADABLE] if self.is_unreadable else [] if self.parties else [NO_WATCHLIST]


class ListFollower:
    """Readers keep `lists` while a refresh prepares the next."""

    def __init__(
        self, pipeline: ExpansionPipeline, watchlist: Watchlist, snapshot: Snapshot | None
    ) -> None:
        self._pipeline, self._watchlist = pipeline, watchlist
        self._refreshing = threading.Lock()
        self.lists = self._prepare(snapshot, 0)

    def _prepare(self, snapshot: Snapshot | None, activation: int) -> Lists:
        lookup = lookup_of(snapshot)
        parties = snapshot and self._pipeline.party_finder(snapshot, lookup)
        return Lists(snapshot and snapshot.version, activation, Listed(lookup), parties)

    def refresh(self, *, ahead: bool = False) -> Lists:
        """Take up the store's version. A lost or corrupt one leaves the last in use.

        `ahead` of any document, it opens the matcher too.
        """
        with self._refreshing:
            try:
                lists = self._following()
                if ahead and lists.parties:
                    _ = lists.parties.matcher
            except (CorruptError, NoWatchlistError):
                lists = self.lists._replace(is_unreadable=True)
            self.lists = lists
            return lists

    def _following(self) -> Lists:
        pointer, lists = self._watchlist.latest(), self.lists._replace(is_unreadable=False)
        if not pointer.lists:
            # A store that was flushed has no activation, unlike one whose last list was removed.
            return self._prepare(None, pointer.activation) if pointer.activation else lists
        if pointer.version == lists.version:
            return lists._replace(activation=pointer.activation)
        snapshot = self._watchlist.live()
        return self._prepare(snapshot, snapshot.activation)
