"""A whole store as JSON Lines: a header, a line for each row, and a last line with a checksum."""

import hashlib
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import IO, Any, NamedTuple

import orjson
from more_itertools import chunked

from ..schemas.errors import InputError, StoreError
from ..schemas.events import timestamp
from .records import JOURNALLED, Transaction, read_row
from .records.forms import is_brief
from .records.lease import LEASES
from .records.transaction import DECISIONS, JOURNAL_STATE, UNJOURNALLED
from .restoring import DERIVED_TABLES, ROW_KINDS, restore
from .store import PAGE_SIZE, Slot, Store
from .store.base import FORMAT_VERSION
from .watchlist import cache
from .watchlist.watchlist import POINTER

_BACKUP_FORMAT = 1
_IMPORTING: Slot = ("import", "unfinished")
_LEFT_OUT = DERIVED_TABLES | {LEASES, _IMPORTING[0], cache.VALUES, cache.TIMES}
_BYTES_PER_WRITE = 4_000_000
_ROWS_PER_WRITE = 1000


class Row(NamedTuple):
    """One key of one table."""

    table: str
    key: str
    value: bytes


Watch = Callable[[Iterable[Row], int], Iterable[Row]]
"""Wraps the rows, given about how many there are."""


def _unwatched(rows: Iterable[Row], _total: int) -> Iterable[Row]:
    return rows


def export_store(store: Store, output: IO[bytes], watch: Watch = _unwatched) -> Counter[str]:
    """Write all but what an import derives again, and return the number of rows by table."""
    # An import meets the marks of the outbox after their rows, or it would take those for deleted.
    # It meets decisions first, or an overruled one would close the alert that waits again.
    order = {DECISIONS: -1, UNJOURNALLED: 1}
    tables = sorted(set(store.tables()) - _LEFT_OUT, key=lambda name: (order.get(name, 0), name))
    rows = (row for table in tables for row in _rows(store, table))
    digest, counts = hashlib.sha256(), Counter[str]()

    def write(**fields: object) -> None:
        line = orjson.dumps(fields)
        digest.update(line)
        output.write(line + b"\n")

    write(acrostream_backup=_BACKUP_FORMAT, store_format=FORMAT_VERSION, exported_at=timestamp())
    for table, key, value in watch(rows, sum(map(store.count, tables))):
        write(table=table, key=key, value=b64encode(value).decode())
        counts[table] += 1
    write(rows=counts.total(), sha256=digest.hexdigest())
    return counts


def _rows(store: Store, table: str) -> Iterator[Row]:
    if table not in JOURNALLED:
        yield from (Row(table, *item) for item in store.items(table))
        return
    for page in chunked(store.items(table), PAGE_SIZE):
        stored = {(table, key): value for key, value in page}
        for (_, key), value in Transaction(store).whole(stored).items():
            # An alert stays brief if its record went meanwhile, and the alert with it.
            if not is_brief(value or b"") or store.get(table, key) == stored[table, key]:
                yield Row(table, key, value or b"")


def import_store(
    store: Store, backup: IO[bytes], *, replace: bool = False, watch: Watch = _unwatched
) -> Counter[str]:
    """Check the whole of a seekable backup, and only then fill an empty store from it.

    The list's pointer is written last, so nothing is screened against half an import, and one that
    was cut short can simply be run again.
    """
    counts = Counter(row.table for row in _checked(_read(backup)))
    held = set(store.tables()) - {LEASES, JOURNAL_STATE[0]}
    if held and not replace and not store.get(*_IMPORTING):
        raise InputError(
            "the store is not empty; use --replace to delete what it holds and import in its place"
        )
    store.write({_IMPORTING: b"1", POINTER: None})
    for table in set(store.tables()) - {LEASES, _IMPORTING[0]}:
        for keys in chunked((key for key, _ in store.items(table)), PAGE_SIZE):
            store.write({(table, key): None for key in keys})
    backup.seek(0)
    last: dict[Slot, bytes | None] = {_IMPORTING: None}
    for table, rows in groupby(watch(_read(backup), counts.total()), key=lambda row: row.table):
        if table in JOURNALLED:
            restore(store, table, (row.value for row in rows))
        elif table == POINTER[0]:
            last |= {(table, row.key): row.value for row in rows}
        else:
            _write(store, rows)
    store.write(last)
    store.forget_loss()
    return counts


def _write(store: Store, rows: Iterable[Row]) -> None:
    changes: dict[Slot, bytes] = {}
    size = 0
    for table, key, value in rows:
        changes[table, key] = value
        size += len(value)
        if size > _BYTES_PER_WRITE or len(changes) >= _ROWS_PER_WRITE:
            store.write(changes)
            changes, size = {}, 0
    store.write(changes)


def _checked(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        if kind := ROW_KINDS.get(row.table):
            try:
                read_row(kind, row.value)
            except StoreError as error:
                raise InputError(f"the backup cannot be imported: {error}") from None
        yield row


def _read(backup: IO[bytes]) -> Iterator[Row]:
    lines = ((number, line.strip()) for number, line in enumerate(backup, 1) if line.strip())
    header = next(lines, (0, b""))[1].removeprefix(b"\xef\xbb\xbf")
    _check_header(header)
    digest = hashlib.sha256(header)
    for number, line in lines:
        try:
            fields: dict[str, Any] = orjson.loads(line)
            if "sha256" in fields:
                if fields["sha256"] != digest.hexdigest() or next(lines, None):
                    raise InputError("the backup was altered: its checksum does not match")
                return
            row = Row(str(fields["table"]), str(fields["key"]), b64decode(fields["value"]))
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            raise InputError(f"the backup is damaged or cut short at line {number}") from None
        digest.update(line)
        yield row
    raise InputError("the backup is cut short: its last line, with the checksum, is missing")


def _check_header(line: bytes) -> None:
    try:
        header = orjson.loads(line)
        newer = (
            header["acrostream_backup"] > _BACKUP_FORMAT or header["store_format"] > FORMAT_VERSION
        )
    except (ValueError, KeyError, TypeError):
        raise InputError("this is not a file that `acrostream store export` wrote") from None
    if newer:
        raise InputError("a later release wrote this backup; upgrade acrostream")
