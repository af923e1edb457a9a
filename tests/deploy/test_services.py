"""What `make services` runs."""

import os
import re
import subprocess
import sys

import psutil
import pytest
import redis

from deploy.services import KafkaServer, Package, RedisServer, ServiceError, find_program, free_port
from support.command import run
from support.data import REPOSITORY

pytestmark = pytest.mark.services


def test_start_twice_and_stop_in_a_path_with_a_space(tmp_path, monkeypatch):
    folder = tmp_path / "my services"
    folder.mkdir()
    (folder / "ports").write_text(f"{free_port()} {free_port()}")
    servers = [KafkaServer(folder / "kafka"), RedisServer(folder / "redis")]

    def services(action):
        command = [sys.executable, "-m", "deploy.services", action, "--folder", folder]
        subprocess.run(command, cwd=REPOSITORY, check=True)

    try:
        services("start")
        written = (folder / "env").read_text()
        processes = [server.process for server in servers]
        services("start")
        assert (folder / "env").read_text() == written
        assert [server.process for server in servers] == processes
        settings = dict(re.findall(r"(\w+)=(.+)", written))
        monkeypatch.setenv("ACROSTREAM_KAFKA", settings["ACROSTREAM_KAFKA"])
        assert run("topics", "create").status == 0
        assert redis.Redis.from_url(settings["ACROSTREAM_STORE"]).ping()
        sockets = [each for process in processes for each in process.net_connections()]
        assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    finally:
        services("stop")
    assert [server.process for server in servers] == [None, None]
    assert not (folder / "env").exists()


def test_a_reused_process_id_is_not_taken_for_the_server(tmp_path):
    (tmp_path / "process").write_text(str(os.getpid()))
    assert RedisServer(tmp_path).process is None


def test_a_server_that_does_not_start_shows_its_log(tmp_path):
    with pytest.raises(ServiceError, match="no-such-option"):
        RedisServer(tmp_path, options=["--no-such-option", "1"]).start()


def test_a_program_that_cannot_be_had_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(ServiceError, match="Debian: debian-name, conda-forge: conda-name"):
        find_program(Package("absent", "conda-name", "debian-name"))
