"""Real workers between Kafka and Redis: cost, latency beside a bare echo, and two processes."""

import statistics
import time
from collections.abc import Iterator, Sequence
from typing import Any

from ..stack import Stack, running_stack
from .latency_plot import Point, draw_latency
from .measuring import Figure, Inputs, command_seconds, resident_megabytes
from .screening import peer_rate
from .traffic import AT_ONCE, ECHO, WORKER, drain, new_worker, stream

_ROUNDS = 5
_OTHER_LOADS = (0.1, 0.25, 0.75)
"""Half of capacity has the targets, so it is measured in every round. These are measured once."""
_ECHO_RATE = 500
_WARMING_SECONDS = 45
_LONGEST_RUN_SECONDS = 4

_Records = Sequence[dict[str, Any]]


def _latency(
    stack: Stack, records: _Records, per_second: float, command: Sequence[str] = WORKER
) -> Point:
    with new_worker(stack, command):
        run = stream(stack, records[: int(per_second * _LONGEST_RUN_SECONDS)], per_second)
    percentiles = statistics.quantiles(run.latencies, n=100)
    return per_second, 1000 * percentiles[49], 1000 * percentiles[98]


def _medians(points: Sequence[Point]) -> Point:
    speed, median, tail = map(statistics.median, zip(*points, strict=True))
    return speed, median, tail


def through_kafka(inputs: Inputs) -> Iterator[Figure]:
    """A shared machine's speed drifts, so each round measures capacity and the peers anew."""
    entities, records = inputs.entities(), inputs.records()
    drains: list[tuple[float, float, float]] = []
    halves, steady, clean, echoed = (list[Point]() for _ in range(4))
    with running_stack(entities, optimised_broker=True) as stack:
        with new_worker(stack):  # Fills the caches, and lets the broker's JVM compile.
            warm_at = time.monotonic() + _WARMING_SECONDS
            while time.monotonic() < warm_at:
                stream(stack, records, 1000)
        for _ in range(_ROUNDS):
            capacity, ours = drain(stack, records, 1)
            drains.append((capacity, ours, ours / peer_rate(entities, records[:200])))
            halves.append(_latency(stack, records, capacity / 2))
            steady.append(_latency(stack, records, _ECHO_RATE))
            clean.append(_latency(stack, inputs.records(clean=True), _ECHO_RATE))
            echoed.append(_latency(stack, records, _ECHO_RATE, ECHO))
        capacity, ours, ratio = _medians(drains)
        curve = {load: _latency(stack, records, load * capacity) for load in _OTHER_LOADS}
        together, _ = drain(stack, records, 2)
    yield Figure("worker", ours, "records/CPU-s")
    yield Figure("worker against rapidfuzz", ratio, "times", at_least=45)
    yield Figure("capacity of one process", capacity, "records/s")
    yield Figure("capacity with --processes 2", together, "records/s")
    yield Figure(f"median latency of a bare echo at {_ECHO_RATE}/s", _medians(echoed)[1], "ms")
    yield from _beside_echo("all records", steady, echoed)
    yield from _beside_echo("clean customers", clean, echoed)
    curve[0.5] = _medians(halves)
    for load, (_, median, tail) in sorted(curve.items()):
        limits = (15, 40) if load == 0.5 else (None, None)
        yield Figure(f"median latency at {load:.0%} load", median, "ms", at_most=limits[0])
        yield Figure(f"99th percentile at {load:.0%} load", tail, "ms", at_most=limits[1])
    yield Figure("best round's median at 50% load", min(one[1] for one in halves), "ms")
    yield Figure("worst round's median at 50% load", max(one[1] for one in halves), "ms")
    if inputs.plot:
        draw_latency(sorted(curve.values()), inputs.plot)


def _beside_echo(kind: str, steady: Sequence[Point], echoed: Sequence[Point]) -> Iterator[Figure]:
    ratios = [ours[1] / bare[1] for ours, bare in zip(steady, echoed, strict=True)]
    yield Figure(f"median latency of {kind} at {_ECHO_RATE}/s", _medians(steady)[1], "ms")
    yield Figure("  against the echo", statistics.median(ratios), "times", at_most=1.7)
    yield Figure("  in the best round", min(ratios), "times")
    yield Figure("  in the worst round", max(ratios), "times")


def starting(inputs: Inputs) -> Iterator[Figure]:
    """Wall-clock times, with compiled code already cached."""
    helping = statistics.median(command_seconds("--help") for _ in range(5))
    yield Figure("acrostream --help", helping, "s", at_most=0.5)
    with running_stack([]) as stack:
        sdn = inputs.data / "watchlists/ofac/sdn.csv.gz"
        indexing = command_seconds("watchlist", "load", str(sdn))
        yield Figure("indexing the OFAC SDN list", indexing, "s", at_most=45)
        started = time.perf_counter()
        with new_worker(stack) as worker:
            yield Figure("worker ready from Redis", time.perf_counter() - started, "s", at_most=8)
            stream(stack, inputs.records(), AT_ONCE)
            memory = resident_megabytes(worker.process.pid)
            yield Figure("worker memory after screening", memory, "MB", at_most=1000)
