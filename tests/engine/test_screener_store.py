import gc
import threading
from datetime import UTC, datetime, timedelta
from functools import partial
from unittest import mock

import pytest

from acrostream.engine import Screener
from acrostream.engine.screening import freshness, precompute
from acrostream.models.alignment.clsl import Clsl
from acrostream.schemas import NoWatchlistError, StoreUnavailableError
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.watchlist import Watchlist
from support.screening import entry
from support.waiting import until

BANK, HALVEX = entry("Norvale River Bank"), entry("Halvex Trading", id="2")


def screen(screener, name="Halvex Trading"):
    return screener.screen([{"id": "c", "name": name}])[0]


@pytest.fixture
def watchlist(store):
    watchlist = Watchlist(store)
    watchlist.load([BANK])
    return watchlist


def test_an_empty_store_is_an_error(store_url):
    with pytest.raises(NoWatchlistError, match="watchlist load"):
        Screener.from_store(store_url)


def test_refresh_takes_up_a_new_version_and_a_rollback(store, watchlist):
    screener = Screener.from_store(store, auto_refresh=False)
    before = screen(screener)
    assert not screener.refresh()
    pointer = watchlist.load([BANK, HALVEX])
    assert screen(screener).decision == "clear"
    assert screener.refresh()
    after = screen(screener)
    assert (after.decision, after.watchlist_activation) == ("match", pointer.activation)
    watchlist.rollback()
    assert screener.refresh()
    again = screen(screener)
    assert again.watchlist_version == before.watchlist_version
    assert again.event_id != before.event_id


def test_a_new_version_goes_live_by_itself(store_url, watchlist):
    with Screener.from_store(store_url, list_refresh_seconds=0.02) as screener:
        watchlist.load([BANK, HALVEX])
        until(lambda: screen(screener).decision == "match", "the new version")


def test_a_dropped_screener_stops_refreshing_even_in_an_outage(store, watchlist, caplog):
    before = set(threading.enumerate())
    screener = Screener.from_store(store, list_refresh_seconds=0.01)
    [thread] = [one for one in set(threading.enumerate()) - before if one.name == "list-refresh"]

    def away(*_):
        raise StoreUnavailableError("down")

    with mock.patch.object(store, "get_many", away):
        until(lambda: "keeping the list in memory: down" in caplog.text, "the warning")
        for record in caplog.records:
            record.args = ()  # The error's traceback holds the engine.
        del screener
        until(lambda: gc.collect() >= 0 and not thread.is_alive(), "the thread to end")


def test_the_list_in_memory_outlives_an_outage_and_a_flush(store, watchlist):
    screener = Screener.from_store(store, auto_refresh=False, remember=False)
    with mock.patch.object(store, "get_many", side_effect=StoreUnavailableError("down")):
        with pytest.raises(StoreUnavailableError):
            screener.refresh()
        assert screen(screener, BANK.name).decision == "match"
    store.write({(table, key): None for table in store.tables() for key, _ in store.items(table)})
    assert not screener.refresh()
    assert screen(screener, BANK.name).decision == "match"


def test_removing_the_last_list_stops_screening_until_one_is_back(store, watchlist):
    screener = Screener.from_store(store, auto_refresh=False)
    watchlist.remove("test")
    assert screener.refresh()
    with pytest.raises(NoWatchlistError, match="last list was removed"):
        screen(screener)
    watchlist.rollback()
    assert screener.refresh()
    assert screen(screener, BANK.name).decision == "match"


def test_precomputed_scores_spare_a_worker_the_model(store):
    watchlist = Watchlist(store)
    watchlist.load([BANK], prepare=partial(precompute, Settings()))
    score = Clsl.logits
    with mock.patch.object(Clsl, "logits", autospec=True, side_effect=score) as spy:
        screener = Screener.from_store(store, auto_refresh=False)
        assert screen(screener, "NRB").decision == "review"
    assert not any("<NORVALE RIVER BANK" in call.args[1] for call in spy.call_args_list)


def test_a_stale_list_warns_or_stops_until_it_is_checked_again(store, watchlist, monkeypatch):
    options = {"auto_refresh": False, "max_list_age_hours": 6}
    warning = Screener.from_store(store, **options)
    stopping = Screener.from_store(store, stale_list="stop", **options)
    fresh = screen(warning)
    assert fresh.warnings == []

    later = datetime.now(UTC) + timedelta(hours=7)
    monkeypatch.setattr(freshness, "datetime", mock.Mock(now=lambda _: later))
    stale = screen(warning)
    assert stale.warnings == ["the list test was last checked over 6 hours ago"]
    assert stale.event_id != fresh.event_id
    with pytest.raises(NoWatchlistError, match="6 hours"):
        screen(stopping)

    monkeypatch.setattr("acrostream.storage.watchlist.snapshot.now", lambda: later)
    watchlist.load([BANK])
    assert not stopping.refresh()
    assert screen(stopping).warnings == []
