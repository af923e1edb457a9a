"""The Screener against brute force, and against itself unpruned."""

import gc
from collections.abc import Iterator, Sequence
from typing import Any

from rapidfuzz import fuzz, process

from acrostream.engine import Screener
from acrostream.engine.screening.engine import ScreeningEngine
from acrostream.schemas import Entity
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.watchlist import Snapshot

from .measuring import Figure, Inputs, rate

_PEER_RECORDS = 600
# Loading compiled code is part of starting, not of screening. No benchmark query has these names.
_WARM_UP = [{"id": "w", "name": name} for name in ("QZVK", "Quorzel Vantik Freight Ltd")]


def peer_rate(entities: Sequence[Entity], records: Sequence[dict[str, Any]]) -> float:
    """Return the records for each CPU-second of rapidfuzz over every listed name."""
    names = [n.upper() for one in entities for n in (one.name, *one.aliases, *one.weak_aliases)]

    def search(batch: Sequence[dict[str, Any]]) -> None:
        for record in batch:
            process.extract(record["name"], names, scorer=fuzz.token_sort_ratio, score_cutoff=60)

    return rate(search, records[:_PEER_RECORDS])


def _screener(entities: Sequence[Entity], **options: Any) -> Screener:
    snapshot = Snapshot.from_entities(entities)
    screener = Screener(ScreeningEngine(snapshot, Settings(device="cpu"), **options))
    screener.screen(_WARM_UP)
    gc.collect()  # Reading the list left this to do.
    return screener


def against_rapidfuzz(inputs: Inputs) -> Iterator[Figure]:
    """Each name is screened once, by a new Screener in a new process."""
    entities, records = inputs.entities(), inputs.records()
    ours, peer = rate(_screener(entities).screen, records), peer_rate(entities, records)
    yield Figure("rapidfuzz", peer, "records/CPU-s")
    yield Figure("Screener", ours, "records/CPU-s")
    yield Figure("Screener against rapidfuzz", ours / peer, "times", at_least=60)


def pruning(inputs: Inputs) -> Iterator[Figure]:
    """Screen every record both ways."""
    entities = inputs.entities()
    return lost_to_pruning(
        _screener(entities), _screener(entities, exhaustive=True), inputs.records()
    )


def lost_to_pruning(
    usual: Screener, exhaustive: Screener, records: Sequence[dict[str, Any]]
) -> Iterator[Figure]:
    """Count the alerts, as (record, entry), that only scoring every name finds."""
    pruned, every = (
        {(event.id, one.entity_id) for event in screener.screen(records) for one in event.matches}
        for screener in (usual, exhaustive)
    )
    yield Figure(f"alerts on {len(records)} records, scoring every name", len(every), "alerts")
    yield Figure("  lost to pruning", 100 * len(every - pruned) / len(every), "%", at_most=0.2)
