import subprocess
import sys
import threading

import pytest

from acrostream.schemas.errors import InputError, NoWatchlistError, StoreError
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.watchlist import Snapshot, Watchlist, sealing
from support.lists import entities
from support.stores import open_store

POINTER = ("watchlist", "pointer")
LISTS = "watchlist-lists"


@pytest.fixture
def watchlist(store):
    return Watchlist(store)


def names(watchlist):
    return {info.name: info.entities for info in watchlist.live().lists}


def flip_a_byte(store, table, key):
    value = bytearray(store.get(table, key))
    value[-5] ^= 1
    store.write({(table, key): bytes(value)})


def test_nothing_is_live_at_first(watchlist):
    assert watchlist.pointer() is None
    with pytest.raises(NoWatchlistError, match="watchlist load"):
        watchlist.live()


def test_a_load_replaces_only_the_list_of_its_name(watchlist):
    watchlist.load(entities("un", 3) + entities("eu", 2))
    watchlist.load(entities("un", 4, "Kelvara"))
    assert watchlist.live().entities == (*entities("eu", 2), *entities("un", 4, "Kelvara"))


def test_a_version_is_the_hash_of_the_entries_alone(watchlist):
    watchlist.load(entities("un", 3)[::-1])
    pointer = watchlist.load(entities("eu", 2))
    assert pointer.version == Snapshot.from_entities(entities("eu", 2) + entities("un", 3)).version
    assert pointer.version != Snapshot.from_entities(entities("eu", 2) + entities("uk", 3)).version


def test_a_release_that_changes_nothing_only_gets_a_newer_check_time(watchlist):
    first = watchlist.load(entities("un", 3))
    again = watchlist.load(entities("un", 3), prepare=pytest.fail)
    assert (again.version, again.activation, again.history) == (first.version, first.activation, ())
    assert again.lists[0].checked_at > first.lists[0].checked_at
    assert again.lists[0].changed_at == first.lists[0].changed_at


def test_a_sharply_shrunken_list_is_refused_unless_forced(watchlist):
    watchlist.load(entities("un", 100))
    with pytest.raises(InputError, match=r"from 100 to 79 entries.*--force"):
        watchlist.load(entities("un", 79))
    assert names(watchlist) == {"un": 100}
    watchlist.load(entities("un", 80))
    watchlist.load(entities("un", 1), force=True)
    assert names(watchlist) == {"un": 1}


def test_losing_the_aliases_counts_as_shrinking(watchlist):
    plain = entities("un", 100)
    watchlist.load([entity.model_copy(update={"aliases": ("A",)}) for entity in plain])
    with pytest.raises(InputError, match="from 200 to 100 names"):
        watchlist.load(plain)


def test_no_entries_and_repeated_ids_are_refused(watchlist):
    with pytest.raises(InputError, match="empty"):
        watchlist.load([], force=True)
    with pytest.raises(InputError, match="two entries with the id 0"):
        watchlist.load(entities("un", 1) * 2)


def test_rollbacks_go_further_back_while_the_activation_rises(watchlist):
    loads = [watchlist.load(entities("un", count)) for count in (1, 2, 3)]
    back = [watchlist.rollback(), watchlist.rollback()]
    assert [pointer.version for pointer in back] == [loads[1].version, loads[0].version]
    activations = [pointer.activation for pointer in loads + back]
    assert activations == sorted(set(activations))
    assert back[1].lists[0].checked_at == loads[0].lists[0].checked_at
    assert watchlist.snapshot(loads[2].version).entities == tuple(entities("un", 3))
    with pytest.raises(NoWatchlistError, match="no earlier version"):
        watchlist.rollback()


def test_a_removal_can_be_rolled_back_even_of_the_last_list(watchlist):
    watchlist.load(entities("un", 3) + entities("eu", 2))
    with pytest.raises(InputError, match="eu, un"):
        watchlist.remove("uk")
    watchlist.remove("eu")
    watchlist.remove("un")
    assert watchlist.pointer() is None
    watchlist.rollback()
    assert names(watchlist) == {"un": 3}


def test_the_activation_still_rises_after_a_flush(store, watchlist, monkeypatch):
    clock = iter(range(10**18, 2 * 10**18, 5 * 10**6))
    monkeypatch.setattr("time.time_ns", lambda: next(clock))
    before = [watchlist.load(entities("un", count)) for count in (1, 2, 3)][-1]
    store.write({(table, key): None for table in store.tables() for key, _ in store.items(table)})
    after = watchlist.load(entities("un", 3))
    assert after.version == before.version and after.activation > before.activation


def test_the_activation_rises_when_the_clock_goes_back(watchlist, monkeypatch):
    first = watchlist.load(entities("un", 1))
    monkeypatch.setattr("time.time_ns", lambda: 0)
    assert watchlist.load(entities("un", 2)).activation == first.activation + 1


