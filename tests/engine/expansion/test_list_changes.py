"""Expansion reads a list's entries once, at the load, and a change does not hold documents up."""

import threading
from functools import partial
from unittest import mock

import pytest

from acrostream.engine import Expander
from acrostream.engine.expansion import following, prepared
from acrostream.engine.screening import precompute
from acrostream.models.screening.index import rows
from acrostream.schemas import Entity
from acrostream.schemas.settings.groups import Settings
from acrostream.storage.watchlist import Watchlist, segments
from support.expanding import BANK

OWN = [Entity(list="own", id="1", name=BANK, type="organization", aliases=("NRB",))]
PEP = [
    Entity(list="pep", id="1", name="Ilmar Tavoush Dorvanek Quell", type="person"),
    Entity(list="pep", id="2", name="Kestrian Liberation Front (KLF)", type="organization"),
    Entity(list="pep", id="3", name="Zeltrano Europe GmbH", type="organization"),
]
ADDED = Entity(list="pep", id="0", name="Yevgeniy Drozhnenko", type="person")
TEXT = (
    f"{BANK} paid Ilmar Tavoush, KLF militants and Zeltrano, an exchange. "
    "Yevgeniy Drozhnenko signed for NRB."
)


def named(expander):
    [event] = expander.expand([{"id": "d", "text": TEXT}])
    return {f"{party.list}:{party.entity_id}" for party in event.parties}


@pytest.fixture
def load(store, monkeypatch):
    monkeypatch.setattr(segments, "LARGE_LIST", len(PEP))
    monkeypatch.setattr(segments, "_WORTH_MAPPING", len(PEP))

    def prepare(snapshot):
        prepared.lookup_of(snapshot)
        precompute(Settings(), snapshot)

    return partial(Watchlist(store).load, prepare=prepare)


def test_a_change_reads_only_what_changed_and_an_expander_only_hits(store, load, monkeypatch):
    load(OWN + PEP)
    keyed, indexed = (mock.Mock(side_effect=f) for f in (prepared.listed_keys, rows.read_listed))
    monkeypatch.setattr(prepared, "listed_keys", keyed)
    expander = Expander(store, profile="fast")
    assert named(expander) == {"own:1", "pep:1", "pep:2", "pep:3"}

    load([ADDED, *PEP[:2]])
    monkeypatch.setattr(rows, "read_listed", indexed)
    assert named(expander) == {"own:1", "pep:0", "pep:1", "pep:2"}
    assert [call.args[0] for call in keyed.call_args_list] == [ADDED]
    # Only an acronym in brackets and the opening of a name are scored apart from the shared index.
    assert {call.args[0].name for call in indexed.call_args_list} == {PEP[0].name, PEP[1].name}
    [event] = expander.expand([{"id": "d", "text": "KLF and NRB met."}])
    assert [(one.long, one.watchlist_hits[0].list) for one in event.expansions] == [
        ("Kestrian Liberation Front", "pep"),
        (BANK, "own"),
    ]


def test_documents_go_on_while_a_worker_prepares_a_new_list(store, load, monkeypatch):
    expander = Expander(store, profile="fast", auto_refresh=False)
    load(OWN)
    assert named(expander) == {"own:1"}
    load([ADDED])
    begun, may_end = threading.Event(), threading.Event()

    def slow_lookup(snapshot):
        begun.set()
        assert may_end.wait(60)
        return prepared.lookup_of(snapshot)

    monkeypatch.setattr(following, "lookup_of", slow_lookup)
    refresh = threading.Thread(target=expander.refresh)
    refresh.start()
    assert begun.wait(60)
    assert named(expander) == {"own:1"}
    may_end.set()
    refresh.join()
    assert named(expander) == {"own:1", "pep:0"} and not expander.refresh()
