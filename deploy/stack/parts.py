"""The processes of the stack, in the order in which they start."""

import os
import sys
import urllib.request
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..prometheus import PrometheusServer
from ..services import KafkaServer, RedisServer, Server, free_port

ACROSTREAM = (sys.executable, "-m", "acrostream.cli")

_ROOT = Path(__file__).resolve().parents[2]
# The user's way in to another Kafka or Redis does not fit the stack's own.
_OVERRIDDEN = ("ACROSTREAM_KAFKA", "ACROSTREAM_STORE", "ACROSTREAM_HOST")
_WITHOUT_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Program(Server):
    """One of our commands. Starting it does not wait, so that several load at the same time."""

    def __init__(self, folder: Path, command: Sequence[str], port: int | None = None) -> None:
        super().__init__(folder)
        self.url = port and f"http://127.0.0.1:{port}"
        self._command = command

    def prepare(self) -> list[str]:
        return list(self._command)

    def is_ready(self, log: str) -> bool:
        return True

    def answers_ready(self) -> bool:
        """Ask its `/readyz`, if it has one."""
        if not self.url:
            return True
        with suppress(OSError), _WITHOUT_PROXY.open(f"{self.url}/readyz", timeout=5):
            return True
        return False


class Stack:
    """Each part has its usual port if that is free, and a folder for its data and log."""

    def __init__(self, folder: Path, *, rate: float, lists: Sequence[str]) -> None:
        self.kafka = KafkaServer(folder / "kafka", port=free_port(9092))
        self.redis = RedisServer(folder / "redis", port=free_port(6379), persistent=True)
        workers = {"screening": free_port(9464), "expansion": free_port(9465)}
        api = free_port(8000)
        jobs = {"acrostream-worker": [*workers.values()], "acrostream-api": [api]}
        self.prometheus = PrometheusServer(folder / "prometheus", jobs, port=free_port(9090))
        path = os.pathsep.join(filter(None, [str(_ROOT), os.environ.get("PYTHONPATH")]))
        traffic = ["env", f"PYTHONPATH={path}", sys.executable, "-m", "deploy.traffic"]
        self.programs = [
            Program(folder / "traffic", [*traffic, "--rate", str(rate)]),
            *(_worker(folder, role, port) for role, port in workers.items()),
            Program(folder / "api", [*ACROSTREAM, "serve", "--port", str(api)], api),
        ]
        if lists:
            update = [*ACROSTREAM, "watchlist", "update", *lists, "--every", "1h"]
            self.programs.append(Program(folder / "list-updater", update))
        self.parts: list[Server] = [self.kafka, self.redis, self.prometheus, *self.programs]

    def point_settings_here(self) -> dict[str, str]:
        """Make this process's children use the stack, and return the variables that do so."""
        for name in [name for name in os.environ if name.startswith(_OVERRIDDEN)]:
            del os.environ[name]
        settings = {"ACROSTREAM_KAFKA": self.kafka.address, "ACROSTREAM_STORE": self.redis.url}
        os.environ.update(settings)
        return settings


def stop_leftovers(folder: Path) -> None:
    """End the processes of an earlier stack that was killed outright, and free their ports."""
    for child in folder.iterdir():
        if child.is_dir() and (leftover := Program(child, ())).process:
            leftover.stop()


def _worker(folder: Path, role: str, port: int) -> Program:
    command = ["env", f"ACROSTREAM_METRICS_PORT={port}", *ACROSTREAM, "worker", "--only", role]
    return Program(folder / role, command, port)
