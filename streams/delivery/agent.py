"""The Faust agent of one role: read a batch, answer it, await the broker, and only then commit."""

import asyncio
import time
from collections.abc import AsyncIterable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Generic, cast, get_args

from aiokafka.errors import KafkaError

from ...engine.runtime.scheduler import Scheduler
from ...schemas.erasure_events import ErasureEvent
from ...schemas.errors import StoreError
from ...schemas.events import DeadLetter
from ...schemas.inputs import count_unused
from ...schemas.settings.groups import Settings
from ...telemetry import metrics
from ...telemetry.health import Health
from ...telemetry.logs import log
from ..kafka import BrokerError, Message, Publisher, Record, Topics
from ..kafka.topics import consumer_group
from .batches import OUTAGES, Batches, Processed
from .decoding import Reason, origin_of
from .faust_overrides import App, BatchConsumer, BatchTopic
from .role import EventT, InputT, Outcome, Role

_LAG_SECONDS = 2
_BRIEF_SECONDS = 0.05


def _start_series(role: str) -> None:
    """Prometheus' `rate` misses the first step of a series that was not there at 0."""
    counters = (metrics.STORE_ERRORS, metrics.EXPIRED_OFFSETS, metrics.CUT_MESSAGES)
    for metric in counters:
        metric.labels(role)
    for reason in get_args(Reason):
        metrics.DEAD_LETTERS.labels(role, reason)


