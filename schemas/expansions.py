"""The result of expanding a document."""

from typing import Literal

from pydantic import BaseModel, Field

from .events import Event

ExpansionSource = Literal["text", "link", "index"]


class WatchlistHit(BaseModel):
    """A listed organisation that an expansion names."""

    list: str
    entity_id: str
    name: str


class Candidate(BaseModel):
    """An expansion that is possible, but is not given as the answer."""

    long: str
    confidence: float
    watchlist_hits: list[WatchlistHit] = Field(default_factory=list[WatchlistHit])


class Expansion(BaseModel):
    """One acronym of a document. Offsets are code points of its `text` or `html`, as sent."""

    short: str
    long: str | None
    source: ExpansionSource | None
    confidence: float
    mentions: list[tuple[int, int]]
    definition: tuple[int, int] | None = None
    positions: list[int | None] | None = None
    watchlist_hits: list[WatchlistHit] = Field(default_factory=list[WatchlistHit])
    candidates: list[Candidate] = Field(default_factory=list[Candidate])


class ExpansionEvent(Event):
    """The acronyms of one document, in order of first mention."""

    expansions: list[Expansion] = Field(default_factory=list[Expansion])
    warnings: list[str] = Field(default_factory=list[str])
