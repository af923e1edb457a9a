"""A kept customer is a row, a summary, and perhaps a mark that it is due."""

from collections.abc import Iterable, Iterator, Set
from itertools import islice

from more_itertools import chunked

from ...schemas.reviews import KeptCustomer
from ..records import Transaction
from ..records.forms import brief_customer, read_customer
from ..records.rows import DamagedRowError
from ..records.transaction import CUSTOMERS, MARK
from ..store import PAGE_SIZE, Store
from .summaries import Summary, sift

SUMMARIES = "customer-summaries"
DUE = "customers-due"


def read_kept(transaction: Transaction, customer_id: str) -> KeptCustomer | None:
    """Return a customer's row."""
    stored = transaction.get(CUSTOMERS, customer_id)
    return read_customer(stored) if stored else None


def sound_kept(transaction: Transaction, customer_id: str) -> KeptCustomer | None:
    """Read a row that is about to be replaced, and so may be damaged."""
    try:
        return read_kept(transaction, customer_id)
    except DamagedRowError:
        return None


def keep(transaction: Transaction, customer: KeptCustomer, summary: Summary, *, due: bool) -> None:
    """Store a customer, in place of any with its id."""
    transaction.put_record(CUSTOMERS, customer.record.id, brief_customer(customer), customer)
    transaction.put(SUMMARIES, customer.record.id, summary.to_bytes())
    mark_due(transaction, customer.record.id, due=due)


def mark_due(transaction: Transaction, customer_id: str, *, due: bool) -> None:
    """Say whether a customer is to be screened again."""
    transaction.put(DUE, customer_id, MARK if due else None)


def drop(transaction: Transaction, customer_id: str) -> None:
    """Delete a customer. A journal gets its tombstone even if the store has lost the row."""
    for table in (CUSTOMERS, SUMMARIES, DUE):
        transaction.put(table, customer_id, None)


class KeptCustomers:
    """Reads the monitored customers of one store."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, customer_id: str) -> KeptCustomer | None:
        """Return one customer."""
        return read_kept(Transaction(self._store), customer_id)

    def __iter__(self) -> Iterator[KeptCustomer]:
        return (read_customer(stored) for _, stored in self._store.items(CUSTOMERS))

    def count(self) -> int:
        """Return how many are kept."""
        return self._store.count(CUSTOMERS)

    def sketches(
        self, model_version: str, touched: Set[int], at_once: int
    ) -> Iterator[dict[str, bytes | None]]:
        """Yield all customers a page at a time, as `sift` gives them."""
        stored = self._store.items(SUMMARIES)
        while page := sift(islice(stored, at_once), model_version, touched):
            yield page

    def mark_all_due(self) -> None:
        """Have everyone screened again."""
        self.mark_due(key for key, _ in self._store.items(SUMMARIES))

    def mark_due(self, customer_ids: Iterable[str]) -> None:
        """Have these screened again."""
        for ids in chunked(customer_ids, PAGE_SIZE):
            self._store.write({(DUE, key): MARK for key in ids})

    def due(self) -> Iterator[str]:
        """Yield the ids of those who are to be screened again."""
        return (key for key, _ in self._store.items(DUE))

    def count_due(self) -> int:
        """Return how many are to be screened again."""
        return self._store.count(DUE)
