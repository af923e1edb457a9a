"""The result of screening a record."""

from typing import Literal

from pydantic import BaseModel, Field

from .events import Event

Decision = Literal["clear", "review", "match"]
MatchMethod = Literal["exact", "fuzzy", "acronym", "identifier"]
Trigger = Literal["record", "list_change"]


class LetterAlignment(BaseModel):
    """For each letter, digit or `&` of `short`, its code-point offset in `long`, if it has one."""

    short: str
    long: str
    positions: list[int | None]


class Factor(BaseModel):
    """What one field added to a score, or cost it."""

    field: str
    effect: float
    detail: str


class Evidence(BaseModel):
    """Why a listed name matched."""

    query: str
    weak_alias: bool = False
    alignments: list[LetterAlignment] = Field(default_factory=list[LetterAlignment])
    factors: list[Factor] = Field(default_factory=list[Factor])


class Match(BaseModel):
    """One list entry that a record resembles."""

    list: str
    entity_id: str
    name: str
    score: float
    method: MatchMethod
    evidence: Evidence


class MatchEvent(Event):
    """The decision on one customer record, with its matches best first."""

    decision: Decision
    trigger: Trigger = "record"
    watchlist_version: str
    watchlist_activation: int
    matches: list[Match] = Field(default_factory=list[Match])
    suppressed: list[Match] = Field(default_factory=list[Match])
    warnings: list[str] = Field(default_factory=list[str])
