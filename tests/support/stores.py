"""Fixtures that run a test against both kinds of store."""

import socket
import subprocess
import time
import uuid

import pytest
import redis

from acrostream.index.store import open_store


@pytest.fixture(scope="session")
def redis_url(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    server = subprocess.Popen(command, cwd=tmp_path_factory.mktemp("redis"), stdout=-3)
    url = f"redis://127.0.0.1:{port}/0"
    for _ in range(200):
        try:
            redis.Redis.from_url(url).ping()
            break
        except redis.ConnectionError:
            time.sleep(0.05)
    yield url
    server.terminate()
    server.wait()


@pytest.fixture(params=["sqlite", pytest.param("redis", marks=pytest.mark.services)])
def store_url(request, tmp_path, monkeypatch):
    """An empty store, which is also the one that the settings name."""
    on_redis = request.param == "redis"
    url = request.getfixturevalue("redis_url") if on_redis else str(tmp_path / "store.sqlite")
    monkeypatch.setenv("ACROSTREAM_STORE", url)
    monkeypatch.setenv("ACROSTREAM_NAMESPACE", f"test-{uuid.uuid4().hex[:12]}")
    return url


@pytest.fixture
def store(store_url):
    with open_store(store_url) as opened:
        yield opened
