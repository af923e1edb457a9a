import json
import subprocess
import sys

import pytest

from acrostream.cli.commands import watchlist as command
from acrostream.storage.watchlist import Watchlist
from support.command import run
from support.lists import serving, un_xml, write_ofac


@pytest.fixture
def no_indexing(monkeypatch):
    """Spare the model where a test is not about the cache."""
    monkeypatch.setattr(command, "_indexing", lambda *_: None)


@pytest.fixture
def publisher(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with serving() as server:
        server.files["/un.xml"] = un_xml(20)
        monkeypatch.setenv("ACROSTREAM_LIST_URLS", json.dumps({"un": f"{server.url}/un.xml"}))
        yield server


def sizes(outcome):
    return {row["name"]: row["entities"] for row in outcome.rows[0]["lists"]}


def test_a_load_stores_the_index_with_the_version(store, tmp_path):
    loaded = run("watchlist", "load", write_ofac(tmp_path))
    assert loaded.status == 0 and loaded.rows == run("watchlist", "status").rows
    assert (loaded.rows[0]["entities"], sizes(loaded)) == (3, {"ofac-sdn": 3})
    cached = {tuple(key.split(":")[:2]) for key, _ in store.items("watchlist-cache")}
    assert (loaded.rows[0]["version"], "names") in cached


def test_loading_a_list_again_builds_the_index_that_the_store_lacks(store, tmp_path):
    run("watchlist", "load", write_ofac(tmp_path))
    store.write({("watchlist-cache", key): None for key, _ in store.items("watchlist-cache")})
    assert "Nothing changed" in run("watchlist", "load", tmp_path / "sdn.csv").stderr
    assert "names" in {key.split(":")[1] for key, _ in store.items("watchlist-cache")}


def test_load_remove_and_rollback(no_indexing, tmp_path):
    assert run("watchlist", "status").status == 1
    run("watchlist", "load", write_ofac(tmp_path))
    both = run("watchlist", "load", "-", "--list", "ours", stdin=b"name\nHalvex\n")
    assert sizes(both) == {"ofac-sdn": 3, "ours": 1}
    assert "Nothing changed" in run("watchlist", "load", tmp_path / "sdn.csv").stderr
    assert sizes(run("watchlist", "remove", "ofac-sdn")) == {"ours": 1}
    back = run("watchlist", "rollback").rows[0]
    assert back["version"] == both.rows[0]["version"]
    assert back["activation"] > both.rows[0]["activation"]


@pytest.mark.parametrize(
    ("content", "cause", "status", "left"),
    [
        (un_xml(5), "shrink", 0, {"un": 5}),
        (un_xml(20)[:600], "truncated", 3, {"un": 8}),
        (un_xml(0), "empty", 0, {}),
    ],
    ids=["shrunken", "truncated", "empty"],
)
def test_a_bad_list_is_refused_unless_forced(no_indexing, tmp_path, content, cause, status, left):
    run("watchlist", "load", "-", write_ofac(tmp_path), stdin=un_xml(20))
    refused = run("watchlist", "load", "-", stdin=content)
    assert refused.status == 1 and cause in refused.stderr
    assert sizes(run("watchlist", "status")) == {"ofac-sdn": 3, "un": 20}
    forced = run("watchlist", "load", "-", "--force", stdin=content)
    assert (forced.status, sizes(forced)) == (status, {"ofac-sdn": 3, **left})


def test_status_verifies_the_checksums(no_indexing, store):
    run("watchlist", "load", "-", stdin=un_xml(2))
    store.write({("watchlist-lists", Watchlist(store).pointer().lists[0].digest): b"rot"})
    outcome = run("watchlist", "status")
    assert outcome.status == 1 and not outcome.rows[0]["lists"][0]["intact"]


def test_a_terminal_gets_a_table(no_indexing, monkeypatch):
    monkeypatch.setattr("acrostream.cli.views.watchlist.on_terminal", lambda: True)
    header, row, total = run("watchlist", "load", "-", stdin=un_xml(2)).stdout.splitlines()
    assert "Checked" in header and row.split()[:4] == ["un", "2", "2", "just"]
    assert total.startswith("2 entities")


def test_a_failed_update_shows_in_the_exit_status_and_in_status(no_indexing, publisher):
    gone = ("watchlist", "update", "un", "--url", f"{publisher.url}/gone.xml")
    assert run(*gone).status == 1
    assert "404" in run("watchlist", "status").stderr
    assert run("watchlist", "update", "un").rows[0]["result"] == "changed"
    assert run(*gone).rows[0]["result"] == "failed"
    status = run("watchlist", "status").rows[0]
    assert status["lists"][0]["failed_updates"] == 1 and "404" in status["failures"][0]["reason"]


@pytest.mark.parametrize("options", [["--every", "soon"], ["--every", "1h", "--force"]])
def test_wrong_usage(publisher, options):
    assert run("watchlist", "update", "un", *options).status == 2
    assert not publisher.requests


def test_a_schedule_outlives_a_failure_and_stops_on_a_signal(no_indexing, publisher):
    run("watchlist", "update", "un")
    publisher.faults = [lambda handler: handler.answer(403)]
    arguments = ["-m", "acrostream.cli", "watchlist", "update", "un", "--every", "0.05s"]
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as updater:
        try:
            results = [json.loads(updater.stdout.readline())["result"] for _ in range(3)]
        finally:
            updater.terminate()
            updater.communicate()
    assert (results, updater.returncode) == (["failed", "unchanged", "unchanged"], 0)


def test_show_gives_an_entry_now_and_as_it_was(no_indexing, tmp_path):
    def load(name):
        text = un_xml(1).replace(b"LIST>", b'LIST dateGenerated="2026-02-27T00:00:09Z">', 1)
        return run("watchlist", "load", "-", stdin=text.replace(b"HALVEX 0", name)).rows[0]

    before = load(b"HALVEX")
    assert load(b"ORLEN")["lists"][0]["released_on"] == "2026-02-27"
    (now,) = run("watchlist", "show", "un", "0").rows
    (then,) = run("watchlist", "show", "un", "0", "--version", before["version"]).rows
    assert (now["name"], then["name"], now["topics"]) == ("ORLEN", "HALVEX", ["sanction"])
    assert "no such entry" in run("watchlist", "show", "un", "1").stderr
    assert "its lists are: un" in run("watchlist", "show", "eu", "0").stderr
