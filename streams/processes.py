"""A worker of several processes, which start, report and end as one."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NoReturn, cast

import orjson
from prometheus_client import Metric

from ..schemas.settings.groups import Settings
from ..telemetry.health import HealthServer, OwnStatus, Problems
from ..telemetry.logs import configure_logs, log
from ..telemetry.merging import Family, as_values, merged
from .delivery.role import Role
from .worker import run_roles

LoadRoles = Callable[[Sequence[str], Settings], Sequence[Role[Any, Any]]]

_SIGNALS = {signal.SIGTERM, signal.SIGINT}
_METRICS, _HEALTH, _READINESS = b"metrics", b"health", b"readiness"
_ANSWER_SECONDS = 3
# Longer than a process takes to stop, and within Kubernetes' usual 30 s of grace.
_STOP_SECONDS = 27


class _Line:
    """The parent's end of the pipe to one process. Its closing tells the process to stop."""

    def __init__(self, pipe: Connection) -> None:
        self.pipe = pipe
        self._is_owed = False

    def ask(self, question: bytes) -> None:
        """Ask, unless the last question is still open."""
        with suppress(OSError, EOFError):
            if self._is_owed and not self.pipe.poll():
                return
            if self._is_owed:
                self.pipe.recv_bytes()
            self.pipe.send_bytes(question)
            self._is_owed = True

    def answer(self, question: bytes, deadline: float) -> Any:
        """Return None if there is none in time."""
        with suppress(OSError, EOFError):
            while self.pipe.poll(max(0, deadline - time.monotonic())):
                answered, answer = orjson.loads(self.pipe.recv_bytes())
                self._is_owed = False
                if answered.encode() == question:
                    return answer
                self.ask(question)
        return None


class _JointStatus:
    """A role is healthy, or ready, when it is so in every process."""

    def __init__(self, roles: Sequence[str], lines: Sequence[_Line]) -> None:
        self._roles, self._lines = roles, lines
        self._asking = threading.Lock()
        self._metrics: list[list[Family]] = [[] for _ in lines]

    def _ask(self, question: bytes) -> list[Any]:
        deadline = time.monotonic() + _ANSWER_SECONDS
        for line in self._lines:
            line.ask(question)
        return [line.answer(question, deadline) for line in self._lines]

    def collect(self) -> list[Metric]:
        with self._asking:
            answers = self._ask(_METRICS)
            # Without the counts of a silent process, Prometheus would see a restart.
            self._metrics = [new or old for new, old in zip(answers, self._metrics, strict=True)]
            return merged(family for families in self._metrics for family in families)

    def problems(self, *, readiness: bool) -> Problems:
        with self._asking:
            answers = self._ask(_READINESS if readiness else _HEALTH)
        problems: Problems = {}
        for role in self._roles:
            each = [answer[role] if answer else "does not answer" for answer in answers]
            named = (f"process {number}: {one}" for number, one in enumerate(each, 1) if one)
            problems[role] = each[0] if len(set(each)) == 1 else "; ".join(named)
        return problems


def run_processes(load: LoadRoles, roles: Sequence[str], settings: Settings) -> NoReturn:
    """Like `run_worker`, with a member of each group in each process, and one port for all.

    When one process ends, all do, with status 1: restarts are the process manager's job.
    """
    configure_logs(settings.worker.log_level)
    server = HealthServer(settings.common.host, settings.worker.metrics_port)
    lines: list[_Line] = []

    def work(pipe: Connection) -> NoReturn:
        server.server_close()
        for line in lines:
            line.pipe.close()
        configure_logs(settings.worker.log_level, process=len(lines))
        status = OwnStatus(roles)
        threading.Thread(target=_report, args=(pipe, status), name="health", daemon=True).start()
        for number in _SIGNALS:
            signal.signal(number, lambda _number, _frame: os._exit(0))  # Nothing has been read yet.
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
        try:
            run_roles(load(roles, settings), settings, status, metrics_port=server.server_port)
        except Exception as error:
            log.error("worker failed", exc_info=error)
        os._exit(1)

    # Forked before there is any thread or connection. Signals wait for their handlers.
    signal.pthread_sigmask(signal.SIG_BLOCK, _SIGNALS)
    processes: list[Any] = []
    for _ in range(settings.worker.processes):
        ours, theirs = multiprocessing.Pipe()
        lines.append(_Line(cast(Connection, ours)))
        processes.append(multiprocessing.get_context("fork").Process(target=work, args=(theirs,)))
        processes[-1].start()
        theirs.close()
    server.start(_JointStatus(roles, lines))
    sys.exit(_supervise(processes))


def _report(pipe: Connection, status: OwnStatus) -> None:
    with suppress(OSError, EOFError):
        while True:
            if (question := pipe.recv_bytes()) == _METRICS:
                answer = as_values(status.collect())
            else:
                answer = status.problems(readiness=question == _READINESS)
            pipe.send_bytes(orjson.dumps([question.decode(), answer]))
    os.kill(os.getpid(), signal.SIGTERM)  # The parent is gone.


def _supervise(processes: Sequence[Any]) -> int:
    signalled, signalling = multiprocessing.Pipe(duplex=False)
    for number in _SIGNALS:
        signal.signal(number, lambda _number, _frame: signalling.send_bytes(b""))
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _SIGNALS)
    wait([signalled, *(process.sentinel for process in processes)])
    was_asked = signalled.poll()
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + _STOP_SECONDS
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        process.kill()
        process.join()
    statuses = [process.exitcode for process in processes]
    if was_asked and not any(statuses):
        return 0
    log.error("a process failed" if was_asked else "a process ended", statuses=statuses)
    return 1
