"""What a worker knows of its own state, and the HTTP server that tells it."""

import socket
import sys
import threading
import time
from collections.abc import Iterable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Protocol

import orjson
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest

from ..schemas.errors import SettingsError
from . import metrics
from .logs import log

_STARTING = "starting"


class Health:
    """One role's state. Waiting out an outage is healthy, since a restart would not help."""

    def __init__(self, role: str, stuck_after: float) -> None:
        self.role = role
        self._stuck_after = stuck_after
        self._progress_at: float | None = None
        self._obstacles = {"start": _STARTING}
        self._last_progress = metrics.LAST_PROGRESS.labels(role)
        self._last_progress.set_to_current_time()
        metrics.READY.labels(role).set_function(lambda: not self.why_not_ready())

    def beat(self) -> None:
        """Note that the role's own loop is turning."""
        self._progress_at = time.monotonic()
        self._last_progress.set_to_current_time()

    def note(self, source: str, obstacle: str | None) -> None:
        """Record what one source says stands in the way; None when nothing does any more."""
        if obstacle is None:
            if self._obstacles.pop(source, None) and not self._obstacles:
                log.info("ready", role=self.role)
        elif self._obstacles.get(source) != obstacle:
            self._obstacles[source] = obstacle
            log.warning("not ready", role=self.role, reason=obstacle)

    def why_stuck(self) -> str | None:
        """Say how long there has been no progress, if that is too long."""
        idle = 0 if self._progress_at is None else time.monotonic() - self._progress_at
        return f"no progress for {idle:.0f} s" if idle > self._stuck_after else None

    def why_not_ready(self) -> str | None:
        """Name what keeps the role from giving inputs their outcomes."""
        obstacles = dict.fromkeys(self._obstacles.copy().values())
        return self.why_stuck() or "; ".join(obstacles) or None


Problems = dict[str, str | None]
"""By role; None where all is well."""


class Status(Protocol):
    """What the server tells: of this process, or of several as if they were one."""

    def collect(self) -> Iterable[Metric]:
        """Return the metrics."""
        ...

    def problems(self, *, readiness: bool) -> Problems:
        """Say why each role is stuck, or why it is not ready."""
        ...


class OwnStatus:
    """The status of this process. A role is starting until its `Health` is added."""

    def __init__(self, roles: Iterable[str]) -> None:
        self.roles: dict[str, Health | None] = dict.fromkeys(roles)

    def collect(self) -> Iterable[Metric]:
        """See `Status`."""
        return metrics.REGISTRY.collect()

    def problems(self, *, readiness: bool) -> Problems:
        """See `Status`."""
        ask, early = (Health.why_not_ready, _STARTING) if readiness else (Health.why_stuck, None)
        return {role: ask(health) if health else early for role, health in self.roles.items()}


class HealthServer(ThreadingHTTPServer):
    """Takes its port when it is made, and answers once it is started."""

    status: Status

    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            super().__init__((host, port), _Handler)
        except OSError as error:
            raise SettingsError(
                f"cannot serve metrics on {host}:{port}: {error.strerror}. "
                "Each worker on a machine needs its own ACROSTREAM_METRICS_PORT."
            ) from None

    def start(self, status: Status) -> None:
        """Serve from a thread, so that a blocked event loop still shows as stuck."""
        self.status = status
        threading.Thread(target=self.serve_forever, name="health", daemon=True).start()

    def handle_error(self, request: Any, client_address: Any) -> None:
        log.debug("a probe failed", exc_info=sys.exception())


class _Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        assert isinstance(self.server, HealthServer)
        path = self.path.partition("?")[0]
        if path == "/metrics":
            self._answer(200, CONTENT_TYPE_PLAIN_0_0_4, generate_latest(self.server.status))
        elif path in ("/healthz", "/readyz"):
            problems = self.server.status.problems(readiness=path == "/readyz")
            body = orjson.dumps({role: problem or "ok" for role, problem in problems.items()})
            self._answer(503 if any(problems.values()) else 200, "application/json", body + b"\n")
        else:
            self._answer(404, "text/plain", b"Try /metrics, /healthz or /readyz\n")

    def _answer(self, status: int, content_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Probes come every few seconds and are not worth a line each."""
