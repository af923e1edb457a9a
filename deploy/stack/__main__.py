"""Run Kafka, Redis, the workers, the API, Prometheus and sample traffic, until Ctrl-C."""

import argparse
import fcntl
import os
import shlex
import signal
import sys
import time
from pathlib import Path

from ..services import Server, ServiceError
from ..services.programs import run, say
from ..traffic.__main__ import rate
from .parts import ACROSTREAM, Stack, stop_leftovers

_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_POLL_SECONDS = 0.5
_PATIENCE_SECONDS = 120


def _check_alive(parts: list[Server]) -> None:
    for part in parts:
        if not part.process:
            last_words = part.log.read_text(errors="replace")[-2000:]
            raise ServiceError(f"{part.folder.name} has ended. {part.log}:\n{last_words}")


def _start(stack: Stack, env: Path) -> None:
    settings = stack.point_settings_here()
    if not os.environ.get("ACROSTREAM_PROFILE"):
        say("Expansion uses the profile `fast`. ACROSTREAM_PROFILE=accurate downloads a model.")
        os.environ["ACROSTREAM_PROFILE"] = "fast"
    # Detached, so that Ctrl-C reaches only this process, which then stops them in order.
    for server in (stack.kafka, stack.redis, stack.prometheus):
        say(f"Starting {server.folder.name}")
        server.start(detached=True)
    run([*ACROSTREAM, "topics", "create"])
    say(f"Starting {', '.join(program.folder.name for program in stack.programs)}")
    for program in stack.programs:
        program.start(detached=True)
    _await_ready(stack)
    env.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))


def _await_ready(stack: Stack) -> None:
    remark_at = time.monotonic() + _PATIENCE_SECONDS
    while waiting := [program for program in stack.programs if not program.answers_ready()]:
        _check_alive(stack.parts)
        if time.monotonic() > remark_at:
            say(f"Not ready yet; see {', '.join(str(program.log) for program in waiting)}")
            remark_at += _PATIENCE_SECONDS
        time.sleep(_POLL_SECONDS)


def _describe(stack: Stack, env: Path) -> str:
    urls = {program.folder.name: program.url for program in stack.programs}
    return f"""
The stack is up. Ctrl-C stops it.
  Page and API  {urls["api"]}
  Prometheus    {stack.prometheus.url}
  Metrics       {urls["screening"]}/metrics  {urls["expansion"]}/metrics
  Logs          {env.parent}/*/server.log
To watch the alerts from another shell:
  set -a; . {shlex.quote(str(env))}; set +a
  {shlex.quote(os.path.relpath(Path(sys.executable).with_name("acrostream")))} tail --alerts"""


def _serve(stack: Stack, env: Path) -> None:
    for number in _ENDING_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    try:
        _start(stack, env)
        say(_describe(stack, env))
        while True:
            _check_alive(stack.parts)
            time.sleep(_POLL_SECONDS)
    except KeyboardInterrupt:
        pass
    finally:
        for number in _ENDING_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        env.unlink(missing_ok=True)
        for part in reversed(stack.parts):
            part.stop()
    say(f"The stack is stopped. Delete {env.parent} to drop its data.")


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(prog="python -m deploy.stack", description=__doc__)
    parser.add_argument("--rate", type=rate, default=10, help="sample records a second")
    parser.add_argument("--lists", nargs="*", default=[], help="real lists to fetch every hour")
    parser.add_argument("--folder", type=Path, default=Path(".services/stack"))
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise ServiceError(f"a stack is already running in {folder}") from None
            stop_leftovers(folder)
            _serve(Stack(folder, rate=arguments.rate, lists=arguments.lists), folder / "env")
    except (ServiceError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
