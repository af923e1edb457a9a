"""Tell a list's format from its content. A new format is one reader and one line here."""

from collections.abc import Iterator
from pathlib import Path

from ..files import Row
from ..files.json_rows import holds_json, json_rows
from ..files.source import Source
from . import ftm, ofac_csv
from .entries import Entry


def recognise(source: Source, path: Path) -> tuple[str | None, Iterator[Entry]]:
    """Return the publisher's list name, if the format implies one, and the entries."""
    if holds_json(source):
        first = next((row for row in json_rows(source) if isinstance(row, Row)), None)
        if first and ftm.is_ftm(first.fields):
            return None, ftm.read_ftm(source)
    if ofac_csv.is_ofac_csv(source):
        return ofac_csv.ofac_list_name(path), ofac_csv.read_ofac_csv(source, path)
    raise source.error("its format is not known")
