"""Rows are JSON objects with a `schema_version`, the same in the store and on a journal."""

from contextlib import suppress
from typing import TypeVar

import orjson
from pydantic import BaseModel, ValidationError

from ...schemas.errors import StoreError
from ..store.base import refuse_newer_format

_Row = TypeVar("_Row", bound=BaseModel)


class DamagedRowError(StoreError):
    """A stored value is not what any release writes."""


def write_row(row: BaseModel) -> bytes:
    """Return the bytes to store."""
    return row.__pydantic_serializer__.to_json(row)


def read_row(kind: type[_Row], stored: bytes) -> _Row:
    """Read a row, refusing one that is damaged or comes from a later release."""
    try:
        return kind.model_validate_json(stored)
    except ValidationError:
        pass
    with suppress(ValueError, LookupError, TypeError):
        known = kind.model_fields["schema_version"].default
        version = orjson.loads(stored)["schema_version"]
        refuse_newer_format(f"a stored {kind.__name__}", version, known)
    raise DamagedRowError(f"a stored {kind.__name__} is damaged")


def sound_row(kind: type[_Row], stored: bytes | None) -> _Row | None:
    """Read a row that is about to be replaced, where one damaged row must not stop screening."""
    try:
        return read_row(kind, stored) if stored else None
    except DamagedRowError:
        return None
