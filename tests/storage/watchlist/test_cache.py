import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from acrostream.schemas.errors import StoreError
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.watchlist import Watchlist, array_files, cache, segments
from acrostream.storage.watchlist.cache import TIMES, VALUES, Cache, Key
from support.lists import entities

KEY = Key("source", "names", "content", "maker")
ARRAYS = {
    "rows": np.array([(7, [1, 2, 3])] * 500, [("key", "<i4"), ("text", "i1", 3)]),
    "nothing": np.empty((0, 6), np.float16),
    "numbers": np.arange(999),
}


@pytest.fixture
def folder(store, tmp_path, monkeypatch):
    monkeypatch.setattr(array_files, "PART_BYTES", 1000)
    store.cache_folder = tmp_path / "host"
    return store.cache_folder


def get(store, key=KEY, *, on_disk=True):
    """Return whether the arrays had to be built."""
    kept = Cache(store, store.cache_folder if on_disk else None)
    with kept.turn(key):
        found = kept.read(key)
        arrays = found or kept.keep(key, ARRAYS)
    np.testing.assert_equal(arrays, ARRAYS)
    assert [one.dtype for one in arrays.values()] == [one.dtype for one in ARRAYS.values()]
    return not found


def flipped(value):
    return value[:-20] + bytes([value[-20] ^ 1]) + value[-19:]


def test_arrays_are_built_once_for_all_hosts_and_mapped_from_disk(store, folder, tmp_path):
    assert [get(store), get(store), get(store, on_disk=False)] == [True, False, False]
    store.cache_folder = tmp_path / "other-host"
    assert not get(store)
    [file] = store.cache_folder.glob("*.arrays")
    arrays = Cache(store, store.cache_folder).read(KEY)
    with file.open("r+b") as opened:
        opened.seek(file.read_bytes().rindex(np.int64(998).tobytes()))
        opened.write(np.int64(5).tobytes())
    assert arrays["numbers"][-1] == 5


@pytest.mark.parametrize("damage", [flipped, lambda value: value[:-30], lambda _: b""])
def test_a_damaged_copy_is_replaced_from_the_other_or_built_again(store, folder, damage):
    get(store)
    [file] = folder.glob("*.arrays")
    whole = file.read_bytes()
    file.write_bytes(damage(whole))
    assert not get(store) and file.read_bytes() == whole
    file.unlink()
    store.write({(VALUES, f"{KEY}:3"): damage(store.get(VALUES, f"{KEY}:3"))})
    assert [get(store), get(store, on_disk=False)] == [True, False]


def test_an_emptied_store_is_filled_from_the_disk(store, folder):
    get(store)
    store.write({(table, key): None for table in (VALUES, TIMES) for key, _ in store.items(table)})
    assert [get(store), get(store, on_disk=False)] == [False, False]


def test_an_unusable_folder_is_a_warning(store, folder, caplog):
    folder.write_text("a file")
    assert [get(store), get(store)] == [True, False]
    assert "ACROSTREAM_CACHE" in caplog.text


def test_a_store_that_fills_up_keeps_no_half(store, folder, monkeypatch):
    write = store.write

    def until_full(changes):
        if store.count(VALUES) == 3 and any(changes.values()):
            raise StoreError("full")
        return write(changes)

    monkeypatch.setattr(store, "write", until_full)
    assert get(store) and store.counts(VALUES, TIMES) == [0, 0]


def test_of_several_on_one_host_one_builds(store, folder):
    together = threading.Barrier(4)

    def start(_):
        together.wait()
        return get(store)

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(start, range(4))) == 1


def test_old_files_make_room_and_recent_ones_stay(store, folder, monkeypatch):
    monkeypatch.setattr(array_files, "_MOST_UNUSED_BYTES", 15_000)
    for content in "abc":
        get(store, KEY._replace(content=content))
    assert len(list(folder.glob("*.arrays"))) == 3
    monkeypatch.setattr(array_files, "_IN_USE_SECONDS", -1)
    get(store)
    assert len(list(folder.glob("*.arrays"))) == 2


def test_a_source_keeps_its_latest_makers(store):
    keys = [KEY._replace(maker=maker) for maker in "abcd"]
    assert all(get(store, key) for key in keys)
    kept = [Cache(store, None).read(key) is not None for key in keys]
    assert kept == [False, True, True, True]


def fill(snapshot):
    for segment in snapshot.segments():
        segment.derived("names", "maker", lambda *_: ARRAYS)


def test_old_versions_and_their_caches_do_not_pile_up(store, monkeypatch):
    monkeypatch.setattr(segments, "LARGE_LIST", 20)
    watchlist = Watchlist(store, Settings(list_history=3).lists)
    watchlist.load(entities("pep", 20), prepare=fill)
    versions = [watchlist.load(entities("un", n), prepare=fill).version for n in range(1, 9)]
    snapshots = list(map(watchlist.snapshot, versions))
    assert snapshots[:4] == [None] * 4 and store.count("watchlist-lists") == 5
    cached = [[bool(s.cached("names", "maker")) for s in one.segments()] for one in snapshots[4:]]
    assert cached == [[False, True]] * 2 + [[True, True]] * 2


def test_a_cache_left_by_a_dead_loader_goes_in_time(store, monkeypatch):
    get(store)
    Watchlist(store).load(entities("un", 1))
    assert not get(store)
    monkeypatch.setattr(cache, "_PENDING_SECONDS", -1)
    Watchlist(store).load(entities("un", 2))
    assert store.counts(VALUES, TIMES) == [0, 0]
