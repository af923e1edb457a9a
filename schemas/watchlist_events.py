"""The announcement of a list change."""

from typing import Literal

from pydantic import BaseModel


class ListChange(BaseModel):
    """One list that is not as it was. The counts are null if the entries are no longer kept."""

    name: str
    entities: int
    """Zero for a list that was taken out."""
    added: int | None
    changed: int | None
    removed: int | None


class WatchlistEvent(BaseModel):
    """A version of the watchlist went live, by a load, an update, a removal or a rollback."""

    schema_version: Literal[1] = 1
    event_id: str
    emitted_at: str
    watchlist_version: str
    watchlist_activation: int
    previous_version: str | None
    lists: list[ListChange]
