"""Customers and alerts are stored more briefly than journals and backups show them.

The brief form is a JSON array that starts with its format. An object is a whole row, as format 1
stored them.
"""

import re
from operator import attrgetter
from typing import Any

import orjson
from pydantic import BaseModel

from ...schemas.events import content_hash
from ...schemas.inputs import CustomerRecord
from ...schemas.reviews import Alert, KeptCustomer, Position
from ..store.base import refuse_newer_format
from .rows import DamagedRowError, read_row, write_row

_FORMAT = 2
# Stored by their place in this order. Any other field is stored by name, unless it is the default.
_EVENT_FIELDS = (
    "event_id",
    "model_version",
    "emitted_at",
    "latency_ms",
    "decision",
    "watchlist_version",
    "watchlist_activation",
)
_fixed = attrgetter(*_EVENT_FIELDS)
_NOT_BY_NAME = {*_EVENT_FIELDS, "id", "metadata", "origin"}
_EMITTED_AT = re.compile(rb'"(\d{4}-[-\d]+T[:.\d]+Z)"(?:,[^,]+){4}\]$')
_TAIL_BYTES = 128
_ORIGIN_FIELDS = ("topic", "partition", "offset")
_DAMAGE = (ValueError, LookupError, TypeError)


def is_brief(stored: bytes) -> bool:
    """Tell the two forms apart."""
    return stored.startswith(b"[")


def _parts(stored: bytes, what: str) -> list[Any]:
    version, *parts = orjson.loads(stored)
    refuse_newer_format(f"a stored {what}", version, _FORMAT)
    return parts


def position_parts(position: Position | None) -> list[Any]:
    """Return a position's brief form."""
    if position is None:
        return []
    return [position.at, *(vars(position.origin).values() if position.origin else ())]


def position_from(parts: list[Any]) -> Position | None:
    """Read a position's brief form."""
    return Position.model_validate(_position_fields(parts)) if parts else None


def _position_fields(parts: list[Any]) -> dict[str, Any]:
    origin = dict(zip(_ORIGIN_FIELDS, parts[1:], strict=False))
    return {"at": parts[0], "origin": origin or None}


def brief_customer(customer: KeptCustomer) -> bytes:
    """Leave out the names of fields, defaults, and what the event repeats."""
    event, record, position = customer.event, customer.record, customer.position
    # The matches are most of a row, and are written as they are.
    fields = _json(event, exclude=_NOT_BY_NAME)
    differing = {
        "id": event.id != record.id,
        "metadata": event.metadata != record.metadata,
        "origin": event.origin != (position and position.origin),
    }
    if names := {name for name, differs in differing.items() if differs}:
        fields = orjson.dumps(event.model_dump(include=names) | orjson.loads(fields))
    rest: dict[str, object] = {}
    if customer.kept_at != event.emitted_at:
        rest["kept_at"] = customer.kept_at
    if customer.alerts:
        rest["alerts"] = customer.alerts
    head = _FORMAT, record.model_dump(exclude_defaults=True), position_parts(position)
    return orjson.dumps((*head, customer.result, orjson.Fragment(fields), rest, *_fixed(event)))


def _json(row: BaseModel, exclude: set[str] | None = None) -> bytes:
    return row.__pydantic_serializer__.to_json(row, exclude=exclude, exclude_defaults=True)


def screened_at(stored: bytes) -> str:
    """Return the `emitted_at` of a customer's row without reading it; nothing if that fails."""
    found = _EMITTED_AT.search(stored[-_TAIL_BYTES:])
    return found[1].decode() if found else ""


def read_customer(stored: bytes) -> KeptCustomer:
    """Read either form."""
    if not is_brief(stored):
        return read_row(KeptCustomer, stored)
    try:
        record, place, result, event, rest, *fixed = _parts(stored, "KeptCustomer")
        position = _position_fields(place) if place else None
        repeated = {
            "id": record["id"],
            "metadata": record.get("metadata", {}),
            "origin": position and position["origin"],
        }
        event = repeated | dict(zip(_EVENT_FIELDS, fixed, strict=True)) | event
        fields = {"record": record, "event": event, "result": result, "position": position}
        return KeptCustomer.model_validate({"kept_at": event["emitted_at"], **fields, **rest})
    except _DAMAGE:
        raise DamagedRowError("a stored KeptCustomer is damaged") from None


def subject_of(record: CustomerRecord) -> tuple[str, bytes]:
    """Return the key and the value under which all alerts on one record share it."""
    value = _json(record)
    return content_hash(value.decode()), value


def brief_alert(alert: Alert, subject: str) -> bytes:
    """Put the key of the record in its place."""
    return orjson.dumps((_FORMAT, subject, orjson.Fragment(_json(alert, exclude={"customer"}))))


def subject_key(stored: bytes) -> str:
    """Return the key of the record that an alert needs to be read, or nothing."""
    return stored.split(b'"', 2)[1].decode(errors="replace") if stored[:4] == b'[2,"' else ""


def read_alert(stored: bytes, subject: bytes | None) -> Alert:
    """Read either form."""
    if not is_brief(stored):
        return read_row(Alert, stored)
    try:
        _, fields = _parts(stored, "Alert")
        return Alert.model_validate({**fields, "customer": orjson.loads(subject or b"")})
    except _DAMAGE:
        raise DamagedRowError("a stored Alert is damaged") from None


def whole_row(stored: bytes, subject: bytes | None, *, is_alert: bool) -> bytes:
    """Return a row as a journal shows it. A damaged one is passed on as it is."""
    try:
        if is_brief(stored):
            return write_row(read_alert(stored, subject) if is_alert else read_customer(stored))
    except DamagedRowError:
        pass
    return stored
