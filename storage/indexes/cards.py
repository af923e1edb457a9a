"""Each row has a card with its terms, and each term a key `TERM PLACE` in a sorted table.

So one term's rows lie together, in the order of their places. Cards and keys change in the same
write as their row.
"""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import orjson
from more_itertools import chunked

from ..records import Journalling, Transaction, transact
from ..store import PAGE_SIZE, Store

_MENDING = threading.Lock()
RANK_CHARS = 17
EVERY_ROW = "t:"
"""Each card has a term that starts with this, and keeps it, so no reader misses a changing row."""


class Card(NamedTuple):
    """All that a search needs of a row. Its place is its rank and then its key."""

    rank: str
    terms: Sequence[str]
    customer: str = ""
    """A hash of the id in its own letter case, which the terms ignore."""
    at: int = 0
    """In milliseconds since 1970."""
    score: float | None = None
    name: str = ""
    """The customer's, where the row itself may not hold it."""


DAMAGED = Card("0" * RANK_CHARS, [f"{EVERY_ROW}damaged"])
"""Stands for a card or a row that cannot be read. It comes first, so that it is noticed."""


def read_card(stored: bytes) -> Card:
    """Read a stored card."""
    try:
        return Card(*orjson.loads(stored))
    except (ValueError, TypeError):
        return DAMAGED


class Index(NamedTuple):
    """The names of three tables."""

    rows: str
    cards: str
    keys: str

    def card(self, transaction: Transaction, key: str) -> Card | None:
        """Return a row's card."""
        stored = transaction.get(self.cards, key)
        return None if stored is None else read_card(stored)

    def put(self, transaction: Transaction, key: str, card: Card | None) -> None:
        """Replace a row's card, or delete it with None."""
        held = self.card(transaction, key)
        if card == held:
            return
        old, new = _keys(key, held), _keys(key, card)
        if old:
            transaction.put_all(self.keys, old - new, None)
        transaction.put_all(self.keys, new - old, b"")
        transaction.put(self.cards, key, card and orjson.dumps(tuple(card)))

    def is_whole(self, store: Store) -> bool:
        """Say whether every row is indexed. Those of format 1, or from a backup, may not be."""
        rows, cards, keys = store.counts(*self)
        return rows == cards <= keys

    def mend(self, store: Store, add: Callable[[Transaction, Sequence[str]], None]) -> None:
        """Have `add` index the rows that lack a card. Others may write meanwhile."""
        if not self.is_whole(store):
            with _MENDING:
                if not self.is_whole(store):
                    self._mend(store, add)

    def _mend(self, store: Store, add: Callable[[Transaction, Sequence[str]], None]) -> None:
        cards, keys = store.counts(self.cards, self.keys)

        def drop(transaction: Transaction, some: Sequence[str]) -> None:
            transaction.fetch_all({self.rows: some, self.cards: some})
            for key in some:
                if keys < cards or transaction.get(self.rows, key) is None:
                    self.put(transaction, key, None)

        def fill(transaction: Transaction, some: Sequence[str]) -> None:
            transaction.fetch(self.cards, some)
            lacking = [key for key in some if transaction.get(self.cards, key) is None]
            transaction.fetch(self.rows, lacking)
            add(transaction, [k for k in lacking if transaction.get(self.rows, k) is not None])

        for table, work in ((self.cards, drop), (self.rows, fill)):
            for some in chunked((key for key, _ in store.items(table)), PAGE_SIZE):
                transact(store, lambda t, work=work, some=some: work(t, some), Journalling.NEVER)


def _keys(key: str, card: Card | None) -> set[str]:
    if card is None:
        return set()
    place = f" {card.rank}{key}"
    return {term + place for term in card.terms}
