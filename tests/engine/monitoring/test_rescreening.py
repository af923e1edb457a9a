import logging
from unittest import mock

import pytest

from acrostream.engine import Screener
from acrostream.engine.monitoring import Rescreener, differences, rescreening
from acrostream.storage.customers import Summary
from acrostream.storage.watchlist import Watchlist
from support.onboarding import BRUMVALE, HALVEX, Office, entry, monitored
from support.waiting import until

BYSTANDERS = [
    monitored("b-1", "Fernhollow Garden Supplies"),
    monitored("b-2", "Maren Oakeshott", type="person"),
    monitored("b-3", "Kelvara DOO"),
]


def test_a_customer_who_is_listed_later_gets_an_event_and_only_that_one_is_screened(office):
    customer = monitored("c", "Brumvale Castings", metadata={"case": 7})
    first, *_ = office.screener.screen(
        [customer, *BYSTANDERS, {**customer, "id": "once", "monitor": False}]
    )
    assert first.decision == "clear"

    pointer = office.change_list(BRUMVALE)
    (event,) = office.rescreen().values()

    assert (event.id, event.trigger, event.decision) == ("c", "list_change", "match")
    assert (event.watchlist_version, event.watchlist_activation) == (
        pointer.version,
        pointer.activation,
    )
    assert (event.metadata, event.origin) == ({"case": 7}, None)
    assert event.event_id != first.event_id
    assert office.screened == 1
    assert office.cases.customers.get("c").event == event
    assert ("c", "new-1") in office.waiting()
    assert (office.rescreen(), office.screened) == ({}, 0)


@pytest.mark.parametrize(
    ("customer", "listed"),
    [
        (
            {"name": "BQMW", "country": "se"},
            entry("n", "Brumvale Quarry Machine Works", countries=("se",)),
        ),
        ({"name": "Brumvale Quarry Machine Works"}, entry("n", "BQMW")),
        ({"name": "Tidewell", "aliases": ["Brumvaal Castings"]}, BRUMVALE),
        (
            {"name": "Tidewell", "identifiers": "88-530-147"},
            entry("n", "Other", identifiers=[{"value": "88530147"}]),
        ),
        (
            {"name": "Brumvale Castings"},
            entry("demo-3", "Kelvara d.o.o.", aliases=("Brumvale Castings",)),
        ),
    ],
)
def test_every_kind_of_match_selects_its_customer(office, customer, listed):
    assert office.screen({"id": "c", "monitor": True, **customer}).decision == "clear"
    office.change_list(listed)
    assert [match.entity_id for match in office.rescreen()["c"].matches] == [listed.id]


def test_a_change_too_large_to_hold_screens_everyone(office, monkeypatch):
    monkeypatch.setattr(differences, "_MOST_HELD", 1)
    office.screener.screen([monitored("c", "Brumvale Castings"), *BYSTANDERS])
    office.change_list(BRUMVALE, entry("other", "Quillon Mills"))
    assert (list(office.rescreen()), office.screened) == (["c"], 1 + len(BYSTANDERS))


def test_lifting_one_hit_never_clears_another(office):
    twin = entry("twin", "Halvex Trading")
    office.change_list(twin)
    office.screen({**HALVEX, "monitor": True})
    assert office.waiting() == [("halvex", "demo-12"), ("halvex", "twin")]

    office.change_list()
    event = office.rescreen()["halvex"]
    assert (event.decision, [match.entity_id for match in event.matches]) == ("match", ["demo-12"])
    assert office.waiting() == [("halvex", "demo-12")]

    office.change_list(without=["demo-12"])
    assert office.rescreen()["halvex"].decision == "clear"
    assert office.waiting() == []


def test_the_same_entries_again_or_a_new_programme_are_no_news(office):
    office.change_list(BRUMVALE)
    office.screen(monitored("c", "Brumvale Castings"))
    office.change_list(BRUMVALE)
    assert (office.rescreen(), office.screened) == ({}, 0)
    office.change_list(BRUMVALE.model_copy(update={"programs": ("NEW",)}))
    assert (office.rescreen(), office.screened) == ({}, 1)


def test_a_dismissal_outlasts_list_changes_until_its_entry_changes(office):
    office.change_list(BRUMVALE)
    office.screen(monitored("c", "Brumvale Castings"))
    office.decide("c")
    office.change_list(BRUMVALE, entry("twin", "Brumvale Castings"))
    event = office.rescreen()["c"]
    assert [[one.entity_id for one in part] for part in (event.matches, event.suppressed)] == [
        ["twin"],
        ["new-1"],
    ]

    office.change_list(BRUMVALE.model_copy(update={"countries": ("se",)}))
    event = office.rescreen()["c"]
    assert (event.decision, event.suppressed, office.waiting()) == ("match", [], [("c", "new-1")])


def test_a_new_model_rescreens_everyone(office):
    office.screener.screen([monitored("c", "NRB", country="se"), *BYSTANDERS])
    stricter = Office(office.store, review_threshold=0.9)
    assert stricter.screener.model_version != office.screener.model_version
    events = stricter.rescreen()
    assert (list(events), events["c"].decision, stricter.screened) == (["c"], "clear", 4)
    assert (stricter.rescreen(), stricter.screened) == ({}, 0)


