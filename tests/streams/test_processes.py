"""`worker --processes N`: several members of the group that start, report and end as one."""

import signal

import psutil
import pytest

from acrostream.telemetry.merging import merged
from support.command import run
from support.faults import Fault, records
from support.waiting import until


def two_at_work(kafka, light_worker, **settings):
    worker = light_worker(processes=2, **settings).ready()
    until(lambda: kafka.assignments() == [1, 1], "a partition each")
    return worker, psutil.Process(worker.process.pid).children()


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


@pytest.mark.services
def test_one_port_covers_all_and_a_signal_finishes_their_batches(kafka, light_worker, tmp_path):
    topic, hang = kafka.topics.customer_records, Fault("hang", tmp_path)
    worker, processes = two_at_work(kafka, light_worker, commit_interval=600, stuck_after=2)
    sent = [one for number in (0, 1) for one in kafka.send(topic, records(50), partition=number)]
    until(lambda: worker.metric("batch_size_sum") == 100, "the counts of both")
    assert worker.metric("ready") == 1

    processes[0].suspend()
    assert worker.metric("batch_size_sum") == 100, "a count never falls"
    processes[0].resume()

    sent += kafka.send(topic, [hang.record], partition=0)
    until(lambda: ": no progress" in worker.get("/healthz")[1], "the stuck one to be named")
    assert (worker.get("/readyz")[0], worker.metric("ready")) == (503, 0)
    worker.process.send_signal(signal.SIGINT)
    until(lambda: len(worker.logged("stopping")) == 2, "the signal to reach both")
    hang.lift()
    assert worker.ended() == 0
    assert (sum(kafka.committed()), len(kafka.rows(kafka.topics.match_events))) == (101, 101)
    assert {entry["process"] for entry in worker.logged("stopped")} == {1, 2}


@pytest.mark.services
@pytest.mark.parametrize("victim", ["a process", "the parent"])
def test_a_kill_ends_them_all(kafka, light_worker, victim):
    worker, processes = two_at_work(kafka, light_worker)
    assert len(processes) == 2
    (processes[0] if victim == "a process" else worker.process).kill()
    assert worker.ended() == (1 if victim == "a process" else -signal.SIGKILL)
    until(lambda: have_ended(processes), "no process to be left")
    assert len(worker.logged("stopped")) == (1 if victim == "a process" else 2)


@pytest.mark.parametrize("count", ["0", "-1", "two", "1.5", "1000"])
def test_a_bad_count_is_refused(count, monkeypatch):
    outcome = run("worker", "--processes", count)
    assert (outcome.status, "--processes" in outcome.stderr) == (2, True)
    monkeypatch.setenv("ACROSTREAM_PROCESSES", count)
    outcome = run("worker")
    assert (outcome.status, "ACROSTREAM_PROCESSES" in outcome.stderr) == (1, True)


def test_what_the_store_or_the_list_holds_is_not_counted_twice():
    def process(backlog, activation):
        values = {"review_backlog": backlog, "watchlist_activation": activation}
        return [
            (f"acrostream_{name}", "", "gauge", [(f"acrostream_{name}", {}, value)])
            for name, value in values.items()
        ]

    metrics = merged([*process(7, 2), *process(8, 3)])
    assert [sample.value for metric in metrics for sample in metric.samples] == [8, 2]
