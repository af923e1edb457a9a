"""A large list beside the benchmark's: a worker's start and memory, a record's cost, a change."""

import gc
import itertools
import resource
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import orjson
import psutil

from acrostream.engine import Screener
from acrostream.engine.screening.engine import ScreeningEngine
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.store import open_store
from acrostream.storage.watchlist import Watchlist

from ..stack import Stack, running_stack
from .large_list import invented_entries
from .measuring import Figure, Inputs, command_seconds, in_new_process, rate, start_command
from .screening import lost_to_pruning
from .traffic import AT_ONCE, new_worker, stream

_CHANGED, _ROUNDS = 100, 5
_RATE_DURING_CHANGE = 50
_PAIRS = 100_000_000
"""Records times entries that are compared one by one, to measure pruning."""

_Records = Sequence[dict[str, Any]]


def _write_lists(inputs: Inputs, size: int, folder: Path) -> None:
    """Write the list, a release in which entries all over it have changed, and those alone."""
    few = list(invented_entries(inputs.data, _CHANGED, seed=1))
    (folder / "few.jsonl").write_bytes(b"\n".join(map(orjson.dumps, few)))
    with (
        (folder / "pep.jsonl").open("wb") as before,
        (folder / "changed.jsonl").open("wb") as after,
    ):
        for number, entry in enumerate(invented_entries(inputs.data, size)):
            before.write(orjson.dumps(entry) + b"\n")
            changes = {} if number % (size // _CHANGED) else few.pop() | {"id": entry["id"]}
            after.write(orjson.dumps(entry | changes) + b"\n")


def _seconds_to_start(stack: Stack) -> float:
    started = time.perf_counter()
    with new_worker(stack):
        return time.perf_counter() - started


def _usual_start(stack: Stack) -> float:
    return median(_seconds_to_start(stack) for _ in range(_ROUNDS))


def _engine(version: str, **options: Any) -> ScreeningEngine:
    snapshot = Watchlist(open_store(settings := Settings())).snapshot(version)
    assert snapshot, "the store keeps a few versions"
    engine = ScreeningEngine(snapshot, settings, **options)
    gc.collect()  # Starting left this to do.
    return engine


def _seconds_to_screen(version: str, *kinds: _Records) -> list[float]:
    screen = Screener(_engine(version)).screen
    return [len(records) / rate(screen, records) for records in kinds]


def _costs(versions: Sequence[str], inputs: Inputs, most: float) -> Iterator[Figure]:
    """The versions take turns, in new processes, so that the machine's drift falls on both."""
    kinds = inputs.records(clean=True), inputs.records(clean=False)
    rounds = [
        [in_new_process(_seconds_to_screen, version, *kinds) for version in versions]
        for _ in range(_ROUNDS)
    ]
    of_all = median(sum(large) / sum(usual) for usual, large in rounds)
    of_clean = median(large[0] / usual[0] for usual, large in rounds)
    per_second = median(sum(map(len, kinds)) / sum(large) for _, large in rounds)
    yield Figure("  Screener", per_second, "records/CPU-s")
    yield Figure("  cost of a record", of_all, "times", at_most=most)
    yield Figure("  cost of a clean customer", of_clean, "times", at_most=most)


def _live_version(stack: Stack) -> str:
    with open_store(stack.settings) as store:
        return Watchlist(store).latest().version


def _change(stack: Stack, records: _Records, path: Path, name: str) -> tuple[float, float]:
    """Return the seconds until an event has the new version, and the longest that one took."""
    old = _live_version(stack).encode()
    some = itertools.islice(itertools.cycle(records), 300 * _RATE_DURING_CHANGE)
    distinct = [record | {"id": str(number)} for number, record in enumerate(some)]
    started = time.perf_counter()
    loading = start_command("watchlist", "load", str(path), "--list", name)
    run = stream(stack, distinct, _RATE_DURING_CHANGE, until=lambda event: old not in event)
    seconds = time.perf_counter() - started
    loading.wait()
    return seconds, max(run.latencies)


def _changes(stack: Stack, records: _Records, full_load: float) -> Iterator[Figure]:
    with new_worker(stack) as worker:
        stream(stack, records, AT_ONCE)
        for where, file, name in (("in its file", "changed", "pep"), ("beside it", "few", "own")):
            seconds, longest = _change(stack, records, stack.folder / f"{file}.jsonl", name)
            yield Figure(f"  {_CHANGED} new entries live, {where}", seconds, "s")
            yield Figure("    against a full load", 100 * seconds / full_load, "%", at_most=5)
            yield Figure("    longest latency meanwhile", 1000 * longest, "ms")
        memory = psutil.Process(worker.process.pid).memory_info()
    yield Figure("  worker's own memory", (memory.rss - memory.shared) / 1e6, "MB", at_most=1000)
    yield Figure("  pages that it shares", memory.shared / 1e6, "MB")


def beside_large_list(size: int, most_cost: float, inputs: Inputs) -> Iterator[Figure]:
    """Lists go in through the command and Redis. Times are by the clock, and costs by the CPU."""
    records = inputs.records()
    with running_stack([]) as stack:
        _write_lists(inputs, size, stack.folder)
        command_seconds("watchlist", "load", str(inputs.data / "screening/watchlist.jsonl.gz"))
        usual, usual_start = _live_version(stack), _usual_start(stack)
        full_load = command_seconds("watchlist", "load", str(stack.folder / "pep.jsonl"))
        yield Figure(f"loading {size:,} more entries", full_load, "s")
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
        yield Figure("  peak memory of the command", peak, "MB")
        with open_store(stack.settings) as store:
            stored = sum(len(value) for table in store.tables() for _, value in store.items(table))
        yield Figure("  in the store", stored / 1e6, "MB")
        on_disk = sum(file.stat().st_size for file in (stack.folder / "cache").iterdir())
        yield Figure("  on each host's disk", on_disk / 1e6, "MB")
        large, start = _live_version(stack), _usual_start(stack)
        yield Figure("  worker ready", start, "s")
        yield Figure("  against the benchmark's list", start / usual_start, "times", at_most=1.5)
        yield from _costs((usual, large), inputs, most_cost)
        pruned, every = (Screener(_engine(large, exhaustive=flag)) for flag in (False, True))
        yield from _changes(stack, records, full_load)
        yield from lost_to_pruning(pruned, every, records[:: len(records) * size // _PAIRS])
