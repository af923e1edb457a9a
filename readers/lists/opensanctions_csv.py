"""The CSV that OpenSanctions makes from its FollowTheMoney entities."""

import csv
from collections.abc import Iterator, Sequence

from ..files.source import Source
from ..files.tables import table_rows
from .entries import Entry, every_row, joined
from .ftm_properties import schema_named
from .vocabulary import vocabulary


def header(keys: Sequence[str]) -> int:
    """Recognise `targets.simple.csv`."""
    return int({"id", "schema", "name", "aliases", "countries", "dataset"} <= set(keys))


def read(source: Source) -> Iterator[Entry]:
    """Every row of this file is a target, so wallets and securities load too, without a type."""
    types = vocabulary("ftm")["types"]
    for row in every_row(source, table_rows(source, header, whole_rows=True)):
        cells: dict[str, str] = row.fields
        entry = Entry(
            cells["id"],
            f"{source.name}, line {row.line}",
            types.get(schema_named(cells["schema"])) or None,
            names=[cells["name"]],
            aliases=_values(cells["aliases"]),
        )
        entry.add_countries(*_values(cells["countries"]))
        entry.add_birth_dates(*_values(cells.get("birthdate", "")))
        entry.add("programs", *_values(cells.get("programids", "")))
        for value in _values(cells.get("identifiers", "")):
            entry.add_identifier(value)
        for address in _values(cells.get("emails", "")):
            entry.end_first_reading()
            entry.add_identifier(address, "email")
        entry.add("addresses", *_values(cells.get("addresses", "")))
        entry.add("remarks", *_values(cells.get("sanctions", "")))
        entry.add("datasets", *_values(cells["dataset"]))
        entry.add_day("released_on", cells.get("lastseen", ""))
        yield entry


def _values(cell: str) -> list[str]:
    """A cell is itself a row of CSV, with semicolons."""
    return next(csv.reader([joined(cell)], delimiter=";"))
