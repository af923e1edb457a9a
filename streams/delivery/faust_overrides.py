"""Every change to Faust's behaviour. Written against faust-streaming 0.15.3 and aiokafka 0.14.0.

Faust keeps the lifecycle, the group membership and the agents. Its queue and its record of single
acknowledgements are replaced, since they drop and commit records that have no outcome yet: an agent
here pulls whole batches, and only what it has finished is committed. The Kafka client runs on the
agent's event loop, since a thread of its own would only take turns with it at the interpreter.
"""

import asyncio
import logging
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

import aiokafka
import faust
from aiokafka import TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError, KafkaError
from faust.tables.manager import TableManager
from faust.transport.drivers import aiokafka as driver

from ...schemas.settings.kafka import KafkaSettings
from ...schemas.settings.worker import WorkerSettings
from ..kafka import Record
from ..kafka.connection import client_options
from ..kafka.unpacking import limit_unpacking
from .offsets import Offsets, OffsetTracker

_Fetched = tuple[Mapping[TopicPartition, Sequence[Record]], Offsets]

POLL_SECONDS = 0.5
_HANDOVER_SECONDS = 5
_NEVER_MS = 2**40

# Faust's subclasses log under this module's name, and should be as quiet as the rest of Faust.
logging.getLogger(__name__).setLevel(logging.WARNING)


class _OnTheLoop:
    """Stands in for the thread that Faust would start."""

    def __init__(self, service: Any) -> None:
        self._serve = service._serve

    def start(self) -> None:
        self._task = asyncio.create_task(self._serve())


class ConsumerThread(driver.AIOKafkaConsumerThread):
    """Owns the aiokafka client. It is a thread only in Faust's name for it."""

    Worker: Any = _OnTheLoop

    @property
    def client(self) -> Any:
        """The aiokafka consumer."""
        return self._ensure_consumer()

    def client_options(self) -> dict[str, Any]:
        """Return the consumer's options, most of which Faust has no setting for."""
        app = cast(App, self.app)
        session_ms = int(app.worker_settings.session_timeout * 1000)
        options = client_options(app.kafka_settings)
        # The answer to a join comes only once the other members have handed over or timed out.
        rebalance_ms = session_ms + 2000 * _HANDOVER_SECONDS
        return options | {
            "group_id": app.conf.id,
            "enable_auto_commit": False,
            "auto_offset_reset": "earliest",
            "isolation_level": "read_committed",
            "fetch_max_wait_ms": 50,
            "session_timeout_ms": session_ms,
            "heartbeat_interval_ms": session_ms // 10,
            "rebalance_timeout_ms": rebalance_ms,
            "request_timeout_ms": max(options["request_timeout_ms"], rebalance_ms + 5000),
            # A member that outlasts this can fail to rejoin. /healthz watches progress instead.
            "max_poll_interval_ms": _NEVER_MS,
            "metadata_max_age_ms": 30_000,
        }

    def _create_worker_consumer(self, transport: driver.Transport) -> aiokafka.AIOKafkaConsumer:
        limit_unpacking()
        return aiokafka.AIOKafkaConsumer(**self.client_options())

    async def _keepalive2(self) -> None:
        """It logs an error whenever the machine is busy. /healthz watches progress instead."""

    async def _gather_remaining_tasks(self) -> None:
        """It would cancel all tasks of the loop."""

    async def rewind(self) -> Offsets:
        """Go back to the committed offsets, and return them."""
        if not self.client.assignment():
            return {}
        committed: dict[TopicPartition, int | None] = await self.client.seek_to_committed()
        await self.rewind_uncommitted([p for p, offset in committed.items() if not offset])
        return {p: offset for p, offset in committed.items() if offset is not None}

    async def rewind_uncommitted(self, partitions: Sequence[TopicPartition]) -> None:
        """aiokafka leaves these where they are, past any fetch that a rebalance discarded."""
        if partitions:
            await self.client.seek_to_beginning(*partitions)

    async def fetch(self, most: int) -> _Fetched:
        """Return the next records and each partition's position after them."""
        fetched = await self.client.getmany(timeout_ms=POLL_SECONDS * 1000, max_records=most)
        assignment = self.client._subscription.subscription.assignment
        states = {partition: assignment.state_value(partition) for partition in assignment.tps}
        return fetched, {p: s.position for p, s in states.items() if s.has_valid_position}

    async def bounds(self) -> tuple[Offsets, Offsets]:
        """Return the first and the end offsets of the assigned partitions."""
        held = list(self.client.assignment())
        return await self.client.beginning_offsets(held), await self.client.end_offsets(held)


