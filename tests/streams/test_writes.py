"""A broker that refuses, loses answers, limits sizes, restarts or stays away."""

import base64

import pytest

from deploy.services import KafkaServer
from support.faults import Fault, records
from support.kafka import TEST_BROKER, Kafka
from support.waiting import until

pytestmark = pytest.mark.services


@pytest.mark.parametrize("override", ["kept", "removed"])
def test_a_refused_write_is_not_committed(kafka, light_worker, override):
    topic = kafka.topics.customer_records
    # A compacted topic refuses messages with no key, such as this record's dead letter.
    kafka.configure(kafka.topics.dead_letters, {"cleanup.policy": "compact"})
    sent = kafka.send(topic, [*records(100), b"no key"], partition=0)
    if override == "removed":
        light_worker("without_receipts")
        kafka.wait_for_commit(sent)
        assert sent[-1] in kafka.lost(sent)
        return
    worker = light_worker(record_batch_size=20)
    assert worker.ended() == 1
    assert "Kafka at" in worker.logged("worker failed")[0]["error"]
    assert kafka.lost(sent) == []
    kafka.configure(kafka.topics.dead_letters, {"cleanup.policy": "delete"})
    light_worker()
    kafka.wait_for(sent)


@pytest.mark.parametrize("override", ["kept", "removed"])
def test_a_retried_write_is_stored_once(kafka, light_worker, override):
    sent = kafka.send(kafka.topics.customer_records, records(100))
    changes = ["lost_answers", *(["without_idempotence"] if override == "removed" else [])]
    light_worker(*changes, record_batch_size=20)
    kafka.wait_for_commit(sent)
    kafka.wait_for(sent)
    assert (len(kafka.rows(kafka.topics.match_events)) > 100) == (override == "removed")


def test_outcomes_too_large_for_the_broker_are_cut(kafka, light_worker):
    topics = kafka.topics
    kafka.configure(topics.match_events, {"max.message.bytes": 20_000})
    garbage = b"x" * 3_000_000
    bulky = {"id": "bulky", "name": "Listed", "metadata": {"note": "n" * 60_000}}
    sent = kafka.send(topics.customer_records, [garbage], key=b"k")
    sent += kafka.send(topics.customer_records, [b"?"], key=b"k" * 2_000_000)
    sent += kafka.send(topics.customer_records, [bulky, *records(500)])
    worker = light_worker()
    letter, keyless, event, *rest = kafka.wait_for(sent)
    assert letter["truncated"]
    assert keyless["truncated"]
    assert garbage.startswith(base64.b64decode(letter["value_base64"]))
    assert len(letter["value_base64"]) > 900_000
    assert (event["decision"], event["metadata"]) == ("match", {})
    assert event["warnings"][0].startswith("truncated:")
    assert not any(other["warnings"] for other in rest)
    kafka.wait_for_commit(sent)
    assert worker.metric("cut_messages_total") == 3


def test_the_broker_restarts_and_stays_away(tmp_path, namespace, monkeypatch, light_worker):
    with KafkaServer(tmp_path / "kafka", properties=TEST_BROKER) as broker:
        monkeypatch.setenv("ACROSTREAM_KAFKA", broker.address)
        kafka = Kafka(broker.address)
        topics = kafka.topics
        hang = Fault("hang", tmp_path)
        customers = kafka.send(topics.customer_records, [*records(200), hang.record, *records(200)])
        patient = light_worker(record_batch_size=20, kafka_delivery_timeout=600)
        hang.wait_until_reached()
        (tmp_path / "documents").mkdir()
        other_hang = Fault("hang", tmp_path / "documents")
        documents = kafka.send(topics.documents, [{**other_hang.record, "text": "A text."}])
        impatient = light_worker("expansion", kafka_delivery_timeout=1, session_timeout=3)
        other_hang.wait_until_reached()

        broker.stop(kill=True)
        hang.lift()
        other_hang.lift()
        until(lambda: impatient.logged("worker failed"), "the deadline for writes")
        assert "did not answer in time" in impatient.logged("worker failed")[0]["error"]
        assert patient.get("/healthz")[0] == 200

        broker.start()
        assert impatient.ended() == 1
        kafka.close_clients()
        kafka = Kafka(broker.address)
        light_worker("expansion")
        customers += kafka.send(topics.customer_records, records(100, "later"))
        kafka.wait_for(customers + documents)
        kafka.wait_for_commit(customers)
        patient.ready()
        kafka.close_clients()
