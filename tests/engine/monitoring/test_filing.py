"""Records and erasures take effect in the order of their origin, however they arrive."""

import random
import time

import pytest

from acrostream.engine.monitoring import Delivery, Erasure
from acrostream.schemas import CustomerRecord
from acrostream.schemas.events import Origin
from acrostream.schemas.reviews import Position
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.records import Journalling, Outbox
from acrostream.storage.records.forms import brief_customer, read_customer, screened_at
from acrostream.storage.store.sqlite import SqliteStore
from acrostream.streams.monitoring import OutboxRelay
from support.onboarding import BRUMVALE, HALVEX, Office, entry, everything_in, monitored

HOUR = 3_600_000


@pytest.fixture
def office():
    """Ordering is the same in every store, and one in memory is the quickest."""
    with SqliteStore() as store:
        yield Office(store)


def place(offset, at=1000, partition=0):
    return Position(at=at, origin=Origin(topic="records", partition=partition, offset=offset))


def delivery(office, record, position):
    records = [CustomerRecord.parse(record)]
    return Delivery(office.cases.examine(office.engine, records, [position.origin])[0], position)


def deliver(office, record, position):
    office.cases.file([delivery(office, record, position)])


def name_of(office, key="c"):
    kept = office.cases.customers.get(key)
    return kept and kept.record.name


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (place(1), place(2)),
        (place(9, at=1000), place(2, at=1001, partition=1)),
    ],
)
def test_a_worker_that_wakes_late_changes_nothing(office, older, newer):
    stale = delivery(office, monitored("c", "Halvex Trading"), older)
    deliver(office, monitored("c", "Halvex Trading Ltd"), newer)
    alerts = office.cases.queue.ids()
    office.cases.file([stale, Erasure("c", older)])
    assert (name_of(office), office.cases.queue.ids()) == ("Halvex Trading Ltd", alerts)


def test_a_topic_that_was_made_again_starts_afresh(office):
    deliver(office, monitored("c", "Old Name"), place(9))
    deliver(office, monitored("c", "New Name"), place(0, at=5000))
    assert name_of(office) == "New Name"


def test_offsets_outweigh_a_producers_clock(office):
    ahead = delivery(office, monitored("c", "Old Name"), place(1, at=9000))
    office.cases.file([ahead, delivery(office, monitored("c", "New Name"), place(2)), ahead])
    assert name_of(office) == "New Name"
    office.cases.file([Erasure("c", place(3)), ahead])
    assert name_of(office) is None


def test_origins_that_a_caller_gives_order_its_records_too(office):
    for offset, name in ((2, "New Name"), (1, "Old Name")):
        office.screener.screen([monitored("c", name)], origins=[place(offset).origin])
    assert name_of(office) == "New Name"


@pytest.mark.parametrize("monitor", [True, False])
@pytest.mark.parametrize("skew", [-HOUR, HOUR])
def test_an_erased_customer_stays_erased_and_only_the_erasure_log_names_it(office, monitor, skew):
    record = {**HALVEX, "id": "zebulon@example.org", "monitor": monitor}
    position = place(1, at=int(time.time() * 1000) + skew)
    deliver(office, record, position)
    assert office.cases.erase(record["id"])
    deliver(office, record, position)
    assert (office.cases.customers.count(), office.waiting()) == (0, [])
    assert everything_in(office.store).count("zebulon") == 1
    assert [line.customer_id for line in office.cases.erasures.lines()] == [record["id"]]
    office.screen(record)
    assert (office.cases.customers.count(), len(office.waiting())) == (monitor, 1)


def test_an_overtaken_record_still_raises_the_alert_that_a_new_name_would_not_lift(office):
    office.screen(monitored("c", "Tidewell"))
    deliver(office, monitored("c", "Halvex Trading"), place(1))
    assert (name_of(office), office.waiting()) == ("Tidewell", [("c", "demo-12")])


