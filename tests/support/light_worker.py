"""The real delivery code round an engine that starts at once and fails on request.

An input asks for a fault in its metadata; see `misbehave`. Arguments name the roles to run
(screening by default) and any changes from CHANGES.
"""

import sys
import time
from pathlib import Path

from aiokafka import AIOKafkaClient, AIOKafkaProducer
from aiokafka.errors import RequestTimedOutError

from acrostream.engine.runtime.scheduler import PeriodicTask
from acrostream.schemas import (
    CustomerRecord,
    Document,
    ExpansionEvent,
    MatchEvent,
    StoreUnavailableError,
)
from acrostream.schemas.events import content_hash, timestamp
from acrostream.schemas.settings.groups import Settings
from acrostream.streams.delivery import faust_overrides
from acrostream.streams.delivery.role import Role
from acrostream.streams.kafka import Message, Publisher, Topics, publisher
from acrostream.streams.processes import run_processes
from acrostream.streams.worker import run_worker


def misbehave(given):
    """Each fault lasts while the file that it names exists."""
    for fault, name in given.metadata.items():
        if fault in ("hang", "spin", "fail", "outage") and (switch := Path(name)).exists():
            switch.with_suffix(".reached").touch()
            if fault == "fail":
                raise RuntimeError(f"cannot handle {given}")
            if fault == "outage":
                raise StoreUnavailableError("the store is away")
            while switch.exists():
                time.sleep(0.01) if fault == "hang" else sum(n * n for n in range(10**6))


class LightRole(Role):
    is_quick = True

    def __init__(self, name):
        self.name = name
        self.topics = Topics.of(Settings())
        self.input_topic, self.output_topic = self.topics.of_role(name)
        self.schema = CustomerRecord if name == "screening" else Document
        self.batch_size = Settings().worker.record_batch_size

    def open(self):
        pass

    def count(self, delivered):
        pass

    def events(self, inputs, origins):
        return [self._event(given, origin) for given, origin in zip(inputs, origins, strict=True)]

    def _event(self, given, origin):
        misbehave(given)
        common = {
            "event_id": content_hash(origin, given.id),
            "id": given.id,
            "origin": origin,
            "metadata": given.metadata,
            "model_version": "light",
            "emitted_at": timestamp(),
            "latency_ms": 0,
        }
        if self.name == "expansion":
            return ExpansionEvent(**common)
        decision = "match" if given.name == "Listed" else "clear"
        return MatchEvent(**common, decision=decision, watchlist_version="", watchlist_activation=1)

    def further_messages(self, outcomes):
        inputs = [outcome.input for outcome in outcomes if outcome.input]
        if any(Path(name).exists() for i in inputs if (name := i.metadata.get("crash"))):
            raise RuntimeError("a fault outside the engine")
        kept = [given.id.encode() for given in inputs if getattr(given, "monitor", False)]
        return [Message(self.topics.kept_customers, key, b"{}") for key in kept]

    def periodic_tasks(self, publish):
        notice = Message(self.topics.watchlist_events, None, b'{"from": "task"}')
        return [PeriodicTask("announce", 3600, lambda: publish([notice]))]


async def _nothing(*_):
    pass


def faulty_task():
    LightRole.periodic_tasks = lambda *_: [PeriodicTask("faulty", 3600, lambda: 1 / 0)]


def long_polls():
    """Make sure that a fetch is under way when a rebalance comes."""
    faust_overrides.POLL_SECONDS = 600


def lost_answers():
    """Let the broker take each write, and lose every second answer."""
    send, writes = AIOKafkaClient.send, []

    async def lossy(self, node, request, **options):
        answer = await send(self, node, request, **options)
        if type(request).__name__.startswith("Produce"):
            writes.append(request)
            if len(writes) % 2:
                raise RequestTimedOutError
        return answer

    AIOKafkaClient.send = lossy


def without_rewind():
    faust_overrides.ConsumerThread.rewind_uncommitted = _nothing


def without_read_committed():
    options = faust_overrides.ConsumerThread.client_options
    faust_overrides.ConsumerThread.client_options = lambda self: (
        options(self) | {"isolation_level": "read_uncommitted"}
    )


def without_receipts():
    Publisher._acknowledged = _nothing


def without_idempotence():
    publisher.AIOKafkaProducer = lambda **options: AIOKafkaProducer(
        **options | {"enable_idempotence": False}
    )


CHANGES = {
    change.__name__: change
    for change in (
        faulty_task,
        long_polls,
        lost_answers,
        without_rewind,
        without_read_committed,
        without_receipts,
        without_idempotence,
    )
}

if __name__ == "__main__":
    for argument in sys.argv[1:]:
        if argument in CHANGES:
            CHANGES[argument]()
    names = [argument for argument in sys.argv[1:] if argument not in CHANGES]
    names, settings = names or ["screening"], Settings()
    if settings.worker.processes > 1:
        run_processes(lambda names, _: list(map(LightRole, names)), names, settings)
    run_worker(list(map(LightRole, names)), settings)
