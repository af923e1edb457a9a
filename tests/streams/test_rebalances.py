"""Workers joining and leaving."""

import pytest

from support.faults import Fault, records
from support.waiting import until

pytestmark = pytest.mark.services


def partitions_held(worker):
    lags = [sample for sample in worker.samples() if sample.name == "acrostream_consumer_lag"]
    return len(lags)


def test_workers_join_and_leave_under_load(kafka, light_worker):
    topic, sent = kafka.topics.customer_records, []

    def feed_until(condition, what):
        def fed():
            sent.extend(kafka.send(topic, records(20, f"c{len(sent)}-", seed=len(sent))))
            return condition()

        until(fed, what)

    def has_worked(worker):
        return lambda: worker.metric("batch_size_count") >= 3

    first = light_worker(commit_interval=600)
    feed_until(has_worked(first), "the first worker")
    second = light_worker(session_timeout=3)
    feed_until(has_worked(second), "the second worker")
    first.process.terminate()
    feed_until(lambda: first.process.poll() == 0, "the first worker to leave")
    third = light_worker()
    feed_until(has_worked(third), "the third worker")
    second.kill()
    sent += kafka.send(topic, records(200, "last"))
    kafka.wait_for(sent)


@pytest.mark.parametrize("override", ["kept", "removed"])
def test_a_rebalance_before_the_first_commit(kafka, light_worker, override):
    """The first fetch after a rebalance was asked for before it, and is thrown away."""
    topic = kafka.topics.customer_records
    changes = ["long_polls", *(["without_rewind"] if override == "removed" else [])]
    worker = light_worker(*changes).ready()
    until(lambda: partitions_held(worker) == 2, "the first fetch to begin")
    assert light_worker().ready().stop() == 0
    until(lambda: kafka.assignments() == [2], "the partitions to come back")
    waiting = kafka.send(topic, records(100), partition=0)
    later = []

    def keeps_going():
        later.extend(kafka.send(topic, records(1, f"later{len(later)}-"), partition=0))
        return kafka.committed()[0] > 100

    until(keeps_going, "a commit")
    assert bool(kafka.lost(waiting)) == (override == "removed")


def test_a_slow_batch_does_not_hold_up_a_rebalance(kafka, light_worker, tmp_path):
    hang = Fault("hang", tmp_path)
    topic = kafka.topics.customer_records
    sent = kafka.send(topic, [hang.record, *records(100)], partition=0)
    first = light_worker(record_batch_size=10)
    hang.wait_until_reached()
    sent += kafka.send(topic, records(100), partition=1)
    second = light_worker().ready()
    assert kafka.lost(sent) == []
    hang.lift()
    kafka.wait_for(sent)
    kafka.wait_for_commit(sent)
    until(lambda: partitions_held(first) == partitions_held(second) == 1, "a partition each")


def test_a_spare_worker_takes_over(kafka, light_worker):
    workers = [light_worker() for _ in range(3)]
    until(lambda: sorted(map(partitions_held, workers)) == [0, 1, 1], "a spare worker")
    spare, *busy = sorted(workers, key=partitions_held)
    spare.ready()
    assert [worker.stop() for worker in busy] == [0, 0]
    kafka.wait_for(kafka.send(kafka.topics.customer_records, records(50)))
