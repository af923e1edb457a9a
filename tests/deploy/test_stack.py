"""`make up`, from its start to Ctrl-C."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import httpx
import psutil
import pytest

from deploy.prometheus import PROMETHEUS
from deploy.stack.parts import Program
from support.command import run
from support.contracts import validator
from support.data import REPOSITORY
from support.monitoring import values
from support.waiting import until


def running_in(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd().startswith(str(folder)):
                found.append(process.name())
    return found


@pytest.mark.services
def test_the_stack_serves_sample_traffic_and_leaves_nothing_running(program, tmp_path, monkeypatch):
    program(PROMETHEUS)
    folder, log = tmp_path.resolve() / "a stack", tmp_path / "log"
    command = [sys.executable, "-m", "deploy.stack", "--folder", folder, "--rate", "50"]
    # Settings meant for another deployment must not reach this one.
    variables = os.environ | {"ACROSTREAM_KAFKA_TLS": "true", "OMP_NUM_THREADS": "1"}
    leftover = Program(folder / "list-updater", ["sleep", "600"]).start()
    with log.open("w") as file:
        stack = subprocess.Popen(command, cwd=REPOSITORY, env=variables, stderr=file)
    try:
        until(lambda: "tail --alerts" in log.read_text() or stack.poll(), "the stack", 500)
        assert stack.poll() is None, log.read_text()
        assert leftover.process is None
        api, prometheus = re.findall(r"(?:API|Prometheus) +(http\S+)", log.read_text())
        for line in (folder / "env").read_text().splitlines():
            monkeypatch.setenv(*line.split("=", 1))

        for query in ("sum(acrostream_alerts_total) > 0", "acrostream_documents_total > 0"):
            until(lambda query=query: values(prometheus, query), query)
        for topic in ("match-events", "expansion-events"):
            events = run("tail", topic, "--no-follow", "--limit", 50).rows
            assert events and all(map(validator(topic).is_valid, events))
        record = {"id": "1", "name": "Halvex Trading"}
        answer = httpx.post(f"{api}/v1/screen", json=record, trust_env=False, timeout=60)
        assert answer.json()["decision"] == "match"
        validator("match-events").validate(answer.json())

        second = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
        assert second.returncode == 1 and "already running" in second.stderr
        assert len(running_in(folder)) >= 7
    finally:
        stack.send_signal(signal.SIGINT)
        status = stack.wait(300)
        leftover.stop()
    assert status == 0 and "Traceback" not in log.read_text()
    assert running_in(folder) == [] and not (folder / "env").exists()
