"""A private Kafka, Redis and workers, with a process manager that restarts what ends."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import contextmanager
from pathlib import Path

import httpx

from acrostream.schemas import Entity
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.store import open_store
from acrostream.storage.watchlist import Watchlist
from acrostream.streams.kafka import Topics, create_topics
from deploy.services import KafkaServer, RedisServer, free_port
from deploy.services.kafka_cluster import KafkaCluster
from deploy.services.redis_groups import ClusterGroup, SentinelGroup

PARTITIONS = 4
REDIS_GROUPS = {"sentinel": SentinelGroup, "cluster": ClusterGroup}
_PATIENCE_SECONDS = 900
_SETTINGS = {"profile": "fast", "device": "cpu", "store_timeout": "2"}


class Worker:
    """One slot of the process manager."""

    def __init__(self, log: Path, command: Sequence[str]) -> None:
        self._command = command
        self._log = log
        self._port = free_port()
        self._client = httpx.Client(base_url=f"http://127.0.0.1:{self._port}", trust_env=False)
        self.process = self.start()

    def start(self) -> subprocess.Popen[bytes]:
        """Start a process in this slot."""
        variables = {"ACROSTREAM_METRICS_PORT": str(self._port), "OMP_NUM_THREADS": "1"}
        variables["FAULTS_FOLDER"] = str(self._log.parent)
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, *self._command],
                cwd=Path(__file__).parents[1],
                env=os.environ | variables,
                stderr=log,
            )
        return self.process

    def is_ready(self) -> bool:
        """Ask /readyz."""
        try:
            return self._client.get("/readyz").is_success
        except httpx.TransportError:
            return False


class Stack:
    """The servers and workers of one run."""

    def __init__(
        self,
        folder: Path,
        entities: Sequence[Entity],
        optimised_broker: bool,
        redis_group: str | None,
    ) -> None:
        self.folder = folder
        self.entities = entities
        brokers = KafkaCluster if redis_group else KafkaServer
        self.kafka = brokers(folder / "kafka", optimised=optimised_broker)
        self.redis = (
            REDIS_GROUPS[redis_group](folder / "redis")
            if redis_group
            else RedisServer(folder / "redis", persistent=True)
        )
        self.workers: list[Worker] = []
        self.restarts = 0
        for name in [name for name in os.environ if name.startswith("ACROSTREAM_")]:
            del os.environ[name]
        settings = {**_SETTINGS, "kafka": self.kafka.address, "store": self.redis.url}
        settings["cache"] = str(folder / "cache")
        os.environ.update({f"ACROSTREAM_{name.upper()}": v for name, v in settings.items()})
        self.settings = Settings()
        self.topics = Topics.of(self.settings)

    def load_list(self, extra: Sequence[Entity] = ()) -> None:
        """Make the entities live."""
        with open_store(self.settings) as store:
            Watchlist(store).load([*self.entities, *extra])

    def add_worker(self, command: Sequence[str] = ("-m", "benchmarks.faults.worker")) -> Worker:
        """Start one more worker. `command` holds Python's arguments."""
        self.workers.append(Worker(self.folder / f"worker-{len(self.workers)}.log", command))
        return self.workers[-1]

    def wait(self, condition: Callable[[], object], what: str) -> None:
        """Wait for a condition, restarting workers that have ended."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not condition():
            if time.monotonic() > deadline:
                logs = [log.read_text()[-2000:] for log in self.folder.glob("worker-*.log")]
                raise SystemExit("\n".join([*logs, f"gave up waiting for {what}"]))
            for worker in self.workers:
                if worker.process.poll() is not None:
                    worker.start()
                    self.restarts += 1
            time.sleep(0.2)

    def wait_until_ready(self) -> None:
        """Wait for every worker."""
        self.wait(lambda: all(worker.is_ready() for worker in self.workers), "the workers")


@contextmanager
def running_stack(
    entities: Sequence[Entity], *, optimised_broker: bool = False, redis_group: str | None = None
) -> Generator[Stack]:
    """Start the servers, with topics and any list but no worker, and point the settings at them.

    With a `redis_group`, Redis has a replica and Kafka three brokers.
    """
    with tempfile.TemporaryDirectory(prefix="acrostream-faults-") as folder:
        stack = Stack(Path(folder), entities, optimised_broker, redis_group)
        with stack.kafka, stack.redis:
            try:
                asyncio.run(
                    create_topics(stack.settings.kafka, stack.topics, partitions=PARTITIONS)
                )
                if entities:
                    stack.load_list()
                yield stack
            finally:
                for worker in stack.workers:
                    worker.process.kill()
                    worker.process.wait()
