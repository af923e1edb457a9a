"""The index is built once, in segments, and a change reads only what changed."""

import random
from functools import partial
from unittest import mock

import numpy as np
import pytest

from acrostream.engine import Screener
from acrostream.engine.screening import precompute, prepared
from acrostream.engine.screening.engine import ScreeningEngine
from acrostream.models.alignment.clsl import Clsl
from acrostream.models.screening.index import building, rows
from acrostream.models.screening.parsing.customers import read_customer
from acrostream.schemas import CustomerRecord, Entity, ListedIdentifier
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.watchlist import Snapshot, Watchlist, segments
from acrostream.storage.watchlist.cache import VALUES
from support.screening import screener_of

WORDS = ["Norvale", "Halvex", "Torvane", "Keswick", "Ilmar", "Dorvan", "Pavo", "Ильмар", "国伟"]
TRADES = ["River", "Bank", "Trading", "Marine", "Steel", "Export", "Works"]


def invented(chance, list_name, id):
    def name(*kinds):
        return " ".join(map(chance.choice, kinds))

    fields = {
        "list": list_name,
        "id": str(id),
        "countries": (chance.choice(["se", "ee", "cn"]),),
        "identifiers": (ListedIdentifier(value=f"7741{chance.randrange(10**6):06}"),),
    }
    if chance.random() < 0.5:
        born = (f"19{chance.randrange(50, 55)}-03-09",)
        names = {"name": name(WORDS, WORDS), "weak_aliases": (name(WORDS),)}
        return Entity(**fields, **names, type="person", birth_dates=born)
    long = name(WORDS, TRADES, TRADES, ["Ltd", "Co"])
    return Entity(**fields, name=long, aliases=("".join(w[0] for w in long.split()),) * (id % 2))


def customers(entities):
    for one in entities:
        known = {"country": list(one.countries), "birth_date": list(one.birth_dates)}
        initials = "".join(word[0] for word in one.name.split())
        for name in (one.name, one.name[1:], initials, f"Payment to {one.name} for goods"):
            yield {"id": "c", "name": name, **known}
        yield {"id": "c", "name": "Else", "identifiers": [one.identifiers[0].value]}


def results(screener, entities):
    return [event.matches for event in screener.screen(customers(entities))]


@pytest.fixture
def entries_read(monkeypatch):
    spy = mock.Mock(side_effect=rows.read_listed)
    monkeypatch.setattr(rows, "read_listed", spy)

    def since_last_asked():
        read = {(call.args[0].list, call.args[0].id) for call in spy.call_args_list}
        spy.reset_mock()
        return {entry for entry in read if entry[0] != "warm-up"}

    return since_last_asked


@pytest.mark.parametrize("seed", range(4))
def test_an_index_built_on_an_earlier_one_is_the_same_to_the_byte(seed, monkeypatch):
    chance, clsl = random.Random(seed), Clsl()
    old = [invented(chance, "l", id) for id in range(40)]
    new = [one for one in old if chance.random() < seed / 3]
    new += [invented(chance, "l", id) for id in range(50, 60) if seed < 3]

    def build(entities, earlier=None):
        entries = Snapshot.from_entities(entities).entities
        options = {"weak_aliases": True, "scored": True, "earlier": earlier}
        return building.build_index(entries, clsl, hashes=entries.hashes(), **options)

    fresh = build(new)
    monkeypatch.setattr(building, "_READ_AT_ONCE", 7)
    np.testing.assert_equal(build(new, build(old)), fresh)