def test_a_redelivery_journals_the_rows_of_a_worker_that_died(office):
    first = delivery(office, monitored("c", "Halvex Trading"), place(1))
    office.cases.file([first, delivery(office, monitored("c", "Tidewell"), place(2))])
    (again,) = office.cases.file_in_steps([first], Journalling.BY_CALLER)
    assert sorted(table for table, _ in again.whole) == ["alerts", "customers"]
    assert b"Tidewell" in again.whole["customers", "c"]


def test_a_marker_reaches_the_journal_on_the_row_that_follows_its_erasure(office):
    Outbox(office.store).start_journalling()
    relay, sent = OutboxRelay(office.store, Settings()), []
    items = [Erasure("c", place(1)), delivery(office, monitored("c", "Tidewell"), place(3))]
    (filed,) = office.cases.file_in_steps(items, Journalling.BY_CALLER)
    sent += relay.messages(filed.whole, filed.markers)
    office.cases.file([Erasure("c", place(2))])
    relay.send(sent.extend)
    markers = [Position.model_validate_json(dict(one.headers)["erased"]) for one in sent]
    assert (markers, all(one.value for one in sent)) == ([place(1), place(2)], True)


def test_any_pattern_of_redelivery_ends_as_one_delivery_does(office):
    draw = random.Random(3)
    names = ["Halvex Trading", "Halvex Trading Ltd", "Tidewell", None]

    def outcome(key, story, starts):
        items = [
            delivery(office, {"id": key, "name": name, "monitor": monitor}, place(offset))
            if name
            else Erasure(key, place(offset))
            for offset, (name, monitor) in enumerate(story)
        ]
        office.cases.file(items)
        for start in starts:
            office.cases.file(items[start : start + 2])
        alerts = office.cases.queue.alerts(key)
        return name_of(office, key), sorted(one.customer.name for one in alerts)

    for number in range(12):
        monitor = number % 3 > 0
        story = [(draw.choice(names), monitor) for _ in range(6)]
        starts = draw.sample(range(6), 4)
        assert outcome(f"a{number}", story, starts) == outcome(f"b{number}", story, []), story


def test_erasure_takes_what_waits_in_the_outbox(office):
    Outbox(office.store).start_journalling()
    for key, note in (("c", "Zebulon"), ("other:c", "Yarrow")):
        office.screen(monitored(key, "Brumvale Castings", metadata={"note": note}))
    office.change_list(BRUMVALE)
    office.rescreen()
    office.cases.erase("c")
    assert "Zebulon" not in everything_in(office.store)
    events = []
    Outbox(office.store).send(events.extend, lambda _: None)
    assert [event.key for event in events] == ["other:c"]


def test_all_alerts_on_a_record_share_one_copy_of_it(office, monkeypatch):
    monkeypatch.setenv("ACROSTREAM_EVIDENCE_DAYS", "0")
    office = Office(office.store)
    office.change_list(*(entry(f"twin-{number}", "Brumvale Castings") for number in range(20)))
    office.screen({"id": "c", "name": "Brumvale Castings", "identifiers": ["Zebulon-77"]})
    assert everything_in(office.store).count("Zebulon-77") == 1
    for _ in range(20):
        (alert, *_) = office.cases.queue.alerts()
        assert alert.customer.identifiers[0].value == "Zebulon-77"
        office.decide("c")
    assert "Zebulon-77" not in everything_in(office.store)


def test_the_brief_form_of_a_customer_loses_nothing(office):
    deliver(office, monitored("c", "Halvex Trading", metadata={"a": None, "b": [1.5]}), place(4))
    kept = office.cases.customers.get("c")
    assert (kept.event.origin, kept.event.metadata) == (place(4).origin, {"a": None, "b": [1.5]})
    for change in ({}, {"origin": None, "metadata": {}, "id": "x", "trigger": "list_change"}):
        row = kept.model_copy(update={"event": kept.event.model_copy(update=change), "kept_at": ""})
        assert read_customer(brief_customer(row)) == row
        assert screened_at(brief_customer(row)) == row.event.emitted_at
