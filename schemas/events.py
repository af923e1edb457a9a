"""What every event shares, and the dead letter that stands in for one."""

import hashlib
from datetime import UTC, datetime
from typing import Any, Literal

import orjson
from pydantic import BaseModel, Field


class Origin(BaseModel):
    """Where on Kafka an input was read."""

    topic: str
    partition: int
    offset: int


class Event(BaseModel):
    """The outcome of one input. Later releases may add fields."""

    schema_version: Literal[1] = 1
    event_id: str
    id: str
    metadata: dict[str, Any] = Field(default_factory=dict[str, Any])
    origin: Origin | None = None
    model_version: str
    emitted_at: str
    latency_ms: float


class DeadLetter(BaseModel):
    """An input that could not be given an event, with its original bytes."""

    schema_version: Literal[1] = 1
    event_id: str
    id: str | None
    origin: Origin | None
    reason: str
    detail: str
    value_base64: str
    truncated: bool = False


def _fields_of(model: BaseModel) -> dict[str, Any]:
    return vars(model) if type(model) is Origin else BaseModel.model_dump(model)


def content_hash(*parts: object) -> str:
    """Hash JSON values and schema objects, whatever the order of their keys."""
    encoded = orjson.dumps(parts, default=_fields_of, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(encoded).hexdigest()[:32]


def timestamp(moment: datetime | None = None) -> str:
    """Write a moment in UTC, by default the present one, as events do."""
    return (moment or datetime.now(UTC)).isoformat(timespec="milliseconds").replace("+00:00", "Z")
