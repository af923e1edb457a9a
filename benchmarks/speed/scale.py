"""A large list beside the benchmark's: a worker's start and memory, a record's cost, a change."""

import itertools
import statistics
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import orjson
import psutil
from more_itertools import chunked

from acrostream.engine import Screener
from acrostream.storage.store import open_store
from acrostream.storage.watchlist import Watchlist

from ..stack import Stack, running_stack
from .large_list import invented_entries
from .measuring import Figure, Inputs, command_seconds, rate, start_command
from .screening import lost_to_pruning
from .traffic import AT_ONCE, new_worker, stream

_CHANGED, _BATCH, _STARTS = 100, 256, 3
_RATE_DURING_CHANGE = 50
_PAIRS_FOR_PRUNING = 100_000_000
"""Records times entries that are compared one by one, in about four minutes."""

_Records = Sequence[dict[str, Any]]


def _write_lists(inputs: Inputs, size: int, first: Path, second: Path) -> None:
    """The second has other names and dates in entries that are spread over the list."""
    others = invented_entries(inputs.data, _CHANGED, seed=1)
    with first.open("wb") as before, second.open("wb") as after:
        for number, entry in enumerate(invented_entries(inputs.data, size)):
            before.write(orjson.dumps(entry) + b"\n")
            changes = {} if number % (size // _CHANGED) else next(others) | {"id": entry["id"]}
            after.write(orjson.dumps(entry | changes) + b"\n")


def _seconds_to_start(stack: Stack) -> float:
    started = time.perf_counter()
    with new_worker(stack):
        return time.perf_counter() - started


def _usual_start(stack: Stack) -> float:
    return statistics.median(_seconds_to_start(stack) for _ in range(_STARTS))


def _cost(usual: Screener, large: Screener, records: _Records) -> tuple[float, float]:
    """The lists take turns on each batch, so that the machine's drift falls on both.

    They also take turns at going first, which is who finds the cache of words cold.
    """
    seconds = {usual: 0.0, large: 0.0}
    for turn, batch in enumerate(chunked(records, _BATCH)):
        for screener in (usual, large) if turn % 2 else (large, usual):
            seconds[screener] += len(batch) / rate(screener.screen, batch)
    return seconds[usual], seconds[large]


def _costs(usual: Screener, large: Screener, inputs: Inputs, most: float) -> Iterator[Figure]:
    clean, others = inputs.records(clean=True), inputs.records(clean=False)
    _cost(usual, large, others[:_BATCH])  # Maps the index's pages.
    of_clean, of_others = _cost(usual, large, clean), _cost(usual, large, others[_BATCH:])
    ratio = (of_clean[1] + of_others[1]) / (of_clean[0] + of_others[0])
    yield Figure("  cost of a record", ratio, "times", at_most=most)
    yield Figure("  cost of a clean customer", of_clean[1] / of_clean[0], "times", at_most=most)
    yield Figure("  clean customers", len(clean) / of_clean[1], "records/CPU-s")


def _change(stack: Stack, records: _Records, path: Path) -> tuple[float, float]:
    """Return the seconds until an event has the new version, and the longest that one took."""
    with open_store(stack.settings) as store:
        old = Watchlist(store).latest().version.encode()
    some = itertools.islice(itertools.cycle(records), 300 * _RATE_DURING_CHANGE)
    distinct = [record | {"id": str(number)} for number, record in enumerate(some)]
    started = time.perf_counter()
    loading = start_command("watchlist", "load", str(path), "--list", "pep")
    run = stream(stack, distinct, _RATE_DURING_CHANGE, until=lambda event: old not in event)
    seconds = time.perf_counter() - started
    loading.wait()
    return seconds, max(run.latencies)


def beside_large_list(size: int, most_cost: float, inputs: Inputs) -> Iterator[Figure]:
    """Everything goes through the command, Redis and a worker, but for the cost of a record."""
    records, opened = (
        inputs.records(),
        partial(Screener.from_store, auto_refresh=False, remember=False),
    )
    with running_stack([]) as stack:
        first, second = stack.folder / "first.jsonl", stack.folder / "second.jsonl"
        _write_lists(inputs, size, first, second)
        command_seconds("watchlist", "load", str(inputs.data / "screening/watchlist.jsonl.gz"))
        usual, usual_start = opened(), _usual_start(stack)
        full_load = command_seconds("watchlist", "load", str(first), "--list", "pep")
        yield Figure(f"loading {size:,} more entries", full_load, "s")
        start = _usual_start(stack)
        yield Figure("  worker ready", start, "s")
        yield Figure("  against the benchmark's list", start / usual_start, "times", at_most=1.5)
        large = opened()
        yield from _costs(usual, large, inputs, most_cost)
        every = opened(exhaustive=True)
        with new_worker(stack) as worker:
            stream(stack, records, AT_ONCE)
            seconds, longest = _change(stack, records, second)
            memory = psutil.Process(worker.process.pid).memory_info()
        yield Figure("  worker's own memory", (memory.rss - memory.shared) / 1e6, "MB", None, 1000)
        yield Figure("  pages that it shares", memory.shared / 1e6, "MB")
        yield Figure(f"  {_CHANGED} changed entries live", seconds, "s")
        yield Figure("  against a full load", 100 * seconds / full_load, "%", at_most=5)
        yield Figure("  longest latency meanwhile", 1000 * longest, "ms")
        step = len(records) * size // _PAIRS_FOR_PRUNING
        yield from lost_to_pruning(large, every, records[::step])
