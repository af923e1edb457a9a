"""Workers as real processes."""

import json
import os
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from deploy.services import free_port
from support.waiting import until

REAL_WORKER = ("-m", "acrostream.cli", "worker")
LIGHT_WORKER = (str(Path(__file__).with_name("light_worker.py")),)
_QUICK = {"commit_interval": 0.05, "list_refresh_seconds": 0.1, "profile": "fast", "device": "cpu"}
_NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Worker:
    """`settings` are ACROSTREAM_* variables in lower case, without the prefix."""

    def __init__(self, arguments, log_file, settings):
        self.port = free_port()
        self._log_file = log_file
        settings = {**_QUICK, "metrics_port": self.port, **settings}
        variables = {f"ACROSTREAM_{name.upper()}": str(value) for name, value in settings.items()}
        with log_file.open("wb") as log:
            self.process = subprocess.Popen(
                # -P keeps the script's folder, whose modules could hide a library's, off the path.
                [sys.executable, "-P", *arguments],
                env={**os.environ, "OMP_NUM_THREADS": "1", **variables},
                cwd=log_file.parent,
                stdout=log,
                stderr=log,
            )

    @property
    def log(self):
        return self._log_file.read_text()

    def logged(self, event):
        """Return the log entries of one kind."""
        entries = [json.loads(line) for line in self.log.split("\n")[:-1] if line.startswith("{")]
        return [entry for entry in entries if entry["event"] == event]

    def get(self, path):
        """Return the status and the body, or (0, "") while nothing listens yet."""
        assert self.process.poll() is None, f"the worker has ended:\n{self.log[-3000:]}"
        try:
            with _NO_PROXY.open(f"http://127.0.0.1:{self.port}{path}", timeout=60) as answer:
                return answer.status, answer.read().decode()
        except urllib.error.HTTPError as answer:
            return answer.code, answer.read().decode()
        except OSError:
            return 0, ""

    def samples(self):
        families = text_string_to_metric_families(self.get("/metrics")[1])
        return [sample for family in families for sample in family.samples]

    def metric(self, name, **labels):
        """Sum the samples of `acrostream_NAME` that have these labels."""
        return sum(
            sample.value
            for sample in self.samples()
            if sample.name == f"acrostream_{name}" and labels.items() <= sample.labels.items()
        )

    def ready(self):
        until(lambda: self.get("/readyz")[0] == 200, "the worker to be ready", 300)
        return self

    def ended(self):
        """Wait for the exit status."""
        return self.process.wait(120)

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.ended()

    def kill(self):
        self.stop(signal.SIGKILL)


@pytest.fixture
def start_worker(tmp_path):
    """Start `acrostream worker ARGUMENTS`, and kill it when the test ends."""
    workers = []

    def start(*arguments, command=REAL_WORKER, **settings):
        log_file = tmp_path / f"worker-{len(workers)}.log"
        workers.append(Worker([*command, *arguments], log_file, settings))
        return workers[-1]

    yield start
    for worker in workers:
        worker.kill()
        print(worker.log[-5000:])


@pytest.fixture
def light_worker(start_worker):
    return lambda *arguments, **settings: start_worker(*arguments, command=LIGHT_WORKER, **settings)
