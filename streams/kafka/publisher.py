"""Write messages, and return only when the broker has acknowledged them all."""

import asyncio
import random
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Self, cast

from aiokafka import AIOKafkaProducer
from aiokafka.errors import (
    KafkaConnectionError,
    KafkaError,
    MessageSizeTooLargeError,
    RecordListTooLargeError,
)
from aiokafka.partitioner import murmur2
from more_itertools import constrained_batches

from ...schemas import limits
from ...schemas.settings.kafka import KafkaSettings
from .connection import BrokerError, LoopThread, broker_errors, client_options
from .message import Message
from .topics import require_topics

_BATCH_BYTES = 256 * 1024
# Event Hubs closes the connection on a request of over 1,046,528 bytes.
_REQUEST_BYTES = 1_000_000
_FRAMING_BYTES = 256
_SMALLEST_LIMIT = 2048
_RECONNECT_SECONDS = 0.2


class Publisher:
    """An idempotent producer that waits for all replicas, and reconnects after a failure.

    A topic may take less than `max_event_bytes`. When the broker refuses a write for its size,
    the limit for that topic is halved and the write repeated, so no permission to read the topic's
    configuration is needed.
    """

    def __init__(self, settings: KafkaSettings) -> None:
        self._settings = settings
        self._producer: Any = None
        self._topics: set[str] = set()
        self._limits: dict[str, int] = {}
        self._turn = asyncio.Lock()

    async def connect(self, topics: Iterable[str]) -> None:
        """Check now, rather than at the first write, that Kafka answers and has the topics."""
        async with self._turn:
            with broker_errors(self._settings):
                await self._connect(set(topics))

    async def publish(self, messages: Sequence[Message]) -> int:
        """Write in order and return how many were cut. After BrokerError some may be written."""
        async with self._turn:
            try:
                with broker_errors(self._settings):
                    async with asyncio.timeout(self._settings.kafka_delivery_timeout):
                        return await self._publish(messages)
            except BaseException:
                await self.close()
                raise

    async def close(self) -> None:
        """Disconnect, dropping whatever is unacknowledged."""
        producer, self._producer = self._producer, None
        if producer is not None:
            # `stop` flushes first, which never ends while the broker is away.
            if sender := producer._sender.sender_task:
                sender.cancel()
            with suppress(KafkaError, TimeoutError):
                await asyncio.wait_for(producer.stop(), 2)
            await producer.client.close()

    async def _connect(self, topics: set[str]) -> None:
        if not topics <= self._topics:
            self._topics.update(await require_topics(self._settings, sorted(topics)))
        if self._producer is None:
            self._producer = AIOKafkaProducer(
                **client_options(self._settings),
                enable_idempotence=True,
                max_batch_size=min([_BATCH_BYTES, *self._limits.values()]),
                max_request_size=max(limits.MAX_MESSAGE_BYTES, self._settings.max_event_bytes),
            )
            await self._producer.start()

    async def _publish(self, messages: Sequence[Message]) -> int:
        while True:
            try:
                await self._connect({message.topic for message in messages})
            except KafkaConnectionError:
                # It answered before, so this is an outage, which may end before the deadline.
                await self.close()
                await asyncio.sleep(_RECONNECT_SECONDS)
                continue
            fitted = [self._fit(message) for message in messages]
            refused = await self._write(fitted)
            if refused is None:
                return sum(sent is not given for sent, given in zip(fitted, messages, strict=True))
            self._lower_limit(refused)
            await self.close()

    async def _write(self, messages: Sequence[Message]) -> Message | None:
        """Return the first message that is refused for its size, if any."""
        # aiokafka puts a batch for each partition in one request, however large that makes it.
        for some in constrained_batches(messages, _REQUEST_BYTES, get_len=_size, strict=False):
            if refused := await self._write_together(some):
                return refused
        return None

    async def _write_together(self, messages: Sequence[Message]) -> Message | None:
        """A batch has one receipt, which stands for its first message."""
        firsts: list[Message] = []
        receipts: list[asyncio.Future[object]] = []
        try:
            for partition, first, batch in await self._batches(messages):
                sending = self._producer.send_batch(batch, first.topic, partition=partition)
                receipts.append(await sending)
                firsts.append(first)
        except KafkaError:
            # An earlier refusal fails later sends too, and is the real cause.
            if refused := await self._acknowledged(firsts, receipts):
                return refused
            raise
        return await self._acknowledged(firsts, receipts)

    async def _batches(self, messages: Sequence[Message]) -> list[tuple[int, Message, Any]]:
        """Pack each partition's messages, which is several times as fast as sending each."""
        counts: dict[str, int] = {}
        filling: dict[tuple[str, int], Any] = {}
        batches: list[tuple[int, Message, Any]] = []
        for message in messages:
            topic, key, value, _, partition, headers = message
            if topic not in counts:
                counts[topic] = len(await self._producer.partitions_for(topic))
            if partition is None or partition >= counts[topic]:
                partition = _partition_of(key, counts[topic])
            fields = {"key": key, "value": value, "timestamp": None, "headers": list(headers)}
            batch = filling.get((topic, partition))
            if batch is None or batch.append(**fields) is None:
                batch = filling[topic, partition] = self._producer.create_batch()
                batch.append(**fields)  # An empty batch takes a message of any size.
                batches.append((partition, message, batch))
        return batches

    async def _acknowledged(
        self, messages: Sequence[Message], receipts: Sequence["asyncio.Future[object]"]
    ) -> Message | None:
        try:
            for message, receipt in zip(messages, receipts, strict=False):
                try:
                    await receipt
                except (MessageSizeTooLargeError, RecordListTooLargeError):
                    return message
        finally:
            # Keeps asyncio from reporting each of the other failures as never retrieved.
            for receipt in receipts:
                if not receipt.cancel() and not receipt.cancelled():
                    receipt.exception()
        return None

    def _fit(self, message: Message) -> Message:
        limit = self._settings.max_event_bytes if message.cut else limits.MAX_MESSAGE_BYTES
        limit = min(limit, self._limits.get(message.topic, limit))
        if _size(message) <= limit:
            return message
        if message.cut is None or message.value is None:
            raise BrokerError(
                f"a message of {_size(message)} bytes is too large for the topic {message.topic}; "
                "raise the topic's max.message.bytes"
            )
        key = message.key if len(message.key or b"") < limit // 2 else None
        fitted = message._replace(key=key, value=None)
        while fitted.headers and _size(fitted) > limit * 3 // 4:
            fitted = fitted._replace(headers=fitted.headers[1:])  # The decision is the last.
        return fitted._replace(value=message.cut(message.value, limit - _size(fitted)))

    def _lower_limit(self, refused: Message) -> None:
        batch_bytes = min(_BATCH_BYTES, self._limits.get(refused.topic, _BATCH_BYTES))
        limit = max(_size(refused), batch_bytes) // 2
        if limit < _SMALLEST_LIMIT:
            raise BrokerError(
                f"the topic {refused.topic} refuses even small messages for their size; "
                "raise its max.message.bytes"
            )
        self._limits[refused.topic] = limit


def _partition_of(key: bytes | None, count: int) -> int:
    return (
        random.randrange(count) if key is None else (cast(int, murmur2(key)) & 0x7FFFFFFF) % count
    )


def _size(message: Message) -> int:
    size = len(message.key or b"") + len(message.value or b"") + _FRAMING_BYTES
    for name, value in message.headers:
        size += len(name) + len(value)
    return size


class BlockingPublisher:
    """A Publisher for code with no event loop. Safe to share between threads."""

    def __init__(self, settings: KafkaSettings) -> None:
        self._publisher = Publisher(settings)
        self._thread = LoopThread()

    def connect(self, topics: Iterable[str]) -> None:
        """See `Publisher.connect`."""
        self._thread.run(self._publisher.connect(topics))

    def publish(self, messages: Sequence[Message]) -> int:
        """See `Publisher.publish`."""
        return self._thread.run(self._publisher.publish(messages))

    def close(self) -> None:
        """Disconnect for good."""
        self._thread.run(self._publisher.close())
        self._thread.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
