"""Write screening results as CSV that a spreadsheet cannot mistake for formulas."""

import csv
import io
import re
import sys
from collections.abc import Iterable

from ..schemas.inputs import CustomerRecord
from ..schemas.matches import Match, MatchEvent

_CUSTOMER = ("id", "name", "decision", "dismissed_alerts")
_MATCH = ("score", "method", "list", "entity_id", "listed_name", "query", "weak_alias", "factors")
_AUDIT = ("warnings", "watchlist_version", "model_version", "event_id")

# A spreadsheet that expects another separator starts a cell after each ; or tab or line end too.
_FORMULA_START = re.compile(
    r"""^(?=[\t\r\n])|(?:^|(?<=[;\t\r\n]))(?=[\s"]{0,1000}[=+\-@＝＋－＠])"""
)


def as_text(cell: str) -> str:
    """Put an apostrophe wherever a spreadsheet could see a formula start."""
    return _FORMULA_START.sub("'", cell.replace("\0", " "))


def _match_cells(match: Match) -> list[str]:
    evidence = match.evidence
    factors = " | ".join(f"{f.field} {f.effect:+.2f}: {f.detail}" for f in evidence.factors)
    listed = [match.list, match.entity_id, match.name]
    weak = "yes" if evidence.weak_alias else "no"
    return [str(match.score), match.method, *listed, evidence.query, weak, factors]


def _write_row(cells: Iterable[str]) -> None:
    line = io.StringIO()
    csv.writer(line).writerow(map(as_text, cells))
    sys.stdout.buffer.write(line.getvalue().encode())


def write_csv(results: Iterable[tuple[CustomerRecord, MatchEvent]]) -> None:
    """Write a row for each match, and one for each customer who has none."""
    _write_row([*_CUSTOMER, *_MATCH, *_AUDIT])
    for record, event in results:
        customer = [event.id, record.name, event.decision, str(len(event.suppressed))]
        audit = [" | ".join(event.warnings), event.watchlist_version, event.model_version]
        for cells in list(map(_match_cells, event.matches)) or [[""] * len(_MATCH)]:
            _write_row([*customer, *cells, *audit, event.event_id])
