import pytest
from hypothesis import given
from hypothesis import strategies as st

from acrostream.schemas.entities import Entity, Link
from acrostream.storage.watchlist import Snapshot

# Pieces of the structure that entries are found by.
TEXTS = st.lists(
    st.sampled_from(['{"list":', ',"id":"', '"kind":"owned_by"', "\\", '"', "é", "𠀀", "a", "1"]),
    max_size=4,
).map("".join)


@given(st.dictionaries(st.tuples(TEXTS, TEXTS), TEXTS, min_size=1, max_size=6))
def test_entries_come_back_whole_and_in_order_whatever_their_text(names):
    given = [Entity(list=at[0], id=at[1], name=name) for at, name in sorted(names.items())]
    entries = Snapshot.from_entities(reversed(given)).entities
    assert list(entries) == entries[:] == given and entries[-1] == given[-1]
    assert [entries.find(one.list, one.id) for one in given] == given
    assert entries.find(given[0].list, "other") is entries.find("other", given[0].id) is None
    assert entries.with_ownership() == []
    with pytest.raises(IndexError):
        entries[len(given)]


def test_ownership_needs_only_the_owned_and_their_owners():
    links = (
        Link(kind="owned_by", id="1"),
        Link(kind="owned_by", id="9"),
        Link(kind="family", id="2"),
    )
    given = [Entity(list="l", id=id, name="Halvex", links=links * (id == "3")) for id in "1234"]
    assert Snapshot.from_entities(given).entities.with_ownership() == [given[0], given[2]]
