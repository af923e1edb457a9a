"""Write customers or documents to an input topic."""

import time
from collections.abc import Iterable, Iterator

from ..schemas.inputs import CustomerRecord, Document
from .kafka import BlockingPublisher, Message

_BATCH_MESSAGES = 1000
_BATCH_BYTES = 4_000_000
_PACED_BATCHES_A_SECOND = 20


def send_inputs(
    publisher: BlockingPublisher,
    topic: str,
    inputs: Iterable[CustomerRecord | Document],
    rate: float | None = None,
) -> Iterator[int]:
    """Send at most `rate` a second, keyed by id. Yield the size of each acknowledged batch."""
    messages = (
        Message(topic, one.id.encode(), one.model_dump_json(exclude_defaults=True).encode())
        for one in inputs
    )
    most = min(_BATCH_MESSAGES, rate / _PACED_BATCHES_A_SECOND) if rate else _BATCH_MESSAGES
    started, sent = time.monotonic(), 0
    for batch in _batches(messages, most):
        if rate:
            time.sleep(max(0, started + sent / rate - time.monotonic()))
        publisher.publish(batch)
        sent += len(batch)
        yield len(batch)


def _batches(messages: Iterator[Message], most: float) -> Iterator[list[Message]]:
    batch: list[Message] = []
    size = 0
    for message in messages:
        batch.append(message)
        size += len(message.value or b"")
        if len(batch) >= most or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
