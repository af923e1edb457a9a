"""How many alerts and monitored customers one Redis can take, from its own CPU time and memory."""

import itertools
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from more_itertools import chunked

from acrostream.engine.monitoring import Delivery, StoreScreening
from acrostream.schemas import CustomerRecord
from acrostream.schemas.events import Origin
from acrostream.schemas.reviews import Position
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.records import Journalling, Outbox, Transaction
from acrostream.storage.store import open_store
from acrostream.storage.watchlist import Watchlist
from deploy.services import RedisServer

from .measuring import Figure, Inputs

_IN_BATCHES, _ALONE, _BATCH = 20_000, 2_000, 256
_offsets = itertools.count(10**7)


def _file(screening: StoreScreening, records: Sequence[CustomerRecord]) -> None:
    """Ask of the store all that a worker does for one batch of new customers."""
    cases, engine, filing = screening.cases, screening.engine(), Transaction(screening.store)
    origins = [
        Origin(topic="customer-records", partition=3, offset=next(_offsets)) for _ in records
    ]
    pairs = zip(records, origins, strict=True)
    new = [record.model_copy(update={"id": f"c-{origin.offset}"}) for record, origin in pairs]
    findings = cases.apply_dismissals(engine, cases.find(engine, new, origins), filing)
    items = [Delivery(one, Position(at=2**40, origin=one.event.origin)) for one in findings]
    for filed in cases.file_in_steps(items, Journalling.BY_CALLER, filing):
        Outbox(screening.store).correct(filed.stored)


def _cost(
    server: RedisServer,
    screening: StoreScreening,
    records: Sequence[CustomerRecord],
    count: int,
    batch_size: int,
) -> tuple[float, float]:
    """Return Redis's CPU seconds and bytes for each record."""

    def used() -> tuple[float, float]:
        info = server.ask("INFO")
        buffers = info["mem_not_counted_for_evict"] + info["mem_clients_normal"]
        return info["used_cpu_sys"] + info["used_cpu_user"], info["used_memory"] - buffers

    seconds, memory = used()
    for batch in chunked(itertools.islice(itertools.cycle(records), count), batch_size):
        _file(screening, batch)
    seconds_after, memory_after = used()
    return (seconds_after - seconds) / count, (memory_after - memory) / count


def limits(inputs: Inputs) -> Iterator[Figure]:
    """Redis runs commands on one core, so what it does in a CPU-second is the most in a second."""
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisServer(Path(folder), persistent=True) as server,
    ):
        settings = Settings(store=server.url, namespace="", device="cpu", cache=folder)
        store = open_store(settings)
        Watchlist(store).load(inputs.entities())
        screening = StoreScreening(store, settings, Journalling.OUTBOX)
        records = list(map(CustomerRecord.parse, inputs.records()))
        judged = list(zip(records, screening.engine().assess(records)[1], strict=True))
        clear = [record for record, event in judged if event.decision == "clear"]
        kinds = {
            "records with an alert": [one for one, event in judged if event.decision != "clear"],
            "monitored customers": [one.model_copy(update={"monitor": True}) for one in clear],
        }
        for kind, some in kinds.items():
            seconds, size = _cost(server, screening, some, _IN_BATCHES, _BATCH)
            yield Figure(f"Redis's limit: {kind}", 1 / seconds, "a second")
            seconds, _ = _cost(server, screening, some, _ALONE, 1)
            yield Figure("  when each is written alone", 1 / seconds, "a second")
            yield Figure("  memory for each", size, "bytes")
