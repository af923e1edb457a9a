"""CSV that a spreadsheet cannot mistake for formulas."""

import codecs
import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator

from ...schemas.entities import Entity
from ...schemas.inputs import CustomerRecord
from ...schemas.matches import Match, MatchEvent
from ...storage.watchlist import Snapshot
from .corporate import flag_lines, party_label
from .entries import as_line

_CUSTOMER = ("id", "name", "decision", "dismissed_alerts")
_MATCH = ("score", "method", "list", "entity_id", "listed_name", "entry_name", "programs")
_EVIDENCE = ("query", "weak_alias", "factors")
_ENTRY = ("type", "topics", "target", "countries", "birth_dates", "listed_on", "url")
_CORPORATE = ("party", "party_name", "group", "kind", "flags")
_AUDIT = ("warnings", "watchlist_version", "model_version", "event_id")

# A spreadsheet that expects another separator starts a cell after each ; or tab or line end too.
_FORMULA_START = re.compile(
    r"""^(?=[\t\r\n])|(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,1000}[=+\-@＝＋－＠])"""
)


def as_text(cell: str) -> str:
    """Put an apostrophe wherever a spreadsheet could see a formula start."""
    return _FORMULA_START.sub("'", cell.replace("\0", " "))


def write_csv(rows: Iterable[Iterable[object]], *, for_excel: bool) -> None:
    """Write UTF-8, which Excel takes for a code page unless it starts with a byte-order mark."""
    if for_excel:
        sys.stdout.buffer.write(codecs.BOM_UTF8)
    for cells in rows:
        line = io.StringIO()
        csv.writer(line).writerow("" if cell is None else as_text(str(cell)) for cell in cells)
        sys.stdout.buffer.write(line.getvalue().encode())


def result_rows(
    results: Iterable[tuple[CustomerRecord, MatchEvent]], snapshot: Snapshot
) -> Iterator[list[object]]:
    """Yield a header, a row for each match, and one for each customer who has none."""
    yield [
        *_CUSTOMER,
        *_MATCH,
        *_EVIDENCE,
        *_AUDIT,
        *(f"entry_{key}" for key in _ENTRY),
        *_CORPORATE,
    ]
    for record, event in results:
        customer = [
            event.id,
            record.name,
            event.decision,
            len(event.suppressed) + len(event.suppressed_flags),
        ]
        flags = " | ".join(". ".join(flag_lines(record, flag)) for flag in event.flags)
        audit = [" | ".join(event.warnings), event.watchlist_version, event.model_version]
        for match in event.matches or [None]:
            entry = match and snapshot.entities.find(match.list, match.entity_id)
            cells = _match_cells(match, entry) if match else [None] * len(_MATCH + _EVIDENCE)
            details = [as_line(getattr(entry, key, None), " | ") for key in _ENTRY]
            path, *kinship = (getattr(match, key, None) for key in ("party", "group", "kind"))
            party = [path, path and party_label(record, path), *kinship]
            yield [*customer, *cells, *audit, event.event_id, *details, *party, flags]


def _match_cells(match: Match, entry: Entity | None) -> list[object]:
    evidence = match.evidence
    factors = " | ".join(f"{f.field} {f.effect:+.2f}: {f.detail}" for f in evidence.factors)
    listed = [match.list, match.entity_id, match.name]
    listed += [entry.name, " | ".join(entry.programs)] if entry else ["", ""]
    weak = "yes" if evidence.weak_alias else "no"
    return [match.score, match.method, *listed, evidence.query, weak, factors]
