"""Kept customers, their alerts and analysts' decisions, as they are stored and journalled."""

import builtins
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from .entities import Entity
from .events import Origin
from .flags import Flag, FlagKind
from .inputs import CustomerRecord, Input
from .matches import Match, MatchEvent, Trigger
from .policy import Policy

Verdict = Literal["confirm", "dismiss"]

Reviewer = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Reason = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]


class Position(BaseModel):
    """Where a record or an erasure stands among those of its customer."""

    at: int
    """When it was produced, in milliseconds since 1970; never before what it followed."""
    origin: Origin | None = None

    def shares_partition(self, other: "Position") -> bool:
        """Say whether offsets can order the two."""
        ours, theirs = self.origin, other.origin
        if ours is None or theirs is None:
            return False
        return (ours.topic, ours.partition) == (theirs.topic, theirs.partition)

    def precedes(self, held: "Position") -> bool:
        """Compare by offset in one partition, and otherwise by time."""
        if self.origin and held.origin and self.shares_partition(held):
            # A lower offset at a later time is from a topic that was deleted and made again.
            return self.origin.offset < held.origin.offset and self.at <= held.at
        return self.at < held.at

    def after(self, earlier: "Iterable[Position | None]") -> "Position":
        """Return it at a time no earlier than theirs, since producers' clocks differ."""
        at = self.at
        for one in earlier:
            at = max(at, one.at) if one else at
        return self if at == self.at else Position(at=at, origin=self.origin)


class KeptCustomer(BaseModel):
    """A monitored customer, with the last event that was given for it."""

    schema_version: Literal[1] = 1
    record: CustomerRecord
    kept_at: str
    event: MatchEvent
    result: str
    """A hash of the alerts before dismissals. A rescreen that gives the same one is no news."""
    alerts: dict[str, tuple[str, str]] = Field(default_factory=dict[str, tuple[str, str]])
    """The list and entity id of each alert, dismissed or not, by its id."""
    position: Position | None = None


class ReviewDecision(BaseModel):
    """One line of the decision log. Of the customer it holds the id alone."""

    schema_version: Literal[1] = 1
    decision_id: str
    alert_id: str
    previous: str | None
    """The id of the decision on this alert that came before."""
    verdict: Verdict
    final: bool
    """False while it waits for a second approval."""
    reviewer: str
    reason: str
    decided_at: str
    customer_id: str
    event_id: str
    list: str | None
    entity_id: str | None
    listed_name: str | None
    score: float | None
    party: str | None = None
    flag: FlagKind | None = None
    covers: builtins.list[str] = []
    """The ids of a group's alerts, each of which has a line of its own."""
    trigger: Trigger | None = None


class ErasureLine(BaseModel):
    """One line of the erasure log."""

    schema_version: Literal[1] = Field(default=1, description="Rises with a breaking change.")
    erasure_id: str = Field(description="Unique to the line.")
    outcome: Literal["erased", "proposed", "rejected"] = Field(description="What was done.")
    at: str = Field(description="When: RFC 3339, in UTC.")
    by: str | None = Field(description="A reviewer, a tombstone's topic, or null with no name.")
    customer_id: str = Field(description="The record's `id`.")
    open_alerts: int = Field(description="How many went, or would have, without a decision.")
    proposed_by: str | None = Field(default=None, description="Whose proposal this line settles.")


class Setup(BaseModel):
    """The choices behind a `model_version`."""

    schema_version: Literal[1] = 1
    release: str
    review_threshold: float
    match_threshold: float
    weak_aliases: bool
    max_matches: int
    policy: Policy | None


class GroupedEntry(BaseModel):
    """A further entry that is the same party as an alert's."""

    alert_id: str
    match: Match
    entity: Entity


class Ground(BaseModel):
    """A match that an ownership flag rests on."""

    alert_id: str
    party: str | None
    entry: str


class ListUpdate(BaseModel):
    """The change of a list that raised an alert."""

    list: str
    changed_at: str
    entry: Literal["added", "changed"] | None


class Alert(BaseModel):
    """A customer and a listed party, or a flag, that wait for an analyst.

    `match` and `entity` are null for a flag, and where a name could not be screened.
    """

    schema_version: Literal[1] = 1
    alert_id: str
    """Changes when the customer's or the entry's identifying data does."""
    raised_at: str
    event_id: str
    customer: CustomerRecord
    """Without its `metadata`, which is in the event."""
    match: Match | None
    entity: Entity | None
    warnings: list[str] = Field(default_factory=lambda: [])
    position: Position | None = None
    grouped: list[GroupedEntry] = Field(default_factory=lambda: [])
    flag: Flag | None = None
    rests_on: list[Ground] = Field(default_factory=lambda: [])
    trigger: Trigger | None = None
    watchlist_version: str | None = None
    list_update: ListUpdate | None = None


class OpenAlert(Alert):
    """An alert as the queue shows it."""

    proposal: ReviewDecision | None = Field(
        default=None, description="The decision that waits for a second approval."
    )


class Ruling(Input):
    """What an analyst says of an alert."""

    verdict: Verdict = Field(description="`confirm` if the customer is the listed party.")
    reason: Reason = Field(description="Why, for the log.")
    reviewer: Reviewer | None = Field(
        default=None, description="Needed without API keys; with them, the key gives the name."
    )
    # Empty, which no caller can send, stands for left out.
    previous: Annotated[str, Field(min_length=1, max_length=64)] | None = Field(
        default_factory=str,
        exclude_if=lambda given: given == "",
        description="The `decision_id` that the reviewer saw, or null for none. If that is not "
        "the latest, nothing is logged. Left out, it is not checked.",
    )
