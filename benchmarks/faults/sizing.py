"""Measure what Redis holds for a monitored customer with a flood of matches."""

import resource
import tempfile
import time
from pathlib import Path
from typing import Any

import orjson
import redis
from more_itertools import chunked

from acrostream.engine import Screener
from acrostream.schemas import Entity
from acrostream.schemas.events import Origin
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.store import open_store
from acrostream.storage.watchlist import Watchlist
from deploy.services import RedisServer

from .traffic import listed

_FLOODED = "Brumvale Castings"
_FLOOD_ENTRIES = 3500


def main() -> None:
    """Print one JSON object."""
    twins = [Entity(list="twins", id=str(n), name=_FLOODED) for n in range(_FLOOD_ENTRIES)]
    with tempfile.TemporaryDirectory() as folder, RedisServer(Path(folder)) as server:
        client: Any = redis.Redis.from_url(server.url)
        with open_store(Settings(store=server.url, namespace="", cache=folder)) as store:
            Watchlist(store).load([*listed(None), *twins])
            screener = Screener.from_store(store, auto_refresh=False)

            def held() -> int:
                return sum(client.memory_usage(key, samples=0) for key in client.scan_iter())

            def cost(records: list[dict[str, Any]]) -> tuple[int, float]:
                before, started = held(), time.process_time()
                for page in chunked(enumerate(records, 10**7), 500):
                    origins = [
                        Origin(topic="customer-records", partition=3, offset=n) for n, _ in page
                    ]
                    screener.screen([row | {"monitor": True} for _, row in page], origins=origins)
                return held() - before, round(time.process_time() - started, 3)

            start_up = time.process_time()
            _, plain_seconds = cost([{"id": "plain", "name": "Halvex Trading"}])
            numbers = [f"{number:03}" + "7" * 997 for number in range(100)]
            flood, seconds = cost([{"id": "flood", "name": _FLOODED, "identifiers": numbers}])
            report = {
                "start_up_cpu_seconds": round(start_up, 1),
                "plain_cpu_seconds": plain_seconds,
                "flood_cpu_seconds": seconds,
                "flood_stored_mb": round(flood / 1e6, 2),
                "peak_resident_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000,
                "slowest_redis_ms": max([0, *(s["duration"] for s in client.slowlog_get())])
                // 1000,
            }
    print(orjson.dumps(report).decode())


if __name__ == "__main__":
    main()
