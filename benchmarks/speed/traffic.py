"""Start workers, send them records on a schedule, and time their events."""

import itertools
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import orjson
import psutil
from confluent_kafka import Consumer, Producer, TopicPartition

from ..stack import PARTITIONS, Stack, Worker

WORKER = ("-m", "acrostream.cli", "worker", "--only", "screening")
ECHO = ("-m", "benchmarks.speed.echo")
AT_ONCE = 1e9
"""The rate of a backlog."""
_PATIENCE_SECONDS = 300

Encode = Callable[[dict[str, Any]], bytes]

_runs = itertools.count()


class Run(NamedTuple):
    """Seconds from producing each record to reading its event, and from first to last."""

    latencies: list[float]
    seconds: float


@contextmanager
def new_worker(stack: Stack, command: Sequence[str] = WORKER) -> Generator[Worker]:
    """Every run gets a new process, so that no name has been seen before."""
    worker = stack.add_worker(command)
    stack.wait_until_ready()
    yield worker
    stack.workers.clear()
    worker.process.terminate()
    worker.process.wait()


def stream(
    stack: Stack,
    records: Sequence[dict[str, Any]],
    per_second: float,
    encode: Encode = orjson.dumps,
    until: Callable[[bytes], bool] = lambda _: False,
) -> Run:
    """Send on a fixed schedule, however far behind the worker falls, and read the events."""
    config: dict[str, Any] = {"bootstrap.servers": stack.kafka.address, "log_level": 0}
    producer = Producer({**config, "socket.nagle.disable": True, "linger.ms": 1})
    consumer = Consumer({**config, "group.id": "timing", "enable.auto.commit": False})
    partitions = [TopicPartition(stack.topics.match_events, n) for n in range(PARTITIONS)]
    for partition in partitions:
        partition.offset = consumer.get_watermark_offsets(partition)[1]
    consumer.assign(partitions)
    producer.list_topics(stack.topics.customer_records)
    consumer.poll(0.5)
    run = next(_runs)  # Each run's customers are new to the store.
    renamed = (record | {"id": f"{run}-{record['id']}"} for record in records)
    values = [(record["id"].encode(), encode(record)) for record in renamed]
    sent: dict[bytes, float] = {}
    latencies: dict[bytes, float] = {}
    started = now = time.perf_counter()
    while len(latencies) < len(values):
        if now - started > _PATIENCE_SECONDS:
            raise SystemExit(f"only {len(latencies)} of {len(values)} events arrived")
        due = int(min(len(values), 1 + (now - started + 1e-6) * per_second))
        for key, value in values[len(sent) : due]:
            producer.produce(stack.topics.customer_records, value, key)
            sent[key] = now
        producer.poll(0)
        events: list[Any] = consumer.consume(1000, 0.001)
        now = time.perf_counter()
        for event in events:
            latencies.setdefault(event.key(), now - sent[event.key()])
        if events and until(events[-1].value()):
            break
    consumer.close()
    return Run(list(latencies.values()), now - started)


def _cpu_seconds(worker: Worker) -> float:
    parent = psutil.Process(worker.process.pid)
    return sum(sum(process.cpu_times()[:2]) for process in (parent, *parent.children()))


def drain(
    stack: Stack, records: Sequence[dict[str, Any]], processes: int, encode: Encode = orjson.dumps
) -> tuple[float, float]:
    """Return the records a second, and a CPU-second, at which a worker drains a backlog."""
    with new_worker(stack, (*WORKER, "--processes", str(processes))) as worker:
        time.sleep(3 * (processes - 1))  # The first to be ready has yet to share its partitions.
        before = _cpu_seconds(worker)
        seconds = stream(stack, records, AT_ONCE, encode).seconds
        return len(records) / seconds, len(records) / (_cpu_seconds(worker) - before)
