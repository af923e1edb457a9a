"""Where the alert lines lie, and what counts as a list fit to screen against."""

from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from ..policy import Policy, read_policy
from .base import EnvSettings


class ScreeningSettings(EnvSettings):
    """Each is also a keyword option of `Screener`."""

    review_threshold: float = Field(
        default=0.7, gt=0, le=1, description="From this score a match is an alert: `review`."
    )
    match_threshold: float = Field(
        default=0.9, gt=0, le=1, description="From this score the decision is `match`."
    )
    policy: Path | None = Field(
        default=None, description="A TOML file of rules for lists, ownership and embargoed places."
    )
    weak_aliases: bool = Field(
        default=True, description="Screen against the aliases that a list marks as weak."
    )
    max_matches: int = Field(
        default=100,
        ge=1,
        description="An event has at most this many matches, the best. It counts the other alerts.",
    )
    max_list_age_hours: float = Field(
        default=48,
        ge=0,
        description="A stored list is stale this long after it was last checked; `0` means never.",
    )
    stale_list: Literal["warn", "stop"] = Field(
        default="warn", description="With a stale list: `warn` in each event, or `stop` screening."
    )
    list_refresh_seconds: float = Field(
        default=2,
        gt=0,
        description="How often a screener or a worker looks for a new list in the store.",
    )

    @cached_property
    def rules(self) -> Policy:
        """What the policy file said when the settings were loaded."""
        return read_policy(self.policy) if self.policy else Policy()

    @model_validator(mode="after")
    def _readable_policy(self) -> Self:
        _ = self.rules
        return self

    @model_validator(mode="after")
    def _lines_in_order(self) -> Self:
        if self.review_threshold > self.match_threshold:
            raise ValueError(
                "ACROSTREAM_REVIEW_THRESHOLD must not be above ACROSTREAM_MATCH_THRESHOLD"
            )
        return self