@pytest.mark.parametrize("damage", ["flipped", "missing", "another list's"])
def test_a_corrupt_list_is_refused_and_loading_it_again_mends_it(store, watchlist, damage):
    eu, un = watchlist.load(entities("un", 3) + entities("eu", 2)).lists
    if damage == "flipped":
        flip_a_byte(store, LISTS, un.digest)
    else:
        other = None if damage == "missing" else store.get(LISTS, eu.digest)
        store.write({(LISTS, un.digest): other})
    with pytest.raises(StoreError, match=r"list un is (corrupt: its checksum|missing)"):
        watchlist.live()
    watchlist.load(entities("un", 3))
    assert names(watchlist) == {"eu": 2, "un": 3}


def test_a_rollback_never_makes_a_corrupt_version_live(store, watchlist):
    flip_a_byte(store, LISTS, watchlist.load(entities("un", 1)).lists[0].digest)
    watchlist.load(entities("un", 2))
    with pytest.raises(StoreError, match="checksum"):
        watchlist.rollback()
    assert names(watchlist) == {"un": 2}


def test_a_corrupt_pointer_is_replaced_only_by_force(store, watchlist):
    watchlist.load(entities("un", 1))
    flip_a_byte(store, *POINTER)
    for attempt in (watchlist.pointer, lambda: watchlist.load(entities("eu", 2))):
        with pytest.raises(StoreError, match=r"checksum.*--force"):
            attempt()
    watchlist.load(entities("eu", 2), force=True)
    assert names(watchlist) == {"eu": 2} and store.count(LISTS) == 1


def test_a_newer_format_is_left_untouched(store, watchlist, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sealing, "FORMAT_VERSION", 2)
        watchlist.load(entities("un", 1))
    stored = store.get(*POINTER)
    with pytest.raises(StoreError, match="upgrade acrostream"):
        watchlist.load(entities("un", 2), force=True)
    assert store.get(*POINTER) == stored


KILLED_LOADER = """
import os, signal, sys, numpy
from acrostream.storage.store import open_store
from acrostream.storage.watchlist import Watchlist
from acrostream.schemas.entities import Entity
from acrostream.schemas.settings.groups import Settings

store = open_store(Settings())
write, left = store.write, int(sys.argv[1])
def write_then_die(*arguments, **options):
    global left
    done = write(*arguments, **options)
    if (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)
    return done
store.write = write_then_die
watchlist = Watchlist(store)
new = [Entity(list=name, id=str(n), name="Kelvara") for name in ("eu", "un") for n in range(5)]
cache = ("names", sys.argv[1], lambda *_: {"numbers": numpy.arange(3)})
watchlist.load(new, prepare=lambda one: one.segments()[0].derived(*cache))
"""


def test_a_loader_killed_after_any_write_leaves_a_whole_version(watchlist):
    seen = []
    while not seen or seen[-1] != {"eu": 5, "un": 5}:
        watchlist.load(entities("eu", 2) + entities("un", 3), force=True)
        loader = subprocess.run([sys.executable, "-c", KILLED_LOADER, str(len(seen) + 1)])
        assert loader.returncode == -9
        seen.append(names(watchlist))
    assert len(seen) > 1 and all(one == {"eu": 2, "un": 3} for one in seen[:-1])


def test_a_loader_that_is_overtaken_builds_on_the_winner(store, watchlist):
    prepared = []

    def prepare(snapshot):
        assert watchlist.pointer() is None or watchlist.pointer().version != snapshot.version
        prepared.append(snapshot.version)
        if len(prepared) == 1:
            Watchlist(store).load(entities("eu", 2))

    pointer = watchlist.load(entities("un", 3), prepare=prepare)
    assert names(watchlist) == {"eu": 2, "un": 3} and prepared[-1] == pointer.version


def test_loaders_at_once_lose_nothing_and_readers_see_whole_versions(store_url):
    activations, settings = [], Settings(list_history=1).lists

    def load(name):
        with open_store(store_url) as own:
            for count in range(1, 11):
                activations.append(Watchlist(own, settings).load(entities(name, count)).activation)

    with open_store(store_url) as store:
        watchlist = Watchlist(store)
        watchlist.load(entities("own", 1))
        loaders = [threading.Thread(target=load, args=(name,)) for name in ("eu", "uk", "un")]
        for loader in loaders:
            loader.start()
        while any(loader.is_alive() for loader in loaders):
            live = watchlist.live()
            assert Snapshot.from_entities(live.entities).version == live.version
            loaders[0].join(0.002)
        assert names(watchlist) == {"eu": 10, "own": 1, "uk": 10, "un": 10}
        assert len(set(activations)) == 30 and store.count(LISTS) == 5
