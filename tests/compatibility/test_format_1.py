"""What release 0.1.0 wrote from the bundled samples. Never regenerate it: migrate instead."""

import json
import shutil
from pathlib import Path

import pytest
from jsonschema import validate

from acrostream.schemas import DeadLetter, ExpansionEvent, MatchEvent
from support.command import run
from support.data import REPOSITORY

KEPT = Path(__file__).parent / "format-1"


def rows(*arguments, given=None):
    outcome = run(*arguments, stdin=json.dumps(given).encode() if given else b"")
    assert outcome.status == 0, outcome.stderr
    return outcome.rows


def assert_whole():
    [status] = rows("watchlist", "status")
    assert status["entities"] == 13
    assert [row["record"]["name"] for row in rows("customers", "list")] == ["NRB"]
    assert [row["reason"] for row in rows("reviews", "export")] == ["A rowing club"]
    assert len(rows("reviews", "list")) == 1
    [event] = rows("screen", "-", given={"id": "c-1", "name": "NRB", "country": "se"})
    assert [match["entity_id"] for match in event["suppressed"]] == ["demo-1"]
    document = {"id": "d", "text": "The QBR names each UBO."}
    [event] = rows("expand", "--profile", "fast", given=document)
    assert [found["long"] for found in event["expansions"]] == [
        "Quarterly Business Review",
        "ultimate beneficial owner",
    ]
    rows("watchlist", "rollback")
    assert rows("watchlist", "status")[0]["entities"] == 12


def test_the_store_opens_whole(tmp_path, monkeypatch):
    monkeypatch.setenv("ACROSTREAM_STORE", str(shutil.copy(KEPT / "store.sqlite", tmp_path)))
    assert_whole()


def test_the_backup_imports_whole(store_url):
    rows("store", "import", KEPT / "backup.jsonl.gz")
    assert_whole()


def covers(new, old):
    if isinstance(old, dict):
        return all(key in new and covers(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(covers, new, old))
    return new == old


@pytest.mark.parametrize(
    ("topic", "model"),
    [
        ("match-events", MatchEvent),
        ("expansion-events", ExpansionEvent),
        ("dead-letters", DeadLetter),
    ],
)
def test_events_are_still_valid_and_lose_no_field(topic, model):
    schema = json.loads((REPOSITORY / f"schemas/messages/{topic}.json").read_text("utf-8"))
    lines = (KEPT / f"{topic}.jsonl").read_text("utf-8").splitlines()
    assert lines
    for line in lines:
        validate(json.loads(line), schema)
        assert covers(model.model_validate_json(line).model_dump(mode="json"), json.loads(line))
