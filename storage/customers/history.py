"""The results that a customer's row does not hold: earlier ones, and those of the unmonitored.

They are numbered, so adding one costs the same however many there are.
"""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta

from more_itertools import chunked

from ...schemas.events import timestamp
from ...schemas.reviews import KeptCustomer
from ..records import Journalling, Transaction, transact
from ..records.forms import read_customer, screened_at
from ..records.rows import DamagedRowError
from ..records.transaction import CUSTOMERS
from ..reviews.decisions import forget_name
from ..store import PAGE_SIZE, Store

RESULTS = "results"
RESULT_RANGES = "result-ranges"
"""For each customer, the number of its first result and that of its next."""


def _numbers(transaction: Transaction, customer_id: str) -> range:
    if not (stored := transaction.get(RESULT_RANGES, customer_id)):
        return range(0)
    try:
        first, stop = map(int, stored.split())
    except ValueError:
        # Erasure must find the rows all the same.
        keys = (key.partition(":") for key, _ in transaction.store.items(RESULTS))
        return range(1 + max((int(n) for n, _, of in keys if of == customer_id), default=-1))
    return range(first, stop)


def _set_numbers(transaction: Transaction, customer_id: str, first: int, stop: int) -> None:
    transaction.put(RESULT_RANGES, customer_id, b"%d %d" % (first, stop) if first < stop else None)


def add_result(transaction: Transaction, customer_id: str, row: bytes) -> None:
    """Add one, in the stored form of a kept customer."""
    numbers = _numbers(transaction, customer_id)
    transaction.put(RESULTS, f"{numbers.stop}:{customer_id}", row)
    _set_numbers(transaction, customer_id, numbers.start, numbers.stop + 1)


def _read(transaction: Transaction, customer_id: str, number: int) -> KeptCustomer | None:
    try:
        row = transaction.get(RESULTS, f"{number}:{customer_id}")
        return read_customer(row) if row else None
    except DamagedRowError:
        return None


def read_results(transaction: Transaction, customer_id: str) -> dict[int, KeptCustomer | None]:
    """Return a customer's results by number, with None for a damaged one."""
    keys = {number: f"{number}:{customer_id}" for number in _numbers(transaction, customer_id)}
    transaction.fetch(RESULTS, keys.values())
    held = (number for number, key in keys.items() if transaction.get(RESULTS, key))
    return {number: _read(transaction, customer_id, number) for number in held}


def drop_results(
    transaction: Transaction, customer_id: str, goes: Callable[[KeptCustomer], bool]
) -> list[KeptCustomer | None]:
    """Delete the chosen results and the damaged ones, and return them."""
    results = read_results(transaction, customer_id)
    dropped = {number: one for number, one in results.items() if one is None or goes(one)}
    for number in dropped:
        transaction.put(RESULTS, f"{number}:{customer_id}", None)
    if results and len(dropped) == len(results):
        _set_numbers(transaction, customer_id, 0, 0)
    return list(dropped.values())


def expire_results(store: Store, days: int) -> Iterator[bool]:
    """Delete the results that are older than `days`, yielding after each page of customers."""
    before = timestamp(datetime.now(UTC) - timedelta(days))

    def work(transaction: Transaction, ids: list[str]) -> None:
        transaction.fetch(RESULT_RANGES, ids)
        oldest = {key: f"{_numbers(transaction, key).start}:{key}" for key in ids}
        transaction.fetch(RESULTS, oldest.values())
        for key in ids:
            # Reading a page of rows whole would hold up screening.
            if screened_at(transaction.get(RESULTS, oldest[key]) or b"") >= before:
                continue
            numbers = _numbers(transaction, key)
            for number in numbers:
                if (one := _read(transaction, key, number)) and one.event.emitted_at >= before:
                    break
                transaction.put(RESULTS, f"{number}:{key}", None)
                _set_numbers(transaction, key, number + 1, numbers.stop)
            else:
                if transaction.get(CUSTOMERS, key) is None:
                    forget_name(transaction, key)

    for ids in chunked((key for key, _ in store.items(RESULT_RANGES)), PAGE_SIZE):
        transact(store, lambda change, ids=ids: work(change, ids), Journalling.NEVER)
        yield True
