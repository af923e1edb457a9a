"""TLS and SASL against a real broker."""

import json

import pytest

from deploy.services import KafkaServer, free_port
from support.certificates import Authority
from support.command import run
from support.faults import records
from support.kafka import TEST_BROKER, Kafka

pytestmark = pytest.mark.services

PASSWORD = "correct-horse-battery"
MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="module")
def broker(tmp_path_factory, authority):
    """The SSL listener wants a client certificate, and the SASL ones a password."""
    folder = tmp_path_factory.mktemp("secure-kafka")
    (folder / "keys.pem").write_text(authority.key.read_text() + authority.certificate.read_text())
    (folder / "ca.pem").write_text(authority.file.read_text())
    properties = {
        **TEST_BROKER,
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": "keys.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": "ca.pem",
        "listener.name.ssl.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": ",".join(MECHANISMS),
    }
    modules = "org.apache.kafka.common.security"
    plain = f'{modules}.plain.PlainLoginModule required user_ada="{PASSWORD}";'
    for listener in ("sasl_ssl", "sasl_plaintext"):
        for mechanism in MECHANISMS:
            login = plain if mechanism == "PLAIN" else f"{modules}.scram.ScramLoginModule required;"
            properties[f"listener.name.{listener}.{mechanism.lower()}.sasl.jaas.config"] = login
    with KafkaServer(
        folder,
        listeners={name: free_port() for name in ("SSL", "SASL_SSL", "SASL_PLAINTEXT")},
        properties=properties,
        format_options=[f"--add-scram={m}=[name=ada,password={PASSWORD}]" for m in MECHANISMS[1:]],
    ) as server:
        yield server


@pytest.fixture
def connect(broker, namespace, monkeypatch):
    """Point the settings at a listener. Returns a client on the open one."""
    kafka = Kafka(broker.address)

    def configure(listener, host="127.0.0.1", **settings):
        monkeypatch.setenv("ACROSTREAM_KAFKA", f"{host}:{broker.listeners[listener]}")
        for name, value in settings.items():
            monkeypatch.setenv(f"ACROSTREAM_KAFKA_{name.upper()}", str(value))
        return kafka

    yield configure
    kafka.close()


def sasl(mechanism="PLAIN", password=PASSWORD):
    return {"sasl_mechanism": mechanism, "username": "ada", "password": password}


def assert_commands_work(kafka):
    customer = {"id": "c", "name": "Fernhollow"}
    assert run("topics", "create").status == 0
    assert run("send", "-", stdin=json.dumps(customer).encode()).status == 0
    assert kafka.rows(kafka.topics.customer_records) == [customer]
    assert run("dead-letters", "list").status == 0


def assert_refused(cause):
    outcome = run("topics", "create")
    assert (outcome.status, outcome.stdout) == (1, "")
    assert cause in outcome.stderr
    assert PASSWORD not in outcome.stderr


@pytest.mark.parametrize("mechanism", MECHANISMS)
def test_sasl_over_tls(connect, authority, mechanism):
    assert_commands_work(connect("SASL_SSL", ca_file=authority.file, **sasl(mechanism)))


def test_sasl_without_tls(connect):
    assert_commands_work(connect("SASL_PLAINTEXT", **sasl("scram-sha-256")))


def test_a_client_certificate(connect, authority):
    connect("SSL", ca_file=authority.file)
    assert_refused("cannot connect")
    assert_commands_work(connect("SSL", cert_file=authority.certificate, key_file=authority.key))


def test_a_worker_with_its_password_in_a_file(connect, authority, light_worker, tmp_path):
    (tmp_path / "password").write_text(PASSWORD + "\n")
    settings = {**sasl("SCRAM-SHA-512", ""), "password_file": tmp_path / "password"}
    kafka = connect("SASL_SSL", ca_file=authority.file, **settings)
    sent = kafka.send(kafka.topics.customer_records, records(20))
    worker = light_worker(log_level="debug")
    kafka.wait_for_commit(sent)
    assert run("reconcile").status == 0
    assert worker.stop() == 0
    assert PASSWORD not in worker.log
    assert "Fernhollow" not in worker.log


@pytest.mark.parametrize("mechanism", MECHANISMS[:2])
def test_a_wrong_password_is_named_and_not_shown(connect, authority, mechanism):
    connect("SASL_SSL", ca_file=authority.file, **sasl(mechanism, PASSWORD + "!"))
    assert_refused("Authentication failed")


@pytest.mark.parametrize(("listener", "settings"), [("PLAINTEXT", {}), ("SASL_PLAINTEXT", sasl())])
def test_tls_never_falls_back_to_plain_text(connect, light_worker, listener, settings):
    kafka = connect(listener, tls=True, timeout=3, **settings)
    kafka.send(kafka.topics.customer_records, records(1))
    worker = light_worker()
    assert_refused("cannot connect")
    assert worker.ended() == 1
    assert kafka.outcomes() == {}
    assert PASSWORD not in worker.log


def test_the_certificate_and_its_name_are_checked(connect, authority):
    connect("SASL_SSL", tls=True, **sasl())
    assert_refused("certificate verify failed")
    connect("SASL_SSL", host="localhost", ca_file=authority.file)
    assert_refused("Hostname mismatch")
