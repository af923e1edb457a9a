import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from support.data import REPOSITORY
from support.waiting import until


def event(event_id, customer, decision):
    common = {"schema_version": 1, "watchlist_version": "77e0"}
    return common | {"event_id": event_id, "id": customer, "decision": decision}


def consume(kafka, kafka_address, folder, group, last_customer):
    """Run the example until it has printed a customer, and return all that it printed."""
    output = folder / f"{group}.jsonl"
    script = REPOSITORY / "examples/drop_repeats.py"
    topic = kafka.topics.match_events
    command = [sys.executable, script, kafka_address, folder / "decisions.sqlite"]
    with output.open("w") as file:
        process = subprocess.Popen(
            [*command, "--topic", topic, "--group", f"{topic}.{group}"], stdout=file
        )
    try:
        until(lambda: last_customer in output.read_text(), "the last event")
    finally:
        process.send_signal(signal.SIGTERM)
        status = process.wait(60)
    assert status == 0
    return [tuple(json.loads(line).values()) for line in output.read_text().splitlines()]


@pytest.mark.services
def test_a_repeat_has_no_effect_even_after_a_restart(kafka, kafka_address, tmp_path):
    clear, listed = event("e1", "c-1", "clear"), event("e2", "c-1", "match")
    kafka.send(
        kafka.topics.match_events,
        [clear, clear, listed, clear, event("e3", "c-2", "clear")],
        partition=0,
    )
    first = [("c-1", "clear"), ("c-1", "match"), ("c-2", "clear")]
    assert consume(kafka, kafka_address, tmp_path, "first", "c-2") == first

    # A new group reads it all again, as the old one would have after a crash before its commit.
    kafka.send(kafka.topics.match_events, [listed, event("e4", "c-3", "review")], partition=0)
    assert consume(kafka, kafka_address, tmp_path, "second", "c-3") == [("c-3", "review")]
    with closing(sqlite3.connect(tmp_path / "decisions.sqlite")) as database:
        stored = database.execute("SELECT customer, decision FROM decisions").fetchall()
    assert stored == [*first, ("c-3", "review")]