class Agent(Generic[InputT, EventT]):
    """Has its own Faust app, group, producer and thread, so that roles never wait on each other."""

    def __init__(
        self,
        role: Role[InputT, EventT],
        settings: Settings,
        on_crash: Callable[[BaseException], None],
    ) -> None:
        kafka, worker = settings.kafka, settings.worker
        self._role = role
        self._on_crash = on_crash
        self.health = Health(role.name, worker.stuck_after)
        self._batches = Batches(role, self.health, settings)
        topics = Topics.of(settings)
        self._topics = [role.input_topic, role.output_topic, topics.dead_letters]
        self._topics += [topics.erasure_events] if self._batches.decoder.reads_changes else []
        self._publisher = Publisher(kafka)
        self._engine_thread = ThreadPoolExecutor(1, thread_name_prefix=role.name)
        self._scheduler = Scheduler(self._task_failed)
        self._app = App(
            consumer_group(settings, role.name),
            kafka,
            worker,
            batch_size=role.batch_size,
            on_crash=on_crash,
        )
        topic = BatchTopic(self._app, topics=[role.input_topic])
        self._app.agent(topic, name=role.name, concurrency=1)(self._consume)
        self._consumer: BatchConsumer | None = None
        self._lag: dict[int, int] = {}
        self._work_waits = False
        self._batch_size = metrics.BATCH_SIZE.labels(role.name)
        self._latency = metrics.EVENT_LATENCY.labels(role.name)
        self._publish_time = metrics.STAGE_DURATION.labels(role.name, "publish")
        _start_series(role.name)

    async def run(self) -> None:
        """Start, and keep going until cancelled."""
        role, loop = self._role, asyncio.get_running_loop()
        await self._publisher.connect([*self._topics, *role.further_topics])
        await loop.run_in_executor(self._engine_thread, self._batches.open)
        self.health.beat()
        await self._app.start()
        consumer = self._consumer = cast(BatchConsumer, self._app.consumer)
        await consumer.has_joined.wait()
        self.health.note("role", role.obstacle())
        self.health.note("start", None)

        def publish(batch: Sequence[Message]) -> int:
            return asyncio.run_coroutine_threadsafe(self._publisher.publish(batch), loop).result()

        self._scheduler.start(*role.periodic_tasks(publish))
        await self._watch_lag(consumer)

    async def stop(self, patience: float) -> None:
        """Give the batch in hand so many seconds, commit what is finished, and leave the group."""
        if self._consumer:
            await self._consumer.leave(patience)

    async def _consume(self, stream: AsyncIterable[list[Record]]) -> None:
        consumer = cast(BatchConsumer, self._app.consumer)
        try:
            async for batch in stream:
                if batch:
                    await self._deliver(batch)
                    consumer.finish(batch)
                consumer.holds_commits = self._batches.in_doubt or self._role.holds_commits
                # A consumer that gets nothing although records wait is stuck too.
                if batch or not self._work_waits:
                    self.health.beat()
        except Exception as error:
            self._on_crash(error)
            # Were the agent to end, Faust would restart it past the batch that failed.
            await asyncio.Event().wait()

    async def _deliver(self, batch: Sequence[Record]) -> None:
        try:
            outcomes, messages = await self._process(batch)
            started = time.perf_counter()
            cut = await self._publisher.publish(messages)
            self._publish_time.observe(time.perf_counter() - started)
        except Exception:
            log.error("batch not delivered", **origin_of(batch[0]).model_dump(), size=len(batch))
            raise
        if cut:
            metrics.CUT_MESSAGES.labels(self._role.name).inc(cut)
            log.warning("messages cut to fit", **origin_of(batch[0]).model_dump(), count=cut)
        self._count(outcomes)

    async def _process(self, batch: Sequence[Record]) -> Processed[InputT, EventT]:
        """The loop also sends the heartbeats, so what may take long is left to the thread."""
        if not self._batches.is_small(batch):
            return await asyncio.wrap_future(
                self._engine_thread.submit(self._batches.process, batch)
            )
        if not callable(begun := self._batches.begin(batch)):
            return begun
        rest = self._engine_thread.submit(begun)
        # If the loop went on meanwhile, the two would only take turns at the interpreter.
        with suppress(TimeoutError):
            return rest.result(_BRIEF_SECONDS)
        return await asyncio.wrap_future(rest)

    def _count(self, outcomes: Sequence[Outcome[InputT, EventT]]) -> None:
        name, now = self._role.name, time.time()
        self._batch_size.observe(len(outcomes))
        delivered: list[tuple[InputT, EventT]] = []
        for outcome in outcomes:
            if outcome.record.timestamp > 0:
                self._latency.observe(max(0, now - outcome.record.timestamp / 1000))
            if isinstance(result := outcome.result, DeadLetter):
                metrics.DEAD_LETTERS.labels(name, result.reason).inc()
                where = origin_of(outcome.record).model_dump()
                log.warning("dead letter", **where, reason=result.reason, detail=result.detail)
            elif outcome.input is not None and not isinstance(result, ErasureEvent):
                delivered.append((outcome.input, result))
        if unused := count_unused(given for given, _ in delivered):
            metrics.UNUSED_FIELDS.inc(unused)
        self._role.count(delivered)

    async def _watch_lag(self, consumer: BatchConsumer) -> None:
        while True:
            self.health.note("role", self._role.obstacle())
            try:
                await self._measure_lag(consumer)
            except KafkaError as error:
                self._work_waits = False
                self.health.note("kafka", f"Kafka does not answer: {error}")
            else:
                self.health.note("kafka", None)
            await asyncio.sleep(_LAG_SECONDS)

    async def _measure_lag(self, consumer: BatchConsumer) -> None:
        name, tracker = self._role.name, consumer.tracker
        earliest, ends = await consumer.thread.bounds()
        if tracker is None or tracker is not consumer.tracker:
            return
        lag = {
            partition.partition: max(0, end - tracker.finished.get(partition, earliest[partition]))
            for partition, end in ends.items()
        }
        for number in self._lag.keys() - lag.keys():
            metrics.CONSUMER_LAG.remove(name, number)
        for number, offsets in lag.items():
            metrics.CONSUMER_LAG.labels(name, number).set(offsets)
        self._lag, self._work_waits = lag, any(lag.values())
        for (topic, number), lost in tracker.expired(earliest):
            metrics.EXPIRED_OFFSETS.labels(name).inc(len(lost))
            where = {"topic": topic, "partition": number, "offset": lost.start}
            log.error("retention deleted inputs before they were read", **where, count=len(lost))

    def _task_failed(self, name: str, error: Exception, is_news: bool) -> None:
        if isinstance(error, StoreError):
            metrics.STORE_ERRORS.labels(self._role.name).inc()
        if not isinstance(error, (*OUTAGES, BrokerError)):
            self._scheduler.stop()
            self._on_crash(error)
        elif is_news:
            log.warning("task failed", task=name, exc_info=error)
