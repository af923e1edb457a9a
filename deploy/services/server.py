"""A server process that lives in a folder, so that another process can find and stop it."""

import random
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from .programs import ServiceError

_START_SECONDS = 180
_STOP_SECONDS = 60
# Below the range that outgoing connections draw from, so none takes a port during a restart.
_PORTS = range(20_000, 32_000)
_handed_out: set[int] = set()


def free_port(preferred: int | None = None) -> int:
    """Return a loopback port that nothing listens on."""
    candidates = random.SystemRandom().sample(_PORTS, 200)
    for port in [preferred, *candidates] if preferred else candidates:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            if port not in _handed_out:
                _handed_out.add(port)
                return port
    raise ServiceError("found no free port on 127.0.0.1")


class Server(ABC):
    """May be stopped and started again; it keeps its data and its port."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.log = self.folder / "server.log"
        self._record = self.folder / "process"
        self._child: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def prepare(self) -> list[str]:
        """Write the configuration, and return the command to run in the folder."""

    @abstractmethod
    def is_ready(self, log: str) -> bool:
        """Say from this run's log whether the server takes requests."""

    @property
    def process(self) -> psutil.Process | None:
        """The running server, if any."""
        with suppress(OSError, ValueError, psutil.Error):
            process = psutil.Process(int(self._record.read_text()))
            # Process ids are reused, after a reboot above all.
            if Path(process.cwd()) == self.folder and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None

    def start(self, *, detached: bool = False) -> Self:
        """Start the server unless it runs, and wait for it. A detached one outlives the shell."""
        if self.process:
            return self
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        command = self.prepare()
        with self.log.open("wb") as log:
            child = self._child = subprocess.Popen(
                command,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=detached,
            )
        self._record.write_text(str(child.pid))
        deadline = time.monotonic() + _START_SECONDS
        while not self.is_ready(written := self.log.read_text(errors="replace")):
            if child.poll() is not None or time.monotonic() > deadline:
                self.stop(kill=True)
                raise ServiceError(f"{command[0]} did not start. {self.log}:\n{written[-2000:]}")
            time.sleep(0.05)
        return self

    def stop(self, *, kill: bool = False) -> None:
        """End the server in good order, or at once as a crash would."""
        if process := self.process:
            with suppress(psutil.NoSuchProcess):
                if not kill:
                    process.terminate()
                    self._wait_for_end()
                process.kill()
                self._wait_for_end()
        if self._child:
            self._child.wait()
        self._record.unlink(missing_ok=True)

    def _wait_for_end(self) -> None:
        deadline = time.monotonic() + _STOP_SECONDS
        while self.process and time.monotonic() < deadline:
            time.sleep(0.05)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop(kill=True)
