"""Read, decide and write as one step, starting again if another process got there first."""

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from itertools import repeat
from typing import TypeVar

from pydantic import BaseModel

from ...schemas.errors import StoreUnavailableError
from ..store import Changes, Slot, Store, attempts
from .forms import subject_key, whole_row
from .rows import write_row

CUSTOMERS, ALERTS, DECISIONS = JOURNALLED = ("customers", "alerts", "decisions")
"""The tables that are records. All others of customers and reviews can be derived from them."""
SUBJECTS = "alert-subjects"
"""The records that open alerts are about, each once."""
ERASURES = "erasures"
"""The position of each erased customer's last erasure."""

UNJOURNALLED = "unjournalled"
JOURNAL_STATE: Slot = ("journal", "state")
MARK = b"\x01"

_Result = TypeVar("_Result")


class Journalling(Enum):
    """How a change to a record reaches Kafka."""

    IF_IN_USE = auto()
    """Through the outbox, if any process has ever journalled this store."""
    OUTBOX = auto()
    BY_CALLER = auto()
    """The caller writes it, and repeats the change after a crash. A deletion cannot be repeated,
    so it goes through the outbox too."""
    NEVER = auto()


class Transaction:
    """Sees its own writes. It is applied only if all that it read is still as it was."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.writes: dict[Slot, bytes | None] = {}
        self._seen: dict[Slot, bytes | None] = {}
        self._wholes: dict[bytes, BaseModel] = {}

    def fetch(self, table: str, keys: Iterable[str]) -> None:
        """Read in one round trip the keys that `get` will be asked for."""
        self.fetch_all({table: keys})

    def fetch_all(self, keys: Mapping[str, Iterable[str]]) -> None:
        """Like `fetch`, for several tables."""
        unseen = {
            table: new
            for table, some in keys.items()
            if (new := [key for key in dict.fromkeys(some) if (table, key) not in self._seen])
        }
        found = self.store.get_by_table(unseen) if unseen else ()
        for (table, new), values in zip(unseen.items(), found, strict=True):
            self._seen.update(zip(zip(repeat(table), new), values, strict=True))

    def get(self, table: str, key: str) -> bytes | None:
        """Read one key."""
        if (slot := (table, key)) in self.writes:
            return self.writes[slot]
        if slot not in self._seen:
            self.fetch(table, [key])
        return self._seen[slot]

    def put(self, table: str, key: str, value: bytes | None) -> None:
        """Set a key, or delete it with None."""
        self.writes[table, key] = value

    def put_all(self, table: str, keys: Iterable[str], value: bytes | None) -> None:
        """Like `put`, for many keys with one value."""
        self.writes.update(zip(zip(repeat(table), keys), repeat(value)))

    def put_record(self, table: str, key: str, brief: bytes, whole: BaseModel) -> None:
        """Like `put`, and spares `whole` reading the row back."""
        self.writes[table, key], self._wholes[brief] = brief, whole

    def records(self) -> dict[Slot, bytes | None]:
        """Return the writes that belong on a journal."""
        return {slot: value for slot, value in self.writes.items() if slot[0] in JOURNALLED}

    def whole(self, rows: Changes) -> dict[Slot, bytes | None]:
        """Return stored records as journals and backups show them."""
        subjects = {
            slot: key
            for slot, row in rows.items()
            if row and slot[0] == ALERTS and row not in self._wholes and (key := subject_key(row))
        }
        self.fetch(
            SUBJECTS, [key for key in subjects.values() if (SUBJECTS, key) not in self.writes]
        )
        held = {slot: self.get(SUBJECTS, key) for slot, key in subjects.items()}
        return {
            slot: write_row(self._wholes[row])
            if row in self._wholes
            else row and whole_row(row, held.get(slot), is_alert=slot[0] == ALERTS)
            for slot, row in rows.items()
        }

    def mark_unjournalled(self, table: str, key: str) -> None:
        """Have whatever a slot then holds written to its journal."""
        self.put(UNJOURNALLED, f"{table}:{key}", MARK)

    def is_journalled(self, journalling: Journalling) -> bool:
        """Say whether anything will read what is put in the outbox."""
        if journalling is Journalling.IF_IN_USE:
            return self.get(*JOURNAL_STATE) is not None
        return journalling is not Journalling.NEVER

    def commit(self, journalling: Journalling) -> bool:
        """Apply the writes, or return False if something that was read has changed."""
        if (records := self.records()) and self.is_journalled(journalling):
            for slot, value in records.items():
                if value is None or journalling is not Journalling.BY_CALLER:
                    self.mark_unjournalled(*slot)
        return not self.writes or self.store.write(self.writes, expected=self._seen)


def transact(
    store: Store,
    work: Callable[[Transaction], _Result],
    journalling: Journalling = Journalling.IF_IN_USE,
    begun: Transaction | None = None,
) -> _Result:
    """Run `work`, as often as it takes, and return what its last run returned.

    The first run may go on with a transaction that has only read so far.
    """
    for attempt in attempts():
        transaction = begun if begun and not attempt else Transaction(store)
        result = work(transaction)
        if transaction.commit(journalling):
            return result
    raise StoreUnavailableError("other processes keep changing the same customers; try again")
