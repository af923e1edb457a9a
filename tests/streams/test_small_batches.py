"""A small batch is begun on the event loop, which must never wait for the store."""

from types import SimpleNamespace
from unittest import mock

import orjson
import pytest

from acrostream.schemas import CustomerRecord
from acrostream.schemas.settings.groups import Settings
from acrostream.streams.delivery.batches import Batches, Processed
from acrostream.streams.delivery.decoding import origin_of
from acrostream.streams.roles.screening import ScreeningRole
from acrostream.telemetry.health import Health
from support.onboarding import HALVEX, Office, monitored
from support.stores import open_store

CLEAR = {"id": "clear", "name": "Tidewell"}


def as_read(*values):
    place = {"topic": "customer-records", "partition": 0, "timestamp": 2**42, "key": b"k"}
    return [
        SimpleNamespace(**place, offset=offset, value=value and orjson.dumps(value), headers=())
        for offset, value in enumerate(values)
    ]


@pytest.fixture
def office():
    return Office(open_store())


@pytest.fixture
def store(office):
    return mock.Mock(wraps=office.store)


@pytest.fixture
def batches(store):
    opened = Batches(ScreeningRole(store, Settings()), Health("screening", 60), Settings())
    opened.open()
    store.reset_mock()
    return opened


def test_clear_records_are_finished_at_once(batches, store):
    begun = batches.begin(as_read(CLEAR, CLEAR))
    assert isinstance(begun, Processed)
    assert [one.result.decision for one in begun.outcomes] == ["clear", "clear"]
    assert store.mock_calls == []


@pytest.mark.parametrize(
    ("other", "topics"),
    [
        (HALVEX, ["review-alerts", "match-events", "match-events"]),
        (monitored("kept", "Tidewell"), ["kept-customers", "match-events", "match-events"]),
        ({"id": "nameless"}, ["match-events", "dead-letters"]),
        (None, ["kept-customers", "match-events", "dead-letters"]),
    ],
    ids=["alert", "monitored", "invalid", "tombstone"],
)
def test_all_else_is_left_to_the_thread(batches, store, other, topics):
    rest = batches.begin(as_read(CLEAR, other))
    assert store.mock_calls == []
    assert [message.topic for message in rest().messages] == topics


def test_a_dismissal_between_reading_and_filing_holds(office, store):
    office.screen(HALVEX)
    role, (record,) = ScreeningRole(store, Settings()), as_read(HALVEX)
    role.open()
    (event,) = role.events([CustomerRecord.parse(HALVEX)], [origin_of(record)])
    office.decide("halvex")
    role.further_messages([SimpleNamespace(record=record, result=event, erases=None)])
    assert office.waiting() == []


def test_many_or_large_records_are_no_small_batch(batches):
    assert batches.is_small(as_read(CLEAR))
    assert not batches.is_small(as_read(*[CLEAR] * 100))
    assert not batches.is_small(as_read(CLEAR | {"aliases": ["Tidewell " * 100] * 100}))