def test_a_change_reads_only_what_changed_and_a_worker_nothing(store, entries_read, monkeypatch):
    monkeypatch.setattr(segments, "LARGE_LIST", 30)
    monkeypatch.setattr(segments, "_WORTH_MAPPING", 30)
    chance = random.Random(0)
    load = partial(Watchlist(store).load, prepare=partial(precompute, Settings()))
    own = [invented(chance, "own", id) for id in range(10)]
    pep = [invented(chance, "pep", id) for id in range(40)]
    load(own + pep)
    assert len(entries_read()) == 50
    screener = Screener.from_store(store, auto_refresh=False, remember=False)
    assert not entries_read()

    pep[3:5] = [invented(chance, "pep", 3), invented(chance, "pep", 77)]
    load(pep)
    assert entries_read() == {("pep", "3"), ("pep", "77")}
    own.append(invented(chance, "own", 10))
    load(own)
    assert entries_read() == {("own", "10")}
    assert screener.refresh() and not entries_read()

    found = results(screener, own + pep)
    monkeypatch.setattr(segments, "LARGE_LIST", 1000)
    assert found == results(screener_of(*own, *pep), own + pep)
    methods = {(match.list, match.method) for matches in found for match in matches}
    assert len(methods) == 2 * len(["exact", "fuzzy", "acronym", "identifier"])


@pytest.fixture
def load_large(store, monkeypatch):
    """Lists of 30 entries are large, and a change to a third of one is a patch."""
    monkeypatch.setattr(segments, "LARGE_LIST", 30)
    monkeypatch.setattr(segments, "_MOST_PATCHED", 1 / 3)
    return partial(Watchlist(store).load, prepare=partial(precompute, Settings()))


def parts_in(store):
    with mock.patch.object(prepared, "Matcher", wraps=prepared.Matcher) as spy:
        screener = Screener.from_store(store, auto_refresh=False, remember=False)
    return screener, len(spy.call_args.args[0]["pep"])


def test_a_patched_list_gives_what_a_fresh_one_would(store, load_large, entries_read):
    chance = random.Random(1)
    ever = [invented(chance, "pep", id) for id in range(80)]
    altered = invented(chance, "pep", 9)
    nameless = Entity(list="pep", id="x", name="---")
    steps = [
        (ever[:60], 60, 1),
        (ever[3:60], 0, 1),
        ([*ever[3:60], nameless], 1, 2),
        ([*ever[3:9], altered, *ever[10:62]], 3, 2),
        ([*ever[:9], altered, *ever[10:64]], 2, 2),
        (ever[10:], 20, 1),
    ]
    for listed, read, parts in steps:
        entries_read()
        load_large(listed)
        screener, found_parts = parts_in(store)
        assert (len(entries_read()), found_parts) == (read, parts)
        asked = [*ever[:12], *ever[58:66], altered]
        assert results(screener, asked) == results(screener_of(*listed), asked)


def test_a_base_stays_as_long_as_a_patch_needs_it(store, load_large, entries_read):
    chance = random.Random(2)
    pep = [invented(chance, "pep", id) for id in range(60)]
    for size in range(50, 60):
        load_large(pep[:size])
    entries_read()
    assert parts_in(store)[1] == 2 and not entries_read()
    for first in (20, 21, 22):
        load_large([invented(chance, "pep", id) for id in range(first, 80)])
    sources = {key.partition(":")[0] for key, _ in store.items(VALUES)}
    assert len(sources) == 2


def test_a_patch_whose_base_is_lost_is_built_again(store, load_large):
    pep = [invented(random.Random(id), "pep", id) for id in range(41)]
    base = load_large(pep[:40]).version
    load_large(pep)
    store.write({(VALUES, key): None for key, _ in store.items(VALUES) if key.startswith(base)})
    screener, parts = parts_in(store)
    assert parts == 1 and results(screener, pep) == results(screener_of(*pep), pep)


def test_a_selection_of_a_large_list_scores_as_the_whole(store, load_large):
    chance = random.Random(3)
    listed = [invented(chance, "pep" if id % 5 else "own", id) for id in range(50)]
    load_large(listed)
    engine = ScreeningEngine(Watchlist(store), Settings())
    matcher, some = engine._live.assessor.matcher, listed[:6]
    asked = [read_customer(CustomerRecord.parse(one)) for one in customers(some)]
    ids = {one.id for one in some}
    whole = [[m for m in found if m.entity_id in ids] for found in matcher.match(asked, 0.7)]
    assert any(whole) and matcher.restricted_to(some).match(asked, 0.7) == whole
