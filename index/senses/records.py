"""How the index writes its records: JSON objects with a format version."""

from typing import Any

import orjson

from ...schemas.errors import StoreError

FORMAT = 1


def encode(**fields: object) -> bytes:
    """Write one record."""
    return orjson.dumps({"format": FORMAT, **fields}, default=list)


def decode(data: bytes) -> dict[str, Any]:
    """Read one record, refusing what is damaged or comes from a later release."""
    try:
        record: dict[str, Any] = orjson.loads(data)
        newer = record["format"] > FORMAT
    except (orjson.JSONDecodeError, KeyError, TypeError):
        raise StoreError("the expansion index holds a damaged record") from None
    if newer:
        raise StoreError(
            f"the expansion index has format {record['format']}, and this release reads up to "
            f"{FORMAT}; upgrade acrostream"
        )
    return record
