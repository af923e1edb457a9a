"""reconcile and dead-letters."""

import pytest

from support.command import run
from support.faults import Fault, records
from support.waiting import until

pytestmark = pytest.mark.services


def account(*options):
    outcome = run("reconcile", "--only", "screening", "--partition", 0, *options)
    [row] = outcome.rows
    assert outcome.status == (0 if row["complete"] else 1)
    return row


def test_reconcile_finds_what_is_pending_missing_repeated_or_in_conflict(kafka, light_worker):
    topics = kafka.topics
    sent = kafka.send(topics.customer_records, [*records(10), b"junk"], partition=0)
    assert account().items() >= {"inputs": 11, "pending": 11, "missing": 0}.items()
    worker = light_worker()
    kafka.wait_for_commit(sent)
    worker.stop()
    assert account().items() >= {"events": 10, "dead_letters": 1, "complete": True}.items()
    assert "All 11 inputs have an outcome" in run("reconcile").stderr

    events = kafka.wait_for(sent[:10])
    for partition in range(kafka.partitions):
        kafka.expire(topics.match_events, partition, below=-1)
    kept = [
        *events[:6],
        events[0],
        {**events[1], "event_id": "after a list change"},
        {**events[2], "decision": "review"},
        {**events[6], "id": "from an earlier topic of this name"},
        {**events[7], "trigger": "list_change"},
        {**events[8], "origin": None},
        b"junk",
    ]
    kafka.send(topics.match_events, kept)
    row = account()
    assert (row["missing"], row["missing_offsets"]) == (4, [6, 7, 8, 9])
    assert (row["repeats"], row["revisions"], row["conflict_offsets"]) == (2, 1, [2])
    assert account("--start-offset", 3, "--end-offset", 6).items() >= {
        ("inputs", 3),
        ("complete", True),
    }
    assert account("--since", "1h")["inputs"] == 11
    assert account("--until", "1h")["inputs"] == 0
    assert run("reconcile", "--partition", 9).status == 1
    assert run("reconcile", "--since", "1h", "--until", "2h").status == 2
    kafka.expire(topics.customer_records, 0, below=4)
    assert "deleted the offsets below 4" in run("reconcile").stderr


def test_dead_letters_are_listed_and_replayed(kafka, light_worker, tmp_path):
    topic = kafka.topics.customer_records
    fail = Fault("fail", tmp_path)
    large = {**fail.record, "id": "large", "unknown": "x" * 2_000_000}
    sent = kafka.send(topic, [*records(5), fail.record, large], partition=0)
    sent += kafka.send(topic, [b"junk", None], key=b"k", partition=0)
    light_worker()
    letters = kafka.wait_for(sent[5:])
    kafka.send(kafka.topics.dead_letters, [letters[0]])
    assert sorted(run("dead-letters", "list").rows, key=lambda r: r["origin"]["offset"]) == letters
    assert [letter["truncated"] for letter in letters] == [False, True, False, False]
    assert run("dead-letters", "list", letters[2]["event_id"][:12]).rows == [letters[2]]
    assert run("dead-letters", "list", "unknown").status == 3
    assert run("dead-letters", "list", "--reason", "whim").status == 2

    fail.lift()
    replayed = run("dead-letters", "replay", "--reason", "engine_error")
    assert (replayed.status, {row["id"] for row in replayed.rows}) == (0, {"fail", "large"})
    values = [(message.key(), message.value()) for message in kafka.messages(topic)]
    assert [values.count(original) for original in values[5:7]] == [2, 2]
    until(lambda: len(kafka.rows(kafka.topics.match_events)) == 7, "their events")

    kafka.expire(topic, 0, below=7)
    again = run("dead-letters", "replay")
    assert (again.status, len(again.rows)) == (3, 2)
    assert "no longer holds the whole" in again.stderr
    assert "Left 1 tombstones" in again.stderr
