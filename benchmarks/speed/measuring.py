"""What the measurements share: their inputs, a CPU clock and the form of a result."""

import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil
from more_itertools import chunked

from acrostream.readers.files import Row, read_json_rows
from acrostream.readers.lists import read_list
from acrostream.schemas import Entity

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_RECORD_FIELDS = ("id", "name", "type", "country", "birth_date")


class Figure(NamedTuple):
    """One measured value, and its target if it has one."""

    measure: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool | None:
        """Whether the target is met; None without one."""
        if self.at_least is not None:
            return self.value >= self.at_least
        return None if self.at_most is None else self.value <= self.at_most


class Inputs(NamedTuple):
    """The benchmark folder and the options of a run."""

    data: Path
    device: str = "cpu"
    plot: Path | None = None

    def rows(self, pattern: str) -> list[dict[str, Any]]:
        """Read the JSON Lines files that match a pattern."""
        paths = sorted(self.data.glob(pattern))
        if not paths:
            raise SystemExit(f"{self.data} has no {pattern}")
        return [
            row.fields for path in paths for row in read_json_rows(path) if isinstance(row, Row)
        ]

    def entities(self) -> list[Entity]:
        """Read the screening benchmark's list."""
        return read_list(self.data / "screening/watchlist.jsonl.gz")

    def records(self, *, clean: bool | None = None) -> list[dict[str, Any]]:
        """Return the benchmark's queries, one for each name, without their labels."""
        by_name = {row["name"]: row for row in self.rows("screening/queries.*.jsonl.gz")}
        rows = (row for row in by_name.values() if clean in (None, not row["expected"]))
        return [{key: row.get(key) for key in _RECORD_FIELDS} for row in rows]


def rate(
    work: Callable[[Sequence[_Item]], object],
    items: Sequence[_Item],
    batch_size: int = 256,
    clock: Callable[[], float] = time.process_time,
) -> float:
    """Return items for each second of the clock: by default CPU time, of all threads."""
    started = clock()
    for batch in chunked(items, batch_size):
        work(batch)
    return len(items) / (clock() - started)


def in_new_process(work: Callable[..., _Result], *arguments: object) -> _Result:
    """Give some work cold caches and its own peak of memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def start_command(*arguments: str) -> subprocess.Popen[bytes]:
    """Start `acrostream`, without its output."""
    command = [sys.executable, "-m", "acrostream.cli", *arguments]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def command_seconds(*arguments: str) -> float:
    """Run `acrostream`, and return how long it took."""
    started = time.perf_counter()
    if start_command(*arguments).wait():
        raise SystemExit(f"acrostream {' '.join(arguments)} failed")
    return time.perf_counter() - started


def resident_megabytes(process_id: int | None = None) -> float:
    """Return the memory that a process holds now."""
    return psutil.Process(process_id).memory_info().rss / 1e6


def _line(figure: Figure) -> str:
    value = f"{figure.value:,.0f}" if figure.value >= 100 else f"{figure.value:.3g}"
    line = f"{figure.measure:<46}{value:>8} {figure.unit:<16}"
    if figure.met is None:
        return line.rstrip()
    bound = f">= {figure.at_least:g}" if figure.at_least else f"<= {figure.at_most:g}"
    return f"{line}{bound:<9}{'met' if figure.met else 'MISSED'}"


def report(part: Callable[[Inputs], Iterator[Figure]], inputs: Inputs) -> None:
    """Print a part's figures as they come."""
    for figure in part(inputs):
        print(_line(figure), flush=True)
