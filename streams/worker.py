"""The worker process: its roles' agents, its health server, and how it ends."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from ..schemas.settings.groups import Settings
from ..telemetry.health import HealthServer, OwnStatus
from ..telemetry.logs import configure_logs, log
from .delivery.agent import Agent
from .delivery.role import Role

# With the commit and the goodbye to the group, this fits Kubernetes' usual 30 s of grace.
_PATIENCE_SECONDS = 15
# How long an engine thread may keep the interpreter from the others. Python's default is 5 ms.
_SWITCH_SECONDS = 0.001
# A batch's objects die together once it is written. Collecting before that finds nothing.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def run_worker(roles: Sequence[Role[Any, Any]], settings: Settings) -> NoReturn:
    """Serve until SIGTERM or SIGINT (status 0) or a failure (status 1), then end the process.

    Nothing is restarted in place. A fresh process resumes from the committed offsets, which is
    the one way to recover that loses nothing.
    """
    configure_logs(settings.worker.log_level)
    server = HealthServer(settings.common.host, settings.worker.metrics_port)
    status = OwnStatus(role.name for role in roles)
    server.start(status)
    run_roles(roles, settings, status, metrics_port=server.server_port)


def run_roles(
    roles: Sequence[Role[Any, Any]], settings: Settings, status: OwnStatus, *, metrics_port: int
) -> NoReturn:
    """Do the work of `run_worker`, in a process whose logs and `status` are already seen to."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    serving = _serve(roles, settings, status, metrics_port)
    code = asyncio.new_event_loop().run_until_complete(serving)
    sys.stderr.flush()
    # An orderly exit would wait for engine threads, which may be in an outage or stuck.
    os._exit(code)


async def _serve(
    roles: Sequence[Role[Any, Any]], settings: Settings, status: OwnStatus, port: int
) -> int:
    loop = asyncio.get_running_loop()
    ending: asyncio.Future[BaseException | None] = loop.create_future()

    def end(error: BaseException | None) -> None:
        loop.call_soon_threadsafe(lambda: ending.done() or ending.set_result(error))

    for number in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(number, end, None)
    agents = [Agent(role, settings, end) for role in roles]
    status.roles = {agent.health.role: agent.health for agent in agents}
    log.info("starting", roles=list(status.roles), kafka=settings.kafka.kafka, metrics_port=port)
    running = asyncio.gather(*(agent.run() for agent in agents))
    running.add_done_callback(lambda done: end(done.exception()))

    error = await ending
    if error:
        log.error("worker failed", exc_info=error)
    else:
        log.info("stopping")
    patience = 0 if error else _PATIENCE_SECONDS
    await asyncio.gather(*(agent.stop(patience) for agent in agents), return_exceptions=True)
    log.info("stopped")
    return 1 if error else 0
