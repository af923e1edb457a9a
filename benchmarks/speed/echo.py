"""The least that a Python service can do: copy each record to the events' topic with aiokafka.

It reads and writes as a worker does: committed records only, every write acknowledged by all
replicas before the next batch is taken, and offsets committed twice a second.
"""

import asyncio
import signal
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer

from acrostream.schemas.settings.groups import Settings
from acrostream.streams.kafka import Topics
from acrostream.streams.kafka.topics import consumer_group
from acrostream.telemetry.health import HealthServer, OwnStatus


async def echo(settings: Settings) -> None:
    """Run in the place of a screening worker, and in its group."""
    source, sink = Topics.of(settings).of_role("screening")
    consumer: Any = AIOKafkaConsumer(
        source,
        bootstrap_servers=settings.kafka.kafka,
        group_id=consumer_group(settings, "screening"),
        auto_offset_reset="earliest",
        auto_commit_interval_ms=500,
        isolation_level="read_committed",
        fetch_max_wait_ms=50,
    )
    producer: Any = AIOKafkaProducer(
        bootstrap_servers=settings.kafka.kafka, enable_idempotence=True
    )
    stopping = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopping.set)
    async with consumer, producer:
        HealthServer(settings.common.host, settings.worker.metrics_port).start(OwnStatus([]))
        while not stopping.is_set():
            fetched = await consumer.getmany(timeout_ms=500, max_records=512)
            records = [record for some in fetched.values() for record in some]
            for receipt in [await producer.send(sink, one.value, one.key) for one in records]:
                await receipt


if __name__ == "__main__":
    asyncio.run(echo(Settings()))
