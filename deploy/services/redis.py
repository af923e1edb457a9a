"""One redis-server."""

import re
from collections.abc import Sequence
from pathlib import Path

from .programs import Package, find_program, run
from .server import Server, free_port


def _is_redis_7(program: Path) -> bool:
    version = re.search(r"v=(\d+)", run([program, "--version"]))
    return bool(version and int(version[1]) >= 7)


_REDIS = Package(
    "redis-server",
    "redis-server",
    "redis-server",
    _is_redis_7,
    relocatable=True,
    debian_parts=("redis-tools",),
)


class RedisServer(Server):
    """Redis on loopback, never evicting. `options` are further redis-server arguments."""

    def __init__(
        self,
        folder: Path,
        *,
        port: int | None = None,
        persistent: bool = False,
        options: Sequence[str] = (),
    ) -> None:
        super().__init__(folder)
        self.port = port or free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._options = ["--appendonly", "yes" if persistent else "no", *options]

    def prepare(self) -> list[str]:
        listening = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return [str(find_program(_REDIS)), *listening, "--save", "", *self._options]

    def is_ready(self, log: str) -> bool:
        return "ready to accept connections" in log.lower()
