"""What SQLite and Redis both offer: named tables of bytes, with atomic conditional writes."""

import random
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self

from ...schemas.errors import StoreError

Slot = tuple[str, str]
"""A table's name and a key in it."""

Changes = Mapping[Slot, bytes | None]
"""Values by slot, where None stands for absent."""

FORMAT_VERSION = 2
PAGE_SIZE = 500
"""The most rows to take in one read or write."""
RECORD_TABLES = (
    "customers",
    "customer-summaries",
    "alerts",
    "alert-subjects",
    "customer-alerts",
    "decisions",
    "alert-verdicts",
    "erasures",
    "erasure-log",
    "erasure-proposals",
    "results",
    "result-ranges",
)
"""The tables that only the journals or a backup can bring back."""
SORTED_TABLES = ("alert-index", "decision-index", "erasure-index")
"""These hold keys alone, each one line of ASCII, and are read by `keys_between`."""
ERASURE_TABLES = frozenset(
    {"erasures", "customer-alerts", "unjournalled", "leases", "decision-cards", "decision-index"}
    | {"erasure-log", "erasure-cards", "erasure-index", "erasure-proposals"}
)
"""All that erasing and journalling it write to. A full store takes writes to these alone."""
_ATTEMPTS = 50


class Store(ABC):
    """Safe to share between threads.

    Any method may raise StoreUnavailableError, which means "retry later". After one from
    `write`, the write may or may not have happened, but never in part.
    """

    cache_folder: Path | None = None
    """Where this host keeps copies of the store's indexes, for its processes to share."""

    @abstractmethod
    def get_many(self, table: str, keys: Sequence[str]) -> list[bytes | None]:
        """Read keys of one table in one round trip."""

    @abstractmethod
    def write(self, changes: Changes, *, expected: Changes | None = None) -> bool:
        """Apply all changes, or none and return False if a slot differs from `expected`."""

    @abstractmethod
    def items(self, table: str) -> Iterator[tuple[str, bytes]]:
        """Yield once each key that is present throughout the iteration, in no set order."""

    @abstractmethod
    def keys_between(self, table: str, start: str, stop: str, limit: int) -> list[str]:
        """Return in order the first keys of a sorted table, from `start` and before `stop`."""

    @abstractmethod
    def counts(self, *tables: str) -> list[int]:
        """Return the number of keys in each table at one moment, without reading them."""

    @abstractmethod
    def tables(self) -> list[str]:
        """Return the names of the tables that hold anything, sorted."""

    @abstractmethod
    def close(self) -> None:
        """Release connections."""

    def check_durable(self) -> None:
        """Raise StoreError if the store is set up to drop what it holds."""
        return

    def has_lost_records(self) -> bool:
        """Say whether any process has seen records vanish that nobody deleted."""
        return False

    def forget_loss(self) -> None:
        """Take what the store now holds for whole."""
        return

    def get_by_table(self, keys: Mapping[str, Sequence[str]]) -> list[list[bytes | None]]:
        """Read one or more keys of each of several tables, in one round trip."""
        return [self.get_many(table, some) for table, some in keys.items()]

    def count(self, table: str) -> int:
        """Return the number of keys in a table."""
        return self.counts(table)[0]

    def get(self, table: str, key: str) -> bytes | None:
        """Read one key."""
        return self.get_many(table, [key])[0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def attempts() -> Iterator[int]:
    """Pace the tries of a conditional write, with random pauses that let rivals finish."""
    for attempt in range(_ATTEMPTS):
        yield attempt
        time.sleep(random.uniform(0, 0.002 * attempt))


def refuse_newer_format(what: str, version: int, known: int = FORMAT_VERSION) -> None:
    """Stop before touching a store, or a value in it, that a later release wrote."""
    if version > known:
        raise StoreError(
            f"{what} has format {version}, and this release reads up to {known}; "
            "upgrade acrostream. The store was not changed."
        )
