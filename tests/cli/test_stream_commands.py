"""topics, send and tail."""

import gzip
import json
import subprocess
import sys

import pytest

from acrostream.cli.views.events import describe_event
from support.command import run

pytestmark = pytest.mark.services

ALERT = {
    "event_id": "e",
    "id": "c-1\x1b[2J",
    "model_version": "m",
    "emitted_at": "now",
    "latency_ms": 1,
    "decision": "review",
    "watchlist_version": "v",
    "watchlist_activation": 1,
    "matches": [
        {
            "list": "demo",
            "entity_id": "1",
            "name": "Norvale River Bank",
            "score": 0.78,
            "method": "acronym",
            "evidence": {
                "query": "NRB",
                "alignments": [
                    {"short": "NRB", "long": "Norvale River Bank", "positions": [0, 8, 14]}
                ],
            },
        }
    ],
}
CLEAR = {**ALERT, "decision": "clear", "matches": []}


def test_topics_create_adds_only_what_is_missing(kafka, monkeypatch, namespace):
    monkeypatch.setenv("ACROSTREAM_TOPIC_DOCUMENTS", "articles")
    refused = run("topics", "create", "--replicas", 99)
    assert (refused.status, "replication factor" in refused.stderr) == (1, True)
    rows = {row["topic"]: row for row in run("topics", "create", "--partitions", 3).rows}
    articles = f"{namespace}.articles"
    assert [name for name, row in rows.items() if row["created"]] == [articles]
    assert (rows[articles]["partitions"], rows[kafka.topics.match_events]["partitions"]) == (3, 2)
    assert kafka.settings(kafka.topics.kept_customers)["cleanup.policy"] == "compact"
    kafka.admin.delete_topics([articles])[articles].result()


def test_send_takes_a_table_and_reports_refused_rows(kafka, tmp_path):
    file = tmp_path / "customers.csv"
    file.write_text(f"id,name,country\n1,Fernhollow,gb\n2,{'x' * 1001},gb\n3,Kelvara,\n")
    outcome = run("send", file, "--rate", 1000)
    assert (outcome.status, outcome.rows[0]["sent"]) == (3, 2)
    assert "line 3" in outcome.stderr
    sent = {m.key(): json.loads(m.value()) for m in kafka.messages(kafka.topics.customer_records)}
    assert sent == {
        b"1": {"id": "1", "name": "Fernhollow", "country": ["gb"]},
        b"3": {"id": "3", "name": "Kelvara"},
    }


def test_send_tells_documents_from_records(kafka):
    largest = {"id": "d", "text": '"' * 1_000_000}
    assert run("send", "-", stdin=gzip.compress(json.dumps(largest).encode())).status == 0
    assert kafka.rows(kafka.topics.documents) == [largest]
    both = b'{"id": "x", "name": "A", "text": "B"}'
    assert run("send", "-", stdin=both).status == 2
    assert run("send", "-", "--as", "records", stdin=both).status == 0
    assert kafka.rows(kafka.topics.customer_records) == [{"id": "x", "name": "A"}]


def test_tail_prints_what_is_there(kafka):
    kafka.send(kafka.topics.match_events, [CLEAR, b"junk", ALERT], partition=0)
    outcome = run("tail", "--no-follow")
    assert (outcome.rows, "0:1 is not an event" in outcome.stderr) == ([CLEAR, ALERT], True)
    assert run("tail", "match-events", "--since", "1h", "--alerts", "--limit", 1).rows == [ALERT]
    assert run("tail", "dead-letters", "--no-follow").rows == []
    assert run("tail", "--since", "soon").status == 2


def test_tail_follows_new_events(kafka):
    kafka.send(kafka.topics.match_events, [CLEAR])
    command = [sys.executable, "-m", "acrostream.cli", "tail"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as tail:
        try:
            assert b"Following" in tail.stderr.readline()
            kafka.send(kafka.topics.match_events, [ALERT])
            assert json.loads(tail.stdout.readline()) == ALERT
        finally:
            tail.kill()


def test_tail_ends_with_its_reader_though_no_event_comes(kafka):
    command = [sys.executable, "-m", "acrostream.cli", "tail"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as tail:
        try:
            assert b"Following" in tail.stderr.readline()
            tail.stdout.close()
            assert (tail.wait(60), tail.stderr.read()) == (1, b"")
        finally:
            tail.kill()


def test_a_list_change_is_put_in_words():
    change = {"name": "un", "entities": 1003, "added": 2, "changed": 0, "removed": 1}
    event = {"event_id": "e", "emitted_at": "", "previous_version": None, "lists": [change]}
    text = describe_event({**event, "watchlist_version": "77e0", "watchlist_activation": 1})
    assert "un: 1,003 entities; 2 added, 0 changed, 1 removed" in text.plain


def test_on_a_terminal_the_letters_are_lit_and_control_codes_are_not_obeyed():
    text = describe_event(ALERT)
    assert "NRB → Norvale River Bank (0.78, acronym, demo 1)" in text.plain
    assert "\x1b" not in text.plain
    assert [text.plain[s.start : s.end] for s in text.spans if s.end == s.start + 1] == [*"NRB"]
