"""An engine that fails, hangs, is slow or must wait."""

import psutil
import pytest

from support.faults import Fault, records
from support.waiting import until

pytestmark = pytest.mark.services


def test_one_record_that_crashes_the_engine_is_isolated(kafka, light_worker, tmp_path):
    fail = Fault("fail", tmp_path)
    inputs = [*records(30, "before"), fail.record, *records(30, "after")]
    sent = kafka.send(kafka.topics.customer_records, inputs, partition=0)
    worker = light_worker()
    outcomes = kafka.wait_for(sent)
    assert [row.get("reason") for row in outcomes] == [None] * 30 + ["engine_error"] + [None] * 30
    assert outcomes[30]["detail"].startswith("RuntimeError in misbehave")
    kafka.wait_for_commit(sent)
    # The error's own text quotes the customer.
    assert "Quillfeather" not in worker.log + outcomes[30]["detail"]


@pytest.mark.parametrize("batch_size", [500, 10])
def test_a_broken_engine_stops_the_worker_and_commits_nothing(
    kafka, light_worker, tmp_path, batch_size
):
    fail = Fault("fail", tmp_path)
    inputs = [fail.record, fail.record, *records(1)] * 100
    sent = kafka.send(kafka.topics.customer_records, inputs, partition=0)
    worker = light_worker(record_batch_size=batch_size)
    assert worker.ended() == 1
    assert "failed on 51 of the last" in worker.logged("worker failed")[0]["error"]
    assert len(kafka.rows(kafka.topics.dead_letters)) <= 50
    assert kafka.committed() == [0, 0]
    fail.lift()
    light_worker()
    kafka.wait_for_commit(sent)
    assert len({event["event_id"] for event in kafka.rows(kafka.topics.match_events)}) == 300


def test_a_stuck_worker_fails_healthz_and_a_waiting_one_does_not(kafka, light_worker, tmp_path):
    topic = kafka.topics.customer_records
    hang, outage = Fault("hang", tmp_path), Fault("outage", tmp_path)
    worker = light_worker(stuck_after=3).ready()
    sent = kafka.send(topic, [outage.record, *records(3000)], partition=0)
    until(lambda: worker.metric("store_errors_total") >= 9, "an outage longer than stuck_after")
    until(lambda: worker.get("/healthz")[0] == 200, "a healthy answer")
    assert worker.get("/readyz")[0] == 503
    until(lambda: worker.metric("consumer_lag") == 3001, "the lag")
    assert kafka.outcomes() == {}
    outage.lift()
    assert all("decision" in row for row in kafka.wait_for(sent))

    sent = kafka.send(topic, [hang.record])
    until(lambda: worker.get("/healthz")[0] == 503, "the worker to count as stuck")
    assert "no progress" in worker.get("/healthz")[1]
    hang.lift()
    kafka.wait_for(sent)
    until(lambda: worker.metric("consumer_lag") == 0, "the lag to go")
    worker.ready()


def test_a_slow_document_does_not_hold_up_customers(kafka, light_worker, tmp_path):
    spin = Fault("spin", tmp_path)
    slow = kafka.send(kafka.topics.documents, [{**spin.record, "text": "A text."}])
    light_worker("screening", "expansion")
    spin.wait_until_reached()
    kafka.wait_for_commit(kafka.send(kafka.topics.customer_records, records(500)))
    assert len(kafka.outcomes()) == 500
    spin.lift()
    kafka.wait_for(slow)


def test_a_backlog_stays_on_the_broker(kafka, light_worker):
    """The fault benchmark does this with a million records."""
    topic = kafka.topics.customer_records
    worker = light_worker()
    kafka.wait_for_commit(kafka.send(topic, records(2000)))
    process = psutil.Process(worker.process.pid)
    peak = before = process.memory_info().rss
    process.suspend()
    padded = b'{"id": "c", "name": "Fernhollow", "unknown": "%s"}' % (b"x" * 5000)
    kafka.send(topic, [padded] * 30_000)
    process.resume()

    def is_done():
        nonlocal peak
        peak = max(peak, process.memory_info().rss)
        return sum(kafka.committed()) == 32_000

    until(is_done, "the backlog to be worked off")
    assert peak - before < 50e6, "a third of the backlog's 150 MB"
