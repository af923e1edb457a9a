"""What a worker pays for reading Avro, and for another system's fields on top of that."""

import io
import os
import statistics
from collections.abc import Callable, Iterator
from typing import Any

import fastavro
import orjson
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient

from deploy.services.registry import RegistryServer

from ..stack import running_stack
from .measuring import Figure, Inputs
from .traffic import Encode, drain

_Row = dict[str, Any]

_ROUNDS = 5
_TEXT = ["null", "string"]
_FIELD_MAP = {"id": "acct", "name": "hldr.lbl", "type": "hldr.kind", "birth_date": "hldr.geb"}
_fastavro: Any = fastavro


def _record(name: str, /, **fields: object) -> _Row:
    listed = [{"name": field, "type": kind} for field, kind in fields.items()]
    return {"type": "record", "name": name, "fields": listed}


_OURS = _record("Ours", id="string", name="string", type=_TEXT, country=_TEXT, birth_date=_TEXT)
_THEIRS = _record(
    "Theirs",
    acct="string",
    hldr=_record("Holder", lbl="string", kind=_TEXT, geb=_TEXT),
    ctry=_TEXT,
    opened={"type": "long", "logicalType": "timestamp-millis"},
)


def _as_theirs(row: _Row) -> _Row:
    holder = {"lbl": row["name"], "kind": row["type"], "geb": row["birth_date"]}
    return {"acct": row["id"], "hldr": holder, "ctry": row["country"], "opened": 1767605400000}


def _encoder(url: str, schema: _Row, reshape: Callable[[_Row], _Row]) -> Encode:
    registered = Schema(orjson.dumps(schema).decode(), "AVRO")
    schema_id = SchemaRegistryClient({"url": url}).register_schema(schema["name"], registered)
    parsed = _fastavro.parse_schema(schema)

    def encode(row: _Row) -> bytes:
        written = io.BytesIO()
        _fastavro.schemaless_writer(written, parsed, reshape(row))
        return b"\0" + schema_id.to_bytes(4) + written.getvalue()

    return encode


def against_json(inputs: Inputs) -> Iterator[Figure]:
    """A shared machine's speed drifts, so each is compared with the JSON of its own round."""
    records = inputs.records()
    with running_stack(inputs.entities()) as stack, RegistryServer(stack.folder / "r") as registry:
        reading = {"ACROSTREAM_SCHEMA_REGISTRY": registry.url}
        mapping = {"ACROSTREAM_FIELD_MAP": orjson.dumps(_FIELD_MAP).decode()}
        kinds = {
            "Avro": (_encoder(registry.url, _OURS, dict), reading),
            "Avro with a field map": (
                _encoder(registry.url, _THEIRS, _as_theirs),
                reading | mapping,
            ),
        }
        plain: list[float] = []
        costs: dict[str, list[float]] = {kind: [] for kind in kinds}
        drain(stack, records, 1)  # Builds the index.
        for _ in range(_ROUNDS):
            plain.append(drain(stack, records, 1)[1])
            for kind, (encode, settings) in kinds.items():
                os.environ.update(settings)
                costs[kind].append(100 * (1 - drain(stack, records, 1, encode)[1] / plain[-1]))
                for name in settings:
                    del os.environ[name]
    yield Figure("worker on JSON", statistics.median(plain), "records/CPU-s")
    for kind, rounds in costs.items():
        yield Figure(f"cost of {kind}", statistics.median(rounds), "%", at_most=20)
        yield Figure("  in the best round", min(rounds), "%")
        yield Figure("  in the worst round", max(rounds), "%")