class BatchConsumer(driver.Consumer):
    """Gives its agent a batch when asked, and commits what the agent has finished."""

    thread: ConsumerThread
    tracker: OffsetTracker | None = None
    """None from the start of a rebalance until the partitions have been rewound."""
    holds_commits = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.has_joined = asyncio.Event()
        self._between_batches = asyncio.Event()
        self._between_batches.set()
        self._batch_tracker: OffsetTracker | None = None
        self._rebalances = 0
        self._leaving = False

    def _new_consumer_thread(self) -> ConsumerThread:
        self.thread = ConsumerThread(
            self, loop=self.loop, thread_loop=self.loop, beacon=self.beacon
        )
        return self.thread

    async def next_batch(self) -> list[Record]:
        """Return the next records, or none after a short wait. Call `finish` on them."""
        while not self.has_joined.is_set():
            await self.has_joined.wait()
        if (tracker := self.tracker) is None:
            await self._open_tracker()
            return []
        if tracker.is_empty:
            fetched = await self.thread.fetch(cast(App, self.app).batch_size)
            if tracker is not self.tracker or not self.has_joined.is_set():
                return []
            tracker.add(*fetched)
        if batch := tracker.take():
            self._batch_tracker = tracker
            self._between_batches.clear()
        return batch

    async def _open_tracker(self) -> None:
        rebalances = self._rebalances
        with suppress(IllegalStateError):  # Another rebalance has begun.
            committed = await self.thread.rewind()
            if rebalances == self._rebalances:
                self.tracker = OffsetTracker(committed)

    def finish(self, batch: Sequence[Record]) -> None:
        """Let the batch's offsets be committed, unless its partitions have since been revoked."""
        if self._batch_tracker:
            self._batch_tracker.finish(batch)
        self._between_batches.set()

    async def commit(self, topics: Any = None, start_new_transaction: bool = True) -> bool:
        tracker = self.tracker
        if not tracker or self.holds_commits or not (offsets := tracker.uncommitted()):
            return False
        try:
            await self.thread.client.commit(offsets)
        except (CommitFailedError, IllegalStateError):
            return False  # The group has moved on, and the next owner repeats these records.
        tracker.committed.update(offsets)
        return True

    async def _hand_over(self, patience: float) -> None:
        self.has_joined.clear()
        self._rebalances += 1
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._between_batches.wait(), patience)
            with suppress(TimeoutError, KafkaError):  # The next owner then repeats a little more.
                await asyncio.wait_for(self.commit(), _HANDOVER_SECONDS)
        finally:
            self.tracker = None  # A fetch may have been discarded, which only a rewind makes good.

    async def on_partitions_revoked(self, revoked: Any) -> None:
        await self._hand_over(_HANDOVER_SECONDS)
        await super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: Any, generation_id: int = 0) -> None:
        await super().on_partitions_assigned(assigned, generation_id)
        if not self._leaving:
            self.has_joined.set()

    async def leave(self, patience: float) -> None:
        """Wait so long for the batch in hand, commit, and give the partitions to the others."""
        self._leaving = True
        await self._hand_over(patience)
        await asyncio.wait_for(self.thread.client.stop(), _HANDOVER_SECONDS)

    async def _drain_messages(self, fetcher: Any) -> None:
        """Faust pushes nothing: the agent pulls, which is also the back-pressure."""
        await fetcher.wait_until_stopped()

    async def perform_seek(self) -> None:
        """`next_batch` rewinds instead, where no fetch can be under way."""

    async def wait_empty(self) -> None:
        """`_hand_over` has waited already, and with a deadline."""

    def verify_event_path(self, now: float, tp: Any) -> None:
        """Faust's check for stalls reads counters that batches do not touch."""


class BatchTopic(faust.Topic):
    """A topic whose stream yields lists of records."""

    async def __anext__(self) -> Any:
        return await cast(BatchConsumer, self.app.consumer).next_batch()


class _NoTables(TableManager):
    async def on_start(self) -> None:
        """Start without the second's sleep that lets tables be declared."""
        await self._update_channels()
        await self.recovery.start()


class _ConsumeOnly(faust.App.BootStrategy):
    # Output goes through Publisher, which waits for the broker's acknowledgement.
    enable_kafka_producer = False
    enable_web = False
    enable_sensors = False


class App(faust.App):
    """One consumer group. A crash of any of its services is reported, never restarted in place."""

    BootStrategy = _ConsumeOnly

    def __init__(
        self,
        group: str,
        kafka_settings: KafkaSettings,
        worker_settings: WorkerSettings,
        *,
        batch_size: int,
        on_crash: Callable[[BaseException], None],
    ) -> None:
        self.kafka_settings, self.worker_settings = kafka_settings, worker_settings
        self.batch_size = batch_size
        self._on_crash = on_crash
        super().__init__(
            group,
            broker_commit_interval=worker_settings.commit_interval,
            stream_recovery_delay=0,
            topic_disable_leader=True,
            topic_allow_declare=False,
            TableManager=_NoTables,
        )

    def _new_consumer(self) -> Any:
        self.transport.Consumer = BatchConsumer  # pyright: ignore[reportAttributeAccessIssue]
        return super()._new_consumer()

    def _create_directories(self) -> None:
        """There are no tables to keep on disk."""

    def _crash(self, reason: BaseException) -> None:
        self._on_crash(reason)