@pytest.mark.parametrize("steps_before_the_crash", [1, 4, 6])
def test_it_resumes_after_a_crash_with_each_event_once(store, monkeypatch, steps_before_the_crash):
    monkeypatch.setenv("ACROSTREAM_RESCREEN_LEASE", "0.2")
    monkeypatch.setattr(rescreening, "_SCANNED_AT_ONCE", 2)
    monkeypatch.setattr(rescreening, "_SCREENED_AT_ONCE", 2)
    office, ids = Office(store), [f"c-{number}" for number in range(7)]
    office.screener.screen([monitored(key, "Brumvale Castings") for key in ids])
    office.change_list(BRUMVALE)
    dying = office.rescreener.run()
    told = [event.id for _ in range(steps_before_the_crash) for _, event in next(dying).news]
    assert not office.rescreener.is_current()

    # The list changes once more while nobody is at work.
    office.change_list(BRUMVALE, entry("other", "Quillon Mills"))
    heir = Office(store)
    until(lambda: told.extend(heir.rescreen()) or heir.rescreener.is_current(), "the takeover")
    assert sorted(told) == ids


def test_a_customer_screened_against_the_old_list_after_the_rescreen_is_not_missed(office):
    slow_worker = Office(office.store)
    office.screener.screen(BYSTANDERS)
    office.change_list(BRUMVALE)
    office.rescreen()
    assert slow_worker.screen(monitored("late", "Brumvale Castings")).decision == "clear"
    assert office.rescreen()["late"].decision == "match"


def test_a_whole_rescreen_between_a_keepers_read_and_write_misses_nobody(office, monkeypatch):
    slow_worker, write = Office(office.store), office.store.write
    office.screener.screen(BYSTANDERS)

    def write_late(changes, expected=None):
        monkeypatch.setattr(office.store, "write", write)
        office.change_list(BRUMVALE)
        assert office.rescreen() == {}
        return write(changes, expected=expected)

    monkeypatch.setattr(office.store, "write", write_late)
    slow_worker.screen(monitored("late", "Brumvale Castings"))
    assert office.rescreen()["late"].decision == "match"


def test_a_version_that_is_rolled_back_before_any_rescreen_leaves_no_alert(office):
    office.screener.screen(BYSTANDERS[:1])
    office.change_list(BRUMVALE)
    assert office.screen(monitored("c", "Brumvale Castings")).decision == "match"
    Watchlist(office.store).rollback()
    office.screener.refresh()
    assert (office.rescreen()["c"].decision, office.waiting()) == ("clear", [])


def test_everyone_is_screened_when_the_old_version_is_no_longer_kept(store, monkeypatch):
    monkeypatch.setenv("ACROSTREAM_EVIDENCE_DAYS", "0")
    office = Office(store)
    monkeypatch.setenv("ACROSTREAM_LIST_HISTORY", "1")
    office.screener.screen([monitored("c", "Brumvale Castings"), *BYSTANDERS])
    for number in range(3):
        office.change_list(BRUMVALE, entry("other", f"Quillon {number}"))
    restarted = Office(office.store)
    assert (list(restarted.rescreen()), restarted.screened) == (["c"], 4)


def test_a_customer_erased_during_its_rescreen_stays_erased(office, monkeypatch):
    office.screen(monitored("c", "Brumvale Castings"))
    office.change_list(BRUMVALE)
    assess = office.engine.assess

    def erase_meanwhile(*arguments, **options):
        office.cases.erase("c")
        return assess(*arguments, **options)

    monkeypatch.setattr(office.engine, "assess", erase_meanwhile)
    assert (office.rescreen(), office.cases.customers.count(), office.waiting()) == ({}, 0, [])


def test_one_process_works_at_a_time_and_never_with_an_old_list(store, monkeypatch):
    monkeypatch.setenv("ACROSTREAM_RESCREEN_LEASE", "600")
    office, other = Office(store), Office(store)
    office.screen(monitored("c", "Brumvale Castings"))
    other.rescreen()
    office.change_list(BRUMVALE)
    assert other.rescreen() == office.rescreen() == {}
    other.rescreener.release()
    assert list(office.rescreen()) == ["c"]


@pytest.mark.parametrize("end", [None, -1])
def test_damaged_rows_hold_up_nobody_else_and_stay_due(office, end):
    office.screener.screen([monitored(key, "Brumvale Castings") for key in "abc"])
    cut = Summary(office.screener.model_version, sketch=b"cut").to_bytes()[:end]
    office.store.write({("customers", "a"): b"{", ("customer-summaries", "b"): cut})
    office.change_list(BRUMVALE)
    assert sorted(office.rescreen()) == ["b", "c"]
    assert (office.rescreener.failed, office.cases.customers.count_due()) == ({"a"}, 1)


def test_without_logging_set_up_a_failure_prints_no_customer(office, monkeypatch, capsys):
    office.screen(monitored("a", "Brumvale Castings"))
    office.change_list(BRUMVALE)
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    monkeypatch.setattr(office.cases, "examine", mock.Mock(side_effect=KeyError("Brumvale")))
    assert (office.rescreen(), office.rescreener.failed) == ({}, {"a"})
    assert capsys.readouterr().err == ""


def test_a_screener_that_does_not_remember_keeps_nobody(office):
    forgetful = Screener.from_store(office.store, auto_refresh=False, remember=False)
    assert forgetful.screen([{**HALVEX, "monitor": True}])[0].decision == "match"
    assert (office.cases.customers.count(), office.waiting()) == (0, [])
    assert list(Rescreener(office.engine, office.cases).run()) == []
